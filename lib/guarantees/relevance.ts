import { groupBy, memoize } from '../base/collections.ts';
import { folderOf, isWithin, nameOf } from '../base/paths.ts';
import { runTimeImports } from '../graph/run-time-imports.ts';
import { isOutlined, LANGUAGES, testsOf } from '../languages/languages.ts';
import type { Linker } from '../languages/linker.ts';
import { isNamedAsTest, linkersOf, testCodeMatcher } from '../languages/test-files.ts';
import { type Behavior, isUnspecified, loadSpecs } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import { derive } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import { SETTINGS_FILE } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { configFinder, isRunnerConfig, setUpFiles } from '../runners/config/configs.ts';
import { guardedFiles, mainTestFiles } from '../runners/guarded-files.ts';
import { builtInRunner } from '../runners/runners.ts';
import type { Outline } from '../syntax/outline.ts';
import { isInDataFolder } from './data-files.ts';
import { mayFocusIn } from './exclusions.ts';
import { guardMatcher } from './guarantee.ts';
import { MAX_TEXT_BYTES } from './part.ts';

const isConfig = (path: string): boolean =>
  isRunnerConfig(path) || LANGUAGES.some(({ resolverConfig }) => resolverConfig?.test(nameOf(path)));

/** Whether a change touches a file that some runner loads for its tests, wherever that lies. */
async function touchesSetUp(
  project: Project,
  { base, head, paths }: Change,
  behaviors: readonly Behavior[],
): Promise<boolean> {
  const findConfigs = await configFinder(project, head);
  const runs = new Map(
    behaviors.flatMap(({ adapter, test }) =>
      test ? [[`${adapter} ${folderOf(test.file)}`, { adapter, ...test }] as const] : [],
    ),
  );
  for (const { adapter, file } of runs.values()) {
    const configs = await findConfigs(adapter, file);
    const serving = testsOf(file).servingFolder?.(file);
    const isServed = serving !== undefined && [...paths].some((path) => isWithin(path, serving));
    const setUp = [...setUpFiles(base, configs), ...setUpFiles(head, configs)];
    if (isServed || setUp.some((path) => paths.has(path))) return true;
  }
  return false;
}

/** The test files with file snapshots, which may lie anywhere. */
function withFileSnapshots(
  project: Project,
  { base, paths }: Change,
  behaviors: readonly Behavior[],
): Map<string, boolean> {
  if ([...paths].every(isOutlined)) return new Map();
  const byCall = groupBy(behaviors, ({ adapter }) => builtInRunner(adapter)?.fileSnapshotCall);
  const large = { maxBytes: MAX_TEXT_BYTES, value: true };
  return new Map(
    [...byCall].flatMap(([call, users]) => {
      const files = users.flatMap(({ test }) => test?.file ?? []);
      return call ? [...derive(project.cache, base, `calls-${call}`, files, (text) => text.includes(call), large)] : [];
    }),
  );
}

/** Many files have the word "only" or an escape in them, and a focus in one puts every test at stake. So those are read. */
async function holdsFocus(project: Project, head: Snapshot, files: readonly string[]): Promise<boolean> {
  const suspects = mayFocusIn(project, head, files);
  if (suspects.length === 0) return false;
  const outlines = await (await import('../languages/outlines.ts')).readOutlines(project, head, suspects);
  return suspects.some((path) => {
    const outline = outlines.get(path);
    return !outline || !!outline.problem || outline.units.some((unit) => unit.focused);
  });
}

/** Tells the behaviors that a change to some test files can reach. */
async function reachOfTests(
  project: Project,
  { base, head }: Change,
  behaviors: readonly Behavior[],
  changed: readonly string[],
): Promise<(behavior: Behavior) => boolean> {
  if (changed.length === 0) return () => false;
  const files = behaviors.flatMap(({ test }) => test?.file ?? []);
  const present = changed.filter((path) => head.files.has(path));
  const sides = present.length < changed.length ? [base, head] : [head];
  const imports = await Promise.all(sides.map((side) => runTimeImports(project, side, files)));
  const loadsChanged = memoize((file: string) =>
    imports.some(({ closure }) => changed.some((path) => closure(file).has(path))),
  );
  const canFocus = ({ adapter }: Behavior): boolean => !!builtInRunner(adapter)?.focusesAcrossFiles;
  const focuses = behaviors.some(canFocus) && (await holdsFocus(project, head, present));
  // Files may share their folder's names, and steps are found by their text.
  const needsNoImport = (behavior: Behavior): boolean =>
    (focuses && canFocus(behavior)) || !!testsOf(behavior.test?.file ?? '').servingFolder;
  const sharesPackage = (file: string): boolean =>
    !!testsOf(file).sharesFolder && changed.some((path) => folderOf(path) === folderOf(file));
  return (behavior) =>
    !!behavior.test &&
    (needsNoImport(behavior) || sharesPackage(behavior.test.file) || loadsChanged(behavior.test.file));
}

