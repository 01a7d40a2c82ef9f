import { folderOf } from '../../base/paths.ts';
import { testsOf } from '../../languages/languages.ts';
import { readOutlines } from '../../languages/outlines.ts';
import { isNamedAsTest } from '../../languages/test-files.ts';
import type { Behavior } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import { readSettingsOrNone, SETTINGS_FILE } from '../../repo/settings.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { mainTestFiles } from '../../runners/guarded-files.ts';
import { configures } from '../../runners/shared/harness/files.ts';
import { readInputs, type TestFile } from '../inputs.ts';
import { isTouched, latestUsage } from '../uses.ts';
import { hasInlineTests, type Sides } from './sides.ts';

/** The changed files on the side of the tests that reach one test file. */
export interface Causes {
  readonly harness: readonly string[];
  readonly tests: readonly string[];
}

/** The test files that gained code, which may leave state behind for the files after them. */
async function grown(project: Project, { change }: Sides, files: readonly string[]): Promise<string[]> {
  const [old, now] = [await readOutlines(project, change.base, files), await readOutlines(project, change.head, files)];
  return files.filter((file) => (now.get(file)?.units.length ?? 0) > (old.get(file)?.units.length ?? 0));
}

/** By test file, for those that something reaches. `base` is the change's base, in a form whose settings can be read. */
export async function causesByFile(
  project: Project,
  sides: Sides,
  base: Snapshot,
  behaviors: readonly Behavior[],
): Promise<Map<string, Causes>> {
  const { change, tests, harness } = sides;
  const shared = tests.filter((path) => hasInlineTests(sides, path));
  const before = (await readInputs(project, base, behaviors)).testFiles;
  const after = new Map((await readInputs(project, change.head, behaviors)).testFiles.map((each) => [each.key, each]));
  const [old, now] = [await readSettingsOrNone(project, base), await readSettingsOrNone(project, change.head)];
  const inputsOf = (target: TestFile): string[] =>
    [target, after.get(target.key)].flatMap((each) => (each ? [...each.code, ...each.configuration] : []));
  const imported = new Set(before.flatMap(inputsOf));
  const found = await mainTestFiles(project, change.head, [base, change.head]);
  const testFiles = tests.filter((path) => isNamedAsTest(path) || (found.has(path) && !shared.includes(path)));
  // Nothing imports a fixture that a test reads, or a file that its runner finds by itself.
  const loose = tests.filter((path) => !imported.has(path) && !testFiles.includes(path) && !shared.includes(path));
  const closed = new Set<string>();
  for (const path of shared) if (!(await testsOf(path).inline?.load())?.servesOthers) closed.add(path);
  const gained = await grown(project, sides, testFiles);

  const causesOf = (target: TestFile): Causes => {
    const { file, adapter, key } = target;
    const [inputs, usage] = [new Set(inputsOf(target)), latestUsage(project).get(key)];
    const isSetDifferently =
      JSON.stringify(old.runners?.[adapter.name]) !== JSON.stringify(now.runners?.[adapter.name]);
    const applies = ([path, configs]: [string, readonly string[]]): boolean =>
      path === SETTINGS_FILE
        ? isSetDifferently
        : inputs.has(path) || configs.some((config) => configures(config, adapter, file));
    const mayUse = (path: string): boolean =>
      !usage || !!usage.unobserved || !base.files.has(path) || usage.uses.some((use) => isTouched(change, use));
    const reaches = (path: string): boolean =>
      (closed.has(path) ? path === file : inputs.has(path)) ||
      (!!testsOf(file).sharesFolder && folderOf(path) === folderOf(file)) ||
      (loose.includes(path) && mayUse(path)) ||
      (!!adapter.sharesProcess && gained.includes(path) && adapter.isTestFile(path));
    const nearestFirst = tests.filter(reaches).sort((a, b) => Number(inputs.has(b)) - Number(inputs.has(a)));
    return { harness: [...harness].filter(applies).map(([path]) => path), tests: nearestFirst };
  };
  const all = before.map((target) => [target.file, causesOf(target)] as const);
  return new Map(all.filter(([, causes]) => causes.harness.length + causes.tests.length > 0));
}
