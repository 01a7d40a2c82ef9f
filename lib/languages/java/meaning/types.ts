import type { Code } from '../../../syntax/outline.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { variableOf } from '../outline/bindings.ts';
import { nameOf, simpleNameOf, unwrapped } from '../outline/nodes.ts';

// What little the text of one file shows of the type of an expression.

export type Sort = 'text' | 'number' | 'boolean' | 'function' | undefined;

const GIVES_TEXT = /^(toString|format(ted)?|get\w*(Message|String|Name)|substring|trim|concat|join|describe\w*)$/;
const GIVES_NUMBER =
  /^(size|length|count|ordinal|hashCode|compareTo|(last)?[iI]ndexOf|(int|long|double|float|short|byte)Value|(get|opt|next|parse)(Int|Long|Double|Float|Short|Byte)|get\w*(Count|Size|Length))$/;
const MAX_DEPTH = 8;

function sortOfType(type: SyntaxNode | undefined): Sort {
  if (/^(integral|floating_point)_type$/.test(type?.type ?? '')) return 'number';
  if (type?.type === 'boolean_type') return 'boolean';
  return simpleNameOf(type) === 'String' ? 'text' : simpleNameOf(type) === 'Supplier' ? 'function' : undefined;
}

export function sortOf(code: Code, wrapped: SyntaxNode | undefined, depth = 0): Sort {
  if (!wrapped || depth > MAX_DEPTH) return undefined;
  const node = unwrapped(wrapped);
  const inner = (part: SyntaxNode | undefined): Sort => sortOf(code, part, depth + 1);
  switch (node.type) {
    case 'string_literal':
      return 'text';
    case 'true':
    case 'false':
      return 'boolean';
    case 'lambda_expression':
    case 'method_reference':
      return 'function';
    case 'cast_expression':
      return sortOfType(child(node, 'type'));
    case 'unary_expression':
      return inner(child(node, 'operand'));
    case 'ternary_expression':
      return inner(child(node, 'consequence'));
    case 'field_access':
      return /^(length|(MIN|MAX)_VALUE|NaN|\w+_INFINITY|PI)$/.test(child(node, 'field')?.value ?? '')
        ? 'number'
        : undefined;
    case 'method_invocation':
      return GIVES_TEXT.test(nameOf(node)) ? 'text' : GIVES_NUMBER.test(nameOf(node)) ? 'number' : undefined;
    case 'binary_expression': {
      const sign = child(node, 'operator')?.value ?? '';
      if (sign !== '+') return /^[-*/%]$/.test(sign) ? 'number' : undefined;
      const sides = partsOf(node).map((side) => sortOf(code, side, depth));
      return sides.includes('text') ? 'text' : sides.every((side) => side === 'number') ? 'number' : undefined;
    }
    case 'identifier': {
      const { type, value } = variableOf(code, node) ?? {};
      return type?.value === 'var' ? inner(value) : sortOfType(type);
    }
    default:
      return /(integer|point|character)_literal$/.test(node.type) ? 'number' : undefined;
  }
}
