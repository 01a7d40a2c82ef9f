import { perObject } from '../../../base/collections.ts';
import type { Code } from '../../../syntax/outline.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { argumentOf, calledName, stringOf } from './nodes.ts';

export interface Row {
  readonly node: SyntaxNode;
  /** The `parametrize` call or the loop that it feeds. */
  readonly table: SyntaxNode;
  readonly title: string | undefined;
}

const assignments = perObject(({ root, resolve }: Code) => {
  const values = new Map<SyntaxNode | undefined, SyntaxNode | undefined>();
  for (const each of findAll(root, ({ type }) => type.endsWith('assignment'))) {
    const declared = resolve(child(each, 'left') as SyntaxNode)?.node;
    if (declared) values.set(declared, declared === child(each, 'left') ? child(each, 'right') : undefined);
  }
  return values;
});

/** The value of a name that is assigned only once. */
export function valueBehind(name: SyntaxNode, code: Code): SyntaxNode | undefined {
  return assignments(code).get(code.resolve(name)?.node);
}

/** The items of a collection that is written out, in place or under a name. */
function itemsOf(node: SyntaxNode | undefined, code: Code): SyntaxNode[] {
  if (calledName(node) === 'enumerate') return itemsOf(argumentOf(node, 0), code);
  if (/^(items|keys|values)$/.test(calledName(node))) return itemsOf(child(child(node, 'function'), 'object'), code);
  const value = node?.type === 'identifier' ? valueBehind(node, code) : node;
  return /^(list|tuple|set|dictionary)$/.test(value?.type ?? '') ? partsOf(value) : [];
}

/** The rows of a `parametrize` call, or of a loop over a literal. Any other node has none. */
function rowsOf(table: SyntaxNode, code: Code): Row[] {
  const isLoop = table.type === 'for_statement';
  if (!isLoop && (table.type !== 'call' || calledName(table) !== 'parametrize')) return [];
  const ids = itemsOf(argumentOf(table, 3, 'ids'), code);
  return itemsOf(isLoop ? child(table, 'right') : argumentOf(table, 1, 'argvalues'), code).map((node, index) => {
    const id = calledName(node) === 'param' ? argumentOf(node, -1, 'id') : undefined;
    return { node, table, title: stringOf(id ?? ids[index]) };
  });
}

export function rowsIn(test: SyntaxNode, code: Code): Row[] {
  return findAll(test, ({ type }) => type === 'call' || type === 'for_statement').flatMap((each) => rowsOf(each, code));
}
