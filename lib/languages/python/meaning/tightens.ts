import { type IsSame, isConstant, type Meaning, textIn } from '../../../syntax/meaning.ts';
import { numberOf } from './context.ts';
import { tightensDjango } from './django.ts';
import { PLAIN_PATTERN, tightensErrorText } from './error-texts.ts';

/** For a check of a mock, the others that it implies. */
const IMPLIED: Readonly<Record<string, readonly string[]>> = {
  assert_called_once: ['assert_called'],
  assert_any_call: ['assert_called'],
  assert_called_with: ['assert_called', 'assert_any_call'],
  assert_called_once_with: ['assert_called', 'assert_called_once', 'assert_any_call', 'assert_called_with'],
  assert_awaited_once: ['assert_awaited'],
  assert_any_await: ['assert_awaited'],
  assert_awaited_with: ['assert_awaited', 'assert_any_await'],
  assert_awaited_once_with: ['assert_awaited', 'assert_awaited_once', 'assert_any_await', 'assert_awaited_with'],
};

const isWord = (part: Meaning | undefined, word: string): boolean => part?.kind === 'literal' && part.label === word;
const hasSpread = ({ parts }: Meaning): boolean => parts.some(({ kind }) => kind === 'other');

/** Nothing, for a value that is not written out. */
function truthOf(value: Meaning | undefined): boolean | undefined {
  if (value?.kind === 'literal') return !/^(None|False|b?")$/.test(value.label) && numberOf(value) !== 0;
  return (value?.kind === 'list' || value?.kind === 'record') && !hasSpread(value) ? value.parts.length > 0 : undefined;
}

function callOf(part: Meaning | undefined, name: string): readonly Meaning[] | undefined {
  const [callee, ...values] = part?.kind === 'call' ? part.parts : [];
  return callee?.kind === 'name' && callee.label === name && !callee.binding ? values : undefined;
}

/** Whether each of the new alternatives is one of the old. */
function narrows(old: Meaning, current: Meaning, isSame: IsSame): boolean {
  const choices = (part: Meaning): readonly Meaning[] => (part.kind === 'list' ? part.parts : [part]);
  return choices(current).every((each) => choices(old).some((was) => isSame(was, each)));
}

function isWithin(bound: string, limit: number, operator: string, value: number): boolean {
  if (operator !== '==' && operator[0] !== bound[0]) return false;
  if (value === limit) return bound.length === 2 || operator === bound;
  return bound[0] === '<' ? value < limit : value > limit;
}

function tightensExpectation(old: Meaning, current: Meaning, isSame: IsSame): boolean {
  const [, type, pattern, rest] = old.parts as [Meaning, Meaning, Meaning, Meaning];
  const [, newType, newPattern, newRest] = current.parts as [Meaning, Meaning, Meaning, Meaning];
  const [was, is] = [textIn(pattern), textIn(newPattern)];
  const isLonger = was !== undefined && !!is?.includes(was) && PLAIN_PATTERN.test(is) && PLAIN_PATTERN.test(was);
  const isAny = type.kind === 'name' && /^(Base)?Exception$/.test(type.label) && /Error$/.test(newType.label);
  return (
    (isAny || narrows(type, newType, isSame)) &&
    (isWord(pattern, 'None') || isLonger || isSame(pattern, newPattern)) &&
    isSame(rest, newRest)
  );
}

/** Both checks are of one subject. */
function tightensMatcher(old: Meaning, current: Meaning, isSame: IsSame): boolean {
  const [was = old, is = current] = [old.parts[1], current.parts[1]];
  const [before, after] = [old.label, current.label];
  const pins = after === '==' || after === 'is';
  if (IMPLIED[after]?.includes(before)) return /^assert_(called|awaited)(_once)?$/.test(before) || isSame(was, is);
  switch (before) {
    case 'truthy':
    case 'falsy':
      return pins && truthOf(is) === (before === 'truthy');
    case '==':
      return after === 'is' && isSame(was, is);
    case 'is not':
      return isWord(was, 'None') && (after === 'truthy' || (pins && truthOf(is) !== undefined && !isWord(is, 'None')));
    case '!=':
      if (textIn(was) !== undefined) return after === '==' && textIn(is) !== undefined && was.label !== is.label;
      return after === '==' && Math.abs(numberOf(was) - numberOf(is)) > 0;
    case '<':
    case '<=':
    case '>':
    case '>=':
      if (!/^([<>]=?|==)$/.test(after)) return false;
      if (before.length === 2 && (after === '==' || after === before[0]) && isSame(was, is)) return true;
      return isWithin(before, numberOf(was), after, numberOf(is));
    case 'in':
      if (was.kind !== 'list') return false;
      if (after === '==') return was.parts.some((each) => isSame(each, is));
      return after === 'in' && is.kind === 'list' && narrows(was, is, isSame);
    case 'not in':
      return after === before && was.kind === 'list' && is.kind === 'list' && narrows(is, was, (a, b) => isSame(b, a));
    case 'approx':
    case 'delta':
    case 'places': {
      const sign = before === 'places' ? -1 : 1;
      const isCloser = (part: Meaning, at: number): boolean =>
        sign * numberOf(current.parts[at + 2]) <= sign * numberOf(part) ||
        isSame(part, current.parts[at + 2] as Meaning);
      return isSame(was, is) && (after === '==' || (after === before && old.parts.slice(2).every(isCloser)));
    }
    case 'raises':
    case 'warns':
      return after === before && tightensExpectation(old, current, isSame);
    default:
      return false;
  }
}

/** The old check is of a part or a property of what the new one pins whole. */
function pinsWhole(old: Meaning, subject: Meaning, value: Meaning, isSame: IsSame): boolean {
  const [first, second] = old.parts as [Meaning, Meaning];
  const [measured] = callOf(first, 'len') ?? [];
  if (old.label === '==' && measured && value.kind === 'list' && value.label !== 'set' && !hasSpread(value))
    return numberOf(second) === value.parts.length && isSame(measured, subject);
  if (old.label !== 'in' || !isConstant(first) || !isSame(second, subject)) return false;
  if (value.kind === 'record')
    return value.parts.some(({ kind, label }) => kind === 'named' && label === textIn(first));
  if (value.kind === 'list') return value.parts.some((each) => isSame(first, each));
  const [opening] = /^b?"/.exec(first.kind === 'literal' ? first.label : '') ?? [];
  const isText = !!opening && value.kind === 'literal' && value.label.startsWith(opening);
  return isText && value.label.slice(opening.length).includes(first.label.slice(opening.length));
}

export function tightens(old: Meaning, current: Meaning, isSame: IsSame): boolean {
  const [[before], [after, value]] = [old.parts, current.parts];
  if (!before || !after) return false;
  if (tightensDjango(old, current, isSame) || tightensErrorText(old, current)) return true;
  if (isSame(before, after)) return tightensMatcher(old, current, isSame);
  if (current.label === '==' && value) return pinsWhole(old, after, value, isSame);
  // What holds something is not empty, though every text holds the empty one.
  if (current.label === 'in' && value && isSame(before, value))
    return old.label === 'truthy' ? truthOf(after) === true : old.label === 'is not' && isWord(old.parts[1], 'None');
  if (old.label === 'is not' && current.label === 'falsy') {
    // `type(a) is not T` became `not isinstance(a, T)`.
    const [[typed], [instance, type]] = [callOf(before, 'type') ?? [], callOf(after, 'isinstance') ?? []];
    return !!typed && !!instance && !!type && isSame(typed, instance) && isSame(old.parts[1] as Meaning, type);
  }
  if (current.label !== 'truthy') return false;
  const [instance, type] = callOf(after, 'isinstance') ?? [];
  const [oldInstance, oldType] = callOf(before, 'isinstance') ?? [];
  if (old.label === 'truthy' && instance && type && oldInstance && oldType)
    return isSame(oldInstance, instance) && narrows(oldType, type, isSame);
  // `assert a or b` became `assert a`.
  const choices = (part: Meaning): Meaning[] =>
    part.kind === 'other' && part.label === 'or' ? part.parts.flatMap(choices) : [part];
  return old.label === 'truthy' && choices(after).every((each) => choices(before).some((was) => isSame(was, each)));
}
