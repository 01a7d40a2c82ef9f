import { gathered } from '../../../syntax/functions.ts';
import { child, findAll, rewrite, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import { bare, dottedName, isCall, isMarked, oneOf, regExpOf } from '../outline/nodes.ts';

// What of a script can change a run, and what of that does so from inside a body that nobody calls.

const TYPE_FIELD = /^(typeAnnotation|typeParameters|typeArguments|returnType|superType\w+|implements)$/;
const isTypeOnly = oneOf(
  'TSInterfaceDeclaration TSTypeAliasDeclaration TSDeclareFunction TSDeclareMethod TSIndexSignature',
);
const mayBeType = oneOf(
  'ImportDeclaration ImportSpecifier ExportNamedDeclaration ExportSpecifier ExportAllDeclaration',
);

export function plain({ root }: SyntaxTree, extension: string): SyntaxNode {
  // A compiler can hand a decorator the types around it.
  if (!/^\.[cm]?tsx?$/.test(extension) || findAll(root, ({ type }) => type === 'Decorator').length > 0) return root;
  return rewrite(root, (node) => {
    const isDeclared = /^Class|Declaration$/.test(node.type) && isMarked(node, 'declare');
    if (TYPE_FIELD.test(node.field) || isTypeOnly(node) || isDeclared || (mayBeType(node) && isMarked(node, 'type')))
      return undefined;
    const inner = bare(node) as SyntaxNode;
    return inner === node ? node : { ...inner, start: node.start, end: node.end };
  }) as SyntaxNode;
}

/** A runtime or a bundler may refuse these, or act on them, as it reads the file. */
const FOR_A_COMPILER = /^(JSXElement|JSXFragment|Type[AC]\w+|Decorator|TS(Enum|Module)Declaration)$/;
const AHEAD_OF_TIME = /^((vi|jest)\.(mock|unmock|hoisted)|import\.meta\.glob)$/;

function actsEarly(text: string, node: SyntaxNode): string | undefined {
  const callee = isCall(node) ? child(node, 'callee') : undefined;
  const isEarly =
    (callee &&
      (callee.type === 'Import' || AHEAD_OF_TIME.test(dottedName(callee) ?? text.slice(callee.start, callee.end)))) ||
    (node.type === 'RegExpLiteral' && !regExpOf(node.value));
  if (isEarly) return text.slice(node.start, node.end);
  return FOR_A_COMPILER.test(node.type)
    ? node.type
    : isMarked(node, 'using') && node.type === 'VariableDeclaration'
      ? 'using'
      : undefined;
}

const PRAGMA =
  /@(jsx\w*|flow|(vitest|jest)-environment[\w-]*|vite-\w+|refresh|ngInject|module-tag)\b.*|webpack[A-Z].*/g;

export function directivesOf({ text, comments, isTolerated }: SyntaxTree, root: SyntaxNode): string {
  if (isTolerated) return text;
  // TypeScript drops an import whose names only types use.
  const isImport = ({ type }: SyntaxNode): boolean => type === 'ImportDeclaration';
  const used = new Set(
    findAll(
      root,
      ({ type }) => /Identifier$/.test(type),
      (node) => !isImport(node),
    ).map(({ value }) => value),
  );
  const kept = root.children
    .filter(isImport)
    .map(({ children }) => children.some((each) => used.has(child(each, 'local')?.value ?? '')));
  const pragmas = comments.flatMap(({ value }) => value.match(PRAGMA) ?? []);
  return JSON.stringify([/^#!.*/.exec(text), pragmas, kept, gathered(root, (node) => actsEarly(text, node))]);
}
