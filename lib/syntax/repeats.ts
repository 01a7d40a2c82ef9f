import { lineFinder } from '../base/line-ends.ts';
import { findAll, type SyntaxNode, type SyntaxTree, visit } from './tree.ts';

/** How a language runs code once for each of some values, or only if something holds. */
export interface Repeats {
  /** What decides how often the code in `node` runs. The node itself, if that could be anything. */
  over(node: SyntaxNode): SyntaxNode | undefined;
  /** The values that decide how long this one is: none if it is written out, and nothing if that is not known. */
  sourcesOf(node: SyntaxNode): readonly SyntaxNode[] | undefined;
  /** The names that a statement declares, and their value. An import is its own value. */
  declares(node: SyntaxNode): { readonly names: readonly SyntaxNode[]; readonly value: SyntaxNode } | undefined;
  isName(node: SyntaxNode): boolean;
  /** Set if a file may use the names of the code under test with no import. */
  readonly sharesNames?: true;
}

/** Its first and last line, and the offset at which it starts. */
export type Lines = readonly [first: number, last: number, start: number];

/** The stretches of a test file that may run less often, or never, with no edit to that file. */
export function openStretches({ root, text }: SyntaxTree, repeats: Repeats): Lines[] {
  const values = new Map<string, SyntaxNode[]>();
  visit(root, (node) => {
    const { names = [], value = node } = repeats.declares(node) ?? {};
    for (const name of names.flatMap((each) => findAll(each, repeats.isName)))
      values.set(name.value, [...(values.get(name.value) ?? []), value]);
  });
  // A name that nothing declares is a parameter, which its callers in the file fill, unless it may be the product's.
  const isFixed = (node: SyntaxNode, seen: readonly SyntaxNode[]): boolean =>
    !seen.includes(node) &&
    !!(
      repeats.isName(node)
        ? (values.get(node.value) ?? (repeats.sharesNames ? undefined : []))
        : repeats.sourcesOf(node)
    )?.every((each) => isFixed(each, [...seen, node]));
  const [lineOf, stretches] = [lineFinder(text), [] as Lines[]];
  visit(root, (node) => {
    const subject = repeats.over(node);
    if (subject && !isFixed(subject, [])) stretches.push([lineOf(node.start), lineOf(node.end), node.start]);
  });
  return stretches;
}
