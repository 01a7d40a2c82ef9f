import type { Code } from '../../../syntax/outline.ts';
import { isLocalTo } from '../../../syntax/scopes.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { callOf } from './nodes.ts';

const SETS = /^([sS]et(?![a-z])|(Set|Unset|Clear)env$|Chdir$)/;

/** Whether the value of a package's variable sets something else as it is worked out, which is before any test runs. */
export function setsAsItLoads({ resolve }: Code, spec: SyntaxNode): boolean {
  const rootOf = (node: SyntaxNode): SyntaxNode => (partsOf(node)[0] ? rootOf(partsOf(node)[0] as SyntaxNode) : node);
  const isOuter = (name: SyntaxNode): boolean => name.value !== '_' && !isLocalTo(spec, resolve(name));
  const sets = (node: SyntaxNode): boolean => {
    if (node.type === 'assignment_statement') return partsOf(child(node, 'left')).map(rootOf).some(isOuter);
    const { receiver, method } = callOf(node);
    return (
      node.type === 'call_expression' &&
      SETS.test(method) &&
      (!receiver || (receiver.type === 'identifier' && isOuter(receiver)))
    );
  };
  // A function runs here only if it is called where it stands.
  return findAll(spec, sets, ({ type, field }) => type !== 'func_literal' || field === 'function').length > 0;
}
