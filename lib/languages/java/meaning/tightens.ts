import { type IsSame, type Meaning, partsIn, textIn } from '../../../syntax/meaning.ts';

/** The checks that pass whenever one does, given the same operands. */
const IMPLIED: Readonly<Record<string, readonly string[]>> = {
  same: ['equals'],
  equals: ['<=', '>=', 'not <', 'not >', 'startsWith', 'endsWith', 'equalsIgnoreCase', 'sameItems', 'linesMatch'],
  'not equals': ['not same'],
  exactlyInstanceOf: ['instanceOf'],
  '<': ['<=', 'not >=', 'not >', 'not equals'],
  '>': ['>=', 'not <=', 'not <', 'not equals'],
  '<=': ['not >'],
  '>=': ['not <'],
};
const SYMMETRIC = /^(not )?(equals|same)$/;
const UPPER_BOUND = /^(<=?|not >=?|closeTo|within)$/;
const LOWER_BOUND = /^(>=?|not <=?|repeats)$/;
/** These fail on `null`. */
const NEEDS_VALUE =
  /^((not )?(true|contains\w*|startsWith|endsWith|matches|[<>]=?)|(exactlyI|i)nstanceOf|closeTo|sameItems|equalsIgnoreCase)$/;

/** The standard exceptions, by the one that they extend. Any other is known only to be a `Throwable`, or an `Exception` by its name. */
const HEIRS: Readonly<Record<string, RegExp>> = {
  Object: /./,
  Throwable: /(Exception|Error)$/,
  Exception: /Exception$/,
  RuntimeException:
    /^(Illegal(Argument|State)|NumberFormat|NullPointer|Arithmetic|ClassCast|UnsupportedOperation|NoSuchElement|ConcurrentModification|UncheckedIO|DateTime(Parse)?|(Array|String)?IndexOutOfBounds|PatternSyntax|Security)Exception$/,
  IllegalArgumentException: /^(NumberFormat|PatternSyntax)Exception$/,
  IndexOutOfBoundsException: /^(Array|String)IndexOutOfBoundsException$/,
  IOException: /^(FileNotFound|EOF|NoSuchFile|MalformedURL|Socket(Timeout)?|UnknownHost)Exception$/,
};

function isNarrower(old: Meaning | undefined, current: Meaning | undefined): boolean {
  const [wide = '', narrow = ''] = [old, current].map((type) => (type?.label === 'class' ? type.parts[0]?.label : ''));
  return wide !== narrow && Object.hasOwn(HEIRS, wide) && !!HEIRS[wide]?.test(narrow);
}

const numberIn = (part: Meaning | undefined): number =>
  part?.kind === 'literal' && /^-?\d/.test(part.label) ? Number.parseFloat(part.label) : Number.NaN;

/** Whether a check against one value passes only if a check of the same subject against another does. */
function valuesImply({ label, parts }: Meaning, old: Meaning, isSame: IsSame): boolean {
  const [value, oldValue] = [parts.at(-1) as Meaning, old.parts.at(-1) as Meaning];
  const [text, oldText, isFixed] = [textIn(value), textIn(oldValue), label === 'equals'];
  if (text !== undefined && oldText !== undefined) {
    if (old.label === 'not equals') return isFixed && text !== oldText;
    if (old.label === 'not contains') return isFixed && !text.includes(oldText);
    if (old.label === 'startsWith') return (isFixed || label === old.label) && text.startsWith(oldText);
    if (old.label === 'endsWith') return (isFixed || label === old.label) && text.endsWith(oldText);
    // A list that holds a longer text need not hold the shorter one.
    const isText = /^(equals|startsWith|endsWith)$/.test(label) || (label === 'contains' && isPlainlyText(parts[0]));
    return old.label === 'contains' && isText && text.includes(oldText);
  }
  if (old.label === 'contains' && value.kind === 'list')
    return /^(equals|sameItems)$/.test(label) && value.parts.some((item) => isSame(oldValue, item));
  if (old.label === 'instanceOf') return /^(exactlyI|i)nstanceOf$/.test(label) && isNarrower(oldValue, value);
  const [number, oldNumber] = [numberIn(value), numberIn(oldValue)];
  if (old.label === 'not equals') return isFixed && (number < oldNumber || number > oldNumber);
  if (label !== old.label && (!isFixed || old.label === 'closeTo')) return false;
  return UPPER_BOUND.test(old.label) ? number < oldNumber : LOWER_BOUND.test(old.label) && number > oldNumber;
}

