import type { Repeats } from '../../syntax/repeats.ts';
import { child, childrenIn, partsOf } from '../../syntax/tree.ts';
import { argumentOf, calledName, decoratorsOf } from './outline/nodes.ts';

const WRITTEN_OUT = /^(list|tuple|set|dictionary|expression_list|string|integer|true|false|none)$/;

export const repeats: Repeats = {
  over(node) {
    if (node.type === 'for_statement') return child(node, 'right');
    if (node.type === 'if_statement' || node.type === 'while_statement') return child(node, 'condition');
    const tables = decoratorsOf(node).flatMap(
      (each) => (calledName(each) === 'parametrize' && argumentOf(each, 1, 'argvalues')) || [],
    );
    return tables.length > 0 ? { ...node, type: 'comparison_operator', children: tables } : undefined;
  },
  sourcesOf(node) {
    if (WRITTEN_OUT.test(node.type)) return node.children.filter(({ type }) => type.endsWith('_splat'));
    if (/^(parenthesized_expression|\w+_operator|\w+_splat)$/.test(node.type)) return partsOf(node);
    if (node.type === 'attribute' || node.type === 'subscript') return node.children.slice(0, 1);
    if (/^(items|keys|values)$/.test(calledName(node))) return childrenIn(child(node, 'function'), 'object');
    return /^(range|enumerate|zip|sorted|product|len)$/.test(calledName(node))
      ? partsOf(child(node, 'arguments'))
      : undefined;
  },
  declares(node) {
    if (/^import(_from)?_statement$/.test(node.type)) return { names: childrenIn(node, 'name'), value: node };
    const value = node.type === 'assignment' ? child(node, 'right') : undefined;
    return (
      value && {
        names: childrenIn(node, 'left').filter(({ type }) => type !== 'attribute' && type !== 'subscript'),
        value,
      }
    );
  },
  isName: ({ type }) => type === 'identifier',
};
