import { holds, isConstant, type Meaning, namesIn, partsIn } from '../../syntax/meaning.ts';
import type { GuardedPart } from '../part.ts';
import { textOf } from './alignment.ts';
import type { Inquiry } from './inquiry.ts';
import { namesOf, roleOf, wordsOf } from './part-names.ts';

// A suite that runs outside cases often keeps a list of those that it skips, and a fix takes entries off that list.

// Each language labels its operators in its own words, around the same signs.
const JOINS = /(^| )(\|\||&&|or|and)( |$)/;
const LOOKS_UP = /^(\[\]|subscript |index_expression )/;
const IS_IN = /^(BinaryExpression )?in$/;
const EQUALS = /^(BinaryExpression ===?|is|==)$/;
const ASKS = /^(\?\.)?(includes|has|get)$/;

function entriesOf(declaration: Meaning | undefined): readonly Meaning[] | undefined {
  const value = declaration?.kind === 'declare' ? declaration.parts[1] : undefined;
  const table =
    value?.kind === 'call' && /^(Set|set|frozenset)$/.test(value.parts[0]?.label ?? '') ? value.parts[1] : value;
  return table && table.kind !== 'literal' && isConstant(table) ? table.parts : undefined;
}

/** Whether an expression that reads some lists can only turn false as they lose entries. */
function shrinksWith(part: Meaning, reads: (part: Meaning) => boolean): boolean {
  const { kind, label, parts } = part;
  const isOnly = (at: number, among = parts): boolean =>
    among.every((each, index) => (index === at ? shrinksWith(each, reads) : !reads(each)));
  if (kind === 'name' || !reads(part)) return true;
  const [callee, ...args] = parts;
  if (kind === 'call' && callee?.kind === 'member')
    return callee.label === 'Contains'
      ? isOnly(0, args)
      : ASKS.test(callee.label) && args.length === 1 && isOnly(0, [...callee.parts, ...args]);
  if (kind !== 'other') return false;
  if (JOINS.test(label))
    return parts.every(
      (each) => shrinksWith(each, reads) && (each.kind !== 'literal' || /^(null|false)$/.test(each.label)),
    );
  if (IS_IN.test(label)) return isOnly(1);
  return (LOOKS_UP.test(label) || (EQUALS.test(label) && /^true$/i.test(parts[1]?.label ?? ''))) && isOnly(0);
}

const skips = (step: Meaning | undefined): boolean =>
  step?.kind === 'skip' || (step?.kind === 'test' && step.parts.some(({ kind }) => kind === 'skip'));

/** Whether code reads some lists only to skip what is on them. */
function onlySkipsBy(part: Meaning, reads: (part: Meaning) => boolean): boolean {
  const [condition, then, ...otherwise] = part.parts;
  const isChoice = part.kind === 'branch' || (part.kind === 'other' && part.label === 'ConditionalExpression');
  const [step, more] = then?.kind === 'steps' ? then.parts : [then];
  if (isChoice && condition && skips(step) && !more && !otherwise.some((arm) => holds(arm, 'skip') || reads(arm)))
    return shrinksWith(condition, reads);
  return part.kind === 'name' ? !reads(part) : part.parts.every((each) => onlySkipsBy(each, reads));
}

/** Whether a constant only lost entries, and its test reads it for nothing but to skip them. */
export function isShorterSkipList(
  { latest, oldMeaning, newMeaning }: Inquiry,
  was: GuardedPart,
  heir: GuardedPart,
): boolean {
  const [before, after] = [entriesOf(oldMeaning(was.node))?.map(textOf), entriesOf(newMeaning(heir.node))?.map(textOf)];
  if (!before || !after || after.length >= before.length || !after.every((entry) => before.includes(entry)))
    return false;

  const [names, lists] = [new Set(namesOf(heir)), new Set([heir])];
  const reads = (part: Meaning): boolean => namesIn(part).some(({ label }) => names.has(label));
  const usersOf = (): GuardedPart[] =>
    latest.parts.filter((part) => !lists.has(part) && wordsOf(part).some((word) => names.has(word)));
  const isLookUp = (part: GuardedPart): boolean => {
    const value = roleOf(part) === 'declaration' ? newMeaning(part.node)?.parts[1] : undefined;
    return !!value && reads(value) && shrinksWith(value, reads);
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
    wholes.every((whole) => !!whole && reads(whole) && !isHidden(whole) && onlySkipsBy(whole, reads))
  );
}
