import { groupBy } from '../base/collections.ts';
import type { Finding, Judgment } from '../base/finding.ts';
import { clipped, count, sample, shellWord } from '../base/output/words.ts';
import { locatedBehaviors } from '../guarantees/locators.ts';
import { findTests } from '../languages/locator.ts';
import { type Behavior, isUnspecified } from '../records/specs.ts';
import { findCommit } from '../repo/git/repository.ts';
import { commitSnapshot } from '../repo/git-snapshots.ts';
import type { Project } from '../repo/project.ts';
import { EMPTY_SNAPSHOT, type Snapshot } from '../repo/snapshot.ts';
import type { ReportedTest } from '../runners/runner.ts';
import { flakyAmong } from '../runs/flaky.ts';
import type { Observation } from '../runs/observe.ts';
import { judgeSkips, type Skip } from '../runs/skips.ts';
import { reportedFor, reportedName, type Shortfall } from '../runs/verdict.ts';
import type { Outline, Unit } from '../syntax/outline.ts';
import { checksOnlyTypes } from '../syntax/test-body.ts';

export interface TestJudgment extends Judgment {
  /** How many tests failed that are no accepted behavior's. They block nothing, but the suite is not green. */
  readonly redBeside: number;
}

export const SHORTFALLS: Readonly<Record<Shortfall, string>> = {
  skipped: 'the runner skipped its test',
  'expected-failure': 'its test is marked as expected to fail, so it has not passed',
  'not-run': 'its test did not run, since the run ended before it',
  'not-reported': 'the runner skipped its test, or left it out',
};
const MAX_RED_NOTES = 10;
const MAX_CAUSE_LENGTH = 160;

export const INSTALL = "Install the project's dependencies, or set runners.<adapter>.args in the settings.";

export const linesIn = (message = ''): string[] => message.split('\n').filter((line) => line.trim() !== '');
export const quarantine = (id: string): string => `troth spec set-state ${shellWord(id)} quarantined --rationale "…"`;

/** What a runner or Node puts before the error of a file that did not load. */
const PREAMBLE = /^(● Test suite failed to run|(node:|file:|\/|\w:\\)\S*:\d+)$/;
const NAMES_ERROR = /^(\w*(Error|Exception)\b|Cannot )/;

/** The line of a failure that says what went wrong, with the next if it leads to that, in brackets after a space. */
export function causeOf(message: string | undefined): string {
  const lines = linesIn(message).map((line) => line.trim());
  const at = PREAMBLE.test(lines[0] ?? '') ? lines.findIndex((line) => NAMES_ERROR.test(line)) : 0;
  const [first = '', next = ''] = lines.slice(Math.max(at, 0));
  const cause = clipped(first.endsWith(':') ? `${first} ${next}`.trim() : first, MAX_CAUSE_LENGTH);
  return cause && ` (${cause})`;
}

export const redNotes = (words: string, names: readonly string[]): string[] => [
  ...names.slice(0, MAX_RED_NOTES).map((name) => `${words}: ${name}`),
  ...(names.length > MAX_RED_NOTES ? [`and ${count(names.length - MAX_RED_NOTES, 'more test')} failed`] : []),
];

function unitOf(outline: Outline | undefined, { test }: Behavior): Unit | undefined {
  return outline && test?.fragment ? findTests(outline, test.fragment)[0]?.unit : undefined;
}

function findingOf(
  behavior: Behavior,
  { verdict, message, failure, around, shortfall, outline }: Observation,
  skip: Skip | undefined,
  isFlaky: boolean,
): Finding | undefined {
  if (skip ? skip.isAllowed : verdict === 'passed') return undefined;
  const { id, title, test } = behavior;
  const about = { gate: 'behaviors', ...(isUnspecified(behavior) ? { test: id } : { behavior: id }), title };
  const unverified = { ...about, rule: 'runner-failed', unverified: true };
  if (failure) return { ...unverified, message: failure.failure, detail: failure.detail, fix: failure.fix };
  const place = { ...about, file: test?.file, detail: message === undefined ? undefined : linesIn(message) };
  if (verdict === 'unverified')
    return { ...place, ...unverified, message: 'its test file could not be loaded', fix: INSTALL };
  const line = around ? undefined : unitOf(outline, behavior)?.line;
  if (verdict === 'failed') {
    const what = `${around ?? 'its test'} failed`;
    const failed = { ...place, line, rule: 'test-failed' };
    return isFlaky
      ? {
          ...failed,
          message: `${what}. It is flaky: it has both passed and failed on the same inputs`,
          fix: `Mend it, or set it aside:  ${quarantine(id)}`,
        }
      : { ...failed, message: what, fix: `To run it again:  troth behavior-runner run --only ${shellWord(id)}` };
  }
  const notRun = { ...place, line, rule: 'test-not-run', fix: `Make it run, or:  ${quarantine(id)}` };
  if (shortfall) return { ...notRun, message: SHORTFALLS[shortfall] };
  return { ...notRun, message: 'the runner now skips a part of its test that passed before', detail: skip?.rows };
}

