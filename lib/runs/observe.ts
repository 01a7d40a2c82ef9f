import type { Fingerprint } from '../../schemas/behavior-graph.ts';
import { sortedUnique } from '../base/collections.ts';
import type { RunTimeImports } from '../graph/run-time-imports.ts';
import type { Locator } from '../languages/locator.ts';
import { readOutline } from '../languages/outlines.ts';
import { type Behavior, isUnspecified } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { ReportedTest, RunnerFailure } from '../runners/runner.ts';
import type { Outline } from '../syntax/outline.ts';
import { staticFingerprint, unknown } from './fingerprint.ts';
import { noteFlakes } from './flaky.ts';
import { readInputs, type TestFile } from './inputs.ts';
import type { FileRun } from './run-files.ts';
import { standingOf } from './standings.ts';
import { openStoredRuns } from './stored-runs.ts';
import type { Usage } from './uses.ts';
import { type Judged, reportedFor, verdictOf } from './verdict.ts';

export interface Observation extends Judged {
  readonly fingerprint: Fingerprint;
  readonly failure?: RunnerFailure;
  /** What the runner said of its test, or of each of its rows. */
  readonly own?: readonly ReportedTest[];
  /** All that the runner said of its test file, and what that file used. */
  readonly report?: readonly ReportedTest[];
  readonly outline?: Outline | undefined;
  readonly usage?: Usage;
  readonly keeper?: FileRun['keeper'];
  /** Taken from an earlier run on the same inputs. */
  readonly reused?: boolean;
}

/**
 * `always` runs every test, `unproved` those with no stored run that nothing failed in, `unseen` those with no stored
 * run at all, and `never` gives only what is stored.
 */
export type RunPolicy = 'always' | 'unproved' | 'unseen' | 'never';

const REASONS = { failed: 'test-failed', skipped: 'locator-selected-nothing', unverified: 'not-run' };

/** A skip follows from the inputs as a pass does. Anything else may have been the machine's fault, and runs again. */
const isSettled = ({ verdict, shortfall }: Observation): boolean =>
  verdict === 'passed' || shortfall === 'skipped' || shortfall === 'expected-failure';

const notRun = (failure: RunnerFailure): Observation => ({
  verdict: 'unverified',
  fingerprint: unknown('not-run'),
  failure,
});

function whyUnrunnable({ test, adapter }: Behavior, snapshot: Snapshot): RunnerFailure {
  if (!test || !snapshot.files.has(test.file))
    return { failure: 'its locator names no file', fix: 'troth verify-links' };
  return {
    failure: `troth cannot run the adapter "${adapter}"`,
    fix: `Choose an adapter from docs/adapters.md, or set runners.${adapter}.command in knowledge-base/settings.json.`,
  };
}

function observationsIn(
  { tests, usage, keeper }: FileRun,
  target: TestFile,
  { snapshot, imports, outline }: { snapshot: Snapshot; imports: RunTimeImports; outline: Outline | undefined },
): [Behavior, Observation][] {
  return target.behaviors.map((behavior) => {
    const own = reportedFor(tests, outline, behavior.test as Locator);
    const about = { ...verdictOf(own, tests), own, report: tests, outline, usage, keeper };
    const { verdict } = about;
    if (verdict !== 'passed') return [behavior, { ...about, fingerprint: unknown(REASONS[verdict]) }];
    const exercises = sortedUnique(own.flatMap((test) => test.exercised ?? [])).filter((path) => path !== target.file);
    const fingerprint: Fingerprint =
      exercises.length > 0
        ? { coverage: 'observed', exercises }
        : staticFingerprint(snapshot, imports, behavior, 'no-coverage');
    return [behavior, { ...about, fingerprint }];
  });
}

/** The verdict and fingerprint of each behavior's test. Under `never`, a behavior with no stored run is left out. */
export async function observe(
  project: Project,
  snapshot: Snapshot,
  behaviors: readonly Behavior[],
  policy: RunPolicy,
): Promise<Map<Behavior, Observation>> {
  const found = new Map<Behavior, Observation>();
  if (behaviors.length === 0) return found;
  const { imports, testFiles } = await readInputs(project, snapshot, behaviors);
  const stored = await openStoredRuns(project, snapshot);
  const outlineOf = ({ file }: TestFile): Promise<Outline | undefined> => readOutline(project, snapshot, file);
  const read = async (run: FileRun, target: TestFile): Promise<[Behavior, Observation][]> =>
    observationsIn(run, target, { snapshot, imports, outline: await outlineOf(target) });

  const pending: TestFile[] = [];
  for (const target of testFiles) {
    const run =
      policy === 'always' ? undefined : await (policy === 'never' ? stored.latest(target) : stored.find(target));
    const earlier = run ? await read(run, target) : [];
    const isEnough = ([behavior, seen]: [Behavior, Observation]): boolean =>
      policy !== 'unproved' ||
      isSettled(seen) ||
      (isUnspecified(behavior) && standingOf(project, target.key) === 'red-before');
    if (policy !== 'never' && !(run && earlier.every(isEnough))) pending.push(target);
    else for (const [behavior, observation] of earlier) found.set(behavior, { ...observation, reused: true });
    if (run && policy !== 'never') stored.noteUsage(target, run);
  }
  if (policy === 'never') return found;

  const runs =
    pending.length > 0 ? await (await import('./run-files.ts')).runTestFiles(project, snapshot, pending) : [];
  for (const [target, run] of runs) {
    if ('failure' in run) for (const behavior of target.behaviors) found.set(behavior, notRun(run));
    else {
      noteFlakes(project, target.key, await outlineOf(target), run.tests, (await stored.find(target))?.tests);
      stored.keep(target, run);
      for (const [behavior, observation] of await read(run, target)) found.set(behavior, observation);
    }
  }
  return new Map(behaviors.map((each) => [each, found.get(each) ?? notRun(whyUnrunnable(each, snapshot))]));
}
