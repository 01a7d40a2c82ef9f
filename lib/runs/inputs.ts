import { groupBy, memoize } from '../base/collections.ts';
import { folderOf, foldersAbove, nameOf } from '../base/paths.ts';
import { walk } from '../base/walk.ts';
import { type RunTimeImports, runTimeImports } from '../graph/run-time-imports.ts';
import { LANGUAGES } from '../languages/languages.ts';
import { stemOf } from '../languages/module-stems.ts';
import { inputsKey } from '../records/behavior-file.ts';
import { type Behavior, loadSpecs } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import { readSettings } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { Runner } from '../runners/runner.ts';
import { runnerNamed } from '../runners/runners.ts';

/** A file under one adapter, with what its verdicts are known to depend on before it runs. */
export interface TestFile {
  readonly key: string;
  readonly adapter: Runner;
  readonly snapshot: Snapshot;
  readonly file: string;
  readonly behaviors: readonly Behavior[];
  readonly companions: readonly string[];
  /** The `entry` of each of its behaviors, which may run in a server that no probe is in. */
  readonly entries: readonly string[];
  /** The file, its behaviors' entries, its companions, snapshots and mocks, and all that those load. */
  readonly code: readonly string[];
  /** The runner's config, manifests and lockfiles above it, what those load, and the manifests above its code. */
  readonly configuration: readonly string[];
}

export interface Inputs {
  readonly imports: RunTimeImports;
  /** A behavior with no file or an unknown adapter is in none. */
  readonly testFiles: readonly TestFile[];
}

/** The last word of a path or specifier, by which an alias and its target can be paired. */
export const moduleName = (path: string): string => nameOf(stemOf(path));

const isManifest = (path: string): boolean => LANGUAGES.some(({ manifests }) => manifests?.test(nameOf(path)));
/** Compiler options that a config in any folder may extend, such as `tsconfig.base.json`. */
const SHARED_OPTIONS = /(^|\/)tsconfig[.-][^/]+\.json$/;

const snapshotsOf = (file: string): string[] => [`${file}.snapshot`, file.replace(/[^/]*$/, '__snapshots__/$&.snap')];

export async function readInputs(
  project: Project,
  snapshot: Snapshot,
  behaviors: readonly Behavior[],
): Promise<Inputs> {
  const settings = await readSettings(project, snapshot);
  const keyOf = ({ adapter, test }: Behavior): string => inputsKey(adapter, test?.file);
  // The inputs of a file must not depend on which of its behaviors are asked about.
  const neighbours = groupBy((await loadSpecs(project, snapshot)).behaviors, keyOf);
  const inFolder = groupBy(snapshot.files.keys(), folderOf);
  const mocks = [...inFolder].flatMap(([folder, paths]) => (/(^|\/)__mocks__(\/|$)/.test(folder) ? paths : []));
  const sharedOptions = [...snapshot.files.keys()].filter((path) => SHARED_OPTIONS.test(path));

  const drafting = [...groupBy(behaviors, keyOf)].map(async ([key, members]) => {
    const { adapter: name, test } = members[0] as Behavior;
    const adapter = runnerNamed(name, settings);
    if (!adapter || !test || !snapshot.files.has(test.file)) return [];
    const { file } = test;
    const companions = (await adapter.companions?.(project, snapshot, file)) ?? [];
    const entries = [...members, ...(neighbours.get(key) ?? [])].flatMap(({ entry }) => entry ?? []);
    const roots = [file, ...entries, ...companions, ...snapshotsOf(file)].filter((path) => snapshot.files.has(path));
    const configs = foldersAbove(file)
      .flatMap((folder) => inFolder.get(folder) ?? [])
      .filter((path) => adapter.configFiles.test(nameOf(path)));
    return [{ key, adapter, snapshot, file, behaviors: members, companions, entries, roots, configs }];
  });
  const drafts = (await Promise.all(drafting)).flat();
  const imports = await runTimeImports(project, snapshot, [
    ...drafts.flatMap(({ roots, configs }) => [...roots, ...configs]),
    ...mocks,
  ]);

  // A runner puts a file under `__mocks__` in place of a module or package of the same name.
  const mocksByName = groupBy(mocks, moduleName);
  const withMocks = memoize((path: string) => [
    ...imports.loadedBy(path),
    ...imports
      .edges(path)
      .flatMap(({ specifier }) => mocksByName.get(moduleName(specifier.replace('node:', ''))) ?? []),
  ]);
  const loadedBy = mocks.length > 0 ? withMocks : imports.loadedBy;
  const closureOf = memoize((roots: string) => (roots ? [...walk(roots.split('\0'), loadedBy).keys()] : []));
  const manifestsFor = memoize((folder: string): string[] => [
    ...(inFolder.get(folder) ?? []).filter(isManifest),
    ...(folder === '' ? sharedOptions : manifestsFor(folderOf(folder))),
  ]);
  const testFiles = drafts.map(({ roots, configs, ...draft }) => {
    const code = closureOf(roots.join('\0'));
    const manifests = [...new Set(code.map(folderOf))].flatMap(manifestsFor);
    const applying = manifests.filter((path) => draft.adapter.configFiles.test(nameOf(path)));
    return { ...draft, code, configuration: [...new Set([...closureOf(configs.join('\0')), ...applying])] };
  });
  return { imports, testFiles };
}
