import { child, childrenIn, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';

export const TEST_NAME = /^(Test|Example|Fuzz)(?!\p{Ll})/u;
export const FUNCTION = /^(function_declaration|method_declaration|func_literal)$/;

/** What stands between the quotes of a string. */
export function stringOf(node: SyntaxNode | undefined): string | undefined {
  return node?.type.endsWith('string_literal') ? node.value.slice(1, -1) : undefined;
}

/** The names that a declaration or an assignment gives values to. */
export function targetsOf(node: SyntaxNode): SyntaxNode[] {
  const list = child(node, 'left') ?? child(node, 'alias');
  return (list ? partsOf(list) : childrenIn(node, 'name')).filter(({ type }) => type.endsWith('identifier'));
}

/** For `receiver.method(…)` or a plain `method(…)`, its parts. */
export function callOf(node: SyntaxNode): { receiver?: SyntaxNode | undefined; method: string; args: SyntaxNode[] } {
  const callee = node.type === 'call_expression' ? child(node, 'function') : undefined;
  const method = (child(callee, 'field') ?? callee)?.value ?? '';
  return { receiver: child(callee, 'operand'), method, args: partsOf(child(node, 'arguments')) };
}

/** The name that an import goes by. Without an alias, its package is taken to follow the convention. */
export function importName(spec: SyntaxNode): SyntaxNode {
  const [alias, path] = [child(spec, 'name'), child(spec, 'path') as SyntaxNode];
  if (alias) return alias.children[0] ?? alias;
  const last = path.value
    .slice(1, -1)
    .replace(/[./]v\d+$/, '')
    .replace(/.*\//, '');
  return { ...path, value: last.replace(/^go-|[-.]go$/g, '').replaceAll('-', '') };
}
