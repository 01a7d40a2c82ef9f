import { findTests, locatorFor, spellLocator } from '../languages/locator.ts';
import { type Behavior, unspecified } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { ReportedTest, RunnerFailure } from '../runners/runner.ts';
import { type Outline, testCases, type Unit } from '../syntax/outline.ts';
import { type Observation, observe, type RunPolicy } from './observe.ts';
import { isTest, type Judged, reportedFor, verdictOf } from './verdict.ts';

export interface TestVerdict extends Judged {
  /** As a test that no spec names, whether or not one does. */
  readonly test: Behavior;
  /** Absent for a test that only the report knows, as when a helper registers it. */
  readonly unit: Unit | undefined;
  readonly line: number | undefined;
  /** What the runner said of it, of its rows and of its subtests. */
  readonly own: readonly ReportedTest[];
}

export interface FileVerdicts {
  /** Why nothing ran. There are then no tests. */
  readonly failure: RunnerFailure | undefined;
  /** By locator, each test that the file's text or its report has. */
  readonly tests: ReadonlyMap<string, TestVerdict>;
  readonly report: readonly ReportedTest[];
  readonly outline: Outline | undefined;
  readonly reused: boolean;
}

/** Splits what was seen of a whole file into its tests. */
export function verdictsIn(whole: Behavior, { failure, report = [], outline, reused }: Observation): FileVerdicts {
  const [adapter, file] = [whole.adapter as string, whole.test?.file as string];
  const drafts = new Map<string, { test: Behavior; unit?: Unit; line?: number | undefined; own: ReportedTest[] }>();
  const owners = new Map<string, ReportedTest[]>();
  for (const each of outline ? testCases(outline) : []) {
    const locator = locatorFor(file, outline as Outline, each);
    if (!locator || drafts.has(locator)) continue;
    const test = unspecified(adapter, locator, each.titles.at(-1));
    const own = test.test ? reportedFor(report, outline, test.test) : [];
    drafts.set(locator, { test, unit: each.unit, line: each.unit.line, own });
    for (const { titles } of own) owners.set(titles.join('\0'), own);
  }
  for (const stray of report.filter((each) => isTest(each) && !owners.has(each.titles.join('\0')))) {
    const { titles } = stray;
    const parent = titles.map((_, end) => owners.get(titles.slice(0, end).join('\0'))).find(Boolean);
    const [locator, title] = [spellLocator(file, titles), titles.at(-1) as string];
    if (!parent && !drafts.has(locator)) {
      const line = outline && findTests(outline, title)[0]?.unit.line;
      drafts.set(locator, { test: unspecified(adapter, locator, title), line, own: [] });
    }
    (parent ?? drafts.get(locator)?.own)?.push(stray);
  }
  const tests = [...drafts].map(([locator, { test, unit, line, own }]): [string, TestVerdict] => [
    locator,
    { test, unit, line, own, ...verdictOf(own, report) },
  ]);
  return { failure, tests: new Map(tests), report, outline, reused: reused ?? false };
}

/** Runs whole files, each under the adapter that it is mapped to, and gives the verdict of each of their tests. */
export async function verdictsByFile(
  project: Project,
  snapshot: Snapshot,
  files: ReadonlyMap<string, string>,
  policy: RunPolicy,
): Promise<Map<string, FileVerdicts>> {
  const wholes = [...files].map(([file, adapter]) => unspecified(adapter, file));
  const observations = await observe(project, snapshot, wholes, policy);
  return new Map([...observations].map(([whole, seen]) => [whole.id, verdictsIn(whole, seen)]));
}
