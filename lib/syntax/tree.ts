import { digest } from '../base/digest.ts';

/** A node of a syntax tree, in the one shape that every language's parser is brought to. */
export interface SyntaxNode {
  /** As its grammar names it: `CallExpression`, `function_definition`. A keyword or a sign that is a node is a `token`. */
  readonly type: string;
  /** Its role in its parent, such as `callee` or `body`. Empty where the grammar gives none. */
  readonly field: string;
  /** What its children do not say: a name, a literal's value, an operator, or marks such as `async`. */
  readonly value: string;
  /** Offsets in the text. */
  readonly start: number;
  readonly end: number;
  /** In the order of the text. */
  readonly children: readonly SyntaxNode[];
}

export interface SyntaxTree {
  readonly text: string;
  readonly root: SyntaxNode;
  /** They are no part of the tree. The value of each is its whole text. */
  readonly comments: readonly SyntaxNode[];
  /** It has an error that leaves no doubt about the tree, such as a name that is declared twice. */
  readonly isTolerated?: boolean;
}

/** Why a text has no tree, as in "line 3: unexpected token". */
export interface Unparsed {
  readonly problem: string;
}

/** `extension` has its dot, and picks among the dialects of a grammar. */
export type Parser = (text: string, extension: string) => SyntaxTree | Unparsed;

/** Trees are read by recursion, so a parser gives none that is deeper. */
export const MAX_DEPTH = 600;

export function child(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  return node?.children.find((each) => each.field === field);
}

export function childrenIn(node: SyntaxNode | undefined, field: string): SyntaxNode[] {
  return node?.children.filter((each) => each.field === field) ?? [];
}

/** A node's children, without its keywords and signs. */
export function partsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  return node?.children.filter(({ type }) => type !== 'token') ?? [];
}

/** Shows `see` a node and all below it, in the order of the text. Where that returns false, it goes no deeper. */
export function visit(
  node: SyntaxNode,
  see: (node: SyntaxNode, parent: SyntaxNode | undefined) => unknown,
  parent?: SyntaxNode,
): void {
  if (see(node, parent) === false) return;
  // A hook ends before this is optimised, and until then an iterator costs more than most visits do.
  const { children } = node;
  for (let index = 0; index < children.length; index++) visit(children[index] as SyntaxNode, see, node);
}

/** The nodes at or below one that fit, without looking inside those that `enters` turns down. */
export function findAll(
  root: SyntaxNode,
  fits: (node: SyntaxNode) => boolean,
  enters: (node: SyntaxNode) => boolean = () => true,
): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  visit(root, (node) => {
    if (fits(node)) found.push(node);
    return enters(node);
  });
  return found;
}

export const hasNode = (root: SyntaxNode, fits: (node: SyntaxNode) => boolean): boolean =>
  fits(root) || root.children.some((each) => hasNode(each, fits));

/** Rebuilds a tree from its leaves up. `change` gives what stands in a node's place and takes over its field, or nothing. */
export function rewrite(
  node: SyntaxNode,
  change: (node: SyntaxNode, parent: SyntaxNode | undefined) => SyntaxNode | undefined,
  parent?: SyntaxNode,
): SyntaxNode | undefined {
  let children: SyntaxNode[] | undefined;
  for (let index = 0; index < node.children.length; index++) {
    const before = node.children[index] as SyntaxNode;
    const after = rewrite(before, change, node);
    if (after !== before) children ??= node.children.slice(0, index);
    if (after) children?.push(after);
  }
  const result = change(children ? { ...node, children } : node, parent);
  return result && result.field !== node.field ? { ...result, field: node.field } : result;
}

/**
 * Equal for equal trees, wherever they stand. Where `spell` gives a text, that stands for the node and all below it,
 * for what is compared in another way.
 */
export function digestOf(root: SyntaxNode, spell?: (node: SyntaxNode) => string | undefined): string {
  let text = '';
  const add = (node: SyntaxNode): void => {
    const standIn = spell?.(node);
    const value = standIn ?? node.value;
    text += `(${node === root ? '' : node.field} ${standIn === undefined ? node.type : ''} ${value.length} ${value}`;
    if (standIn === undefined) node.children.forEach(add);
    text += ')';
  };
  add(root);
  // As JSON, since UTF-8 has one spelling for every lone surrogate.
  return digest(JSON.stringify(text));
}
