import { groupBy, sortedUnique } from '../../base/collections.ts';
import { count } from '../../base/output/words.ts';
import { walk } from '../../base/walk.ts';
import { runTimeImports } from '../../graph/run-time-imports.ts';
import { unspecifiedTests } from '../../guarantees/unspecified.ts';
import { loadSpecs } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { guardedFiles, mainTestFiles } from '../../runners/guarded-files.ts';
import { builtInRunner } from '../../runners/runners.ts';
import { flakyAmong } from '../../runs/flaky.ts';
import { verdictsByFile } from '../../runs/test-verdicts.ts';

/** What is known, without running any, of the tests in one file that no spec names. */
export interface GuardedFile {
  readonly file: string;
  readonly adapter: string;
  readonly tests: number;
  /** The project's main test command runs it. Any other is guarded by its text alone. */
  readonly is_run: boolean;
  /** Locators, by the last run on the files as they are. */
  readonly red: readonly string[];
  readonly flaky: readonly string[];
  /** The files in which that run saw code run. Empty where there was none, or it could not be watched. */
  readonly exercises: readonly string[];
}

export async function gatherGuarded(project: Project, snapshot: Snapshot): Promise<GuardedFile[]> {
  const files = await guardedFiles(project, snapshot);
  if (files.size === 0) return [];
  const main = await mainTestFiles(project, snapshot);
  const specified = new Set((await loadSpecs(project, snapshot)).behaviors.map(({ test }) => test?.file));
  const written = groupBy(await unspecifiedTests(project, snapshot, files), ({ test }) => test?.file);
  const open = new Map([...files].filter(([file]) => written.has(file) || !specified.has(file)));
  const runs = await verdictsByFile(project, snapshot, open, 'never');
  const found: GuardedFile[] = [];
  for (const [file, adapter] of open) {
    const own = written.get(file) ?? [];
    const locators = new Set(own.map(({ id }) => id));
    // A run also knows the tests that a helper registers.
    const ran = [...(runs.get(file)?.tests ?? [])].flatMap(([id, test]) =>
      locators.has(id) || !specified.has(file) ? test : [],
    );
    const tests = ran.length > 0 ? ran.map(({ test }) => test) : own;
    if (tests.length === 0) continue;
    const exercised = ran.flatMap((test) => test.own).flatMap((each) => each.exercised ?? []);
    found.push({
      file,
      adapter,
      tests: tests.length,
      is_run: main.has(file),
      red: ran.filter(({ verdict }) => verdict === 'failed').map(({ test }) => test.id),
      flaky: [...(await flakyAmong(project, snapshot, tests))].map(({ id }) => id),
      exercises: sortedUnique(exercised).filter((path) => path !== file),
    });
  }
  return found;
}

/** The code that the tests were seen to run and, for those that were not watched, all that they import or their runner loads for them. */
export async function coveredBy(
  project: Project,
  snapshot: Snapshot,
  files: readonly GuardedFile[],
): Promise<string[]> {
  const unwatched: string[] = [];
  for (const { file, adapter } of files.filter(({ exercises }) => exercises.length === 0))
    unwatched.push(file, ...((await builtInRunner(adapter)?.companions?.(project, snapshot, file)) ?? []));
  const imports = await runTimeImports(project, snapshot, unwatched);
  return sortedUnique([...files.flatMap(({ exercises }) => exercises), ...walk(unwatched, imports.loadedBy).keys()]);
}

export interface GuardedTests {
  readonly tests: number;
  readonly files: number;
  /** Files that the main test command does not run. */
  readonly files_not_run: number;
  readonly red: readonly string[];
  readonly flaky: readonly string[];
}

export const sumUp = (files: readonly GuardedFile[]): GuardedTests => ({
  tests: files.reduce((sum, { tests }) => sum + tests, 0),
  files: files.length,
  files_not_run: files.filter(({ is_run }) => !is_run).length,
  red: files.flatMap(({ red }) => red),
  flaky: files.flatMap(({ flaky }) => flaky),
});

export function describeGuarded({ tests, files, files_not_run: unrun }: GuardedTests): string {
  const rest = unrun > 0 ? `; ${count(unrun, 'file')} outside the main test command, guarded by text alone` : '';
  return `${count(tests, 'test')} in ${count(files, 'file')}${rest}`;
}
