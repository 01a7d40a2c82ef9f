import { child, childrenIn, type SyntaxNode } from '../../../syntax/tree.ts';
import { bare, calleeName, forEachCallback, isCall, lastName, optionOf, stringOf } from './nodes.ts';
import type { Script } from './script.ts';

export interface Row {
  /** An item of an array, or a `Row` that holds the cells of a template's line. */
  readonly node: SyntaxNode;
  readonly title?: string | undefined;
}

function templateRows(table: SyntaxNode | undefined): Row[] {
  const width = child(table, 'quasis')?.value.split('|').length ?? 1;
  const cells = childrenIn(table, 'expressions');
  return cells.flatMap((first, at) => {
    if (at % width > 0) return [];
    const children = cells.slice(at, at + width);
    return { node: { ...first, type: 'Row', value: '', end: (children.at(-1) ?? first).end, children } };
  });
}

function listOf(node: SyntaxNode): SyntaxNode | undefined {
  if (node.type === 'ForOfStatement') return child(node, 'right');
  if (forEachCallback(node)) return child(node.children[0], 'object');
  return isCall(node) && /^(each|for)$/.test(calleeName(node)) ? child(node, 'arguments') : undefined;
}

/** The rows of the `each` table or the loop that a node is, where they are written out there or in a variable. */
export function rowsAt({ arrays, resolve }: Script, node: SyntaxNode): Row[] {
  if (node.type === 'TaggedTemplateExpression')
    return lastName(child(node, 'tag')) === 'each' ? templateRows(child(node, 'quasi')) : [];
  const list = bare(listOf(node));
  const array = list?.type === 'Identifier' ? arrays.get(resolve(list)?.node) : list;
  if (array?.type !== 'ArrayExpression') return [];
  return array.children.map((row) => ({
    node: row,
    title: stringOf(optionOf(row, 'name') ?? optionOf(row, 'title') ?? row),
  }));
}