/** The failures that the runs showed in tests which nothing guards, such as those of proposed behaviors. */
async function redBeside(
  project: Project,
  snapshot: Snapshot,
  observations: ReadonlyMap<Behavior, Observation>,
  told: ReadonlySet<ReportedTest>,
): Promise<string[]> {
  const behaviors = await locatedBehaviors(project, snapshot);
  const named = [...groupBy(observations, ([, { report }]) => report)].flatMap(([report = [], members]) => {
    const failures = report.filter(({ outcome }) => outcome === 'failed');
    const [[{ test }, { reused, outline }]] = members as [[Behavior, Observation]];
    if (!test || failures.length === 0) return [];
    const inFile = behaviors.filter((each) => each.test?.file === test.file && each.state === 'accepted');
    const own = [...inFile, ...members.map(([behavior]) => behavior)].flatMap((each) =>
      each.test ? reportedFor(report, outline, each.test) : [],
    );
    const shown = new Set(members.map(([, { message }]) => message ?? ''));
    return failures
      .filter((failure) => !own.includes(failure) && !told.has(failure))
      .filter(({ elsewhere, titles, around, message = '' }) =>
        elsewhere ? !reused : !((around || titles.length === 0) && shown.has(message)),
      )
      .map((failure) => {
        const name = failure.elsewhere ?? `${test.file}: ${reportedName(failure)}`;
        return `${failure.around ? `${failure.around} in ` : ''}${name}${causeOf(failure.message)}`;
      });
  });
  return [...new Set(named)];
}

/** What the runs of some behaviors' tests mean for a change from `base`. `told` are failures that are judged elsewhere. */
export async function judgeTests(
  project: Project,
  base: Snapshot,
  head: Snapshot,
  observations: ReadonlyMap<Behavior, Observation>,
  told: ReadonlySet<ReportedTest> = new Set(),
): Promise<TestJudgment> {
  const skips = await judgeSkips(project, base, head, observations, () => locatedBehaviors(project, base));
  const flaky = await flakyAmong(project, head, observations.keys());
  const red = await redBeside(project, head, observations, told);
  const listed = (words: string, isMeant: (behavior: Behavior, seen: Observation) => boolean): string[] => {
    const ids = [...observations].filter((entry) => isMeant(...entry)).map(([{ id }]) => id);
    return ids.length > 0 ? [`${words}: ${sample(ids)}`] : [];
  };
  const isSkipped = (behavior: Behavior): boolean => skips.get(behavior)?.isAllowed ?? false;
  const isUncheckedType = (behavior: Behavior, { own = [], outline }: Observation): boolean => {
    const unit = unitOf(outline, behavior);
    return !!unit && !own.some(({ typeChecked }) => typeChecked) && checksOnlyTypes(unit);
  };
  const isRetried = ({ own = [] }: Observation): boolean => own.some(({ retried }) => retried);
  return {
    redBeside: red.length,
    findings: [...observations].flatMap(
      ([behavior, seen]) => findingOf(behavior, seen, skips.get(behavior), flaky.has(behavior)) ?? [],
    ),
    notes: [
      ...redNotes('failed, but no accepted behavior names it', red),
      ...listed(
        'skipped on this machine, so not checked here; the text stays guarded',
        (behavior, { verdict }) => isSkipped(behavior) && verdict !== 'passed',
      ),
      ...listed(
        'passed, but the runner skipped a part, or expects it to fail',
        (behavior, { verdict }) => isSkipped(behavior) && verdict === 'passed',
      ),
      ...listed(
        'not checked: the tests check only types, and the runner does not check those; run the compiler',
        (behavior, seen) => seen.verdict === 'passed' && isUncheckedType(behavior, seen),
      ),
      ...listed('flaky: passed only on a retry', (_, seen) => seen.verdict === 'passed' && isRetried(seen)),
      ...listed(
        'flaky: passed now, but has failed on inputs that it also passed on',
        (behavior, seen) => seen.verdict === 'passed' && !isRetried(seen) && flaky.has(behavior),
      ),
    ],
  };
}

/** The same for a command that judges no change. The last commit tells which skips belong to this machine. */
export function judgeTestsNow(
  project: Project,
  workTree: Snapshot,
  observations: ReadonlyMap<Behavior, Observation>,
): Promise<TestJudgment> {
  const { repository } = project;
  const base = repository ? commitSnapshot(repository, findCommit(repository, 'HEAD')) : EMPTY_SNAPSHOT;
  return judgeTests(project, base, workTree, observations);
}
