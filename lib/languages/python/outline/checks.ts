import { child, findAll, type SyntaxNode } from '../../../syntax/tree.ts';
import { calledName, dottedName } from './nodes.ts';

/** The methods of unittest and mock, and helpers that are named like them: `assertEqual`, `assert_called_once`. */
const ASSERTS = /^_*assert(_|[A-Z])|^fail(If|Unless)/;
const OF_PYTEST = /^(pytest\.)?(raises|warns|deprecated_call|RaisesGroup)$|^(pytest|self)\.fail$/;

export function isCheck(node: SyntaxNode): boolean {
  if (node.type !== 'call') return node.type === 'assert_statement';
  return ASSERTS.test(calledName(node)) || OF_PYTEST.test(dottedName(child(node, 'function')) ?? '');
}

/** Whether a check is for a type checker, and does nothing when it runs. */
export function isStaticCheck(check: SyntaxNode): boolean {
  return calledName(check) === 'assert_type';
}

export function checksIn(test: SyntaxNode): SyntaxNode[] {
  return findAll(test, isCheck);
}
