import type { Runtime, Splice } from '../../../syntax/mutation.ts';
import type { SyntaxTree } from '../../../syntax/tree.ts';
import { insertion, woven } from '../../../syntax/weave.ts';

/** Gives the object of `scripts/probes/shared/switch-preload.ts`. */
export const SWITCH = '$troth()';

/** An expression that loads the switch in any kind of module, and past any mock of the module system. */
function switchLoader(runtime: Runtime): string {
  const path = JSON.stringify(runtime.probe('switch-preload.cjs'));
  return `globalThis.process.getBuiltinModule("node:module").createRequire(${path})(${path})`;
}

/** A compiler must not check rewritten code. The comment needs a line, so the first blank one between statements goes. */
function unchecked({ text, root }: SyntaxTree): Splice[] {
  const top = root.children[0]?.start ?? 0;
  const gaps = root.children.map(({ end }, index) => [end, root.children[index + 1]?.start ?? end] as const);
  const blank = gaps
    .map(([from, to]) => from + text.slice(from, to).search(/\n\n|$/))
    .find((at) => text.startsWith('\n\n', at));
  return [
    insertion(top, '// @ts-nocheck\n'),
    ...(blank === undefined ? [] : [{ start: blank, end: blank + 1, put: '' }]),
  ];
}

/** The function stands last, where it moves no line, and is hoisted. It is called as the file loads, before any test can hide `process`. */
export function withSwitch(tree: SyntaxTree, file: string, splices: readonly Splice[], runtime: Runtime): string {
  if (splices.length === 0) return tree.text;
  const text = woven(tree.text, [...(/\.[cm]?tsx?$/.test(file) ? unchecked(tree) : []), ...splices]);
  return `${text}\n;function $troth(){return $troth.it||($troth.it=${switchLoader(runtime)})}${SWITCH};\n`;
}
