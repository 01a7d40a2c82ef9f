import { child, findAll, type SyntaxNode } from '../../../syntax/tree.ts';
import { argumentOf, calledName, dottedName, stringOf } from './nodes.ts';

/** unittest's `self.subTest(…)`, or pytest's `subtests.test(…)`. */
export function isSubtest(node: SyntaxNode): boolean {
  return (
    node.type === 'call' && (calledName(node) === 'subTest' || dottedName(child(node, 'function')) === 'subtests.test')
  );
}

export function subtestTitle(call: SyntaxNode): string | undefined {
  return stringOf(argumentOf(call, 0, 'msg'));
}

export function subtestsIn(test: SyntaxNode): SyntaxNode[] {
  return findAll(test, isSubtest);
}
