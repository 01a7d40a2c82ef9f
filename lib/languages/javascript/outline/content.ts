import { digest } from '../../../base/digest.ts';
import { contentOfNode, unlessEmpty } from '../../../syntax/content.ts';
import type { Content, Reference } from '../../../syntax/outline.ts';
import { isLocalTo } from '../../../syntax/scopes.ts';
import { type SyntaxNode, visit } from '../../../syntax/tree.ts';
import { expectedErrorsIn } from './checks.ts';
import { referenceOf } from './modules.ts';
import { chainOf, isMarked, isMember, leadingName, oneOf } from './nodes.ts';
import type { Script } from './script.ts';

/** The fields in which an identifier stands for no variable. */
const NO_USE = new Set(['label', 'meta', 'parameters', 'qualifier', 'imported', 'exported', 'id', 'params']);
const isText = oneOf('StringLiteral TemplateElement');

export function isUse({ type, field, value }: SyntaxNode, parent: SyntaxNode | undefined): boolean {
  if (type === 'JSXIdentifier')
    return field === 'object' || (parent?.type === 'JSXOpeningElement' && !/^[a-z]/.test(value));
  if (type !== 'Identifier' || NO_USE.has(field)) return false;
  if (field === 'key' || field === 'property') return isMarked(parent, 'computed');
  return field !== 'right' || parent?.type !== 'TSQualifiedName';
}

/** The lines of a node. A semicolon that starts a line is there for the statement after it. */
export function linesOf(
  { text, lineAt }: Script,
  { start, end, children }: SyntaxNode,
): Pick<Content, 'line' | 'endLine'> {
  const endsEarly = text[end - 1] === ';' && /\n\s*;$/.test(text.slice(Math.max(start, end - 200), end));
  return { line: lineAt(start), endLine: lineAt((endsEarly ? (children.at(-1)?.end ?? end) : end) - 1) };
}

/** What a node says, less the `bodies`, whose statements become units of their own. */
export function contentOf(script: Script, root: SyntaxNode, bodies: readonly SyntaxNode[] = []): Content {
  const uses = new Set<string>();
  const modules: Reference[] = [];
  const leftOut = new Set(bodies);
  const dotted = new Map<SyntaxNode, string>();
  visit(root, (node, parent) => {
    if (leftOut.has(node)) return false;
    if (isUse(node, parent)) {
      if (!isLocalTo(root, script.resolve(node))) uses.add(dotted.get(node) ?? node.value);
    } else if (isMember(node) && node.field !== 'object') {
      const chain = chainOf(node);
      if (!dotted.has(chain.head)) dotted.set(chain.head, leadingName(chain));
    } else if (node.children.length > 0) {
      const [path, reference] = referenceOf(node) ?? [];
      if (path && reference && !leftOut.has(path)) modules.push(reference);
      if (path) leftOut.add(path);
    }
    return true;
  });
  const content = contentOfNode(script.text, root, {
    stringOf: (node) => (isText(node) ? node.value : undefined),
    standIn: (node) => (leftOut.has(node) ? '' : undefined),
  });
  // These comments are checks, though they are no tokens.
  const expectedErrors = bodies.length === 0 ? expectedErrorsIn(script, root).length : 0;
  return {
    ...content,
    ...(expectedErrors > 0 && { digest: digest(`${content.digest} ${expectedErrors}`) }),
    ...linesOf(script, root),
    ...(bodies[0] && { endLine: script.lineAt(bodies[0].start) }),
    uses: [...uses],
    modules: unlessEmpty(modules),
  };
}
