import { child, childrenIn, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';

/** The name that an expression starts with, and the members that follow it: `a.b` for `a.b(c).d`. */
export function leadingName(node: SyntaxNode | undefined): string {
  const first = node?.children[0];
  return dottedName(node) ?? (first ? leadingName(first) : '');
}

/** `a.b.c`, if the expression is only that. */
export function dottedName(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === 'dotted_name') return node.children.map(({ value }) => value).join('');
  if (node?.type !== 'attribute') return node?.type === 'identifier' ? node.value : undefined;
  const object = dottedName(child(node, 'object'));
  return object && `${object}.${child(node, 'attribute')?.value}`;
}

/** The last name of what is called: `c` for `a(b).c()`. Empty for any other node. */
export function calledName(node: SyntaxNode | undefined): string {
  const callee = child(node, 'function');
  return (child(callee, 'attribute') ?? callee)?.value ?? '';
}

/** An argument of a call, by its keyword or else its position. */
export function argumentOf(call: SyntaxNode | undefined, position: number, keyword?: string): SyntaxNode | undefined {
  const all = partsOf(child(call, 'arguments'));
  const named = all.find((each) => each.type === 'keyword_argument' && child(each, 'name')?.value === keyword);
  return child(named, 'value') ?? all.filter(({ type }) => type !== 'keyword_argument')[position];
}

export function stringOf(node: SyntaxNode | undefined): string | undefined {
  return node?.type === 'string' ? node.value : undefined;
}

/** The `def` or `class` behind any decorators. */
export function definitionOf(statement: SyntaxNode): SyntaxNode | undefined {
  return /^(function|class)_definition$/.test(statement.type) ? statement : child(statement, 'definition');
}

export function decoratorsOf(statement: SyntaxNode): SyntaxNode[] {
  return statement.children.filter(({ type }) => type === 'decorator').flatMap(partsOf);
}

/** The statements in all the branches of a compound statement, but not those within them. */
export function statementsIn(node: SyntaxNode): SyntaxNode[] {
  return node.children.flatMap((each) => {
    if (each.type === 'case_clause' || each.field === 'definition') return statementsIn(each);
    if (node.type === 'block') return each;
    return /^(block|(elif|else|except|finally)_clause)$/.test(each.type) ? statementsIn(each) : [];
  });
}

export interface Import {
  readonly specifier: string;
  readonly name: string;
  /** What it declares: `a.b` for `import a.b`, and `*` for `from a import *`. */
  readonly alias: string;
}

/** The names in `typing` that only stand for those of `collections.abc`. */
export const OF_COLLECTIONS =
  /^typing\.((?:Async)?(?:Generator|Iterable|Iterator)|Awaitable|Callable|Collection|Container|Coroutine|Hashable|(?:Items|Keys|Values)View|(?:Mutable)?(?:Mapping|Sequence)|MutableSet|Reversible|Sized)$/;

/** Nothing for a statement that is no import. */
export function importsOf(statement: SyntaxNode): Import[] | undefined {
  if (statement.type !== 'import_statement' && statement.type !== 'import_from_statement') return undefined;
  const spelled = (node: SyntaxNode): string => node.value + node.children.map(spelled).join('');
  const from = child(statement, 'module_name');
  const items = childrenIn(statement, 'name');
  if (from && items.length === 0) return [{ specifier: spelled(from), name: '*', alias: '*' }];
  return items.map((item) => {
    const name = spelled(child(item, 'name') ?? item);
    const alias = child(item, 'alias')?.value ?? name;
    if (!from) return { specifier: name, name: '*', alias };
    return {
      specifier: OF_COLLECTIONS.test(`${spelled(from)}.${name}`) ? 'collections.abc' : spelled(from),
      name,
      alias,
    };
  });
}
