import { groupBy, memoize } from '../../collections.ts';
import { type RunTimeImports, runTimeImports } from '../../graph/run-time-imports.ts';
import { folderOf, foldersAbove, nameOf } from '../../paths.ts';
import type { Project } from '../../project.ts';
import type { Snapshot } from '../../store/snapshot.ts';
import { ADAPTERS, adapterNamed } from '../adapters/adapters.ts';
import type { Behavior } from '../specs.ts';

/** Manifests, lockfiles and compiler settings: they can change what any test below them does. */
const PROJECT_FILES =
  /^(package\.json|package-lock\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|[jt]sconfig.*\.json|\.babelrc|babel\.config\.\w+|\.swcrc)$/;

/** What a test file's verdict is known to depend on before it runs. */
export interface Inputs {
  readonly imports: RunTimeImports;
  /** The runner's config, manifests and lockfiles above a behavior's test, with what those import. */
  configuration(behavior: Behavior): readonly string[];
  /** Its test file, its entry, its snapshots and all that they load. */
  code(behavior: Behavior): readonly string[];
}

export async function readInputs(
  project: Project,
  snapshot: Snapshot,
  behaviors: readonly Behavior[],
): Promise<Inputs> {
  const isConfig = (name: string): boolean =>
    PROJECT_FILES.test(name) || ADAPTERS.some((adapter) => adapter.configFiles.test(name));
  const folders = new Set(behaviors.flatMap((behavior) => (behavior.test ? foldersAbove(behavior.test.file) : [])));
  const configs = [...snapshot.files.keys()].filter((path) => folders.has(folderOf(path)) && isConfig(nameOf(path)));
  const configsIn = groupBy(configs, folderOf);
  const rootsOf = (behavior: Behavior): string[] =>
    [behavior.test?.file, behavior.entry].filter((path) => path !== undefined);
  const imports = await runTimeImports(project, snapshot, [...behaviors.flatMap(rootsOf), ...configs]);
  const withImports = (paths: readonly string[]): string[] => [
    ...new Set(paths.flatMap((path) => [...imports.closure(path).keys()])),
  ];

  const configuration = memoize((key: string) => {
    const [name, file = ''] = key.split('\0');
    const applies = (path: string): boolean =>
      PROJECT_FILES.test(nameOf(path)) || !!adapterNamed(name)?.configFiles.test(nameOf(path));
    return withImports(
      foldersAbove(file)
        .flatMap((folder) => configsIn.get(folder) ?? [])
        .filter(applies),
    );
  });
  const code = memoize((key: string) => {
    const roots = key.split('\0');
    const stored = roots.flatMap((file) => [`${file}.snapshot`, file.replace(/[^/]*$/, '__snapshots__/$&.snap')]);
    return withImports([...roots, ...stored.filter((path) => snapshot.files.has(path))]);
  });
  return {
    imports,
    configuration: (behavior) => configuration(`${behavior.adapter}\0${behavior.test?.file ?? ''}`),
    code: (behavior) => code(rootsOf(behavior).join('\0')),
  };
}
