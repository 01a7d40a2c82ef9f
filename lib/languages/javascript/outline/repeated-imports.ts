import { findAll, rewrite, type SyntaxNode } from '../../../syntax/tree.ts';
import { bindings, declaredBy } from './bindings.ts';
import { clauseOf } from './modules.ts';

const REQUIRES_INSIDE = /^[ \t]+(var|let|const)\b.*\brequire\(/m;
/** After one of these, to load a module again may give another one. */
const RELOADS = /\b(resetModules|isolateModules|doMock|mock|require\.cache)\b/;

/** Each name that a statement takes from a package. A project's own modules may be in a cycle, where the time of loading matters. */
function takenBy(statement: SyntaxNode): string[] {
  const { direction, specifier = '.', names = [] } = clauseOf(statement) ?? {};
  const isOfPackage = direction === 'import' && /^(node:|@\w|\w)/.test(specifier);
  return isOfPackage
    ? names.map(({ original, alias }) => `${alias} ${original} ${specifier.replace(/^node:/, '')}`)
    : [];
}

/** A tree without the `require`s inside functions that only repeat one at the top of the file. */
export function withoutRepeatedImports(root: SyntaxNode, text: string): SyntaxNode {
  if (!REQUIRES_INSIDE.test(text) || RELOADS.test(text)) return root;
  const atTop = new Set(root.children.flatMap(takenBy));
  const repeats = (node: SyntaxNode): boolean =>
    node.type === 'VariableDeclaration' && takenBy(node).length > 0 && takenBy(node).every((each) => atTop.has(each));
  const without = (keeps: (name: string) => boolean): SyntaxNode =>
    rewrite(root, (node, parent) =>
      parent?.type === 'BlockStatement' && repeats(node) && !declaredBy(node)?.some(({ value }) => keeps(value))
        ? undefined
        : node,
    ) as SyntaxNode;
  // Where anything else has the name, or assigns to it, the repeat may be what keeps that from being seen.
  const others = bindings(without(() => false)).flatMap(({ node, start }) => (start >= 0 ? node.value : []));
  const isAssigned = (name: string): boolean =>
    findAll(root, ({ type, children: [target] }) => type === 'AssignmentExpression' && target?.value === name).length >
    0;
  return without((name) => others.includes(name) || isAssigned(name));
}
