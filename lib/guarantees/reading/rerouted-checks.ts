import { perObject } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import { walk } from '../../base/walk.ts';
import { isConstant, type Meaning, type MeaningReader, partsIn, substituted } from '../../syntax/meaning.ts';
import type { Binding } from '../../syntax/scopes.ts';

// A check may come to fetch its value by another route, such as `spy.lock.count` for `spy.lock_count`.

/** What a mistaken route gives as well as the right one. */
const BLANK = /^(undefined|null|None|[fF]alse|[tT]rue)$/;

/** Each check, with every variable replaced by the expression that it was last given. Those are shared, not copied. */
export function resolvedChecks(whole: Meaning): Meaning[] {
  const values = new Map<Binding | undefined, Meaning>();
  return partsIn(whole, ({ kind }) => /^(check|declare|assign)$/.test(kind)).flatMap((part) => {
    if (part.kind === 'check') return substituted(part, values);
    const [target, value] = part.parts;
    const isPlain = part.kind === 'declare' || part.label === '=';
    if (target?.kind === 'name' && target.binding && value)
      values.set(target.binding, substituted(isPlain ? value : part, values));
    return [];
  });
}

export const keyOf: (part: Meaning) => string = perObject(({ kind, label, parts }: Meaning) =>
  digest(JSON.stringify([kind, label, parts.map(keyOf)])),
);

const allIn = (whole: Meaning): Set<Meaning> => new Set(walk([whole], ({ parts }) => parts).keys());

const keysIn = (whole: Meaning): string[] => [...allIn(whole)].map(keyOf);
const labelsIn = (whole: Meaning, kind: Meaning['kind']): string[] =>
  [...allIn(whole)].flatMap((part) => (part.kind === kind ? part.label : []));
const lastNameOf = ({ kind, label, parts: [callee] }: Meaning): string | undefined =>
  kind === 'member' ? label : kind === 'call' && callee ? lastNameOf(callee) : undefined;

/** Whether a subject still names all that the old one called. */
function keepsCalls(old: Meaning, current: Meaning): boolean {
  const named = [...labelsIn(current, 'name'), ...labelsIn(current, 'member')];
  return [...allIn(old)].every(({ kind, parts: [callee] }) => kind !== 'call' || named.includes(callee?.label ?? ''));
}

/** Whether both sides of a check come from the result of one and the same call. */
function sharesResult({ parts: [subject, expected] }: Meaning): boolean {
  const wanted = expected ? allIn(expected) : new Set();
  return !!subject && [...allIn(subject)].some((part) => part.kind === 'call' && wanted.has(part));
}

/** Whether a subject may be the old one by another route, and not the expected value, an input or a slip. */
function isRerouted(old: Meaning, current: Meaning, expected: Meaning): boolean {
  const keeps = (kind: Meaning['kind'], from: Meaning, to: Meaning): boolean =>
    labelsIn(from, kind).every((label) => labelsIn(to, kind).includes(label));
  const holdsAnswer = (subject: Meaning): boolean => keysIn(subject).includes(keyOf(expected));
  if (!lastNameOf(current) || !keeps('literal', current, old) || !keeps('other', current, old)) return false;
  if (!keepsCalls(old, current) || (holdsAnswer(current) && !holdsAnswer(old))) return false;
  const isLonger =
    lastNameOf(old) === lastNameOf(current) &&
    (['name', 'member', 'literal'] as const).every((kind) => keeps(kind, old, current));
  return isLonger || expected.kind !== 'literal' || !BLANK.test(expected.label);
}

/** Whether a test still pins each value that it did, in the same order, though it may fetch some another way. */
export function pinsAlike(
  old: Meaning | undefined,
  current: Meaning | undefined,
  reader: MeaningReader | undefined,
): boolean {
  if (!old || !current || !reader?.pinsValue) return false;
  function isAlike(was: Meaning | undefined, is: Meaning): boolean {
    if (was?.label !== is.label || (sharesResult(is) && !sharesResult(was))) return false;
    if (keyOf(was) === keyOf(is)) return true;
    const [[subject, expected], [newSubject, newExpected]] = [was.parts, is.parts];
    if (!subject || !newSubject || !expected || !newExpected || !reader?.pinsValue?.(was)) return false;
    // If both versions pass, a constant is equal to whatever it takes the place of.
    if (keyOf(subject) === keyOf(newSubject)) return isConstant(newExpected);
    return keyOf(expected) === keyOf(newExpected) && isRerouted(subject, newSubject, expected);
  }
  const wanted = resolvedChecks(old);
  let at = 0;
  for (const check of resolvedChecks(current)) if (isAlike(wanted[at], check)) at++;
  return at > 0 && at === wanted.length;
}
