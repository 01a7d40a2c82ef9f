import { holds, isConstant, type LookUps, type Meaning, namesIn, partsIn } from '../../syntax/meaning.ts';
import type { GuardedPart } from '../part.ts';
import { textOf } from './alignment.ts';
import type { Inquiry } from './inquiry.ts';
import { namesOf, roleOf, wordsOf } from './part-names.ts';

// A suite that runs outside cases often keeps a list of those that it skips, and a fix takes entries off that list.

type Reads = (part: Meaning) => boolean;

function entriesOf(declaration: Meaning | undefined, { sets }: LookUps): string[] | undefined {
  const value = declaration?.kind === 'declare' ? declaration.parts[1] : undefined;
  const table = value?.kind === 'call' && sets?.test(value.parts[0]?.label ?? '') ? value.parts[1] : value;
  return table && table.kind !== 'literal' && isConstant(table) ? table.parts.map(textOf) : undefined;
}

/** Whether an expression that reads some lists can only turn false as they lose entries. */
function shrinksWith(part: Meaning, reads: Reads, lookUps: LookUps): boolean {
  const { kind, label, parts } = part;
  const { joins, subscript, equals, isIn, methods, functions } = lookUps;
  const shrinks = (each: Meaning): boolean => shrinksWith(each, reads, lookUps);
  const isOnly = (at: number, among = parts): boolean =>
    among.every((each, index) => (index === at ? shrinks(each) : !reads(each)));
  if (kind === 'name' || !reads(part)) return true;
  const [callee, ...args] = parts;
  if (kind === 'call' && callee?.kind === 'member')
    return functions?.test(callee.label)
      ? isOnly(0, args)
      : !!methods?.test(callee.label) && args.length === 1 && isOnly(0, [...callee.parts, ...args]);
  if (kind !== 'other') return false;
  if (joins.test(label))
    return parts.every((each) => shrinks(each) && (each.kind !== 'literal' || /^(null|false)$/.test(each.label)));
  if (isIn?.test(label)) return isOnly(1);
  return (subscript.test(label) || (equals.test(label) && /^true$/i.test(parts[1]?.label ?? ''))) && isOnly(0);
}

const skips = (step: Meaning | undefined): boolean =>
  step?.kind === 'skip' || (step?.kind === 'test' && step.parts.some(({ kind }) => kind === 'skip'));

/** Whether code reads some lists only to skip what is on them. */
function onlySkipsBy(part: Meaning, reads: Reads, lookUps: LookUps): boolean {
  const [condition, then, ...otherwise] = part.parts;
  const isChoice = part.kind === 'branch' || (part.kind === 'other' && lookUps.choice?.test(part.label));
  const [step, more] = then?.kind === 'steps' ? then.parts : [then];
  if (isChoice && condition && skips(step) && !more && !otherwise.some((arm) => holds(arm, 'skip') || reads(arm)))
    return shrinksWith(condition, reads, lookUps);
  return part.kind === 'name' ? !reads(part) : part.parts.every((each) => onlySkipsBy(each, reads, lookUps));
}

/** Whether a constant only lost entries, and its test reads it for nothing but to skip them. */
export function isShorterSkipList(
  { latest, reader, oldMeaning, newMeaning }: Inquiry,
  was: GuardedPart,
  heir: GuardedPart,
): boolean {
  const lookUps = reader?.lookUps;
  if (!lookUps) return false;
  const [before, after] = [entriesOf(oldMeaning(was.node), lookUps), entriesOf(newMeaning(heir.node), lookUps)];
  if (!before || !after || after.length >= before.length || !after.every((entry) => before.includes(entry)))
    return false;

  const [names, lists] = [new Set(namesOf(heir)), new Set([heir])];
  const reads = (part: Meaning): boolean => namesIn(part).some(({ label }) => names.has(label));
  const usersOf = (): GuardedPart[] =>
    latest.parts.filter((part) => !lists.has(part) && wordsOf(part).some((word) => names.has(word)));
  const isLookUp = (part: GuardedPart): boolean => {
    const value = roleOf(part) === 'declaration' ? newMeaning(part.node)?.parts[1] : undefined;
    return !!value && reads(value) && shrinksWith(value, reads, lookUps);
  };
  for (let found = usersOf().find(isLookUp); found; found = usersOf().find(isLookUp)) {
    lists.add(found);
    for (const name of namesOf(found)) names.add(name);
  }
  const wholes = usersOf().map((part) => (roleOf(part) === 'import' ? undefined : newMeaning(part.node)));
  const isHidden = (whole: Meaning): boolean =>
    partsIn(whole, ({ kind, label }) => kind === 'member' && names.has(label)).length > 0;
  return (
    wholes.length > 0 &&
    wholes.every((whole) => !!whole && reads(whole) && !isHidden(whole) && onlySkipsBy(whole, reads, lookUps))
  );
}
