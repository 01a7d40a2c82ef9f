import { sortedUnique } from '../../base/collections.ts';
import { holds, type Meaning, namesIn, partsIn, rewritten } from '../../syntax/meaning.ts';
import type { Binding } from '../../syntax/scopes.ts';

/** Chains of variables can double a check's size at each step. */
const MAX_SPELLING = 20_000;

/** Each check in order, with every variable spelled as the expression that it was last given. */
function spelledChecks(whole: Meaning): string[] {
  const values = new Map<Binding | undefined, string>();
  const spell = ({ kind, label, parts, binding }: Meaning): string =>
    values.get(binding) ?? `${kind} ${JSON.stringify(label)}(${parts.map(spell).join()})`.slice(0, MAX_SPELLING);
  // What `with` hands out is nearly always the object that it was given.
  const plain = rewritten(
    whole,
    (part) => (part.kind === 'other' && part.label === 'entered' && part.parts[0]) || part,
  );
  return partsIn(plain, ({ kind }) => kind === 'check' || kind === 'declare' || kind === 'assign').flatMap((part) => {
    if (part.kind === 'check') return spell(part);
    const [target, value] = part.parts;
    const isPlain = part.kind === 'declare' || part.label === '=';
    if (target?.kind === 'name' && target.binding && value) values.set(target.binding, spell(isPlain ? value : part));
    return [];
  });
}

/** What can keep a check from running, or change what it sees. */
const HAZARDS = ['patch', 'skip', 'exit', 'attempt', 'branch', 'loop', 'assign', 'mutation'] as const;

/** The parts of these are no values that go in, and nor is the first part of the others. */
const CONTROLS = /^(steps|patch|skip|attempt|branch|loop|test|rows)$/;
const LED = /^(call|declare|assign|mutation)$/;

function gainsHazard(old: Meaning, current: Meaning): boolean {
  const countIn = (whole: Meaning, hazard: string): number => partsIn(whole, ({ kind }) => kind === hazard).length;
  return HAZARDS.some((hazard) => countIn(current, hazard) > countIn(old, hazard));
}

/** Those of some tests that ask something of what an old one did, if together they ask all of it, as often. */
export function sharersOf<T>(old: Meaning, tests: readonly T[], meaningOf: (test: T) => Meaning | undefined): T[] {
  const wanted = spelledChecks(old);
  const takes = (check: string): boolean =>
    wanted.includes(check) && check.length < MAX_SPELLING && !!wanted.splice(wanted.indexOf(check), 1);
  const sharers = tests.filter((test) => {
    const meaning = meaningOf(test);
    return !!meaning && !gainsHazard(old, meaning) && spelledChecks(meaning).filter(takes).length > 0;
  });
  return wanted.length === 0 ? sharers : [];
}

/** The names from which an expression is made, if it is only a value and uses no variable of the test. */
function sourcesOf(part: Meaning): string | undefined {
  const names = namesIn(part);
  if (holds(part, 'steps', 'declare', 'check', ...HAZARDS) || names.some(({ binding }) => binding)) return undefined;
  return sortedUnique(names.map(({ label }) => label)).join();
}

/** Whether two parts differ only outside checks, in values that are made from the same names. */
function swapsValues(old: Meaning, current: Meaning, mayDiffer = true): boolean {
  const isAlike = old.kind === current.kind && old.label === current.label && old.parts.length === current.parts.length;
  const isOpen = mayDiffer && old.kind !== 'check';
  return (
    isAlike &&
    old.parts.every((part, at) => {
      const other = current.parts[at] as Meaning;
      if (swapsValues(part, other, isOpen)) return true;
      const isValue = isOpen && !CONTROLS.test(old.kind) && (at > 0 || !LED.test(old.kind));
      return isValue && sourcesOf(part) !== undefined && sourcesOf(part) === sourcesOf(other);
    })
  );
}

/**
 * Whether a rewritten test asks all that it did, in the same order: of the same expressions, while its other steps may
 * differ, or after the same steps, while the values that go into those may.
 */
export function checksStand(old: Meaning | undefined, current: Meaning | undefined): boolean {
  if (!old || !current || !holds(old, 'check')) return false;
  if (swapsValues(old, current)) return true;
  const [wanted, found] = [spelledChecks(old), spelledChecks(current)];
  let at = 0;
  for (const check of found) if (check === wanted[at] && check.length < MAX_SPELLING) at++;
  return at === wanted.length;
}
