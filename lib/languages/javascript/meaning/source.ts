import { groupBy, memoize, once, perObject } from '../../../base/collections.ts';
import type { Meaning } from '../../../syntax/meaning.ts';
import type { Code } from '../../../syntax/outline.ts';
import type { Binding } from '../../../syntax/scopes.ts';
import { child, type SyntaxNode, visit } from '../../../syntax/tree.ts';
import { isUse } from '../outline/content.ts';
import { clausesIn } from '../outline/modules.ts';
import { bare, isCall, isMember } from '../outline/nodes.ts';
import { type Script, scriptOf } from '../outline/script.ts';

/** Where a name comes from. A global has no module, and is its own `original`. */
export interface Origin {
  readonly module: string;
  readonly original: string;
}

/** A file, with what its statements need to know of each other. */
export interface Source extends Script {
  /** Looks through casts. */
  parentOf(node: SyntaxNode): SyntaxNode | undefined;
  /** The places that name a variable, other than its first declaration. */
  usesOf(binding: Binding | undefined): readonly SyntaxNode[];
  /** Nothing, for a name that the file gives a value itself. */
  originOf(name: SyntaxNode): Origin | undefined;
  /** Whether the file does more with `console` than print, so that a check may see what is printed. */
  watchesConsole(): boolean;
}

/** One unit as it is being read. */
export interface Reading {
  readonly source: Source;
  /** Gives what an expression or a pattern means. */
  read(node: SyntaxNode | undefined): Meaning;
  /** Gives the `steps` of a block or a statement. */
  steps(node: SyntaxNode | undefined): Meaning;
  /** Whether a node is the body of a suite, whose statements are units of their own. */
  isLeftOut(node: SyntaxNode): boolean;
  /** Set where a check of types may see them. */
  readonly keepsTypes: boolean;
  /** Set in a test in TypeScript, where `@ts-expect-error` is a check. Elsewhere it only quiets the compiler. */
  readonly expectsErrors: boolean;
}

function readSource(code: Code): Source {
  const parents = new Map<SyntaxNode, SyntaxNode>();
  visit(code.root, (node, parent) => {
    if (parent) parents.set(node, parent);
  });
  // To resolve every name of a file costs more than to read a few of its tests.
  const names = once(() =>
    groupBy(
      [...parents.keys()].filter(({ type }) => type === 'Identifier'),
      ({ value }) => value,
    ),
  );
  const usesNamed = (name: string, binding: Binding | undefined): SyntaxNode[] =>
    (names().get(name) ?? []).filter(
      (node) => node !== binding?.node && isUse(node, parents.get(node)) && code.resolve(node) === binding,
    );
  const usesOf = memoize((binding: Binding | undefined) => (binding ? usesNamed(binding.node.value, binding) : []));
  const imported = new Map<string, Origin>();
  for (const { direction, specifier = '', names } of clausesIn(code.root))
    for (const { original, alias } of direction === 'import' ? names : [])
      imported.set(alias, { module: specifier.replace(/^node:(?!test$)/, ''), original });
  const parentOf = (node: SyntaxNode): SyntaxNode | undefined => {
    const parent = parents.get(node);
    return parent && bare(parent) !== parent ? parentOf(parent) : parent;
  };
  const onlyPrints = (name: SyntaxNode): boolean => {
    const method = parentOf(name) as SyntaxNode;
    return isMember(method) && isCall(parentOf(method)) && child(parentOf(method), 'callee') === method;
  };
  return {
    ...scriptOf(code),
    parentOf,
    usesOf,
    originOf(name) {
      if (name.type !== 'Identifier') return undefined;
      const binding = code.resolve(name);
      if (!binding) return { module: '', original: name.value };
      return binding.start < 0 ? imported.get(name.value) : undefined;
    },
    watchesConsole: once(() => !usesNamed('console', undefined).every(onlyPrints)),
  };
}

export const sourceOf = perObject(readSource);
