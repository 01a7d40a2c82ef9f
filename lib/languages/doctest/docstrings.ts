import { groupBy } from '../../base/collections.ts';
import { child, partsOf, type SyntaxNode, type SyntaxTree } from '../../syntax/tree.ts';
import { joinStrings } from '../python/outline/strings.ts';
import type { InlineTests } from '../tests.ts';
import { type Doctest, examplesIn } from './examples.ts';

/** A module, class or function in which doctest looks for examples. */
interface Owner {
  readonly title: string;
  readonly body: SyntaxNode;
  readonly docstring: SyntaxNode | undefined;
}

const QUOTES = /^[ru]?("""|'''|"|')/i;

function ownerOf(title: string, body: SyntaxNode): Owner {
  const [first] = partsOf(body);
  const [text, more] = first?.type === 'expression_statement' ? first.children : [];
  return { title, body, docstring: text?.type === 'string' && !more ? text : undefined };
}

/** doctest goes into classes, and not into functions. */
function ownersIn(node: SyntaxNode, path: readonly string[]): Owner[] {
  if (!/^(function|class)_definition$/.test(node.type))
    return /^(module|block|decorated_definition|(if|try|with)_statement|\w+_clause)$/.test(node.type)
      ? node.children.flatMap((each) => ownersIn(each, path))
      : [];
  const [names, body] = [[...path, child(node, 'name')?.value as string], child(node, 'body') as SyntaxNode];
  return [ownerOf(names.join(' > '), body), ...(node.type === 'class_definition' ? ownersIn(body, names) : [])];
}

const ownersOf = (root: SyntaxNode): Owner[] => [ownerOf('__doc__', root), ...ownersIn(root, [])];

function doctestOf({ title, docstring }: Owner, text: string): Doctest | undefined {
  const written = docstring ? text.slice(docstring.start, docstring.end) : '';
  const [opening, quote = ''] = QUOTES.exec(written) ?? [];
  if (!docstring || !opening || !written.includes('>>>')) return undefined;
  const spans = examplesIn(written.slice(opening.length, -quote.length), docstring.start + opening.length);
  return spans.length > 0 ? { title, text: joinStrings(docstring, text, (node) => node).value, spans } : undefined;
}

/** `root` is as the parser gave it, since a canonical tree has no docstrings. */
export const doctestsIn = (root: SyntaxNode, text: string): Doctest[] =>
  text.includes('>>>') ? ownersOf(root).flatMap((owner) => doctestOf(owner, text) ?? []) : [];

/** A docstring is taken whole. Of several definitions under one name, each gets that of the one in its place. */
function join(product: SyntaxTree, tests: SyntaxTree): string {
  const others = groupBy(ownersOf(tests.root), ({ title }) => title);
  let [result, position] = ['', 0];
  for (const owner of ownersOf(product.root)) {
    const other = others.get(owner.title)?.shift();
    const wanted = other?.docstring && doctestOf(other, tests.text) ? other.docstring : undefined;
    const [first] = partsOf(owner.body);
    if (!first || (!wanted && !doctestOf(owner, product.text))) continue;
    const before = product.text.slice(product.text.lastIndexOf('\n', first.start - 1) + 1, first.start);
    const apart = before.trim() ? '; ' : `\n${before}`;
    const put = wanted ? tests.text.slice(wanted.start, wanted.end) : '""';
    result += product.text.slice(position, first.start) + put + (owner.docstring ? '' : apart);
    position = owner.docstring?.end ?? first.start;
  }
  return result + product.text.slice(position);
}

export const inline: InlineTests = {
  spansOf: ({ root, text }) => doctestsIn(root, text).flatMap(({ spans }) => spans),
  join,
};
