import { append } from '../../../base/collections.ts';
import { type Instrumenter, markOf, placeSpeller, type Splice } from '../../../syntax/mutation.ts';
import { type Outline, testCases } from '../../../syntax/outline.ts';
import { hasNode, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import { around, insertion, splicesIn, type Visitor, type Wrap } from '../../../syntax/weave.ts';
import { isCheck } from '../outline/body.ts';
import { annotated, CLASS, nameOf, settingsOf } from '../outline/nodes.ts';
import { fenceAround, productSplices } from './product.ts';
import { SWITCH, withSwitch } from './switch.ts';

const isStatement = ({ type }: SyntaxNode): boolean => /_statement$|^local_variable_declaration$/.test(type);
const isInList = (parent: SyntaxNode | undefined): boolean =>
  /^(block|constructor_body|switch_block_statement_group)$/.test(parent?.type ?? '');

/** By each statement that checks, the statement with which that check begins. A `fail` begins with its `if` or its `try`. */
function checksIn(tree: SyntaxTree): Map<SyntaxNode, SyntaxNode> {
  const found = new Map<SyntaxNode, SyntaxNode>();
  const note: Visitor<Wrap[]> = (node, above) => {
    const chain = isCheck(node) ? [node, ...above] : [];
    const at = chain.findIndex(isStatement);
    const statement = chain[at];
    if (!statement || !/^(expression|assert|return|local)_/.test(statement.type)) return [];
    const outer = chain.findIndex((each, index) => index > at && isStatement(each) && isInList(chain[index + 1]));
    const isDecided = nameOf(node) === 'fail' && /^(if|try)_/.test(chain[outer]?.type ?? '');
    found.set(statement, isDecided ? (chain[outer] as SyntaxNode) : statement);
    return [];
  };
  splicesIn(tree, () => false, note);
  return found;
}

function testSplices(tree: SyntaxTree, file: string, outline: Outline): Splice[] {
  const [placeOf, checks] = [placeSpeller(tree, file), checksIn(tree)];
  const marks = new Set(testCases(outline).map(({ titles }) => markOf(titles)));
  const begun = new Map<SyntaxNode, SyntaxNode[]>();
  for (const [statement, start] of checks) append(begun, start, statement);
  const count = (node: SyntaxNode): string => `${SWITCH}.check(${placeOf(node)});`;

  const opening: Visitor<Wrap[]> = (node, [method, ...above]) => {
    if (node.field !== 'body' || method?.type !== 'method_declaration') return [];
    const mark = markOf([method, ...above.filter(({ type }) => CLASS.test(type))].map(nameOf).reverse());
    const expected = annotated(method, /^Test$/).filter((each) => settingsOf(each).has('expected'));
    const entry = marks.has(mark) ? `${SWITCH}.enter(${JSON.stringify(mark)});` : '';
    return entry || expected.length > 0
      ? [{ open: [insertion(node.start + 1, entry + expected.map(count).join(''))] }]
      : [];
  };

  const counting: Visitor<Wrap[]> = (node, [parent]) => {
    const counts = (begun.get(node) ?? []).map(count).join('');
    // What a `try` sets is not known to be set after it.
    const mayBeCaught =
      checks.has(node) &&
      /^(expression|assert)_/.test(node.type) &&
      !hasNode(node, ({ type }) => type === 'assignment_expression');
    // The rule of a `switch` may give the value of its statement.
    if ((!counts && !mayBeCaught) || parent?.type === 'switch_rule' || parent?.type === 'labeled_statement') return [];
    const [open, close] = isInList(parent) ? ['', ''] : ['{', '}'];
    const failure = `} catch (AssertionError troth$) { if (${SWITCH}.fails(${placeOf(node)})) throw troth$; }`;
    return [around(node, open + counts + (mayBeCaught ? 'try {' : ''), (mayBeCaught ? failure : '') + close)];
  };
  return splicesIn(
    tree,
    () => false,
    (node, above) => [opening, counting, fenceAround].flatMap((each) => each(node, above)),
  );
}

export const instrumenter: Instrumenter = {
  grammar: 'java',
  product: (tree, file, numberOf, runtime) => withSwitch(tree, file, productSplices(tree, numberOf), runtime),
  tests: (tree, file, outline, runtime) => withSwitch(tree, file, testSplices(tree, file, outline), runtime),
};
