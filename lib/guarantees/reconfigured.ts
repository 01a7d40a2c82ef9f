import { builtin } from '../graph/builtin.ts';
import { isOutlined } from '../languages/languages.ts';
import type { Behavior } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { type Config, configFinder, setUpFiles } from '../runners/config/configs.ts';
import { guardedFiles, mainTestFiles } from '../runners/guarded-files.ts';

const spell = ({ files }: Snapshot, configs: readonly Config[]): string =>
  JSON.stringify(
    configs.map(({ file, problem, entries }) => [
      file,
      problem && files.get(file),
      entries.map((entry) => ({ ...entry, line: 0 })),
    ]),
  );

/**
 * Whether edits to configs alter what a runner is told, which files it runs, or where an import in test code leads. A
 * new version or dependency does none of these, and no test need be read for it.
 */
export async function isReconfigured(
  project: Project,
  { base, head, paths }: Change,
  behaviors: readonly Behavior[],
  guarded: ReadonlyMap<string, string>,
  isTestCode: (path: string) => boolean,
): Promise<boolean> {
  const [before, after] = [await configFinder(project, base), await configFinder(project, head)];
  const files = new Set([...head.files.keys()].filter(isTestCode));
  const runs = new Map(
    behaviors.flatMap(({ adapter, test }) =>
      test ? [[`${adapter} ${test.file}`, { adapter, ...test }] as const] : [],
    ),
  );
  for (const { adapter, file } of runs.values()) {
    const configs = await after(adapter, file);
    if (spell(base, await before(adapter, file)) !== spell(head, configs)) return true;
    for (const path of [file, ...setUpFiles(head, configs)]) files.add(path);
  }
  const stillGuarded = await guardedFiles(project, head, [base, head]);
  if ([...guarded].some(([file, adapter]) => !paths.has(file) && stillGuarded.get(file) !== adapter)) return true;
  const mainOf = (side: Snapshot) => mainTestFiles(project, side, [base, head]);
  const [wasMain, isMain] = [await mainOf(base), await mainOf(head)];
  if ([...wasMain.keys()].some((file) => !paths.has(file) && !isMain.has(file))) return true;
  const kept = [...files].filter((path) => isOutlined(path) && head.files.has(path) && !paths.has(path));
  const [was, is] = [await builtin.extract(project, base, kept), await builtin.extract(project, head, kept)];
  const targets = (nodes: typeof was, path: string): string => `${nodes.get(path)?.imports.map(({ to }) => to)}`;
  return kept.some((path) => targets(was, path) !== targets(is, path));
}
