import { groupBy, memoize } from '../../collections.ts';
import { runTimeImports } from '../../graph/run-time-imports.ts';
import { folderOf, foldersAbove, joinPath, nameOf } from '../../paths.ts';
import type { Project } from '../../project.ts';
import { readText, type Snapshot } from '../../store/snapshot.ts';
import type { Adapter } from './adapter.ts';
import { nodeTest } from './node-test.ts';
import { vitest } from './vitest.ts';

export const ADAPTERS: readonly Adapter[] = [vitest, nodeTest];

/** A behavior that a person checks. It is listed as never run. */
export const MANUAL = 'manual';

const MANIFESTS = ['package.json'];

export function adapterNamed(name: string | undefined): Adapter | undefined {
  return ADAPTERS.find((adapter) => adapter.name === name);
}

/** The runner of each test file: the one that it imports, or else the one that the nearest folder is set up for. */
export async function detectAdapters(
  project: Project,
  snapshot: Snapshot,
  files: readonly string[],
): Promise<Map<string, Adapter | undefined>> {
  const imports = await runTimeImports(project, snapshot, files);
  const names = groupBy(snapshot.files.keys(), folderOf);
  const signsIn = memoize((folder: string) =>
    [
      ...(names.get(folder) ?? []).map(nameOf),
      ...MANIFESTS.map((name) => readText(snapshot, joinPath(folder, name)) ?? ''),
    ].join('\n'),
  );
  const detect = (file: string): Adapter | undefined => {
    const possible = ADAPTERS.filter((adapter) => adapter.isTestFile(file));
    const imported = possible.find((adapter) =>
      imports.edges(file).some((edge) => adapter.packages.includes(edge.to.replace(/^external:/, ''))),
    );
    return (
      imported ??
      foldersAbove(file).flatMap((folder) => possible.filter((adapter) => adapter.sign.test(signsIn(folder))))[0]
    );
  };
  return new Map(files.map((file) => [file, detect(file)]));
}
