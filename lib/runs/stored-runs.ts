import { join } from 'node:path';
import { memoize, once, perObject, sortedUnique } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import { folderOf, nameOf } from '../base/paths.ts';
import { runTimeImports } from '../graph/run-time-imports.ts';
import type { Project } from '../repo/project.ts';
import { readSettings } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { ReportedTest } from '../runners/runner.ts';
import { contentStamp, installedState } from '../runners/shared/installed.ts';
import { outputState } from './built-files.ts';
import { environmentState, passingVariablesIn } from './environment.ts';
import { editedIn, holds, noteCompiled, uncompiled } from './functions/holding.ts';
import type { FunctionRecord } from './functions/records.ts';
import type { TestFile } from './inputs.ts';
import { RECENT_RUNS, STORED_RUNS } from './memory.ts';
import type { FileRun } from './run-files.ts';
import { spilledOn, spillsIn } from './spills.ts';
import { latestUsage, loadStamp, readableMatcher, stateOf, stateOfAll, usageStamp } from './uses.ts';

/** One run of one test file, kept under a key made of the inputs that were known beforehand. */
export interface StoredRun extends Omit<FileRun, 'tests'> {
  /** Tests give what they exercised as places in `paths`, which keeps the cache small. */
  readonly tests: readonly (Omit<ReportedTest, 'file' | 'exercised'> & { readonly places?: number[] | undefined })[];
  readonly paths: readonly string[];
  /** A digest of all that the run turned out to use, but for the content of the files in `functions`. */
  readonly state: string;
  /** A digest of the environment and the installed packages. */
  readonly surroundings: string;
}

/** Two sides that differ only in data, or an editor and a terminal, share a key, and a run of one must not cost the other its own. */
const DISPLACED = '-displaced';
/** How many runs of a file on other content are looked at, in case they ran only functions that are the same. */
const RECENT = 4;

export interface StoredRuns {
  /** The run of this file on the same inputs, if there was one. Of code, only the functions that it ran count. */
  find(target: TestFile): Promise<FileRun | undefined>;
  /** The run on the same files, whatever the environment and the installed packages were. It proves nothing. */
  latest(target: TestFile): Promise<FileRun | undefined>;
  /** Each run that `find` could give, if the code that was edited since compiles. */
  fitting(target: TestFile): Promise<StoredRun[]>;
  /** Whether the snapshot has all that a run used of it. */
  fits(target: TestFile, run: StoredRun): Promise<boolean>;
  keep(target: TestFile, run: FileRun): void;
  /** Notes that this is all that the file uses, as the snapshot has it. */
  noteUsage(target: TestFile, run: Pick<StoredRun, 'usage' | 'tests'>): void;
}

const inputsOf = perObject(({ code, configuration }: TestFile) => sortedUnique([...code, ...configuration]));

