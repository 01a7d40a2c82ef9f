import { oneLine } from '../../output/words.ts';
import type { ReportedTest } from '../adapters/adapter.ts';
import { findTests, fitsTitle } from '../locator.ts';
import { type Outline, type TestCase, testCases } from '../outline/outline.ts';

/** `skipped` covers every test that the runner did not name as passed or failed. `unverified` means that it could not say. */
export type Verdict = 'passed' | 'failed' | 'skipped' | 'unverified';

function fits(test: TestCase, titles: readonly string[]): boolean {
  return (
    titles.length === test.chain.length && test.chain.every((unit, index) => fitsTitle(unit, titles[index] as string))
  );
}

/** The reported tests that a locator's fragment stands for: one, or one for each row of a table or each project. */
export function reportedFor(
  report: readonly ReportedTest[],
  outline: Outline | undefined,
  fragment: string | undefined,
): ReportedTest[] {
  if (fragment === undefined) return report.filter((test) => test.outcome !== 'skipped');
  const endsWithFragment = ({ titles }: ReportedTest): boolean =>
    ` > ${titles.map(oneLine).join(' > ')}`.endsWith(` > ${fragment}`);
  const [test] = outline ? findTests(outline, fragment) : [];
  if (!outline || !test) return report.filter(endsWithFragment);
  const candidates = report.filter(({ titles }) => fits(test, titles));
  if (!test.chain.some((unit) => unit.titleParts)) return candidates;
  const isWritten = ` > ${test.titles.join(' > ')}`.endsWith(` > ${fragment}`);
  // A title with gaps also fits neighbours that spell theirs out.
  const spelledOut = testCases(outline).filter((other) => !other.unit.titleParts && other !== test);
  return isWritten
    ? candidates.filter(({ titles }) => !spelledOut.some((other) => fits(other, titles)))
    : candidates.filter(endsWithFragment);
}

/** A test passed only if the runner's own report names it as passed. */
export function verdictOf(
  own: readonly ReportedTest[],
  report: readonly ReportedTest[],
): { verdict: Verdict; message?: string | undefined } {
  const failure = own.find((test) => test.outcome === 'failed');
  if (failure) return { verdict: 'failed', message: failure.message };
  if (own.length > 0 && own.every((test) => test.outcome === 'passed')) return { verdict: 'passed' };
  const isAround = ({ titles }: ReportedTest): boolean =>
    titles.every((title, index) => own[0]?.titles[index] === title);
  const broken = report.find((test) => test.outcome === 'failed' && isAround(test));
  if (!broken) return { verdict: 'skipped' };
  const lacksTooling = /Cannot find package '[^.]|ERR_UNKNOWN_FILE_EXTENSION/.test(broken.message ?? '');
  return { verdict: lacksTooling ? 'unverified' : 'failed', message: broken.message };
}