const isPlainlyText = (subject: Meaning | undefined): boolean =>
  subject?.kind === 'call' && /^(toString|get\w*(Message|String))$/.test(subject.parts[0]?.label ?? '');

function excludesNull(subject: Meaning, current: Meaning, isSame: IsSame): boolean {
  const [actual, expected] = current.parts;
  if (!actual) return false;
  const isValue = !!expected && (/^(literal|list)$/.test(expected.kind) || expected.label === 'new');
  if (isSame(subject, actual))
    return NEEDS_VALUE.test(current.label) || (/^(equals|same)$/.test(current.label) && isValue);
  const isReached = ({ kind, label, parts: [owner] }: Meaning): boolean =>
    (kind === 'member' || label === 'size') && !label.startsWith('AssertJ') && !!owner && isSame(subject, owner);
  const isSure = ({ kind, label }: Meaning): boolean => kind !== 'function' && !/^(ternary|binary)_/.test(label);
  return !/^(any|all)/.test(current.label) && partsIn(actual, isReached, isSure).length > 0;
}

/** Whether the second check fails whenever the first does. */
export function tightens(old: Meaning, current: Meaning, isSame: IsSame): boolean {
  if (current.label === 'any') return current.parts.every((way) => tightens(old, way, isSame));
  if (old.label === 'any') return old.parts.some((way) => tightens(way, current, isSame));
  if (old.label === 'all') return old.parts.every((each) => tightens(each, current, isSame));
  if (current.label === 'all') return current.parts.some((each) => tightens(old, each, isSame));

  const areSame = (olds: readonly Meaning[], news: readonly Meaning[]): boolean =>
    olds.length === news.length && olds.every((part, at) => isSame(part, news[at] as Meaning));
  const [subject, expected] = old.parts;
  if (old.label.startsWith('throws')) {
    if (current.label !== old.label && current.label !== 'throwsExactly') return false;
    const isAsNarrow =
      areSame(old.parts.slice(1, 2), current.parts.slice(1, 2)) ||
      (old.label === 'throws' && isNarrower(expected, current.parts[1]));
    return (
      isAsNarrow &&
      numberIn(current.parts[2]) <= numberIn(old.parts[2]) &&
      areSame(old.parts.slice(0, 1), current.parts.slice(0, 1))
    );
  }
  if (old.label === current.label || IMPLIED[current.label]?.includes(old.label)) {
    if (areSame(old.parts, current.parts)) return true;
    if (SYMMETRIC.test(old.label) && areSame(old.parts, current.parts.toReversed())) return true;
  }
  if (!subject) return false;
  if (old.label === 'not null') return excludesNull(subject, current, isSame);
  if (old.label === 'closeTo' && current.label === 'equals') return areSame(old.parts.slice(0, 2), current.parts);
  if (subject.label === 'size' && current.parts[1]?.kind === 'list' && /^(equals|sameItems)$/.test(current.label)) {
    const size = {
      ...current.parts[1],
      kind: 'literal',
      label: String(current.parts[1].parts.length),
      parts: [],
    } as const;
    return tightens(
      old,
      { ...current, label: 'equals', parts: [{ ...subject, parts: current.parts.slice(0, 1) }, size] },
      isSame,
    );
  }
  return (
    old.parts.length > 1 &&
    old.parts.length === current.parts.length &&
    valuesImply(current, old, isSame) &&
    areSame(old.parts.slice(0, -1), current.parts.slice(0, -1))
  );
}
