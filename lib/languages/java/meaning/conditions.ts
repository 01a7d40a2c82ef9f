import { isConstant, literal, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { argumentsOf, nameOf, simpleNameOf, unwrapped } from '../outline/nodes.ts';
import { type Context, check, FAILS, NULL } from './context.ts';
import { typeOf } from './expressions.ts';
import { sortOf } from './types.ts';

// The one form of each check, whichever library spells it.

const MIRRORS: Readonly<Record<string, string>> = { '<': '>', '>': '<', '<=': '>=', '>=': '<=' };
const MAKES_LIST = /\b(Arrays\.asList|List\.of|Collections\.(singletonList|emptyList))$/;
const PREDICATE = /^(contains|containsKey|containsValue|startsWith|endsWith|matches|equalsIgnoreCase)$/;

export const sizeOf = (subject: Meaning): Meaning => meaning('other', 'size', [subject]);

/** A value as a comparison sees it: `5L` and `Integer.valueOf(5)` are 5, and any list is its items. */
export function compared(value: Meaning): Meaning {
  const { kind, label, parts } = value;
  const [first] = parts;
  if (kind === 'literal') return /^-?\d.*[Ld]$/.test(label) ? literal(label.slice(0, -1)) : value;
  if (kind === 'other' && label.startsWith('boxed') && first && first.label[0] !== '"') return compared(first);
  if (kind === 'list' || (kind === 'call' && MAKES_LIST.test(first?.origin ?? '')))
    return meaning('list', '', parts.slice(Number(kind === 'call')).map(compared));
  if (kind === 'member' && label === 'length' && first) return sizeOf(first);
  const isSize =
    kind === 'call' && parts.length === 1 && first?.kind === 'member' && /^(size|length)$/.test(first.label);
  return isSize ? sizeOf(first.parts[0] as Meaning) : value;
}

export function equality(actual: Meaning, expected: Meaning, holds: boolean, label = 'equals'): Meaning {
  // An `Integer` is never equal to a `Long`, so where equality is denied the type of a number matters.
  const parts = [actual, expected].map((side) => (holds || side.kind !== 'literal' ? compared(side) : side));
  if (isConstant(parts[0] as Meaning) && !isConstant(parts[1] as Meaning)) parts.reverse();
  const [subject, value] = parts as [Meaning, Meaning];
  if (value.kind === 'literal' && value.label === NULL.label) return check('null', holds, [subject]);
  // A value that is not `true` may be `null`.
  if (value.kind === 'literal' && /^(true|false)$/.test(value.label) && holds)
    return check('true', value.label === 'true', [subject]);
  if (subject.label === 'size' && value.label === '0' && !holds) return check('>', true, parts);
  return check(label, holds, parts);
}

export const emptiness = (subject: Meaning, holds: boolean): Meaning => equality(sizeOf(subject), literal('0'), holds);

export function closeness(actual: Meaning, expected: Meaning, delta: Meaning, holds: boolean): Meaning {
  const parts = [actual, expected, delta].map(compared);
  return /^0f?$/.test(parts[2]?.label ?? '') ? equality(actual, expected, holds) : check('closeTo', holds, parts);
}

export function bound(sign: string, left: Meaning, right: Meaning, holds: boolean): Meaning {
  const parts = [left, right].map(compared);
  return isConstant(parts[0] as Meaning)
    ? check(MIRRORS[sign] as string, holds, parts.reverse())
    : check(sign, holds, parts);
}

/** `type` is a class literal, or any other value of the type `Class`. */
export const instance = (subject: Meaning, type: Meaning, holds: boolean): Meaning =>
  check('instanceOf', holds, [subject, type]);

/** One check that passes if all the checks of any one way do. */
export function anyOf(ways: readonly (readonly Meaning[])[]): Meaning {
  const each = ways.map((all) => (all.length === 1 ? (all[0] as Meaning) : check('all', true, all)));
  return check(
    'any',
    true,
    each.flatMap((way) => (way.label === 'any' ? way.parts : way)),
  );
}

function ofCall(context: Context, node: SyntaxNode, holds: boolean): Meaning | undefined {
  const [name, object, args] = [nameOf(node), child(node, 'object'), argumentsOf(node).map(context.expression)];
  const [first, second] = args;
  if (!object) return undefined;
  if (first && second && /^(equals|deepEquals)$/.test(name)) {
    // Two arrays are never `equals`, so to deny that says less.
    const isAlike = simpleNameOf(object) === 'Objects' || (simpleNameOf(object) === 'Arrays' && holds);
    return isAlike && args.length === 2 ? equality(second, first, holds) : undefined;
  }
  const subject = context.expression(object);
  if (name === 'isEmpty' && !first) return emptiness(subject, holds);
  if (name === 'isPresent' && !first) return emptiness(subject, !holds);
  if (!first || second) return undefined;
  if (name === 'equals') return equality(first, subject, holds);
  return PREDICATE.test(name) ? check(name, holds, [subject, compared(first)]) : undefined;
}

/** The checks that all pass just when a condition is true or, without `holds`, false. */
export function demand(context: Context, wrapped: SyntaxNode, holds: boolean): Meaning[] {
  const node = unwrapped(wrapped);
  const sign = /^(binary|unary)_expression$/.test(node.type) ? (child(node, 'operator')?.value ?? '') : '';
  const sides = partsOf(node) as [SyntaxNode, SyntaxNode];
  if (node.type === 'true' || node.type === 'false') return (node.type === 'true') === holds ? [] : [FAILS];
  if (sign === '!') return demand(context, sides[0], !holds);
  if (sign === '&&' || sign === '||') {
    const each = sides.map((side) => demand(context, side, holds));
    return (sign === '&&') === holds ? each.flat() : [anyOf(each)];
  }
  if (sign === '==' || sign === '!=' || MIRRORS[sign]) {
    const [left, right] = sides.map(context.expression) as [Meaning, Meaning];
    if (MIRRORS[sign]) return [bound(sign, left, right, holds)];
    const isPrimitive = sides.some((side) => /number|boolean/.test(sortOf(context.code, side) ?? ''));
    return [equality(left, right, (sign === '==') === holds, isPrimitive ? 'equals' : 'same')];
  }
  if (node.type === 'instanceof_expression' && sides.length === 2 && child(node, 'right'))
    return [instance(context.expression(sides[0]), meaning('member', 'class', [typeOf(context, sides[1])]), holds)];
  return [
    (node.type === 'method_invocation' && ofCall(context, node, holds)) ||
      check('true', holds, [context.expression(node)]),
  ];
}

/** That a value equals another, where either may be `true` or `false` and the other a condition. */
export function sameValue(
  context: Context,
  actual: SyntaxNode,
  expected: SyntaxNode,
  holds: boolean,
  label?: string,
): Meaning[] {
  const truth = [expected, actual].find(({ type }) => type === 'true' || type === 'false');
  if (truth && holds) return demand(context, truth === expected ? actual : expected, truth.type === 'true');
  return [equality(context.expression(actual), context.expression(expected), holds, label)];
}
