import type { NumberOf, Splice } from './mutation.ts';
import type { SyntaxNode, SyntaxTree } from './tree.ts';

/** What goes before a node's children and after them. No code is copied, so wraps nest freely. */
export interface Wrap {
  readonly open: readonly Splice[];
  /** After its first child. */
  readonly between?: readonly Splice[];
  readonly close?: readonly Splice[];
}

/** A node, with those around it from the nearest outwards. */
export type Visitor<T> = (node: SyntaxNode, above: readonly SyntaxNode[]) => T;

export interface Site {
  readonly tree: SyntaxTree;
  readonly node: SyntaxNode;
  readonly parent: SyntaxNode | undefined;
  readonly above: readonly SyntaxNode[];
  readonly numberOf: NumberOf;
}

/** One kind of fault. It gives the switch for a node that can have it. */
export type Mutator = (site: Site) => Wrap | undefined;

export const insertion = (at: number, put: string): Splice => ({ start: at, end: at, put });

export const around = ({ start, end }: SyntaxNode, before: string, after: string): Wrap => ({
  open: [insertion(start, before)],
  close: [insertion(end, after)],
});

/** Where several mutators meet at one node, the first is outermost. */
export const wrapsBy =
  (mutators: readonly Mutator[], tree: SyntaxTree, numberOf: NumberOf): Visitor<Wrap[]> =>
  (node, above) =>
    mutators.flatMap((mutator) => mutator({ tree, node, parent: above[0], above, numberOf }) ?? []);

/** The splices of every wrap in the order of a walk: what opens a node, its children's, what closes it. */
export function splicesIn({ root }: SyntaxTree, skips: Visitor<boolean>, wrapsOf: Visitor<readonly Wrap[]>): Splice[] {
  const splices: Splice[] = [];
  const walk: Visitor<void> = (node, above) => {
    if (skips(node, above)) return;
    const wraps = wrapsOf(node, above);
    const below = node.children.length > 0 ? [node, ...above] : above;
    for (const { open } of wraps) splices.push(...open);
    node.children.forEach((each, index) => {
      // A shorthand such as `{ a = 1 }` has its name twice.
      if (each.end > (node.children[index - 1]?.end ?? -1)) walk(each, below);
      if (index === 0) for (const { between } of wraps) splices.push(...(between ?? []));
    });
    for (const { close = [] } of wraps.toReversed()) splices.push(...close);
  };
  walk(root, []);
  return splices;
}

/** Applies splices. Those at one offset keep their order. */
export function woven(text: string, splices: readonly Splice[]): string {
  let [result, position] = ['', 0];
  for (const { start, end, put } of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(position, start) + put;
    position = Math.max(position, end);
  }
  return result + text.slice(position);
}
