import { type IsSame, type Meaning, namesIn } from '../../../syntax/meaning.ts';

/** The checks that pass whenever one does, given the same operands. */
const IMPLIED: Readonly<Record<string, readonly string[]>> = {
  '==': ['DeepEqual', 'EqualValues', 'Nil', 'ErrorIs', '<=', '>=', 'not <', 'not >', 'HasPrefix', 'HasSuffix'],
  Same: ['DeepEqual'],
  Exactly: ['DeepEqual', 'EqualValues'],
  DeepEqual: ['EqualValues', 'EqualExportedValues', 'ElementsEqual', 'ElementsMatch', 'Subset'],
  ElementsEqual: ['ElementsMatch'],
  ElementsMatch: ['Subset'],
  EqualError: ['ErrorContains'],
  HasPrefix: ['Contains'],
  HasSuffix: ['Contains'],
  '<': ['<=', 'not >=', 'not >', 'not =='],
  '>': ['>=', 'not <=', 'not <', 'not =='],
  '<=': ['not >'],
  '>=': ['not <'],
  'not >=': ['not >', 'not =='],
  'not <=': ['not <', 'not =='],
  output: ['unordered output'],
};
const SYMMETRIC = /^(not )?(==|DeepEqual|ElementsEqual|ElementsMatch)$/;
const UPPER_BOUND = /^(<=?|not >=?|InDelta|InEpsilon)$/;
const LOWER_BOUND = /^(>=?|not <=?)$/;

const literalOf = (part: Meaning | undefined): string | undefined =>
  part?.kind === 'literal' ? part.label : undefined;
const textOf = (label: string): string | undefined => (label[0] === '"' ? label.slice(1) : undefined);

/** Whether a check against one literal passes only if a check of the same subject against another does. */
function boundsImply(label: string, value: string, oldLabel: string, oldValue: string): boolean {
  const [text, oldText] = [textOf(value), textOf(oldValue)];
  const isFixed = label === '==';
  if (text !== undefined && oldText !== undefined) {
    if (oldLabel === 'not ==') return isFixed ? text !== oldText : label === 'Contains' && !oldText.includes(text);
    if (oldLabel === 'not Contains')
      return isFixed ? !text.includes(oldText) : label === oldLabel && oldText.includes(text);
    if (oldLabel === 'HasPrefix') return (isFixed || label === oldLabel) && text.startsWith(oldText);
    if (oldLabel === 'HasSuffix') return (isFixed || label === oldLabel) && text.endsWith(oldText);
    if (oldLabel === 'ErrorContains') return /^(EqualError|ErrorContains)$/.test(label) && text.includes(oldText);
    return oldLabel === 'Contains' && /^(==|Contains|HasPrefix|HasSuffix)$/.test(label) && text.includes(oldText);
  }
  const [number, oldNumber] = [Number(value), Number(oldValue)];
  if (oldLabel === 'not ==') return isFixed && (number < oldNumber || number > oldNumber);
  if (!isFixed && label !== oldLabel) return false;
  return UPPER_BOUND.test(oldLabel) ? number < oldNumber : LOWER_BOUND.test(oldLabel) && number > oldNumber;
}

/** Whether one check is `Empty`, and the other compares the same subject with `""`, or its length with 0. Its type stays what it is. */
function isEmptiness(empty: Meaning, { label, parts: [subject, value] }: Meaning, isSame: IsSame): boolean {
  const [callee, measured] = subject?.kind === 'call' ? subject.parts : [];
  const isLength = callee?.label === 'len' && literalOf(value) === '0';
  const same = isLength ? measured : literalOf(value) === '"' ? subject : undefined;
  return (
    label.endsWith('==') &&
    empty.label === label.replace('==', 'Empty') &&
    !!same &&
    isSame(empty.parts[0] as Meaning, same)
  );
}

/** Whether the second check fails whenever the first does. */
export function tightens(old: Meaning, current: Meaning, isSame: IsSame): boolean {
  if (current.label === 'any') return current.parts.every((way) => tightens(old, way, isSame));
  if (old.label === 'any') return old.parts.some((way) => tightens(way, current, isSame));
  if (old.label === 'all') return old.parts.every((each) => tightens(each, current, isSame));
  if (current.label === 'all') return current.parts.some((each) => tightens(old, each, isSame));
  if (old.label === 'builds') return current.label === 'builds' && current.parts[0]?.label === '';

  const areSame = (olds: readonly Meaning[], news: readonly Meaning[]): boolean =>
    olds.length === news.length && olds.every((part, at) => isSame(part, news[at] as Meaning));
  if (old.label === current.label || IMPLIED[current.label]?.includes(old.label)) {
    if (areSame(old.parts, current.parts)) return true;
    if (SYMMETRIC.test(old.label) && areSame(old.parts, current.parts.toReversed())) return true;
  }
  const [value, oldValue] = [literalOf(current.parts.at(-1)), literalOf(old.parts.at(-1))];
  if (isEmptiness(old, current, isSame) || isEmptiness(current, old, (a, b) => isSame(b, a))) return true;
  const hasSameSubject = (): boolean => areSame(old.parts.slice(0, 1), current.parts.slice(0, 1));
  if (old.label === 'not Empty' || old.label === 'not Zero')
    return current.label === '==' && /^(".|-?[1-9])/s.test(value ?? '') && hasSameSubject();
  if (old.label === 'not ==' && oldValue === 'nil') {
    // A variable, such as a row's, may be nil itself.
    const target = current.parts[1];
    const isSentinel = !!target && target.kind !== 'literal' && namesIn(target).every(({ binding }) => !binding);
    const needsError = /^(EqualError|ErrorContains|ErrorAs)$/.test(current.label);
    return (needsError || (current.label === 'ErrorIs' && isSentinel)) && hasSameSubject();
  }
  return (
    value !== undefined &&
    oldValue !== undefined &&
    old.parts.length > 1 &&
    boundsImply(current.label, value, old.label, oldValue) &&
    areSame(old.parts.slice(0, -1), current.parts.slice(0, -1))
  );
}
