import type { Instrumenter } from '../../../syntax/mutation.ts';
import { splicesIn, wrapsBy } from '../../../syntax/weave.ts';
import { MUTATORS } from './mutators.ts';
import { isSpared } from './spared.ts';
import { withSwitch } from './switch.ts';
import { isLifted, testMarker } from './test-marks.ts';

export const instrumenter: Instrumenter = {
  grammar: 'javascript',
  product: (tree, file, numberOf, runtime) =>
    withSwitch(tree, file, splicesIn(tree, isSpared, wrapsBy(MUTATORS, tree, numberOf)), runtime),
  tests: (tree, file, outline, runtime) =>
    withSwitch(tree, file, splicesIn(tree, isLifted, testMarker(tree, file, outline)), runtime),
};
