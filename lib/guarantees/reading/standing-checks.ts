import { holds, type Meaning, partsIn, rewritten } from '../../syntax/meaning.ts';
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

/** Whether a rewritten test asks all that it did, of the same expressions and in the same order. Its other steps may differ. */
export function checksStand(old: Meaning | undefined, current: Meaning | undefined): boolean {
  if (!old || !current || !holds(old, 'check')) return false;
  const [wanted, found] = [spelledChecks(old), spelledChecks(current)];
  let at = 0;
  for (const check of found) if (check === wanted[at] && check.length < MAX_SPELLING) at++;
  return at === wanted.length;
}