/** Tells the test files that a change can reach through the modules around them. */
async function reachOfLinks(project: Project, { base, head, paths }: Change): Promise<(file: string) => boolean> {
  const [before, after] = [await linkersOf(project, base), await linkersOf(project, head)];
  const reaches = new Map<Linker, (file: string) => boolean>();
  return (file) => {
    const [earlier, linker] = [before(file), after(file)];
    if (!earlier || !linker) return false;
    if (!reaches.has(linker)) reaches.set(linker, linker.reachOf(earlier, [...paths]));
    return !!reaches.get(linker)?.(file);
  };
}

/** The changed files that hold product code too, in which no test code changed. A linker tells what else they may do. */
async function withSameTests(project: Project, { base, head, paths }: Change): Promise<Set<string>> {
  const linkerOf = await linkersOf(project, base);
  const mixed = [...paths].filter((path) => testsOf(path).inline && linkerOf(path)?.isTestOnly(path) === false);
  if (mixed.length === 0) return new Set();
  const { readOutlines } = await import('../languages/outlines.ts');
  const [before, after] = [await readOutlines(project, base, mixed), await readOutlines(project, head, mixed)];
  const textOf = (outline: Outline | undefined): string | undefined =>
    outline && !outline.problem
      ? JSON.stringify(outline.units, (key, value) =>
          /^(start|end|line|endLine|within)$/.test(key) ? undefined : value,
        )
      : undefined;
  return new Set(mixed.filter((path) => (textOf(before.get(path)) ?? '') === textOf(after.get(path))));
}

/**
 * The behaviors whose guarantee a change may touch. A commit to the code under test is told by its paths alone, so
 * that no test is read for it.
 */
export async function behaviorsAtStake(
  project: Project,
  change: Change,
  behaviors: readonly Behavior[],
  guarded: ReadonlyMap<string, string>,
): Promise<readonly Behavior[]> {
  const { base, head, paths } = change;
  const changed = [...paths];
  if (behaviors.length === 0 || paths.has(SETTINGS_FILE)) return behaviors;
  const isTestCode = await testCodeMatcher(project, [base]);
  const testCode = changed.filter((path) => isTestCode(path) || guarded.has(path));
  const guardedNow = await guardedFiles(project, head, [base, head]);
  const isShared = (path: string): boolean =>
    !(isNamedAsTest(path) || guarded.has(path) || guardedNow.has(path)) ||
    !testsOf(path).reader ||
    isInDataFolder(path);
  if (testCode.some(isShared) || (await touchesSetUp(project, change, behaviors))) return behaviors;
  if (changed.some(isConfig)) {
    const { isReconfigured } = await import('./reconfigured.ts');
    if (await isReconfigured(project, change, behaviors, guarded, isTestCode)) return behaviors;
  }

  const standing = await withSameTests(project, change);
  const edited = testCode.filter((path) => !standing.has(path));
  const isReached = await reachOfTests(project, change, behaviors, edited);
  // Any file may decide what a runner finds: a package's mark, a Makefile, a module's declaration.
  const [wasMain, isMain] = [
    await mainTestFiles(project, base, [base, head]),
    await mainTestFiles(project, head, [base, head]),
  ];
  const isLost = (file: string): boolean =>
    (guarded.has(file) && !guardedNow.has(file)) || (wasMain.has(file) && !isMain.has(file));
  const isLinked = await reachOfLinks(project, change);
  const snapshotUsers = withFileSnapshots(project, change, behaviors);
  const isGuardTouched = memoize((guard: string) => changed.some(guardMatcher(guard)));
  // A spec that comes to name a test may set it free.
  const { behaviors: current } = await loadSpecs(project, head);
  const named = new Set(current.flatMap(({ spec, test }) => (test && paths.has(spec.file) ? test.file : [])));
  return behaviors.filter((behavior) => {
    const { spec, test, guards } = behavior;
    const file = test?.file ?? '';
    return (
      paths.has(spec.file) ||
      (paths.has(file) && !standing.has(file)) ||
      isLost(file) ||
      (isUnspecified(behavior) && named.has(file)) ||
      snapshotUsers.get(file) ||
      guards.some(isGuardTouched) ||
      isReached(behavior) ||
      isLinked(file)
    );
  });
}
