import type { Repeats } from '../../syntax/repeats.ts';
import { child, partsOf } from '../../syntax/tree.ts';
import { callOf, targetsOf } from './outline/nodes.ts';

/** An `if` is how a Go test checks, so only loops count. */
export const repeats: Repeats = {
  over(node) {
    const [clause] = node.type === 'for_statement' ? partsOf(node) : [];
    return child(clause, 'right') ?? child(child(clause, 'condition'), 'right');
  },
  sourcesOf(node) {
    if (node.type === 'composite_literal' || node.type.endsWith('_literal')) return [];
    if (node.type === 'expression_list') return partsOf(node);
    if (node.type === 'selector_expression' || node.type === 'index_expression') return node.children.slice(0, 1);
    return callOf(node).method === 'len' ? callOf(node).args : undefined;
  },
  declares(node) {
    const isDeclaration = /^(short_var_declaration|var_spec|const_spec|range_clause)$/.test(node.type);
    const value = isDeclaration ? (child(node, 'right') ?? child(node, 'value')) : undefined;
    return value && { names: targetsOf(node), value };
  },
  isName: ({ type }) => type === 'identifier',
  sharesNames: true,
};
