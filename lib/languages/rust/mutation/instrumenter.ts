import { lineFinder } from '../../../base/line-ends.ts';
import { type Instrumenter, markOf, placeSpeller, type Splice } from '../../../syntax/mutation.ts';
import { type Outline, testCases } from '../../../syntax/outline.ts';
import { child, partsOf, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import { around, insertion, splicesIn, type Visitor, type Wrap } from '../../../syntax/weave.ts';
import type { Span } from '../../tests.ts';
import { inline } from '../inline.ts';
import { outlineText } from '../outline/dialect.ts';
import { isCompileTime, productSplices } from './product.ts';
import { allowing, calleeOf, fencing, switchFinder, withSwitch } from './switch.ts';

function isCheck(node: SyntaxNode): boolean {
  const macro = node.type === 'macro_invocation' ? child(node, 'macro') : undefined;
  return macro
    ? /assert|^(panic|unreachable)$/.test((child(macro, 'name') ?? macro).value)
    : /assert|^(unwrap|expect)(_err)?$/.test(calleeOf(node));
}

const isPanic = (node: SyntaxNode): boolean => /^(panic|unreachable)$/.test(child(node, 'macro')?.value ?? '');

/** The statements that check. A `panic!` is a check by the `if` or the `match` that decides on it. */
function checksIn(tree: SyntaxTree, skips: Visitor<boolean>): Set<SyntaxNode> {
  const found = new Set<SyntaxNode>();
  splicesIn(tree, skips, (node, above) => {
    const chain = isCheck(node) ? [node, ...above] : [];
    const decision = isPanic(node)
      ? chain.findIndex(({ type }) => /^((if|match)_expression|let_declaration)$/.test(type))
      : 0;
    const statement = chain.find((_, at) => at >= decision && chain[at + 1]?.type === 'block');
    if (statement && !/_item$/.test(statement.type)) found.add(statement);
    return [];
  });
  return found;
}

/** Marks the tests and the checks within some spans. */
function testSplices(tree: SyntaxTree, file: string, outline: Outline, spans: readonly Span[]): Splice[] {
  const skips = (node: SyntaxNode): boolean =>
    isCompileTime(node) || !spans.some(({ start, end }) => start < node.end && node.start < end);
  const [checks, switchAt] = [checksIn(tree, skips), switchFinder(file)];
  const [placeOf, lineOf] = [placeSpeller(tree, file), lineFinder(tree.text)];
  const marks = new Set(testCases(outline).map(({ titles }) => markOf(titles)));
  const attributesOf = (node: SyntaxNode, { children }: SyntaxNode): SyntaxNode[] => {
    const before = children.slice(0, children.indexOf(node));
    return before.slice(before.findLastIndex(({ type }) => type !== 'attribute_item') + 1);
  };

  const opening: Visitor<Wrap[]> = (node, above) => {
    const [owner, list] = above;
    if (node.field !== 'body' || owner?.type !== 'function_item' || !list) return [];
    const named = [owner, ...above.filter(({ type }) => type === 'mod_item')].reverse();
    const mark = markOf(named.map((each) => child(each, 'name')?.value.replace(/^r#/, '') ?? ''));
    if (!marks.has(mark)) return [];
    const panics = attributesOf(owner, list)
      .filter(({ start, end }) => /^#\[should_panic/.test(tree.text.slice(start, end)))
      .map((each) => `let _troth_panic = ${switchAt(above)}::check(${placeOf(each)}, 0, 0);`);
    return [{ open: [insertion(node.start + 1, `${switchAt(above)}::enter("${mark}");${panics.join('')}`)] }];
  };

  const counting: Visitor<Wrap[]> = (node, above) => {
    const block = above[0] as SyntaxNode;
    // An attribute may leave the statement out, and would take only the first of several.
    if (!checks.has(node) || attributesOf(node, block).length > 0) return [];
    const lines = `${lineOf(node.start)}, ${lineOf(node.end)}`;
    const isFollowed = partsOf(block).at(-1) !== node && /[;}]/.test(tree.text[node.end - 1] ?? '');
    const opened = `let _troth = ${switchAt(above)}::check(${placeOf(node)}, ${lines});`;
    return [around(node, opened, isFollowed ? ' _troth.end();' : '')];
  };

  const wrappers = [allowing, opening, counting, fencing(switchAt)];
  return splicesIn(tree, skips, (node, above) => wrappers.flatMap((each) => each(node, above)));
}

export const instrumenter: Instrumenter = {
  grammar: 'rust',
  product(tree, file, numberOf, runtime) {
    // An example stands in a comment, and rustdoc builds it by itself.
    const tests = inline
      .spansOf(tree)
      .filter(({ start }) => !tree.comments.some((each) => each.start <= start && start < each.end));
    const splices = productSplices(tree, file, tests, numberOf);
    const marked = tests.length > 0 ? testSplices(tree, file, outlineText(tree.text, false), tests) : [];
    return withSwitch(tree, file, [...splices, ...marked], runtime);
  },
  tests: (tree, file, outline, runtime) =>
    withSwitch(tree, file, testSplices(tree, file, outline, [tree.root]), runtime),
};
