import { type Instrumenter, placeSpeller } from '../../../syntax/mutation.ts';
import { around, insertion, splicesIn, type Visitor, type Wrap, woven, wrapsBy } from '../../../syntax/weave.ts';
import { isCheck, isStaticCheck } from '../outline/checks.ts';
import { MUTATORS } from './mutators.ts';
import { isSpared } from './spared.ts';
import { SWITCH } from './switch.ts';

/** An `assert` stays as it is, since pytest reads it to say what differed. */
const counted =
  (placeOf: ReturnType<typeof placeSpeller>): Visitor<Wrap[]> =>
  (node) => {
    if (!isCheck(node) || isStaticCheck(node)) return [];
    return node.type === 'call'
      ? [around(node, `(${SWITCH}.check(${placeOf(node)}) or `, ')')]
      : [{ open: [insertion(node.start, `${SWITCH}.check(${placeOf(node)}); `)] }];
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
