import { pair } from '../base/collections.ts';
import type { Behavior } from '../records/specs.ts';
import type { ReportedTest } from '../runners/runner.ts';
import { isMarkedSkipped } from './skips.ts';
import type { FileVerdicts, TestVerdict } from './test-verdicts.ts';
import { failuresAroundIn, isFailure, unnamedIn } from './unnamed-tests.ts';
import { reportedName } from './verdict.ts';

/** Something that keeps a test which no spec names from passing. */
export type Trouble =
  | { readonly kind: 'failed'; readonly test: TestVerdict; readonly entries: readonly ReportedTest[] }
  | { readonly kind: 'around'; readonly entries: readonly [ReportedTest] }
  | { readonly kind: 'unpassed'; readonly test: TestVerdict; readonly entries: readonly ReportedTest[] };

/** `lines` are those of the file, which show a test that is skipped whatever the code does. */
export function troublesIn(run: FileVerdicts, behaviors: readonly Behavior[], lines: () => string[]): Trouble[] {
  const tests = unnamedIn(run, behaviors);
  const own = tests.flatMap((test): Trouble[] => {
    const entries = test.own.filter(isFailure);
    if (entries.length > 0) return [{ kind: 'failed', test, entries }];
    const unpassed = test.own.filter(({ outcome }) => outcome !== 'passed');
    const isShort = test.verdict === 'skipped' || (test.verdict === 'passed' && unpassed.length > 0);
    if (!isShort || (run.outline && test.unit && isMarkedSkipped(lines(), run.outline, test.unit))) return [];
    return [{ kind: 'unpassed', test, entries: unpassed }];
  });
  const reaches = ({ titles }: ReportedTest, test: TestVerdict): boolean =>
    titles.length === 0 || test.own.some((entry) => titles.every((title, at) => entry.titles[at] === title));
  const around = failuresAroundIn(run.report).filter(
    (failure) => behaviors.length === 0 || tests.some((test) => reaches(failure, test)),
  );
  return [...around.map((failure): Trouble => ({ kind: 'around', entries: [failure] })), ...own];
}

/** The first words of a failure, less the numbers that differ from run to run. */
export const gistOf = ({ message = '' }: ReportedTest): string =>
  (message.trim().split('\n', 1)[0] as string).replace(/0x[\da-f]+|\d[\d.]*\s?m?s\b|\d{4,}/g, '');

/** Each failure with the old one that it continues. A title may have changed, but one old failure excuses only one. */
function continued(
  now: readonly ReportedTest[],
  nowAll: readonly ReportedTest[],
  beforeAll: readonly ReportedTest[],
): Map<ReportedTest, ReportedTest> {
  const before = beforeAll.filter(isFailure);
  const [oldNames, names] = [new Set(beforeAll.map(reportedName)), new Set(nowAll.map(reportedName))];
  const byName = pair(now, before, [(entry) => [entry.around, reportedName(entry)]]);
  const [fresh, gone] = [
    now.filter((entry) => !oldNames.has(reportedName(entry))),
    before.filter((entry) => !names.has(reportedName(entry))),
  ];
  const wasGreen = ({ row }: ReportedTest): boolean =>
    row !== undefined && beforeAll.some((old) => old.row === row && old.outcome === 'passed');
  const renamed = pair(
    fresh.filter((entry) => !wasGreen(entry)),
    gone,
    [({ around, row }) => [around, row], ({ around }) => around],
  );
  return new Map([...renamed, ...byName]);
}

/** The same for failures around tests. One that has moved to another suite, or stops tests that passed, continues none. */
function continuedAround(
  now: readonly ReportedTest[],
  before: readonly ReportedTest[],
): Map<ReportedTest, ReportedTest> {
  const failures = failuresAroundIn(now);
  const pairs = [...continued(failures, failures, failuresAroundIn(before))].filter(([failure, old]) => {
    const [earlier, later] = [before, now].map((report) =>
      report.filter(({ titles }) => failure.titles.every((title, at) => titles[at] === title)),
    ) as [ReportedTest[], ReportedTest[]];
    const hasPassed = ({ outcome }: ReportedTest): boolean => outcome === 'passed';
    const hasMoved = earlier.length > 0 && reportedName(failure) !== reportedName(old);
    return !hasMoved && (later.some(hasPassed) || !earlier.some(hasPassed));
  });
  return new Map(pairs);
}

/** A trouble's test, or its file, as it was at the base. */
export interface Past {
  readonly run: FileVerdicts;
  readonly test: TestVerdict | undefined;
}

export interface Comparison {
  /** `old` was no better at the base. `new` has no past there. `broken` was better. Of `untried` that cannot be told. */
  readonly standing: 'old' | 'new' | 'broken' | 'untried';
  /** The entries that the change answers for. */
  readonly entries: readonly ReportedTest[];
  /** The base failed in the same words. */
  readonly isAlike: boolean;
}

export function compareWithPast(trouble: Trouble, now: FileVerdicts, past: Past | undefined): Comparison {
  const { entries } = trouble;
  const standing = (word: Comparison['standing'], isAlike = false): Comparison => ({
    standing: word,
    entries,
    isAlike,
  });
  if (!past) return standing(trouble.kind === 'unpassed' ? 'old' : 'new', true);
  const { run, test } = past;
  if (run.failure) return standing(run.failure.isOfOtherBuild && trouble.kind !== 'unpassed' ? 'untried' : 'old', true);
  if (trouble.kind === 'unpassed') {
    const passed = new Set(test?.own.filter(({ outcome }) => outcome === 'passed').map(reportedName));
    for (const entry of test?.own ?? []) if (entry.outcome !== 'passed') passed.delete(reportedName(entry));
    const lost = entries.filter((entry) => passed.has(reportedName(entry)));
    const isLost = trouble.test.verdict === 'passed' ? lost.length > 0 : test?.verdict === 'passed';
    return isLost ? { standing: 'broken', entries: lost, isAlike: false } : standing('old', true);
  }
  const around = failuresAroundIn(run.report);
  const neverLoaded = around.length > 0 && !run.report.some(({ titles }) => titles.length > 0);
  const isAround = trouble.kind === 'around';
  const excused = isAround
    ? continuedAround(now.report, run.report)
    : continued(entries, trouble.test.own, test?.own ?? []);
  const fresh = entries.filter((entry) => !excused.has(entry));
  if (fresh.length === 0)
    return standing(
      'old',
      entries.every((entry) => gistOf(entry) === gistOf(excused.get(entry) as ReportedTest)),
    );
  const wasUnreached = test?.shortfall === 'not-run' || (test && test.verdict !== 'passed' && !test.shortfall);
  const neverRan = wasUnreached && !test.own.some(({ outcome }) => outcome === 'passed' || outcome === 'failed');
  if (neverLoaded || neverRan) return standing('old');
  return { standing: isAround || test?.own.length ? 'broken' : 'new', entries: fresh, isAlike: false };
}
