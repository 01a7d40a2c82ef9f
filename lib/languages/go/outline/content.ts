import { contentOfNode } from '../../../syntax/content.ts';
import type { Code, Content } from '../../../syntax/outline.ts';
import { isLocalTo } from '../../../syntax/scopes.ts';
import { partsOf, type SyntaxNode, visit } from '../../../syntax/tree.ts';
import { stringOf } from './nodes.ts';

/** The grammar has nodes of their own for the predeclared names, which a file may declare again. */
const NAME = /^((type_|package_)?identifier|nil|true|false|iota)$/;
const MEMBER = /^(selector_expression|qualified_type)$/;
const MAX_NAMES = 5;

/** The names that a declaration takes from around it, and each method that it calls, as `.Name`. */
function usesOf({ resolve }: Code, root: SyntaxNode): string[] {
  const uses = new Set<string>();
  const members = new Map<SyntaxNode | undefined, string[]>();
  visit(root, (node, parent) => {
    if (MEMBER.test(node.type)) {
      const [owner, member] = partsOf(node) as [SyntaxNode, SyntaxNode];
      members.set(owner, [member.value, ...(members.get(node) ?? [])].slice(0, MAX_NAMES - 1));
      if (node.field === 'function') uses.add(`.${member.value}`);
    } else if (NAME.test(node.type) && !(node.field === 'name' && parent?.type === 'qualified_type')) {
      const binding = resolve(node);
      if (node.value !== '_' && binding?.node !== node && !isLocalTo(root, binding))
        uses.add([node.value, ...(members.get(node) ?? [])].join('.'));
    }
  });
  return [...uses];
}

/** What a declaration says. `directives` are strings that stand for those of its comments that the toolchain reads. */
export function contentOf(
  code: Code,
  node: SyntaxNode,
  directives: readonly string[],
): Omit<Content, 'line' | 'endLine'> {
  const strings = directives.map((text) => ({ ...node, type: 'string_literal', value: `"${text}"`, children: [] }));
  const whole = { ...node, children: [...node.children, ...strings] };
  return { ...contentOfNode(code.text, whole, { stringOf }), uses: usesOf(code, node) };
}
