import { join } from 'node:path';
import { once, sortedUnique } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import { folderOf, nameOf } from '../base/paths.ts';
import { runTimeImports } from '../graph/run-time-imports.ts';
import type { Project } from '../repo/project.ts';
import { readSettings } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { ReportedTest } from '../runners/runner.ts';
import { installedState, stampOf } from '../runners/shared/installed.ts';
import { outputState } from './built-files.ts';
import { environmentState, passingVariablesIn } from './environment.ts';
import type { TestFile } from './inputs.ts';
import { STORED_RUNS } from './memory.ts';
import type { FileRun } from './run-files.ts';
import { latestUsage, readableMatcher, stateOf, stateOfAll } from './uses.ts';

/** One run of one test file, kept under a key made of the inputs that were known beforehand. */
interface StoredRun extends Omit<FileRun, 'tests'> {
  /** Tests give what they exercised as places in `paths`, which keeps the cache small. */
  readonly tests: readonly (Omit<ReportedTest, 'file' | 'exercised'> & { readonly places?: number[] | undefined })[];
  readonly paths: readonly string[];
  /** A digest of all that the run turned out to use. */
  readonly state: string;
  /** A digest of the environment and the installed packages. */
  readonly surroundings: string;
}

/** A base and a head that differ only in data share a key, and a run of one must not cost the other its own. */
const DISPLACED = '-displaced';

export interface StoredRuns {
  /** The run of this file on the same inputs, if there was one. */
  find(target: TestFile): FileRun | undefined;
  /** The run on the same files, whatever the environment and the installed packages were. It proves nothing. */
  latest(target: TestFile): FileRun | undefined;
  keep(target: TestFile, run: FileRun): void;
}

export async function openStoredRuns(project: Project, snapshot: Snapshot): Promise<StoredRuns> {
  const shelf = project.cache.shelf<StoredRun>(STORED_RUNS);
  const { runners } = await readSettings(project, snapshot);
  const isReadable = await readableMatcher(project, snapshot);
  const everything = once(() => stateOfAll(snapshot, isReadable));
  const environment = environmentState(project.env);
  // The imports of the test files have been read by the time that one is asked about.
  const installed = installedState(project, await runTimeImports(project, snapshot, []));

  const keyOf = ({ key, adapter, code, configuration }: TestFile): string => {
    const ids = sortedUnique([...code, ...configuration]).map((path) => `${path}\0${snapshot.files.get(path)}`);
    return digest([key, process.version, JSON.stringify(runners?.[adapter.name]), ...ids].join('\0'));
  };
  const onDisk = (use: string): string =>
    stampOf(join(project.root, nameOf(use).startsWith('*') ? folderOf(use) : use));
  // A run may write build output, so that is looked at again after it.
  const [outputBefore, outputAfter] = [once(() => outputState(project)), once(() => outputState(project))];
  const stateFor = ({ usage, ignored }: Omit<FileRun, 'tests'>, output = outputAfter): string => {
    const states = [...usage.uses.map((use) => stateOf(snapshot, use)), ...ignored.map(onDisk)];
    return digest(JSON.stringify([states, usage.unobserved && everything() + output()]));
  };
  const surroundingsOf = (target: TestFile, { usage, packageFolders = [] }: Omit<FileRun, 'tests'>): string =>
    environment(passingVariablesIn(project, snapshot, [...target.code, ...target.configuration, ...usage.uses])) +
    installed(target, packageFolders, runners?.[target.adapter.name]?.program?.[0]);
  const recall = (target: TestFile, holds: (stored: StoredRun) => boolean): FileRun | undefined => {
    const key = keyOf(target);
    const stored = [shelf.get(key), shelf.get(key + DISPLACED)].find(
      (each) => each && each.state === stateFor(each, outputBefore) && holds(each),
    );
    if (!stored) return undefined;
    const tests = stored.tests.map(({ places, ...test }) => ({
      ...test,
      file: target.file,
      exercised: places?.map((place) => stored.paths[place] as string),
    }));
    return { tests, usage: stored.usage, ignored: stored.ignored, packageFolders: stored.packageFolders };
  };

  return {
    find: (target) => recall(target, (stored) => stored.surroundings === surroundingsOf(target, stored)),
    latest: (target) => recall(target, () => true),
    keep(target, run) {
      const paths = sortedUnique(run.tests.flatMap(({ exercised = [] }) => exercised));
      const tests = run.tests.map(({ file: _, exercised, ...test }) => ({
        ...test,
        places: exercised?.map((path) => paths.indexOf(path)),
      }));
      const [key, state] = [keyOf(target), stateFor(run)];
      const last = shelf.get(key);
      if (last && last.state !== stateFor(last)) shelf.set(key + DISPLACED, last);
      shelf.set(key, { ...run, tests, paths, state, surroundings: surroundingsOf(target, run) });
      const latest = latestUsage(project);
      if (JSON.stringify(latest.get(target.key)) !== JSON.stringify(run.usage)) latest.set(target.key, run.usage);
    },
  };
}
