import { type IsSame, isConstant, type Meaning, meaning, partsIn, textIn } from '../../../syntax/meaning.ts';
import { matchesOnly, matchesText } from './patterns.ts';
import { isPrimitive, numberIn } from './values.ts';

/** A matcher and what it is given. */
interface Claim {
  readonly name: string;
  readonly args: readonly Meaning[];
}

export const EQUALS = /^(toBe|toEqual|toStrictEqual|deepStrictEqual|eql)$/;
/** For each matcher, those that ask more of the same arguments. */
const STRICTER: Readonly<Record<string, RegExp>> = {
  looseEqual: /^toBe$/,
  looseDeepEqual: /^(deepStrictEqual|toBe)$/,
  deepStrictEqual: /^toBe$/,
  partialDeepStrictEqual: /^deepStrictEqual$/,
  eql: /^toBe$/,
  toEqual: /^(toStrictEqual|toBe)$/,
  toStrictEqual: /^toBe$/,
  toContainEqual: /^toContain$/,
  toHaveBeenCalledWith: /^toHaveBeen(LastCalled|CalledExactlyOnce)With$/,
};
const BOUND = /^toBe(Greater|Less)Than(OrEqual)?$/;

const isFalsy = (part: Meaning): boolean =>
  isPrimitive(part) && /^(undefined|null|false|-?0n?|NaN|")$/.test(part.label);
const isObject = ({ kind, label }: Meaning): boolean =>
  kind === 'record' || kind === 'list' || (kind === 'call' && label === 'new');

/** Whether a record has each key of another with the same value. With `isDeep`, a record in it may gain keys too. */
function covers(few: Meaning | undefined, many: Meaning | undefined, isSame: IsSame, isDeep: boolean): boolean {
  if (few?.kind !== 'record' || many?.kind !== 'record') return false;
  if (![...few.parts, ...many.parts].every(({ kind }) => kind === 'named')) return false;
  return few.parts.every(({ label, parts: [value] }) => {
    const [other] = many.parts.findLast((each) => each.label === label)?.parts ?? [];
    return !!value && !!other && (isSame(value, other) || (isDeep && covers(value, other, isSame, true)));
  });
}

function containedIn(part: Meaning | undefined): Meaning | undefined {
  const [callee, argument] = part?.kind === 'call' ? part.parts : [];
  return callee?.label === 'objectContaining' && callee.parts[0]?.label === 'expect' ? argument : undefined;
}

function isWithinBound(loose: Claim, tight: Claim): boolean {
  const [, side, mayEqual] = BOUND.exec(loose.name) ?? [];
  const [, otherSide, otherMayEqual] = tight.name === 'toBe' ? ['', side, 'equal'] : (BOUND.exec(tight.name) ?? []);
  const gain = (numberIn(tight.args[0]) - numberIn(loose.args[0])) * (side === 'Greater' ? 1 : -1);
  return side === otherSide && (gain > 0 || (gain === 0 && (!!mayEqual || !otherMayEqual)));
}

/** Whether whatever passes `tight` passes `loose`. */
function follows(loose: Claim, tight: Claim, isSame: IsSame): boolean {
  const [[wanted, margin], [given, newMargin]] = [loose.args, tight.args];
  const startsAlike = !!wanted && !!given && isSame(wanted, given);
  const isAlike = loose.name === tight.name;
  const hasSameArgs = (): boolean =>
    loose.args.length === tight.args.length && loose.args.every((arg, at) => isSame(arg, tight.args[at] as Meaning));
  if ((isAlike || STRICTER[loose.name]?.test(tight.name)) && hasSameArgs()) return true;
  if (loose.name === 'toBe' && EQUALS.test(tight.name) && isPrimitive(wanted) && startsAlike) return true;
  if (EQUALS.test(loose.name) && tight.name === 'toMatch') return matchesOnly(given, wanted);
  if (BOUND.test(loose.name)) return isWithinBound(loose, tight);
  const holdsText = (): boolean => textIn(wanted) !== undefined && !!textIn(given)?.includes(textIn(wanted) as string);
  switch (loose.name) {
    case 'toBeTruthy':
      if (tight.name === 'toBeInstanceOf') return true;
      if (/^(toContain|include)$/.test(tight.name)) return given?.kind === 'literal' && !isFalsy(given);
      return EQUALS.test(tight.name) && !!given && (isObject(given) || (given.kind === 'literal' && !isFalsy(given)));
    case 'toThrow':
      return isAlike && (!wanted || (holdsText() && loose.args.length === 1));
    case 'throws':
    case 'rejection':
      return isAlike && (!wanted || covers(wanted, given, isSame, false));
    case 'toMatch':
      if (EQUALS.test(tight.name) && matchesText(wanted, given)) return true;
      return (isAlike || tight.name === 'toBe') && holdsText();
    case 'has': {
      // A response's body, or the header that comes first.
      const [value, newValue] = [loose.args.at(-1), tight.args.at(-1)];
      const isOfOne = isAlike && loose.args.length === tight.args.length && (!margin || startsAlike);
      return isOfOne && (matchesOnly(newValue, value) || matchesText(value, newValue));
    }
    case 'toContain':
    case 'include':
      // In a list, a longer string is another item.
      return tight.name === 'toBe' && holdsText();
    case 'toMatchObject': {
      // `toEqual` takes a key that is missing for one that is undefined.
      const isDefined = (part: Meaning): boolean =>
        isConstant(part) && partsIn(part, ({ label }) => label === 'undefined').length === 0;
      const asksAll = tight.name === 'toStrictEqual' || (tight.name === 'toEqual' && !!wanted && isDefined(wanted));
      return (isAlike || asksAll) && covers(wanted, given, isSame, true);
    }
    case 'toEqual':
      if (!isAlike) return false;
      if (containedIn(wanted)) return covers(containedIn(wanted), containedIn(given), isSame, false);
      return (
        wanted?.parts.length === given?.parts.length && covers(wanted, given, isSame, false) && hasKeysOnce(wanted)
      );
    case 'toBeCloseTo': {
      const digits = (part: Meaning | undefined): number => (part ? numberIn(part) : 2);
      return startsAlike && (tight.name === 'toBe' || (isAlike && digits(newMargin) >= digits(margin)));
    }
    case 'closeTo':
      return startsAlike && (tight.name === 'toBe' || (isAlike && numberIn(newMargin) <= numberIn(margin)));
    case 'toBeOneOf': {
      const choices = tight.name === 'toBe' ? tight.args : isAlike && given?.kind === 'list' && given.parts;
      return wanted?.kind === 'list' && !!choices && choices.every((b) => wanted.parts.some((a) => isSame(a, b)));
    }
    case 'toHaveBeenCalled':
      return tight.name === 'toHaveBeenCalledTimes' ? numberIn(given) > 0 : /^toHaveBeen\w*With$/.test(tight.name);
    case 'toHaveProperty':
      return isAlike && startsAlike && !margin && newMargin?.label !== 'undefined';
    default:
      return false;
  }
}

const hasKeysOnce = (record: Meaning | undefined): boolean =>
  new Set(record?.parts.map(({ label }) => label)).size === record?.parts.length;

/** Whether nothing passes both. */
function excludes(denied: Claim, tight: Claim): boolean {
  const [[value], [given]] = [denied.args, tight.args];
  const exact = EQUALS.test(tight.name) ? given : undefined;
  if (denied.name === 'toBeTruthy') return !!exact && isFalsy(exact);
  if (denied.name !== 'toBe' || !isPrimitive(value)) return false;
  if (exact) return isObject(exact) || (isPrimitive(exact) && exact.label !== value.label);
  return (
    isFalsy(value) &&
    (/^toBe(Truthy|InstanceOf)$/.test(tight.name) ||
      (/^(undefined|null)$/.test(value.label) && /^(toContain|include|toMatch)$/.test(tight.name)))
  );
}

function claimOf({ label, parts }: Meaning) {
  const words = label.split(' ');
  const name = words.pop() as string;
  const manner = words.filter((word) => word !== 'not' && word !== 'awaited').join();
  return { name, args: parts.slice(1), manner, isNegated: words.includes('not'), isAwaited: words.includes('awaited') };
}

/** `expect(a.b).toBe(1)` as `expect(a).toMatchObject({ b: 1 })`. The two differ on an object, and on a missing key. */
function asMatchOfOwner(check: Meaning, other: Meaning): Meaning {
  const [subject, value] = check.parts;
  const isAlike =
    check.label === 'toBe' && subject?.kind === 'member' && isPrimitive(value) && value.label !== 'undefined';
  if (!isAlike || other.label !== 'toMatchObject') return check;
  return meaning('check', other.label, [
    ...subject.parts,
    meaning('record', '', [meaning('named', subject.label, [value])]),
  ]);
}

export const tightens = (old: Meaning, current: Meaning, isSame: IsSame): boolean =>
  asksMore(asMatchOfOwner(old, current), asMatchOfOwner(current, old), isSame);

function asksMore(old: Meaning, current: Meaning, isSame: IsSame): boolean {
  const [loose, tight] = [claimOf(old), claimOf(current)];
  const [[before], [after]] = [old.parts, current.parts];
  if (loose.manner !== tight.manner || (loose.isAwaited && !tight.isAwaited)) return false;
  if (!before || !after || !isSame(before, after)) return false;
  if (!loose.isNegated) return !tight.isNegated && follows(loose, tight, isSame);
  return tight.isNegated ? follows(tight, loose, (a, b) => isSame(b, a)) : excludes(loose, tight);
}
