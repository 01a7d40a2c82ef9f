import { folderOf, foldersAbove, joinPath } from '../../../base/paths.ts';
import type { Runtime, Splice } from '../../../syntax/mutation.ts';
import { findAll, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import { insertion, woven } from '../../../syntax/weave.ts';
import { callOf } from '../outline/nodes.ts';

/** The package of `scripts/probes/go-test/switch.go`. */
export const SWITCH = 'trothswitch';

/** The compiler files an error in a mutant's copy under this name and the mutant's number. */
export const COPY = 'troth-mutant-';

/** A mutant's own copy of some code, after which the lines count as they did. */
export const copyOf = (number: number, code: string, name: string, line: number): string =>
  `{\n//line ${COPY}${number}:1\n${code}\n/*line ${name}:${line}:1*/}`;

/** A rewritten text less the copies that do not compile. */
export const withoutCopies = (text: string, numbers: ReadonlySet<number>): string =>
  text.replace(new RegExp(`^//line ${COPY}(\\d+):1\\n.*?\\n(?=/\\*line )`, 'gms'), (copy, number) =>
    numbers.has(Number(number)) ? 'panic(0)\n' : copy,
  );

export function withSwitch(tree: SyntaxTree, file: string, splices: readonly Splice[], runtime: Runtime): string {
  const manifest = foldersAbove(file)
    .map((folder) => joinPath(folder, 'go.mod'))
    .find((path) => runtime.read(path));
  const module = manifest && /^\s*module\s+"?([^\s"]+)/m.exec(runtime.read(manifest) as string)?.[1];
  const [clause] = tree.root.children;
  const all = [...splices, ...fencesIn(tree.root)];
  if (all.length === 0 || !module || !clause) return tree.text;
  runtime.add(joinPath(folderOf(manifest), SWITCH, 'switch.go'), 'switch.go');
  return woven(tree.text, [insertion(clause.end, `; import "${module}/${SWITCH}"`), ...all]);
}

/** The paths that a call deletes or overwrites. */
export function destroyedBy(node: SyntaxNode): SyntaxNode[] {
  const { receiver, method, args } = callOf(node);
  const destroys =
    /^(os|ioutil)$/.test(receiver?.value ?? '') && /^(Remove(All)?|Rename|WriteFile|Create|Truncate)$/.test(method);
  return destroys ? args.slice(0, method === 'Rename' ? 2 : 1) : [];
}

/** Has the switch look at each such path in some code. */
export const fencesIn = (root: SyntaxNode): Splice[] =>
  findAll(root, ({ type }) => type === 'call_expression')
    .flatMap(destroyedBy)
    .flatMap(({ start, end }) => [insertion(start, `${SWITCH}.Own(`), insertion(end, ')')]);