export async function openStoredRuns(project: Project, snapshot: Snapshot): Promise<StoredRuns> {
  const [shelf, recent] = [project.cache.shelf<StoredRun>(STORED_RUNS), project.cache.shelf<string[]>(RECENT_RUNS)];
  const { runners } = await readSettings(project, snapshot);
  const isReadable = await readableMatcher(project, snapshot);
  const allBut = memoize((paths: string) => {
    const spared = new Set(paths.split('\0'));
    return stateOfAll(snapshot, (path) => isReadable(path) && !spared.has(path));
  });
  const environment = environmentState(project.env);
  // The imports of the test files have been read by the time that one is asked about.
  const installed = installedState(project, await runTimeImports(project, snapshot, []));
  const spills = await spillsIn(project, snapshot);
  const spilled = memoize((adapter: string) => spilledOn(spills, adapter).join());

  const keyOf = (target: TestFile, functions: FunctionRecord = {}): string => {
    const ids = inputsOf(target).map((path) => `${path}\0${functions[path] ? '' : snapshot.files.get(path)}`);
    const { name } = target.adapter;
    return digest([target.key, process.version, JSON.stringify(runners?.[name]), spilled(name), ...ids].join('\0'));
  };
  const onDisk = (use: string): string => join(project.root, nameOf(use).startsWith('*') ? folderOf(use) : use);
  // A run may write build output, so that is looked at again after it.
  const [outputBefore, outputAfter] = [once(() => outputState(project)), once(() => outputState(project))];
  const stateFor = (
    target: TestFile,
    { usage, ignored, functions = {} }: Omit<FileRun, 'tests'>,
    output = outputAfter,
  ): string => {
    const states = usage.uses.map((use) => stateOf(snapshot, use, !functions[use]));
    const unseen = usage.unobserved && allBut(Object.keys(functions).join('\0')) + output();
    const local = ignored.length > 0 && contentStamp(project.cache, ignored.map(onDisk));
    return digest(JSON.stringify([keyOf(target, functions), states, local, unseen]));
  };
  const surroundingsOf = (target: TestFile, { usage, packageFolders = [] }: Omit<FileRun, 'tests'>): string =>
    environment(passingVariablesIn(project, snapshot, [...inputsOf(target), ...usage.uses])) +
    installed(target, packageFolders, runners?.[target.adapter.name]?.program?.[0]);
  const fits = async (target: TestFile, run: StoredRun): Promise<boolean> =>
    run.state === stateFor(target, run, outputBefore) && (await holds(project, snapshot, run.functions));

  async function matching(target: TestFile, anywhere: boolean): Promise<StoredRun[]> {
    const [key, found] = [keyOf(target), [] as StoredRun[]];
    for (const each of new Set([key, key + DISPLACED, ...(recent.get(target.key) ?? [])])) {
      const run = shelf.get(each);
      if (run && (await fits(target, run)) && (anywhere || run.surroundings === surroundingsOf(target, run)))
        found.push(run);
    }
    return found;
  }
  async function recall(target: TestFile, anywhere: boolean): Promise<FileRun | undefined> {
    for (const { tests, paths, ...run } of await matching(target, anywhere)) {
      if (!anywhere && (await uncompiled(project, snapshot, target, run.functions)).length > 0) continue;
      const exercisedBy = (places?: readonly number[]) => places?.map((place) => paths[place] as string);
      return {
        ...run,
        tests: tests.map(({ places, ...test }) => ({ ...test, file: target.file, exercised: exercisedBy(places) })),
      };
    }
    return undefined;
  }
  function noteUsage(target: TestFile, { usage, tests }: Pick<StoredRun, 'usage' | 'tests'>): void {
    // A test that fails stops short of some of its reads, and the change that broke it may be taken back.
    if (tests.some(({ outcome }) => outcome === 'failed') && latestUsage(project).get(target.key)) return;
    const [latest, record] = [
      latestUsage(project),
      { ...usage, stamp: usageStamp(snapshot, loadStamp(snapshot, target), usage) },
    ];
    if (JSON.stringify(latest.get(target.key)) !== JSON.stringify(record)) latest.set(target.key, record);
  }

  return {
    find: (target) => recall(target, false),
    latest: (target) => recall(target, true),
    fitting: (target) => matching(target, false),
    fits,
    noteUsage,
    keep(target, run) {
      const paths = sortedUnique(run.tests.flatMap(({ exercised = [] }) => exercised));
      const tests = run.tests.map(({ file: _, exercised, ...test }) => ({
        ...test,
        places: exercised?.map((path) => paths.indexOf(path)),
      }));
      const [key, state, surroundings] = [keyOf(target), stateFor(target, run), surroundingsOf(target, run)];
      const last = shelf.get(key);
      const isOther = (old: StoredRun): boolean =>
        old.surroundings !== surroundings ||
        old.state !== stateFor(target, old) ||
        editedIn(snapshot, old.functions).length > 0;
      if (last && isOther(last)) shelf.set(key + DISPLACED, last);
      shelf.set(key, { ...run, tests, paths, state, surroundings });
      recent.set(target.key, [...new Set([key, ...(recent.get(target.key) ?? [])])].slice(0, RECENT));
      noteCompiled(project, target, run.functions);
      noteUsage(target, run);
    },
  };
}
