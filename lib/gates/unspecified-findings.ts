import { groupBy } from '../base/collections.ts';
import type { Finding, Judgment } from '../base/finding.ts';
import { count, listed, sample, shellWord } from '../base/output/words.ts';
import type { Behavior } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { SETTINGS_FILE } from '../repo/settings.ts';
import type { ReportedTest, RunnerFailure } from '../runners/runner.ts';
import { isMissingRunner } from '../runners/shared/reports.ts';
import type { Comparison } from '../runs/regressions.ts';
import { type FileVerdicts, type TestVerdict, verdictsByFile } from '../runs/test-verdicts.ts';
import type { Shortfall } from '../runs/verdict.ts';
import { LACKS_TOOLING, reportedName } from '../runs/verdict.ts';
import { heldTo, type Suspect } from './past-runs.ts';
import { causeOf, INSTALL, linesIn, quarantine, redNotes, SHORTFALLS } from './test-findings.ts';

interface Sorted {
  readonly blocking: ReadonlyMap<Suspect, Comparison>;
  readonly stillRed: readonly Suspect[];
  /** Whether any test passed in the run. */
  readonly hasPass: boolean;
  readonly atCommit: boolean | undefined;
  /** Red, and then green on the same inputs. */
  readonly flaky: readonly Suspect[];
  /** Red only beside other files. */
  readonly together: ReadonlySet<Suspect>;
  /** It took a run of all the files of a process to tell these from the tests that were red before. */
  readonly areInCompany: boolean;
  readonly retried: readonly TestVerdict[];
  readonly knownFlaky: ReadonlySet<Behavior>;
}

const gate = 'behaviors';
const runAgain = (locator: string): string =>
  `To run it again:  troth behavior-runner run --only ${shellWord(locator)}`;

function nameOf({ whole, trouble }: Suspect): string {
  return trouble.kind === 'around' ? `${trouble.entries[0].around ?? 'loading'} in ${whole.id}` : trouble.test.test.id;
}

/** Suspects with one cause, such as a module that many files load, stand together. */
const byCause = (suspects: Iterable<Suspect>): Suspect[][] => [
  ...groupBy(suspects, (suspect) => {
    const { kind, entries } = suspect.trouble;
    return kind === 'around' && entries[0].message ? `${entries[0].around}\0${entries[0].message}` : suspect;
  }).values(),
];

const LINES_BEFORE_ERROR = 6;

/** pytest puts the error under its stack, which may be longer than all that a finding shows. */
function fromCause(message: string): string[] {
  const lines = linesIn(message);
  return lines.slice(Math.max(0, lines.findIndex((line) => /^E {2,}/.test(line)) - LINES_BEFORE_ERROR));
}

function aroundFinding(group: readonly Suspect[]): Finding {
  const files = [...new Set(group.map(({ whole }) => whole.id))];
  // Where a runner gives up at the first file that throws, its words name that file.
  const { around, message = '', titles } = (group[0] as Suspect).trouble.entries[0] as ReportedTest;
  const file = files.find((each) => message.includes(each)) ?? (files[0] as string);
  const others = files.length > 1 ? `, and with it ${count(files.length - 1, 'more test file')}` : '';
  const about = { gate, test: file, title: reportedName({ titles }) || file, file, detail: fromCause(message) };
  if (LACKS_TOOLING.test(message)) {
    const words = `the file could not be loaded${others}`;
    return { ...about, rule: 'runner-failed', unverified: true, message: words, fix: INSTALL };
  }
  return { ...about, rule: 'test-failed', message: `${around ?? 'the file'} failed${others}`, fix: runAgain(file) };
}

function testFinding(suspect: Suspect, { test, line, shortfall }: TestVerdict, sorted: Sorted): Finding {
  const { standing, entries } = sorted.blocking.get(suspect) as Comparison;
  const about = { gate, test: test.id, title: test.title, file: suspect.whole.id, line };
  const setAside = quarantine(test.id);
  if (suspect.trouble.kind === 'unpassed') {
    const what = shortfall ? SHORTFALLS[shortfall] : 'the runner now skips a part of its test';
    return {
      ...about,
      rule: 'test-not-run',
      message: `${what}, though it passed at the base`,
      detail: shortfall ? undefined : entries.map(reportedName),
      fix: `Make it run, or:  ${setAside}`,
    };
  }
  const failure = entries.find(({ row }) => row !== undefined) ?? (entries[0] as ReportedTest);
  const row = failure.row === undefined && failure.titles.at(-1) === test.title ? [] : [reportedName(failure)];
  const failed = { ...about, rule: 'test-failed', detail: [...row, ...linesIn(failure.message)] };
  if (sorted.together.has(suspect)) {
    const message = 'it fails when the other test files run with it, and passes alone';
    return { ...failed, message, fix: 'To run them again:  troth check --all' };
  }
  if (sorted.areInCompany && standing === 'broken') {
    const message = 'it fails when the other test files run with it, and did not at the base';
    return { ...failed, message, fix: 'To run them again:  troth check --all' };
  }
  if (sorted.knownFlaky.has(test)) {
    const message = 'it failed twice. It is flaky: it has both passed and failed on the same inputs';
    return { ...failed, message, fix: `Mend it, or set it aside:  ${setAside}` };
  }
  if (standing === 'untried') {
    const message = 'it fails. Whether it did at the base is unknown, since the built files are those of this change';
    return {
      ...failed,
      message,
      fix: `${runAgain(test.id)}\n  With the build in a "pretest" script, troth builds the base too.`,
    };
  }
  if (standing === 'broken') return { ...failed, message: 'it fails, and did not at the base', fix: runAgain(test.id) };
  const propose = `If its code is yet to be written:  troth spec set-state ${shellWord(test.id)} proposed`;
  return { ...failed, message: 'it is new, and it fails', fix: `${runAgain(test.id)}\n  ${propose}` };
}

