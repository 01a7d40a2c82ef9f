import type { Piece, TestBody } from '../../../syntax/outline.ts';
import { type SyntaxNode, visit } from '../../../syntax/tree.ts';
import { checkAt, expectedErrorsIn } from './checks.ts';
import { type Row, rowsAt } from './rows.ts';
import type { Script } from './script.ts';
import { subtestAt } from './subtests.ts';
import { isRuleTest } from './test-calls.ts';

/** What the statement that holds a test's `call` is made of. The checks and rows of its subtests are among its own. */
export function bodyOf(script: Script, statement: SyntaxNode, call: SyntaxNode): TestBody {
  const checks = expectedErrorsIn(script, statement);
  if (isRuleTest(call)) checks.push({ node: call, at: call.start });
  const [rows, subtests]: [Piece[], Piece[]] = [[], []];
  const pieceOf = ({ node, title }: Row): Piece => ({ line: script.lineAt(node.start), title });
  visit(statement, (node, parent) => {
    if (node === call || node.children.length === 0) return;
    const [check, subtest] = [checkAt(script, node, parent), subtestAt(script, node)];
    if (check) checks.push(check);
    if (subtest) subtests.push(pieceOf(subtest));
    for (const row of rowsAt(script, node)) rows.push(pieceOf(row));
  });
  checks.sort((a, b) => a.at - b.at);
  return { checks: checks.map(({ at, isStatic }) => ({ line: script.lineAt(at), isStatic })), rows, subtests };
}
