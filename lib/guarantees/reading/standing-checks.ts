import { memoize, sortedUnique } from '../../base/collections.ts';
import { calleeOf, holds, type Meaning, namesIn, partsIn, rewritten, textIn } from '../../syntax/meaning.ts';
import type { Binding } from '../../syntax/scopes.ts';

/** Chains of variables can double a check's size at each step. */
const MAX_SPELLING = 20_000;
/** A shorter text is part of others by chance. */
const MIN_TEXT = 3;

/** Two calls that are written alike are not one call whose result is used twice, so each has a number within its check. */
function renumbered(check: string): string {
  let count = 0;
  const numberOf = memoize((_mark: string) => `#${count++}`);
  return check.replace(/\0\d+\0/g, (mark) => numberOf(mark));
}

/** The steps that only call a function from outside the test, which may hold checks. */
const helperCallsIn = (whole: Meaning): Meaning[] =>
  partsIn(whole, ({ kind }) => kind === 'steps').flatMap(({ parts }) =>
    parts.filter((step) => calleeOf(step) && !step.parts[0]?.origin),
  );

/** Each check, and each step that `callsIn` picks, with every variable spelled as the expression that it was last given. */
function spelledChecks(whole: Meaning, callsIn = (_whole: Meaning): Meaning[] => []): string[] {
  const values = new Map<Binding | undefined, string>();
  let calls = 0;
  const mark = memoize((_call: Meaning) => `\0${calls++}\0`);
  const spell = (part: Meaning): string => {
    const { kind, label, parts, binding } = part;
    const text = values.get(binding) ?? `${kind} ${JSON.stringify(label)}(${parts.map(spell).join()})`;
    return (kind === 'call' ? text + mark(part) : text).slice(0, MAX_SPELLING);
  };
  // What `with` hands out is nearly always the object that it was given.
  const plain = rewritten(
    whole,
    (part) => (part.kind === 'other' && part.label === 'entered' && part.parts[0]) || part,
  );
  const picked = new Set(callsIn(plain));
  return partsIn(plain, (part) => /^(check|declare|assign)$/.test(part.kind) || picked.has(part)).flatMap((part) => {
    if (part.kind === 'check' || part.kind === 'call') return renumbered(spell(part));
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
  const wanted = spelledChecks(old, helperCallsIn);
  const takes = (check: string): boolean =>
    wanted.includes(check) && check.length < MAX_SPELLING && !!wanted.splice(wanted.indexOf(check), 1);
  const sharers = tests.filter((test) => {
    const meaning = meaningOf(test);
    return !!meaning && !gainsHazard(old, meaning) && spelledChecks(meaning, helperCallsIn).filter(takes).length > 0;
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

/** The old test with the first text that goes into it anew spelt that way everywhere, its checks included. */
function withTextRespelled(old: Meaning, current: Meaning): Meaning {
  const inputsOf = (whole: Meaning): string[] =>
    partsIn(
      whole,
      (part) => textIn(part) !== undefined,
      ({ kind }) => kind !== 'check',
    ).map((part) => textIn(part) as string);
  const [before, after] = [inputsOf(old), inputsOf(current)];
  const at = before.findIndex((text, index) => text !== after[index]);
  const [from = '', to = ''] = [before[at], after[at]];
  if (Math.min(from.length, to.length) < MIN_TEXT) return old;
  return rewritten(old, (part) => (textIn(part) ? { ...part, label: part.label.replaceAll(from, () => to) } : part));
}

/**
 * Whether a rewritten test asks all that it did, in the same order: of the same expressions, while its other steps may
 * differ, or after the same steps, while the values that go into those may.
 */
export function checksStand(old: Meaning | undefined, current: Meaning | undefined): boolean {
  if (!old || !current || !holds(old, 'check')) return false;
  const versions = new Set([withTextRespelled(old, current), old]);
  if ([...versions].some((each) => swapsValues(each, current))) return true;
  const [wanted, found] = [spelledChecks(old), spelledChecks(current)];
  let at = 0;
  for (const check of found) if (check === wanted[at] && check.length < MAX_SPELLING) at++;
  return at === wanted.length;
}
