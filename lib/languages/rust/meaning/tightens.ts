import { type IsSame, type Meaning, textIn } from '../../../syntax/meaning.ts';
import { MIRRORED, methodOf, variant } from './checks.ts';
import { check } from './context.ts';
import { ANYTHING, REST } from './patterns.ts';

/** The checks that pass whenever one does, given the same operands. */
const IMPLIED: Readonly<Record<string, readonly string[]>> = {
  '==': ['<=', '>=', 'not <', 'not >', 'starts_with', 'ends_with'],
  '<': ['<=', 'not >=', 'not >', 'not =='],
  '>': ['>=', 'not <=', 'not <', 'not =='],
  '<=': ['not >'],
  '>=': ['not <'],
  starts_with: ['contains'],
  ends_with: ['contains'],
};

const is = (part: Meaning | undefined, kind: Meaning['kind'], label: string): boolean =>
  part?.kind === kind && part.label === label;
const isRest = (part: Meaning): boolean => is(part, 'literal', REST.label);

/** Whether an old pattern fits all that a new pattern, or a value, does. */
function covers(old: Meaning, current: Meaning, isSame: IsSame): boolean {
  if (is(old, 'literal', ANYTHING.label) || isSame(old, current)) return true;
  if (is(current, 'other', '|')) return current.parts.every((each) => covers(old, each, isSame));
  if (is(old, 'other', '|')) return old.parts.some((each) => covers(each, current, isSame));
  if (old.kind !== current.kind || old.label !== current.label || old.parts.length === 0) return false;
  if (old.kind === 'record')
    return old.parts.every((field) => isRest(field) || current.parts.some((each) => covers(field, each, isSame)));
  if (!/^(call|list|named)$/.test(old.kind) && !is(old, 'other', 'struct')) return false;
  const isOpen = isRest(old.parts.at(-1) as Meaning);
  const wanted = isOpen ? old.parts.slice(0, -1) : old.parts;
  const isAsLong = isOpen ? current.parts.length >= wanted.length : current.parts.length === wanted.length;
  return (
    isAsLong &&
    wanted.every(
      (each, at) => !isRest(current.parts[at] as Meaning) && covers(each, current.parts[at] as Meaning, isSame),
    )
  );
}

/** Whether a check against one literal passes only if a check of the same subject against another does. */
function boundsImply(label: string, value: Meaning, oldLabel: string, oldValue: Meaning): boolean {
  const [text, oldText, isExact] = [textIn(value), textIn(oldValue), label === '=='];
  if (text !== undefined && oldText !== undefined) {
    if (oldLabel === 'not ==') return isExact && text !== oldText;
    if (oldLabel === 'not contains') return isExact && !text.includes(oldText);
    if (oldLabel === 'starts_with') return (isExact || label === oldLabel) && text.startsWith(oldText);
    if (oldLabel === 'ends_with') return (isExact || label === oldLabel) && text.endsWith(oldText);
    // A list that contains a longer text need not contain the shorter.
    return oldLabel === 'contains' && /^(==|starts_with|ends_with)$/.test(label) && text.includes(oldText);
  }
  const [number, oldNumber] = [Number(value.label), Number(oldValue.label)];
  const [mayBeLess, mayBeMore] = [/^(==|<=?)$/.test(label), /^(==|>=?)$/.test(label)];
  if (oldLabel === 'not ==') return (mayBeLess && number < oldNumber) || (mayBeMore && number > oldNumber);
  return (
    (/^<=?$/.test(oldLabel) && mayBeLess && number < oldNumber) ||
    (/^>=?$/.test(oldLabel) && mayBeMore && number > oldNumber)
  );
}

/** What a check says of a value that it unwraps: `a.unwrap() == 1` is `a == Ok(1)`, or else `Some(1)`. */
function wrapped({ label, parts }: Meaning): Meaning[][] {
  const [subject, expected, more] = parts;
  const isBare = /^unwraps/.test(label);
  const taken = isBare ? check(label, ...parts) : subject;
  if (taken?.kind !== 'check' || !/^unwraps/.test(taken.label)) return [];
  const names = taken.label === 'unwraps' ? ['Ok', 'Some'] : ['Err'];
  const isWhole = /^(==|matches)$/.test(label) && expected && !more;
  return names.map((name) => [taken.parts[0] as Meaning, variant(name, isWhole ? expected : ANYTHING)]);
}

/** The checks that one makes on its way, by unwrapping. */
const unwrapsIn = (part: Meaning): Meaning[] => {
  const [first] = part.parts;
  const below =
    first && /^(check|call|member)$/.test(part.kind) && !/^(any|panics)$/.test(part.label) ? unwrapsIn(first) : [];
  return part.kind === 'check' && /^unwraps/.test(part.label) ? [part, ...below] : below;
};

/** Whether the second check fails whenever the first does. */
export function tightens(old: Meaning, current: Meaning, isSame: IsSame): boolean {
  const implies = (a: Meaning, b: Meaning): boolean => tightens(a, b, isSame);
  if (current.label === 'any') return current.parts.every((way) => implies(old, way));
  if (old.label === 'all') return old.parts.every((each) => implies(each, current));
  if (old.label === 'any') return old.parts.some((way) => implies(way, current));
  if (current.label === 'all') return current.parts.some((each) => implies(old, each));

  const areSame = (olds: readonly Meaning[], news: readonly Meaning[]): boolean =>
    olds.length === news.length && olds.every((part, at) => isSame(part, news[at] as Meaning));
  const follows = (label = ''): boolean => old.label === label || !!IMPLIED[label]?.includes(old.label);
  if (follows(current.label) && areSame(old.parts, current.parts)) return true;
  if (follows(MIRRORED[current.label]) && areSame(old.parts, current.parts.toReversed())) return true;

  const [[subject, expected, guard], [newSubject, value]] = [old.parts, current.parts];
  if (!subject || !newSubject) return false;
  // What is near to nothing is not far above it.
  const [signed, method] = methodOf(newSubject) ?? [];
  if (
    signed &&
    method === 'abs' &&
    /^<=?$/.test(current.label) &&
    implies(old, check(current.label, signed, ...current.parts.slice(1)))
  )
    return true;
  if (old.label === 'panics')
    return (
      current.label === 'panics' && !!textIn(value)?.includes(textIn(expected) ?? '') && isSame(subject, newSubject)
    );
  const shapes = [
    ...(/^(==|matches)$/.test(current.label) ? [current.parts] : []),
    ...[current, ...unwrapsIn(current)].flatMap(wrapped),
  ];
  const fits = ([wanted, pattern]: readonly Meaning[]): boolean =>
    shapes.some(
      ([each, shape]) => wanted && pattern && each && shape && isSame(wanted, each) && covers(pattern, shape, isSame),
    );
  if (old.label === 'matches' && !guard && fits(old.parts)) return true;
  const isExact = old.label === '==' && current.label === '==';
  if (isExact && wrapped(current).some((parts) => areSame(old.parts, parts))) return true;
  if ((isExact || /^(unwraps|matches)/.test(old.label)) && !guard && wrapped(old).some(fits)) return true;
  if (expected?.kind !== 'literal' || value?.kind !== 'literal') return false;
  return boundsImply(current.label, value, old.label, expected) && isSame(subject, newSubject);
}
