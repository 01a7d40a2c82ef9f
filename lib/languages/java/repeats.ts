import type { Repeats } from '../../syntax/repeats.ts';
import { annotated, settingsOf } from './outline/nodes.ts';

/** Finding out takes a build at the base, so only a test that runs for each constant of an enum is suspected. */
export const repeats: Repeats = {
  over: (node) =>
    node.type === 'method_declaration'
      ? annotated(node, /^EnumSource$/).find(
          (source) => !settingsOf(source).has('names') || settingsOf(source).has('mode'),
        )
      : undefined,
  sourcesOf: () => undefined,
  declares: () => undefined,
  isName: () => false,
};
