import { literal, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { check, FAILS } from './context.ts';
import { ANYTHING } from './patterns.ts';

export const MIRRORED: Readonly<Record<string, string>> = {
  '==': '==',
  'not ==': 'not ==',
  '<': '>',
  '>': '<',
  '<=': '>=',
  '>=': '<=',
};
const VARIANTS: Readonly<Record<string, string>> = { is_ok: 'Ok', is_err: 'Err', is_some: 'Some' };
const OPPOSITE: Readonly<Record<string, string>> = {
  is_ok: 'is_err',
  is_err: 'is_ok',
  is_some: 'is_none',
  is_none: 'is_some',
};

const named = (label: string): Meaning => meaning('name', label);
export const variant = (name: string, value: Meaning): Meaning => meaning('call', 'new', [named(name), value]);
const isOperator = (part: Meaning, sign: string): boolean => part.kind === 'other' && part.label === sign;
const isFixed = ({ kind, label, parts, binding }: Meaning): boolean =>
  kind === 'literal' ||
  (kind === 'name' && !binding && label === 'None') ||
  (/^(list|call)$/.test(kind) &&
    (kind === 'list' || label === 'new') &&
    parts.slice(Number(kind === 'call')).every(isFixed));

/** The receiver, the name and the arguments of a call of a method. */
export function methodOf({ kind, parts: [callee, ...args] }: Meaning): [Meaning, string, Meaning[]] | undefined {
  return kind === 'call' && callee?.kind === 'member' ? [callee.parts[0] as Meaning, callee.label, args] : undefined;
}

/** A comparison, with what is spelled out on the right. */
export function comparison(sign: string, left: Meaning, right: Meaning): Meaning {
  if (isFixed(left) && !isFixed(right)) return comparison(MIRRORED[sign] as string, right, left);
  if (right.kind === 'literal' && /^(true|false)$/.test(right.label) && sign.endsWith('=='))
    return checkOf(left, (right.label === 'true') !== (sign === '=='));
  if (right.kind === 'name' && !right.binding && right.label === 'None' && sign.endsWith('=='))
    return check('matches', left, sign === '==' ? right : variant('Some', ANYTHING));
  const isEmptiness = methodOf(left)?.[1] === 'len' && right.kind === 'literal' && right.label === '0';
  return check(sign === '>' && isEmptiness ? 'not ==' : sign, left, right);
}

/** The check that a condition holds, or with `isNegated` that it does not. */
export function checkOf(condition: Meaning, isNegated = false): Meaning {
  const { kind, label, parts } = condition;
  const [first, second] = parts as [Meaning, Meaning];
  const not = isNegated ? 'not ' : '';
  if (kind === 'literal' && label === String(isNegated)) return FAILS;
  if (isOperator(condition, '!')) return checkOf(first, !isNegated);
  if (isOperator(condition, '&&') || isOperator(condition, '||')) {
    const joint = (label === '&&') !== isNegated ? 'all' : 'any';
    return check(
      joint,
      ...parts.map((each) => checkOf(each, isNegated)).flatMap((each) => (each.label === joint ? each.parts : each)),
    );
  }
  if (isOperator(condition, '==') || isOperator(condition, '!='))
    return comparison((label === '==') === isNegated ? 'not ==' : '==', first, second);
  // Not every two values have an order, so a negated bound is no bound the other way.
  if (kind === 'other' && /^[<>]=?$/.test(label) && second)
    return isNegated ? check(`not ${label}`, first, second) : comparison(label, first, second);
  if (isOperator(condition, 'matches')) return check(`${not}matches`, ...parts);
  const [subject, written = '', args = []] = methodOf(condition) ?? [];
  if (subject && Object.hasOwn(OPPOSITE, written) && args.length === 0) {
    const name = VARIANTS[isNegated ? (OPPOSITE[written] as string) : written];
    return check('matches', subject, name ? variant(name, ANYTHING) : named('None'));
  }
  if (subject && written === 'is_empty' && args.length === 0)
    return check(`${not}==`, meaning('call', '', [meaning('member', 'len', [subject])]), literal('0'));
  if (subject && /^(contains|starts_with|ends_with)$/.test(written) && args.length === 1)
    return check(not + written, subject, ...args);
  return check(`${not}holds`, condition);
}

/** `a && b` is two checks. */
export const apart = (step: Meaning): readonly Meaning[] =>
  step.kind === 'check' && step.label === 'all' ? step.parts : [step];
