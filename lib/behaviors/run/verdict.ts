import { groupBy } from '../../collections.ts';
import { oneLine } from '../../output/words.ts';
import type { ReportedTest } from '../adapters/adapter.ts';
import { findTests, fitsTitle, type Locator, namesRow } from '../locator.ts';
import { type Outline, type TestCase, testCases } from '../outline/outline.ts';

/** `skipped` covers every test that the runner did not name as passed or failed. `unverified` means that it could not say. */
export type Verdict = 'passed' | 'failed' | 'skipped' | 'unverified';

/** A missing dependency or loader is a fault of the machine, and says nothing of the change. */
const LACKS_TOOLING = /Cannot find package '[^.]|ERR_UNKNOWN_FILE_EXTENSION/;

const joined = (titles: readonly string[]): string => titles.map(oneLine).join(' > ');

const indexes = new WeakMap<readonly ReportedTest[], Map<string, ReportedTest[]>>();

/** The reported tests that may have this as their last title, so that a large file is not searched for each behavior. */
function endingIn(report: readonly ReportedTest[], title: string): readonly ReportedTest[] {
  const lastPart = (text: string): string => oneLine(text).split(' > ').at(-1) as string;
  if (report.some(({ aliases }) => aliases)) return report;
  if (!indexes.has(report))
    indexes.set(
      report,
      groupBy(report, ({ titles }) => lastPart(joined(titles))),
    );
  return indexes.get(report)?.get(lastPart(title)) ?? [];
}

/** Whether a report that runs suites and title together has a name for the test that these titles spell. */
function goesBy({ aliases }: ReportedTest, titles: readonly string[]): boolean {
  const spellings = [' ', ' > ', '.', '::'].map((separator) => titles.join(separator));
  return aliases?.some((alias) => spellings.includes(oneLine(alias))) ?? false;
}

export function isReportOf(test: TestCase, reported: ReportedTest): boolean {
  const { titles } = reported;
  if (titles.length === test.chain.length && test.chain.every((unit, at) => fitsTitle(unit, titles[at] as string)))
    return true;
  return titles.length > 0 && (joined(titles) === joined(test.titles) || goesBy(reported, test.titles));
}

function byTitles(report: readonly ReportedTest[], outline: Outline | undefined, fragment: string): ReportedTest[] {
  const endsWithFragment = (reported: ReportedTest): boolean =>
    ` > ${joined(reported.titles)}`.endsWith(` > ${fragment}`) || goesBy(reported, fragment.split(' > '));
  const [test] = outline ? findTests(outline, fragment) : [];
  if (!outline || !test) {
    const named = endingIn(report, fragment);
    const whole = named.filter(({ titles }) => joined(titles) === fragment);
    return whole.length > 0 ? whole : named.filter(endsWithFragment);
  }
  const pool = test.unit.titleParts ? report : endingIn(report, joined(test.titles));
  const candidates = pool.filter((reported) => isReportOf(test, reported));
  if (!test.chain.some((unit) => unit.titleParts)) return candidates;
  if (namesRow(outline, test, fragment)) return candidates.filter(endsWithFragment);
  // A title with gaps also fits neighbours that spell theirs out.
  const spelledOut = testCases(outline).filter((other) => !other.unit.titleParts && other !== test);
  return candidates.filter((reported) => !spelledOut.some((other) => isReportOf(other, reported)));
}

/** The reported tests that a locator stands for: one, or one for each row of a table or each project. */
export function reportedFor(
  report: readonly ReportedTest[],
  outline: Outline | undefined,
  { fragment, row }: Locator,
): ReportedTest[] {
  if (fragment === undefined) return report.filter(({ outcome, around }) => outcome !== 'skipped' && !around);
  const found = byTitles(report, outline, fragment).filter(({ around }) => !around);
  // Go writes a space in the name of a subtest as an underscore.
  if (row !== undefined) return found.filter((test) => test.row === row || test.row === row.replaceAll(' ', '_'));
  const overall = found.filter((test) => test.row === undefined);
  return overall.length > 0 ? overall : found;
}

/** A test passed only if the runner's own report names it as passed. */
export function verdictOf(
  own: readonly ReportedTest[],
  report: readonly ReportedTest[],
): { verdict: Verdict; message?: string | undefined } {
  const failure = own.find((test) => test.outcome === 'failed' && test.titles.length > 0);
  if (failure) return { verdict: 'failed', message: failure.message };
  const isAround = ({ titles }: ReportedTest): boolean =>
    (own.length > 0 ? own : [{ titles: [] }]).some((test) => titles.every((title, at) => test.titles[at] === title));
  const broken = report.find((test) => test.outcome === 'failed' && isAround(test));
  if (broken) {
    const message = broken.around ? `${broken.around} failed: ${broken.message ?? ''}` : broken.message;
    return { verdict: LACKS_TOOLING.test(broken.message ?? '') ? 'unverified' : 'failed', message };
  }
  return { verdict: own.length > 0 && own.every((test) => test.outcome === 'passed') ? 'passed' : 'skipped' };
}
