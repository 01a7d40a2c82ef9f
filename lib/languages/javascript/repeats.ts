import type { Repeats } from '../../syntax/repeats.ts';
import { child, childrenIn } from '../../syntax/tree.ts';
import { argumentsOf, calleeName, dottedName, isCall, isFunction, isMember } from './outline/nodes.ts';

const WRAPPED = /^TS(As|Satisfies|NonNull)Expression$|^SpreadElement$/;

export const repeats: Repeats = {
  over(node) {
    if (/^For(Of|In)Statement$/.test(node.type)) return child(node, 'right');
    if (node.type === 'ForStatement') return child(child(node, 'test'), 'right') ?? node;
    if (node.type === 'IfStatement' || node.type === 'WhileStatement') return child(node, 'test');
    const callee = isCall(node) ? node.children[0] : undefined;
    if (callee && isCall(callee) && /^(each|for)$/.test(calleeName(callee))) return argumentsOf(callee)[0];
    return callee && /^(forEach|map)$/.test(calleeName(node)) && argumentsOf(node).some(isFunction)
      ? child(callee, 'object')
      : undefined;
  },
  sourcesOf(node) {
    if (/^(Array|Object)Expression$/.test(node.type))
      return node.children.filter(({ type }) => type === 'SpreadElement');
    if (node.type.endsWith('Literal')) return [];
    if (WRAPPED.test(node.type) || isMember(node) || node.type === 'UnaryExpression') return node.children.slice(0, 1);
    if (/^(Binary|Logical)Expression$/.test(node.type)) return node.children;
    return isCall(node) && /^Object\.(keys|values|entries)$/.test(dottedName(node.children[0]) ?? '')
      ? argumentsOf(node)
      : undefined;
  },
  declares(node) {
    if (node.type === 'ImportDeclaration') return { names: childrenIn(node, 'specifiers'), value: node };
    return node.type === 'VariableDeclarator' && child(node, 'init')
      ? { names: childrenIn(node, 'id'), value: child(node, 'init') ?? node }
      : undefined;
  },
  isName: ({ type }) => type === 'Identifier',
};
