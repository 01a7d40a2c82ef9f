import { findTests, type Locator, namesRow } from '../languages/locator.ts';
import type { Behavior } from '../records/specs.ts';
import type { ReportedTest } from '../runners/runner.ts';
import { type Outline, testCases, type Unit } from '../syntax/outline.ts';
import type { FileVerdicts, TestVerdict } from './test-verdicts.ts';
import { isTest, reportedFor, verdictOf } from './verdict.ts';

/** The tests of a file that some behaviors name with all their rows. */
function namedUnits(outline: Outline | undefined, behaviors: readonly Behavior[]): Set<Unit> {
  const named = behaviors.flatMap(({ test }) => {
    const { fragment, row } = test as Locator;
    if (!outline || fragment === undefined || row !== undefined) return [];
    return findTests(outline, fragment).filter((found) => !namesRow(outline, found, fragment));
  });
  return new Set(named.map(({ unit }) => unit));
}

/** Whether the text alone shows that the behaviors of a file leave no test over. A call may register more. */
export function isAllNamed(outline: Outline | undefined, behaviors: readonly Behavior[]): boolean {
  if (!outline || outline.units.some(({ role, calls = [] }) => role === 'effect' && calls.length > 0)) return false;
  const named = namedUnits(outline, behaviors);
  return named.size > 0 && testCases(outline).every(({ unit }) => named.has(unit));
}

/** The tests and rows of a file that none of its behaviors names, in whatever state. */
export function unnamedIn({ tests, report, outline }: FileVerdicts, behaviors: readonly Behavior[]): TestVerdict[] {
  const units = namedUnits(outline, behaviors);
  const named = new Set(behaviors.flatMap(({ test }) => reportedFor(report, outline, test as Locator)));
  return [...tests.values()].flatMap((each) => {
    if (each.unit && units.has(each.unit)) return [];
    const taken = each.own.filter((entry) => named.has(entry));
    if (taken.length === 0) return [each];
    // A test fails with any of its rows.
    const hasRedRow = taken.some(({ row, outcome }) => row !== undefined && outcome === 'failed');
    const own = each.own.filter((entry) => !named.has(entry) && !(hasRedRow && entry.row === undefined));
    return own.length > 0 ? [{ ...each, own, ...verdictOf(own, report) }] : [];
  });
}

export const isFailure = ({ outcome }: ReportedTest): boolean => outcome === 'failed';

/** What failed in a file that is no test: its loading, a hook, or an error after a test. */
export const failuresAroundIn = (report: readonly ReportedTest[]): ReportedTest[] =>
  report.filter((entry) => isFailure(entry) && !isTest(entry) && !entry.elsewhere);
