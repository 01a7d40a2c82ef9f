import { holds, isConstant, literal, type Meaning, meaning, textIn } from '../../../syntax/meaning.ts';
import { isPrimitive, UNDEFINED } from './values.ts';

// Linters rewrite one spelling into another that does the same, in all tests at once. Each such pair is read as one.

const BINARY = 'BinaryExpression ';
const NOT = 'UnaryExpression ! prefix';
const MIRRORED: Readonly<Record<string, string>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
const NUMBERS: Readonly<Record<string, Meaning>> = {
  'Number.NaN': literal('NaN'),
  'Number.POSITIVE_INFINITY': literal('Infinity'),
  'Number.parseInt': meaning('name', 'parseInt'),
  'Number.parseFloat': meaning('name', 'parseFloat'),
};

export const signOf = ({ kind, label }: Meaning): string | undefined =>
  kind === 'other' && label.startsWith(BINARY) ? label.slice(BINARY.length) : undefined;
export const deniedIn = ({ kind, label, parts }: Meaning): Meaning | undefined =>
  kind === 'other' && label === NOT ? parts[0] : undefined;

const binary = (sign: string, parts: readonly Meaning[]): Meaning => meaning('other', BINARY + sign, parts);
const not = (part: Meaning): Meaning => meaning('other', NOT, [part]);
const calling = (owner: Meaning, method: string, args: readonly Meaning[]): Meaning =>
  meaning('call', '', [meaning('member', method, [owner]), ...args]);

/** `Object.hasOwn`, with the kind of any part that is no name from outside. */
export const pathOf = ({ kind, label, binding, parts: [owner] }: Meaning): string =>
  kind === 'member' && owner ? `${pathOf(owner)}.${label}` : kind === 'name' && !binding ? label : kind;

const isOneVariable = (a: Meaning | undefined, b: Meaning | undefined): boolean =>
  a?.kind === 'name' && b?.kind === 'name' && a.label === b.label && a.binding === b.binding;

/** `list.includes(item)`, for `list.indexOf(item)`. */
function searchBehind({ kind, label, parts: [callee, item, from] }: Meaning): Meaning | undefined {
  const isSearch = kind === 'call' && label === '' && callee?.kind === 'member' && callee.label === 'indexOf';
  return isSearch && item && !from ? calling(callee.parts[0] as Meaning, 'includes', [item]) : undefined;
}

function comparison(sign: string, [left, right]: readonly [Meaning, Meaning]): Meaning {
  const mirrored = /^[=!]==?$/.test(sign) ? sign : MIRRORED[sign];
  if (mirrored && isPrimitive(left) && !isPrimitive(right)) return comparison(mirrored, [right, left]);
  const [search, bound] = [searchBehind(left), `${sign} ${right.kind === 'literal' && right.label}`];
  if (search && /^(!==? -1|> -1|>= 0)$/.test(bound)) return search;
  return search && /^(===? -1|< 0)$/.test(bound) ? not(search) : binary(sign, [left, right]);
}

const spreadOf = (part: Meaning): readonly Meaning[] =>
  part.kind === 'record' ? part.parts : [meaning('other', 'SpreadElement', [part])];

function plainCall(call: Meaning): Meaning | undefined {
  const [callee, ...args] = call.parts as [Meaning, ...Meaning[]];
  const [path, [first, ...rest]] = [pathOf(callee), args];
  if (call.label === 'new')
    return path === 'Buffer' && textIn(first) !== undefined ? calling(callee, 'from', args) : undefined;
  if (call.label !== '' || args.some(({ label }) => label === 'SpreadElement')) return undefined;
  if (/^(Type|Range|Syntax)?Error$/.test(path)) return { ...call, label: 'new' };
  if (!first) return undefined;
  if (/^(Object\.hasOwn|(Object(\.prototype)?|record)\.hasOwnProperty\.call)$/.test(path))
    return calling(first, 'hasOwnProperty', rest);
  if (path === 'Math.pow' && args.length === 2) return binary('**', args);
  if (path === 'Boolean' && args.length === 1) return not(not(first));
  return path === 'Object.assign' && first.kind === 'record'
    ? meaning('record', '', args.flatMap(spreadOf))
    : undefined;
}

/** `list.at(-1)`, for `list[list.length - 1]`. */
function fromEnd([list, index]: readonly Meaning[]): Meaning | undefined {
  const [length, back] = index && signOf(index) === '-' ? index.parts : [];
  const isFromEnd = length?.kind === 'member' && length.label === 'length' && isOneVariable(length.parts[0], list);
  return list && isFromEnd && /^[1-9]\d*$/.test(back?.label ?? '')
    ? calling(list, 'at', [literal(`-${back?.label}`)])
    : undefined;
}

/** An expression in the one spelling that stands for all of its like. Its parts are in theirs already. */
export function respelled(part: Meaning): Meaning {
  const { kind, label, parts } = part;
  const [sign, [first, second]] = [signOf(part), parts];
  if (sign && first && second) return comparison(sign, [first, second]);
  if (kind === 'call') return plainCall(part) ?? part;
  if (kind === 'member') return NUMBERS[pathOf(part)] ?? part;
  if (kind !== 'other') return part;
  if (label === 'UnaryExpression void prefix' && first && isConstant(first)) return UNDEFINED;
  return (label === '[]' && fromEnd(parts)) || part;
}

/** A step whose value is thrown away, so that `n++`, `n += 1` and `n = n + 1` are alike. */
export function respelledStep(step: Meaning): Meaning {
  const [target, value] = step.parts;
  if (step.kind !== 'assign' || !target) return step;
  const stepping = /\+\+|--/.exec(step.label)?.[0];
  if (stepping) return { ...step, label: `${stepping[0]}=`, parts: [target, literal('1')] };
  const sign = step.label === '=' && value && signOf(value);
  const [left, right] = value?.parts ?? [];
  return sign && /^[-+*/]$/.test(sign) && right && isOneVariable(left, target) && !holds(right, 'assign')
    ? { ...step, label: `${sign}=`, parts: [target, right] }
    : step;
}
