import { type Instrumenter, placeSpeller } from '../../../syntax/mutation.ts';
import { partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { around, insertion, splicesIn, type Visitor, type Wrap, woven, wrapsBy } from '../../../syntax/weave.ts';
import { isCheck, isStaticCheck } from '../outline/checks.ts';
import { MUTATORS } from './mutators.ts';
import { isSpared } from './spared.ts';
import { SWITCH } from './switch.ts';

const runsAsCheck = (node: SyntaxNode): boolean => isCheck(node) && !isStaticCheck(node);

/** Counts each check, and gives its first part, the function or the condition, a way to be waived. */
const counted =
  (placeOf: ReturnType<typeof placeSpeller>): Visitor<Wrap[]> =>
  (node, [parent]) => {
    const wraps: Wrap[] = [];
    if (parent && runsAsCheck(parent) && node === partsOf(parent)[0])
      wraps.push(
        parent.type === 'call'
          ? around(node, `${SWITCH}.waiving(${placeOf(parent)}, `, ')')
          : around(node, '(', `) or ${SWITCH}.waives(${placeOf(parent)})`),
      );
    if (runsAsCheck(node))
      wraps.push(
        node.type === 'call'
          ? around(node, `(${SWITCH}.check(${placeOf(node)}) or `, ')')
          : { open: [insertion(node.start, `${SWITCH}.check(${placeOf(node)}); `)] },
      );
    return wraps;
  };

/** The probes mark and choose the tests, so that a fixture counts for the test that it serves. */
export const instrumenter: Instrumenter = {
  grammar: 'python',
  product: (tree, _file, numberOf) => woven(tree.text, splicesIn(tree, isSpared, wrapsBy(MUTATORS, tree, numberOf))),
  tests: (tree, file) =>
    woven(
      tree.text,
      splicesIn(tree, (_node, [parent]) => parent?.type === 'string', counted(placeSpeller(tree, file))),
    ),
};
