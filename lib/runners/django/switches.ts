import { groupBy } from '../../base/collections.ts';
import { child, findAll, partsOf, type SyntaxNode, type SyntaxTree } from '../../syntax/tree.ts';

// The product's settings and its manage.py may hold some of the harness: `TEST_RUNNER`, and what they do only under test.

const ASKS = /["'](py)?test["'].*\b(argv|modules)\b|\bargv\b.*["'](py)?test["']|\bPYTEST_/s;
const DENIES = /^\(?\s*not\s|\bnot\s+in\b|!=/;

/** Quick to tell, so that most edits to settings need no parser. */
export const maySwitch = (text: string): boolean =>
  /TEST_RUNNER|\bargv\b.*test|test.*\b(argv|modules)\b|TESTING|PYTEST_/.test(text);

interface Switch {
  /** What pairs it with its other version. */
  readonly key: string;
  /** What only tests get. */
  readonly own: SyntaxNode;
  /** The edit that makes tests get what the product does. */
  readonly off: readonly [SyntaxNode, string];
}

function switchesIn({ root, text }: SyntaxTree): Switch[] {
  const textOf = (node: SyntaxNode | undefined): string => text.slice(node?.start, node?.end ?? 0);
  const assignments = findAll(root, ({ type }) => type === 'assignment');
  const flags = new Set([
    'TESTING',
    ...assignments.filter((each) => ASKS.test(textOf(child(each, 'right')))).map((each) => textOf(child(each, 'left'))),
  ]);
  const asks = (condition: SyntaxNode): boolean =>
    ASKS.test(textOf(condition)) ||
    findAll(condition, ({ type, value }) => type === 'identifier' && flags.has(value)).length > 0;
  const choice = (key: string, condition?: SyntaxNode, then?: SyntaxNode, otherwise?: SyntaxNode): Switch[] => {
    if (!condition || !asks(condition)) return [];
    const isDenied = DENIES.test(textOf(condition));
    const own = isDenied ? otherwise : then;
    return own
      ? [
          {
            key: `${key} ${own.type === 'block' ? indentOf(own) : ''}`,
            own,
            off: [condition, isDenied ? 'True' : 'False'],
          },
        ]
      : [];
  };
  const indentOf = ({ start }: SyntaxNode): string => text.slice(text.lastIndexOf('\n', start) + 1, start);
  const found = findAll(root, ({ type }) =>
    /^(assignment|(if|expression)_statement|conditional_expression)$/.test(type),
  ).flatMap((node): Switch[] => {
    if (node.type === 'if_statement')
      return choice(
        'if',
        child(node, 'condition'),
        child(node, 'consequence'),
        child(child(node, 'alternative'), 'body'),
      );
    if (node.type === 'conditional_expression') {
      const [then, condition, otherwise] = partsOf(node);
      return choice(indentOf(node).trim(), condition, then, otherwise);
    }
    const isRunner = node.type === 'assignment' && textOf(child(node, 'left')) === 'TEST_RUNNER';
    return isRunner ? [{ key: 'TEST_RUNNER', own: node, off: [node, 'pass'] }] : [];
  });
  return found.filter(
    ({ own }) => !found.some(({ own: outer }) => outer !== own && outer.start <= own.start && own.end <= outer.end),
  );
}

/** One version's text, in which tests get what they get in another. A switch that the other lacks is turned off. */
export function withSwitchesOf(product: SyntaxTree, harness: SyntaxTree): string {
  const others = groupBy(switchesIn(harness), ({ key }) => key);
  const textOf = ({ text }: SyntaxTree, { own }: Switch): string => text.slice(own.start, own.end);
  const take = (key: string, fits: (other: Switch) => boolean): Switch | undefined => {
    const at = others.get(key)?.findIndex(fits) ?? -1;
    return at === -1 ? undefined : others.get(key)?.splice(at, 1)[0];
  };
  const edits = switchesIn(product)
    .filter((each) => !take(each.key, (other) => textOf(harness, other) === textOf(product, each)))
    .map((each) => {
      const other = take(each.key, () => true);
      return other ? ([each.own, textOf(harness, other)] as const) : each.off;
    });
  const text = edits
    .sort(([a], [b]) => b.start - a.start)
    .reduce((all, [{ start, end }, put]) => all.slice(0, start) + put + all.slice(end), product.text);
  return [text, ...(others.get('TEST_RUNNER') ?? []).map((each) => `${textOf(harness, each)}\n`)].join('\n');
}
