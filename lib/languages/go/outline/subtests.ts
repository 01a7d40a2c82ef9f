import type { Code } from '../../../syntax/outline.ts';
import { findAll, type SyntaxNode } from '../../../syntax/tree.ts';
import { isHandle } from './checks.ts';
import { callOf, stringOf } from './nodes.ts';

export interface Titled {
  readonly node: SyntaxNode;
  readonly title: string | undefined;
}

/** The calls of one method of `t` in some code, at any depth. */
export function handleCalls(code: Code, root: SyntaxNode, method: string): SyntaxNode[] {
  const calls = findAll(root, ({ type }) => type === 'call_expression');
  return calls.filter((node) => callOf(node).method === method && isHandle(code, callOf(node).receiver));
}

export function subtestsIn(code: Code, root: SyntaxNode): Titled[] {
  return handleCalls(code, root, 'Run').map((node) => ({ node, title: stringOf(callOf(node).args[0]) }));
}
