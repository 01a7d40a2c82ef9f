import { child, childrenIn, type SyntaxNode } from '../../../syntax/tree.ts';

// Small questions about the nodes of a canonical tree, whose types are Babel's.

type Maybe = SyntaxNode | undefined;

/** A test of whether a node has one of some types. */
export function oneOf(types: string): (node: Maybe) => boolean {
  const known = new Set<string | undefined>(types.split(' '));
  return (node) => known.has(node?.type);
}

export const isCall = oneOf('CallExpression OptionalCallExpression');
export const isMember = oneOf('MemberExpression OptionalMemberExpression');
export const isFunction = oneOf(
  'ArrowFunctionExpression FunctionExpression FunctionDeclaration ObjectMethod ClassMethod ClassPrivateMethod',
);
const isCast = oneOf(
  'TSAsExpression TSSatisfiesExpression TSNonNullExpression TSTypeAssertion TSInstantiationExpression',
);

/** Whether a node bears a mark such as `computed`, `static` or `declare`. */
export const isMarked = (node: Maybe, mark: string): boolean => !!node?.value.split(' ').includes(mark);

/** An expression without what only the compiler sees around it. */
export const bare = (node: Maybe): Maybe => (isCast(node) ? bare(child(node, 'expression')) : node);

export const argumentsOf = (call: Maybe): SyntaxNode[] =>
  childrenIn(call, 'arguments').map((each) => bare(each) ?? each);

export const stringOf = (node: Maybe): string | undefined => (node?.type === 'StringLiteral' ? node.value : undefined);

/** The name of a member or of an object's entry, unless it is only known at run time. */
export function keyOf(node: Maybe): string | undefined {
  const key = child(node, isMember(node) ? 'property' : 'key');
  return key?.type === 'Identifier' && !isMarked(node, 'computed') ? key.value : stringOf(key);
}

/** `c` in `c` and in `a().b.c`. */
export const lastName = (node: Maybe): string => (node?.type === 'Identifier' ? node.value : (keyOf(node) ?? ''));

export const calleeName = (call: Maybe): string => lastName(bare(child(call, 'callee')));

/** The value of a key in an object literal. A method is its own value. */
export function optionOf(object: Maybe, key: string): Maybe {
  const entry = object?.type === 'ObjectExpression' ? object.children.find((each) => keyOf(each) === key) : undefined;
  return bare(child(entry, 'value')) ?? entry;
}

/** An expression such as `a.b(c).d`, from its left. */
export interface Chain {
  readonly head: SyntaxNode;
  /** The name of each member, `[]` for one that is computed, and `()` for each call. */
  readonly links: readonly string[];
}

export function chainOf(node: SyntaxNode): Chain {
  const links: string[] = [];
  let head = bare(node) as SyntaxNode;
  while (isMember(head) || isCall(head) || head.type === 'TaggedTemplateExpression') {
    links.push(isMember(head) ? (keyOf(head) ?? '[]') : '()');
    head = bare(head.children[0]) as SyntaxNode;
  }
  return { head, links: links.reverse() };
}

const isPlainLink = (link: string): boolean => /^[^.([]+$/.test(link);

/** The dotted name that a chain starts with: `a.b` in `a.b(c).d`. */
export function leadingName({ head, links }: Chain): string {
  const end = links.findIndex((link) => !isPlainLink(link));
  return [head.value, ...(end === -1 ? links : links.slice(0, end))].join('.');
}

/** `a.b.c`, for an expression that is no more than that. */
export function dottedName(node: Maybe): string | undefined {
  const chain = node && chainOf(node);
  return chain?.head.type === 'Identifier' && chain.links.every(isPlainLink) ? leadingName(chain) : undefined;
}

/** Whether a node is the left part of a longer chain. */
export function isInnerLink(node: SyntaxNode, parent: Maybe): boolean {
  if (node.field === 'object') return isMember(parent);
  return node.field === 'tag' || (node.field === 'callee' && isCall(parent));
}

/** The callback of `rows.forEach((row) => …)`. */
export function forEachCallback(node: Maybe): Maybe {
  return isCall(node) && calleeName(node) === 'forEach' ? argumentsOf(node).find(isFunction) : undefined;
}

/** The expression of a statement, without its `await`. */
export function expressionOf(node: Maybe): Maybe {
  const isAround = node?.type === 'ExpressionStatement' || node?.type === 'AwaitExpression';
  return isAround ? expressionOf(node.children[0]) : bare(node);
}

/** From the value of a literal: its source, a blank and its flags. Nothing, if this runtime refuses it. */
export function regExpOf(value: string): RegExp | undefined {
  const at = value.lastIndexOf(' ');
  try {
    return new RegExp(value.slice(0, at), value.slice(at + 1));
  } catch {
    return undefined;
  }
}
