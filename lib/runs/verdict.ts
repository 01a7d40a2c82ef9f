import { groupBy, perObject } from '../base/collections.ts';
import { oneLine } from '../base/output/words.ts';
import { findTests, fitsTitle, type Locator, namesRow } from '../languages/locator.ts';
import type { ReportedTest } from '../runners/runner.ts';
import { type Outline, type TestCase, testCases } from '../syntax/outline.ts';

/** `skipped` covers every test that the runner did not name as passed or failed. `unverified` means that it could not say. */
export type Verdict = 'passed' | 'failed' | 'skipped' | 'unverified';

/** A missing dependency or loader is a fault of the machine, and says nothing of the change. */
export const LACKS_TOOLING = /Cannot find package '[^.]|ERR_UNKNOWN_FILE_EXTENSION/;

const joined = perObject((titles: readonly string[]): string => titles.map(oneLine).join(' > '));

const indexes = new WeakMap<readonly ReportedTest[], Map<string, ReportedTest[]> | undefined>();

/** The reported tests that may have this as their last title, so that a large file is not searched for each behavior. */
function endingIn(report: readonly ReportedTest[], title: string): readonly ReportedTest[] {
  const lastPart = (text: string): string => oneLine(text).split(' > ').at(-1) as string;
  if (!indexes.has(report)) {
    const isIndexed = !report.some(({ aliases }) => aliases);
    indexes.set(report, isIndexed ? groupBy(report, ({ titles }) => lastPart(joined(titles))) : undefined);
  }
  const index = indexes.get(report);
  return index ? (index.get(lastPart(title)) ?? []) : report;
}

/** Whether a report that runs suites and title together has a name for the test that these titles spell. */
function goesBy({ aliases }: ReportedTest, titles: readonly string[]): boolean {
  if (!aliases) return false;
  const spellings = [' ', ' > ', '.', '::'].map((separator) => titles.join(separator));
  return aliases.some((alias) => spellings.includes(oneLine(alias)));
}

const isShownAs = ({ unit: { shownAs } }: TestCase, reported: ReportedTest): boolean =>
  shownAs !== undefined && goesBy(reported, [shownAs]);

export function isReportOf(test: TestCase, reported: ReportedTest): boolean {
  const titles = test.unit.isSuiteOfRows ? reported.titles.slice(0, test.chain.length) : reported.titles;
  if (titles.length === test.chain.length && test.chain.every((unit, at) => fitsTitle(unit, titles[at] as string)))
    return true;
  return (
    titles.length > 0 &&
    (joined(titles) === joined(test.titles) || goesBy(reported, test.titles) || isShownAs(test, reported))
  );
}

function byTitles(report: readonly ReportedTest[], outline: Outline | undefined, fragment: string): ReportedTest[] {
  const endsWithFragment = (reported: ReportedTest): boolean =>
    ` > ${joined(reported.titles)}`.endsWith(` > ${fragment}`) || goesBy(reported, fragment.split(' > '));
  const [test] = outline ? findTests(outline, fragment) : [];
  const asSpelled = (): ReportedTest[] => {
    const named = endingIn(report, fragment);
    const whole = named.filter(({ titles }) => joined(titles) === fragment);
    return whole.length > 0 ? whole : named.filter(endsWithFragment);
  };
  if (!outline || !test) return asSpelled();
  // A locator may spell a test as a command's report does, with modules that its file does not show.
  const isForeign =
    !` > ${joined(test.titles)}`.endsWith(` > ${fragment}`) && !test.chain.some((unit) => unit.titleParts);
  if (isForeign && asSpelled().length > 0) return asSpelled();
  const pool = test.unit.titleParts || test.unit.isSuiteOfRows ? report : endingIn(report, joined(test.titles));
  const candidates = pool.filter((reported) => isReportOf(test, reported));
  if (!test.chain.some((unit) => unit.titleParts)) return candidates;
  if (namesRow(outline, test, fragment)) return candidates.filter(endsWithFragment);
  // A title with gaps also fits neighbours that spell theirs out.
  const others = testCases(outline).filter((other) => joined(other.titles) !== joined(test.titles));
  const spells = (other: TestCase, reported: ReportedTest): boolean =>
    other.unit.titleParts ? joined(other.titles) === joined(reported.titles) : isReportOf(other, reported);
  return candidates.filter((reported) => !others.some((other) => spells(other, reported)));
}

