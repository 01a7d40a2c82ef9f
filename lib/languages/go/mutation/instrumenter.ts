import { type Instrumenter, placeSpeller, type Splice } from '../../../syntax/mutation.ts';
import { resolver } from '../../../syntax/scopes.ts';
import { child, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import { insertion, splicesIn } from '../../../syntax/weave.ts';
import { checksIn } from '../outline/checks.ts';
import { reader } from '../outline/dialect.ts';
import { callOf, TEST_NAME } from '../outline/nodes.ts';
import { statementAt } from './mutators.ts';
import { productSplices } from './product.ts';
import { SWITCH, withSwitch } from './switch.ts';

function testName(node: SyntaxNode | undefined): string | undefined {
  const name = node?.type === 'function_declaration' ? (child(node, 'name')?.value ?? '') : '';
  return TEST_NAME.test(name) && name !== 'TestMain' ? name : undefined;
}

/** A count before each statement that checks, and a mark where a test starts or goes on after `t.Parallel()`. */
function testSplices(tree: SyntaxTree, file: string): Splice[] {
  const root = reader.canonical(tree);
  const checks = new Set(
    checksIn({ ...tree, root, resolve: resolver(reader.bindings(root)) }, root).map(({ node }) => node.start),
  );
  const placeOf = placeSpeller(tree, file);
  const counted = new Set<SyntaxNode>();
  const splices: Splice[] = [];
  splicesIn(
    tree,
    () => false,
    (node, above) => {
      const name = testName(above.at(-2));
      const enter = `;${SWITCH}.Enter(${JSON.stringify(name)});`;
      if (name && node.field === 'body' && above.length === 2) splices.push(insertion(node.start + 1, enter));
      if (name && node.type === 'expression_statement' && callOf(node.children[0] as SyntaxNode).method === 'Parallel')
        splices.push(insertion(node.end, enter));
      if (!checks.has(node.start) || !/^(call_expression|if_statement|\w+_case)$/.test(node.type)) return [];
      const statement = statementAt(node, above);
      if (statement) counted.add(statement);
      return [];
    },
  );
  return [...splices, ...[...counted].map((node) => insertion(node.start, `${SWITCH}.Check(${placeOf(node)});`))];
}

export const instrumenter: Instrumenter = {
  grammar: 'go',
  product: (tree, file, numberOf, runtime) => withSwitch(tree, file, productSplices(tree, file, numberOf), runtime),
  tests: (tree, file, _outline, runtime) => withSwitch(tree, file, testSplices(tree, file), runtime),
};
