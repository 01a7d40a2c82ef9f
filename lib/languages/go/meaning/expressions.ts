import { escapedCode } from '../../../syntax/escapes.ts';
import { holds, literal, type Meaning, meaning, steps } from '../../../syntax/meaning.ts';
import { child, childrenIn, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { call } from './calls.ts';
import { composite, rowsOf } from './composites.ts';
import { type Context, unwritten } from './context.ts';
import { feedsOf, withFeeds } from './feeds.ts';
import { isHandle, isHandleType } from './handles.ts';
import { constantOf, standardName } from './library.ts';
import { structMeaning, zeroOf } from './types.ts';

const ESCAPE = /\\(x\w\w|\d{3}|u\w{4}|U\w{8}|\D)/g;

/** A byte past ASCII is no character by itself, so a lone surrogate stands for it. */
function unescaped(text: string): string {
  return text.replace(ESCAPE, (whole, body) => {
    const code = escapedCode(body);
    if (!(code <= 0x10ffff)) return body.length === 1 ? body : whole;
    return String.fromCodePoint(/^[x\d]/.test(body) && code > 127 ? 0xdc00 + code : code);
  });
}

function integer(text: string): string {
  const digits = text.replaceAll('_', '').replace(/^0(?=[0-7]+$)/, '0o');
  return /^(0x[\da-f]+|0o[0-7]+|0b[01]+|\d+)$/.test(digits) ? `${BigInt(digits)}` : text;
}

/** Equal only to its like. */
export function generic({ expression }: Context, node: SyntaxNode): Meaning {
  const shape = node.children.map(({ type, value }) => (type === 'token' ? value : '_'));
  return meaning('other', [node.type, node.value, ...shape].join(' '), partsOf(node).map(expression));
}

/** A deferred call is clean-up, unless its arguments make calls at once. */
function withDeferral(step: Meaning): Meaning {
  const [call] = step.label === 'defer' ? step.parts : [];
  const isLate = call?.parts.every((part) => part.kind === 'function' || !holds(part, 'call'));
  return isLate ? { ...step, cleansUp: 'each' } : step;
}

/** Its types are left out. A `return` that names nothing gives back the named results. */
export function functionOf(context: Context, node: SyntaxNode, closing: readonly Meaning[] = []): Meaning {
  const { code, variables } = context;
  const declared = (field: string): SyntaxNode[] =>
    partsOf(child(node, field)).filter(({ type }) => type.endsWith('parameter_declaration'));
  const parameters = [...declared('receiver'), ...declared('parameters')].flatMap((each) => {
    if (isHandleType(code, child(each, 'type'))) return [];
    const names = child(each, 'name') ? childrenIn(each, 'name').map(variables.nameOf) : [unwritten('_', each)];
    return each.type.startsWith('variadic') ? meaning('optional', '', [...names, literal('nil')]) : names;
  });
  const results = declared('result').flatMap((each) =>
    childrenIn(each, 'name').map((name) =>
      meaning('declare', '', [variables.nameOf(name), meaning('other', 'result', [zeroOf(code, child(each, 'type'))])]),
    ),
  );
  // What a function gives back is checked after its deferred calls.
  const body = context
    .statements(child(node, 'body'))
    .map((step) => (child(node, 'result') ? step : withDeferral(step)));
  // What is deferred runs after the last step, so no step may count as the last.
  const runsLater = (step: Meaning): boolean =>
    [step, ...step.parts].some(({ kind, label }) => kind === 'other' && label === 'defer') && holds(step, 'check');
  const end = body.some(runsLater) ? [meaning('other', 'end')] : [];
  return meaning('function', '', [
    meaning('parameters', '', parameters),
    steps([...results, ...body, ...end, ...closing]),
  ]);
}

function selector(context: Context, node: SyntaxNode): Meaning {
  const { code, tables, expression } = context;
  const standard = standardName(code, node);
  const constant = constantOf(standard);
  if (standard) return constant ? literal(constant) : meaning('other', standard);
  const [owner, { value: member }] = partsOf(node) as [SyntaxNode, SyntaxNode];
  if (member.startsWith('Skip') && isHandle(code, owner)) return meaning('skip');
  const read = expression(owner);
  const columns = read.binding && tables.find((table) => table.columns?.row === read.binding)?.columns;
  return columns?.names.get(member) ?? meaning('member', member, [read]);
}

function unary({ expression }: Context, node: SyntaxNode): Meaning {
  const [sign, operand] = [child(node, 'operator')?.value, expression(child(node, 'operand') as SyntaxNode)];
  if (sign === '-' && operand.kind === 'literal' && /^\d/.test(operand.label)) return literal(`-${operand.label}`);
  return sign === '<-' ? meaning('mutation', 'receive', [operand]) : meaning('other', sign, [operand]);
}

export function expression(context: Context, node: SyntaxNode): Meaning {
  const value = asWritten(context, node);
  const mayHoldItems = value.kind !== 'rows' && /^(identifier|selector_expression|composite_literal)$/.test(node.type);
  return mayHoldItems ? withFeeds(value, feedsOf(context, node)) : value;
}

function asWritten(context: Context, node: SyntaxNode): Meaning {
  const { code, variables, tables } = context;
  const { type, value } = node;
  if (isHandle(code, node)) return literal('t');
  switch (type) {
    case 'true':
    case 'false':
    case 'nil':
      return code.resolve(node) ? variables.nameOf(node) : literal(value);
    case 'identifier':
    case 'type_identifier':
    case 'package_identifier':
      return value === 'any' && !code.resolve(node) ? meaning('other', 'any') : variables.nameOf(node);
    case 'interface_type':
      return partsOf(node).length === 0 ? meaning('other', 'any') : generic(context, node);
    case 'interpreted_string_literal':
      return literal(`"${unescaped(value.slice(1, -1))}`);
    case 'raw_string_literal':
      return literal(`"${value.slice(1, -1)}`);
    case 'int_literal':
      return literal(integer(value));
    case 'float_literal':
    case 'imaginary_literal':
    case 'rune_literal':
      return literal(value);
    case 'parenthesized_expression':
    case 'parenthesized_type':
      return context.expression(partsOf(node)[0] as SyntaxNode);
    case 'selector_expression':
    case 'qualified_type':
      return selector(context, node);
    case 'unary_expression':
      return unary(context, node);
    case 'variadic_argument':
      return meaning('other', 'spread', partsOf(node).map(context.expression));
    case 'call_expression':
      return call(context, node);
    case 'func_literal':
      return functionOf(context, node);
    case 'struct_type':
      return structMeaning(context, node);
    case 'composite_literal': {
      const table = tables.find((each) => each.literal === node);
      return table ? rowsOf(context, table) : composite(context, child(node, 'type'), child(node, 'body'));
    }
    case 'parameter_declaration': {
      const each = context.expression(child(node, 'type') as SyntaxNode);
      return meaning('other', `${childrenIn(node, 'name').length || 1} of`, [each]);
    }
    default:
      return /^(block|statement_list)$|_(statement|declaration)$/.test(type) && !type.includes('parameter')
        ? steps(context.statements(node))
        : generic(context, node);
  }
}
