import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sortedUnique } from '../../base/collections.ts';
import { testsOf } from '../../languages/languages.ts';
import { readOutlines } from '../../languages/outlines.ts';
import type { Project } from '../../repo/project.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import type { Runtime } from '../../syntax/mutation.ts';
import { overlaid } from '../copy/overlay.ts';
import { treeOf } from '../source-trees.ts';
import type { Target } from './targets.ts';

/** The number of each of a file's mutants, by its ordinal. One that has none is left out. */
export type Numbers = ReadonlyMap<string, readonly (number | undefined)[]>;

/** The snapshot with its mutants behind a switch, and its tests marked. A file that does not parse stays as it is. */
export async function rewritten(
  project: Project,
  snapshot: Snapshot,
  targets: readonly Target[],
  numbers: Numbers,
): Promise<Snapshot> {
  const edits = new Map<string, string | Buffer>();
  const runtime: Runtime = {
    probe: (name) => join(project.bundle, 'probes', name),
    read: (path) => readText(snapshot, path),
    add: (path, probe) => void (edits.has(path) || edits.set(path, readFileSync(runtime.probe(probe)))),
  };
  const outlines = await readOutlines(project, snapshot, sortedUnique(targets.flatMap(({ support }) => support)));
  for (const file of new Set([...outlines.keys(), ...numbers.keys()])) {
    const [instrumenter, tree] = [
      await testsOf(file).instrumenter?.(),
      await treeOf(project, snapshot, file, { isWhole: true }),
    ];
    if (!instrumenter || !tree) continue;
    const [outline, own] = [outlines.get(file), numbers.get(file)?.values()];
    const text = outline
      ? instrumenter.tests(tree, file, outline, runtime)
      : instrumenter.product(tree, file, () => own?.next().value, runtime);
    if (text !== tree.text) edits.set(file, text);
  }
  return overlaid(snapshot, edits);
}
