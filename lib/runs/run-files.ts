import { join } from 'node:path';
import { groupBy, memoize, once } from '../base/collections.ts';
import { unspecified } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import { readSettings } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { ReportedTest, RunnerFailure } from '../runners/runner.ts';
import { statsOf } from '../runners/shared/installed.ts';
import { failedFile, noReport, notInstalled, outputOf } from '../runners/shared/reports.ts';
import { timeLimit } from './batch.ts';
import { COMMAND_NOT_FOUND, type FailedStep, needsBuild, runSteps } from './build.ts';
import { BUILT, mayBeBuilt, staleFinder } from './built-files.ts';
import { withBuildCopy, withCheckout, withOwnCopy } from './copy/checkout.ts';
import { type FileRun, MAX_MESSAGE_LENGTH } from './file-runs.ts';
import { eachGroup, type Group, type Runs, runGroup } from './groups.ts';
import { readInputs, type TestFile } from './inputs.ts';
import { isBuild, type Step, stepsAround } from './script-steps.ts';
import { spillersFor, spillsIn } from './spills.ts';
import { latestUsage } from './uses.ts';

export type { FileRun };

/** A run on an ignored file that is out of date says nothing of the snapshot, whether it passed or failed. */
async function refuseStale(
  project: Project,
  snapshot: Snapshot,
  root: string,
  since: number,
  runs: Runs,
): Promise<void> {
  const finder = once(() => staleFinder(project, snapshot));
  const isOld = (use: string): boolean => mayBeBuilt(root, use) && (statsOf(join(root, use))?.mtimeMs ?? 0) < since;
  for (const [target, run] of runs) {
    const old = 'failure' in run ? [] : run.ignored.filter(isOld);
    const stale = old.length > 0 && old.map(await finder()).find(Boolean);
    if (stale) runs.set(target, stale);
  }
}

function failedBuild({ file }: TestFile, root: string, { step, result }: FailedStep): FileRun | RunnerFailure {
  const around = `the step \`${step.command}\` of the test script`;
  const message = outputOf(result).replaceAll(`${root}/`, '').slice(0, MAX_MESSAGE_LENGTH);
  if (result.outcome !== 'exited') return noReport(around, result);
  if (result.exitCode === COMMAND_NOT_FOUND) return { ...notInstalled(`a program in ${around}`), detail: [message] };
  return { tests: [{ ...failedFile(file, message), around }], usage: { uses: [], unobserved: BUILT }, ignored: [] };
}

/** Whether a run without the build shows that it needed one. What is not built yet makes a file fail to load. */
function showsNeed(steps: readonly Step[], run: FileRun | RunnerFailure): boolean {
  if ('failure' in run) return run.detail !== undefined && steps.some(isBuild);
  const failed = run.tests.filter(({ outcome }) => outcome === 'failed');
  const lacksFile = ({ titles, around, message = '' }: ReportedTest): boolean =>
    (titles.length === 0 && !around) || /ENOENT|Cannot find (module|package)/.test(message);
  const isUnbuilt = failed.some(lacksFile) || (failed.length > 0 && run.ignored.some((use) => !/\.env/.test(use)));
  return needsBuild(steps, run.usage) || (isUnbuilt && steps.length > 0);
}

/**
 * Runs test files as a snapshot has them, with one runner process for each package. A file runs whole: a test that
 * leans on the ones before it must get the verdict that it gets in a plain run. Where tests use built files, the steps
 * before the runner in the test script run first, in a copy.
 */
export async function runTestFiles(project: Project, snapshot: Snapshot, targets: readonly TestFile[]): Promise<Runs> {
  const spills = await spillsIn(project, snapshot);
  const settings = await readSettings(project, snapshot);
  const folderOf = ({ adapter, file }: TestFile): string =>
    settings.runners?.[adapter.name]?.cwd ?? adapter.packageOf(snapshot, file);
  const batches = groupBy(targets, (target) => `${target.adapter.name}\0${folderOf(target)}`).values();
  const withSpillers = async (batch: TestFile[]): Promise<TestFile[]> => {
    const first = batch[0] as TestFile;
    const near = spills.filter(({ file }) => folderOf({ ...first, file }) === folderOf(first));
    const more = spillersFor(
      near,
      first.adapter.name,
      batch.map(({ file }) => file),
    );
    if (more.length === 0) return batch;
    const { testFiles } = await readInputs(
      project,
      snapshot,
      more.map((file) => unspecified(first.adapter.name, file)),
    );
    return [...batch, ...testFiles].sort((a, b) => (a.file < b.file ? -1 : 1));
  };
  const groups = (await Promise.all([...batches].map(withSpillers))).map((batch): Group => {
    const [first, folder] = [batch[0] as TestFile, folderOf(batch[0] as TestFile)];
    return {
      targets: batch,
      folder,
      steps: project.repository ? stepsAround(snapshot, folder, first.adapter).preparing : [],
    };
  });
  const isKnownToNeed = ({ targets: batch, steps }: Group): boolean =>
    batch.some(({ key, adapter: { unobserved } }) =>
      needsBuild(steps, latestUsage(project).get(key) ?? { uses: [], unobserved }),
    );
  const toBuild = new Set(groups.filter(isKnownToNeed));
  const plain = groups.filter((group) => !toBuild.has(group));
  const runs: Runs = new Map();

  const withFiles = plain.some(({ targets: [first], folder }) => first?.adapter.needsCopy?.(join(project.root, folder)))
    ? withOwnCopy
    : withCheckout;
  if (plain.length > 0)
    await withFiles(project, snapshot, async (root, runProgram) => {
      await eachGroup(snapshot, plain, async (group) => {
        const since = Date.now();
        const found = await runGroup({ ...project, runProgram }, snapshot, root, group);
        if ([...found.values()].some((run) => showsNeed(group.steps, run))) toBuild.add(group);
        else await refuseStale(project, snapshot, root, since, found);
        for (const [target, run] of found) runs.set(target, run);
      });
    });
  if (toBuild.size > 0)
    await withBuildCopy(project, snapshot, async (root, runProgram) => {
      const [inCopy, since] = [{ ...project, runProgram }, Date.now()];
      // The packages of a workspace share its build.
      const build = memoize((steps: string) => runSteps(inCopy, root, JSON.parse(steps), timeLimit(settings)));
      for (const group of toBuild) {
        const failed = await build(JSON.stringify(group.steps));
        const found = failed
          ? new Map(group.targets.map((target) => [target, failedBuild(target, root, failed)]))
          : await runGroup(inCopy, snapshot, root, group);
        // A build may leave alone a file that would come out the same.
        if (!group.steps.some(isBuild)) await refuseStale(project, snapshot, root, since, found);
        for (const [target, run] of found) runs.set(target, run);
      }
    });
  return new Map(targets.map((target) => [target, runs.get(target) as FileRun | RunnerFailure]));
}
