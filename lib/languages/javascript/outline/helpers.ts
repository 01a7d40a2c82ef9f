import { child, type SyntaxNode } from '../../../syntax/tree.ts';
import { bare, isFunction } from './nodes.ts';

/** The body of the one function that a declaration declares. */
export function functionBodyOf(declaration: SyntaxNode): SyntaxNode | undefined {
  const [variable, more] = declaration.type === 'VariableDeclaration' ? declaration.children : [];
  const value = variable && !more ? bare(child(variable, 'init')) : declaration;
  return value && isFunction(value) ? child(value, 'body') : undefined;
}
