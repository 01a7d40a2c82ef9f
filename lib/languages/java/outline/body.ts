import type { TestBody } from '../../../syntax/outline.ts';
import { child, findAll, type SyntaxNode } from '../../../syntax/tree.ts';
import { annotated, annotationName, argumentsOf, itemsOf, nameOf, settingsOf, stringOf } from './nodes.ts';

export const isCheck = (node: SyntaxNode): boolean =>
  node.type === 'assert_statement' ||
  (node.type === 'method_invocation' && /^(assert|verify|fail|expect|check)(?![a-z])/.test(nameOf(node)));

/** The checks, rows and dynamic tests that a test method spells out. */
export function bodyOf(method: SyntaxNode, lineAt: (offset: number) => number): TestBody {
  const at = (node: SyntaxNode, title?: string) => ({ line: lineAt(node.start), title });
  const expected = annotated(method, /^Test$/).filter((mark) => settingsOf(mark).has('expected'));
  const rows = annotated(method, /^(Value|Csv)Source$/).flatMap((source) =>
    [...settingsOf(source)].flatMap(([key, value]) =>
      key === 'value' || annotationName(source) === 'ValueSource' ? itemsOf(value) : [],
    ),
  );
  const steps = child(method, 'body') as SyntaxNode;
  const dynamic = findAll(steps, (node) => node.type === 'method_invocation' && nameOf(node) === 'dynamicTest');
  return {
    checks: [...expected, ...findAll(steps, isCheck)].map((node) => at(node)),
    rows: rows.map((node) => at(node)),
    subtests: dynamic.map((node) => at(node, stringOf(argumentsOf(node)[0]))),
  };
}
