import { groupBy, sortedUnique } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { oneLine } from '../../base/output/words.ts';
import { mayHideTests } from '../../languages/hidden-tests.ts';
import { findTests, locatorFor, parseLocator, spellLocator } from '../../languages/locator.ts';
import type { Behavior } from '../../records/specs.ts';
import { filesUnder, type Snapshot } from '../../repo/snapshot.ts';
import type { ReportedTest, Runner } from '../../runners/runner.ts';
import { isReportOf, reportedFor } from '../../runs/verdict.ts';
import { type Outline, type TestCase, testCases } from '../../syntax/outline.ts';

/** A test that no behavior names yet. Tests with the same suites and title count as one. */
export interface FoundTest {
  readonly titles: readonly string[];
  readonly locator: string | undefined;
  /** Of each test that it stands for. */
  readonly lines?: readonly number[];
}

/** The named files, and the test files in the named folders. */
export function testFilesUnder(snapshot: Snapshot, paths: readonly string[], adapters: readonly Runner[]): string[] {
  return sortedUnique(
    paths.flatMap((path) => {
      const files = filesUnder(snapshot, path);
      if (files.length === 0) throw new TrothError(`${path} does not exist, or git ignores it`);
      return snapshot.files.has(path) ? files : files.filter((file) => adapters.some((each) => each.isTestFile(file)));
    }),
  );
}

/** The tests that are written out in a file. */
export function writtenTests(file: string, outline: Outline, linked: readonly Behavior[]): FoundTest[] {
  const tests = testCases(outline);
  const taken = new Set(linked.flatMap(({ test }) => (test?.fragment ? findTests(outline, test.fragment) : tests)));
  const free = tests.filter((test) => !taken.has(test));
  return [...groupBy(free, ({ titles }) => spellLocator(file, titles)).values()].map((namesakes) => {
    const first = namesakes[0] as TestCase;
    const lines = namesakes.map(({ unit }) => unit.line);
    return { titles: first.titles, locator: locatorFor(file, outline, first), lines };
  });
}

/** The tests that only the runner knows of: a shared helper registers them, or troth cannot read their language. */
export function unwrittenTests(
  file: string,
  outline: Outline | undefined,
  report: readonly ReportedTest[],
  linked: readonly Behavior[],
): FoundTest[] {
  if (outline && !outline.problem && !mayHideTests(outline)) return [];
  const written = outline ? testCases(outline) : [];
  const taken = new Set(linked.flatMap(({ test }) => (test ? reportedFor(report, outline, test) : [])));
  // The steps or subtests of a written test belong to it.
  const isWritten = (reported: ReportedTest): boolean =>
    reported.titles.some((_, at) => {
      const outer = { ...reported, titles: reported.titles.slice(0, at + 1) };
      return written.some((test) => isReportOf(test, outer));
    });
  const found = report
    .filter(
      (reported) => reported.titles.length > 0 && !reported.around && !taken.has(reported) && !isWritten(reported),
    )
    .map(({ titles }) => ({ titles: titles.map(oneLine), locator: spellLocator(file, titles.map(oneLine)) }))
    .filter(({ locator }) => !outline || findTests(outline, parseLocator(locator).fragment ?? '').length === 0);
  return [...new Map(found.map((test) => [test.locator, test])).values()];
}
