import type { Code } from '../../../syntax/outline.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { declaredWith } from './bindings.ts';
import { checksIn } from './checks.ts';
import { stringOf } from './nodes.ts';
import { handleCalls, subtestsIn, type Titled } from './subtests.ts';

const TITLE_FIELD = /^(name|title|desc|description)$/i;

const inner = (element: SyntaxNode | undefined): SyntaxNode | undefined => element?.children[0];

/** A row's key in a map, its field for a name, or the string that it starts with. */
function titleOf(row: SyntaxNode): string | undefined {
  if (row.type === 'keyed_element') return stringOf(inner(child(row, 'key')));
  const fields = partsOf(child(inner(row), 'body') ?? inner(row));
  const named = fields.find((field) => TITLE_FIELD.test(inner(child(field, 'key'))?.value ?? ''));
  return stringOf(inner(child(named, 'value') ?? fields[0] ?? row));
}

/** The literals that some code loops over to check or to start subtests, wherever in the file they are written. */
function tablesIn(code: Code, root: SyntaxNode): SyntaxNode[] {
  const tables = findAll(root, ({ type }) => type === 'for_statement').flatMap((loop) => {
    const range = child(partsOf(loop)[0], 'right');
    const table = declaredWith(code, range) ?? range;
    if (table?.type !== 'composite_literal') return [];
    return checksIn(code, loop).length + subtestsIn(code, loop).length > 0 ? [table] : [];
  });
  return [...new Set(tables)];
}

/** The rows of its tables, and the seeds of a fuzz test. */
export function rowsIn(code: Code, root: SyntaxNode): Titled[] {
  const rows = tablesIn(code, root).flatMap((table) => partsOf(child(table, 'body')));
  const seeds = handleCalls(code, root, 'Add').map((node) => ({ node, title: undefined }));
  return [...rows.map((node) => ({ node, title: titleOf(node) })), ...seeds];
}