/** More tests than this that stop running in the same way have one cause, which lies outside them. */
const MAX_APART = 5;

const shortfallOf = ({ trouble }: Suspect): Shortfall | undefined =>
  trouble.kind === 'unpassed' ? trouble.test.shortfall : undefined;

const crowdFinding = (shortfall: Shortfall, tests: readonly string[]): Finding => ({
  gate,
  rule: 'test-not-run',
  test: tests[0] as string,
  tests,
  title: count(tests.length, 'test'),
  message: `for each, ${SHORTFALLS[shortfall]}, though it passed at the base`,
  detail: [`Tests: ${sample(tests, 3)}`],
  fix: "Look at what the change does to the runner's config and set-up. To run them again:  troth check --all",
});

/** A probe of troth's own, as an error names it outside its stack. */
const NAMES_PROBE = /^(?!\s*(at|File) ).*([\\/](troth-)?probes[\\/]|-preload\b)/m;

/** When nothing passes and one cause keeps several files from loading, it lies in the set-up or in troth, and no test has spoken. */
function unloadedFinding({ stillRed, hasPass, atCommit }: Sorted): Finding[] {
  const messages = stillRed.map(({ trouble }) => trouble.entries[0]?.message ?? '');
  const [message = ''] = messages;
  const files = new Set(stillRed.map(({ whole }) => whole));
  const hasOneCause =
    stillRed.every(({ trouble }) => trouble.kind === 'around') && new Set(messages.map(causeOf)).size === 1;
  if (hasPass || atCommit || !hasOneCause || (files.size === 1 && !NAMES_PROBE.test(message))) return [];
  return [
    {
      gate,
      rule: 'runner-failed',
      unverified: true,
      message: `no test ran, since ${count(files.size, 'test file')} could not be loaded, here or at the base`,
      detail: linesIn(message),
      fix: 'Run the tests by hand. If they fail alike, install what they need.',
    },
  ];
}

export function describeSuspects(sorted: Sorted): Judgment {
  const all = [...sorted.blocking.keys()];
  const crowds = [...groupBy(all, shortfallOf)].filter(([shortfall, { length }]) => shortfall && length > MAX_APART);
  const crowded = new Set(crowds.flatMap(([, crowd]) => crowd));
  const findings = [
    ...byCause(all.filter((each) => !crowded.has(each))).map((group) => {
      const first = group[0] as Suspect;
      return first.trouble.kind === 'around' ? aroundFinding(group) : testFinding(first, first.trouble.test, sorted);
    }),
    ...crowds.map(([shortfall, crowd]) => crowdFinding(shortfall as Shortfall, crowd.map(nameOf))),
    ...unloadedFinding(sorted),
  ];
  const stillRed = byCause(sorted.stillRed).map(
    (group) => sample(group.map(nameOf), 3) + causeOf(group[0]?.trouble.entries[0]?.message),
  );
  return {
    findings,
    notes: [
      ...redNotes('failed, and did not pass at the base either', stillRed),
      ...listed('flaky: failed, and then passed on the same inputs', sorted.flaky.map(nameOf)),
      ...listed(
        'flaky: passed only on a retry',
        sorted.retried.map(({ test }) => test.id),
      ),
    ],
  };
}

/** Whether a runner's failure is no doing of the change. The settings can name a program that is not there. */
async function isTheMachines(
  project: Project,
  change: Change,
  files: ReadonlyMap<string, string>,
  failure: RunnerFailure,
): Promise<boolean> {
  const isMissing = isMissingRunner(failure);
  if (isMissing && !change.paths.has(SETTINGS_FILE)) return true;
  const base = heldTo(project, change);
  const old = new Map([...files].filter(([file]) => base.files.has(file)));
  const before = [...(await verdictsByFile(project, base, old, 'unseen')).values()];
  return before.length > 0 ? before.every((run) => run.failure?.failure === failure.failure) : isMissing;
}

/** What it means that a runner gave no verdict on some files. */
export async function judgeUnrun(
  project: Project,
  change: Change,
  runs: ReadonlyMap<Behavior, FileVerdicts>,
): Promise<Judgment> {
  const unrun = [...runs].flatMap(([whole, { failure }]) => (failure ? [{ whole, failure }] : []));
  const findings: Finding[] = [];
  const notes: string[] = [];
  for (const group of groupBy(unrun, ({ whole, failure }) => `${whole.adapter}\0${failure.failure}`).values()) {
    const failure = group[0]?.failure as RunnerFailure;
    const files = new Map(group.map(({ whole }) => [whole.id, whole.adapter as string]));
    const message = `${failure.failure}, so ${count(files.size, 'test file')} did not run: ${sample([...files.keys()], 3)}`;
    // Outside a commit, a pass would be taken to mean that the tests ran.
    const isNote = change.atCommit && (await isTheMachines(project, change, files, failure));
    if (isNote) notes.push(`not checked: ${message}. ${failure.fix}`);
    else
      findings.push({
        gate,
        rule: 'runner-failed',
        unverified: true,
        message,
        detail: failure.detail,
        fix: failure.fix,
      });
  }
  return { findings, notes };
}