/** A test as the runner names it, with its row. */
export const reportedName = ({ titles, row }: Pick<ReportedTest, 'titles' | 'row'>): string =>
  row === undefined ? joined(titles) : `${joined(titles)} [${row}]`;

export const isTest = ({ titles, around }: ReportedTest): boolean => titles.length > 0 && around === undefined;

/** The reported tests that a locator stands for: the test, with each row of its table and each of its projects. */
export function reportedFor(
  report: readonly ReportedTest[],
  outline: Outline | undefined,
  { fragment, row }: Locator,
): ReportedTest[] {
  if (fragment === undefined) return report.filter((test) => isTest(test) || test.outcome === 'passed');
  const found = byTitles(report, outline, fragment).filter(isTest);
  // Go writes a space in the name of a subtest as an underscore.
  return row === undefined ? found : found.filter((test) => test.row === row || test.row === row.replaceAll(' ', '_'));
}

const failuresAround = new WeakMap<readonly ReportedTest[], readonly ReportedTest[]>();

/** What failed around a test: its file, a hook of one of its suites, or a test that it is part of. */
export function failureAround(own: readonly ReportedTest[], report: readonly ReportedTest[]): ReportedTest | undefined {
  const failures =
    failuresAround.get(report) ?? report.filter(({ outcome, elsewhere }) => outcome === 'failed' && !elsewhere);
  failuresAround.set(report, failures);
  // A test fails with any one of its subtests, which says nothing of the others that passed.
  const reaches = (failure: ReportedTest, test: ReportedTest): boolean =>
    (!isTest(failure) || test.outcome !== 'passed') && failure.titles.every((title, at) => test.titles[at] === title);
  return failures.find((failure) => failure.titles.length === 0 || own.some((test) => reaches(failure, test)));
}

/** Why a test that did not fail has not passed either. */
export type Shortfall = 'skipped' | 'expected-failure' | 'not-run' | 'not-reported';

export interface Judged {
  readonly verdict: Verdict;
  /** The runner's words on a failure. */
  readonly message?: string | undefined;
  /** The hook or late error that failed it, where its own body did not fail. */
  readonly around?: string | undefined;
  readonly shortfall?: Shortfall | undefined;
}

/** A test passed only if the runner's own report names it, or at least one of its rows, as passed, and nothing around it failed. */
export function verdictOf(own: readonly ReportedTest[], report: readonly ReportedTest[]): Judged {
  const failures = own.filter((test) => test.outcome === 'failed');
  const failure = failures.find(({ row }) => row === undefined) ?? failures[0];
  if (failure) return { verdict: 'failed', message: failure.message };
  const broken = failureAround(own, report);
  if (broken) {
    const { around, message } = broken;
    return { verdict: LACKS_TOOLING.test(message ?? '') ? 'unverified' : 'failed', message, around };
  }
  const unreached = own.find(({ outcome }) => outcome === 'not-run');
  if (unreached) return { verdict: 'skipped', shortfall: 'not-run', message: unreached.message };
  // Where a report has both a test and its rows, the test passes by default when every row is skipped.
  const rows = own.filter(({ row }) => row !== undefined);
  const deciding = rows.length > 0 && new Set(own.map(({ titles }) => joined(titles))).size === 1 ? rows : own;
  if (deciding.some(({ outcome }) => outcome === 'passed')) return { verdict: 'passed' };
  const [first] = deciding;
  return { verdict: 'skipped', shortfall: (first?.outcome as Shortfall) ?? 'not-reported', message: first?.message };
}
