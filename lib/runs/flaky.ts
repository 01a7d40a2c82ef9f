import { readOutline } from '../languages/outlines.ts';
import { inputsKey } from '../records/behavior-file.ts';
import type { Behavior } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { ReportedTest } from '../runners/runner.ts';
import { type Outline, testCases } from '../syntax/outline.ts';
import { failureAround, isReportOf, reportedFor, reportedName } from './verdict.ts';

/** A test that has both passed and failed on the same inputs, on this machine. */
interface Flake extends ReportedTest {
  /** Of its text at the time. An edit may have mended it, so it then starts afresh. */
  readonly digest: string | undefined;
  readonly passesSince: number;
}

/** After this many passes in a row, whatever made it flaky is taken to be gone. */
const PASSES_TO_FORGET = 20;

const shelfOf = ({ cache }: Project) => cache.shelf<Flake[]>('flaky-tests');

function digestOf(outline: Outline | undefined, reported: ReportedTest): string | undefined {
  return outline && (testCases(outline).find((test) => isReportOf(test, reported))?.unit ?? outline).digest;
}

/** Whether each test that ran was green, by its name. */
function coloursOf(report: readonly ReportedTest[]): Map<string, boolean> {
  const colours = new Map<string, boolean>();
  for (const test of report) {
    if (test.around || (test.outcome !== 'passed' && test.outcome !== 'failed')) continue;
    const isGreen = test.outcome === 'passed' && !failureAround([test], report);
    colours.set(reportedName(test), isGreen && colours.get(reportedName(test)) !== false);
  }
  return colours;
}

/** Compares a file's run with the one before it on the same inputs, if there was one, and remembers what differed. */
export function noteFlakes(
  project: Project,
  key: string,
  outline: Outline | undefined,
  report: readonly ReportedTest[],
  earlier: readonly ReportedTest[] = [],
): void {
  const [now, before] = [coloursOf(report), coloursOf(earlier)];
  const differs = (name: string): boolean => now.has(name) && before.has(name) && now.get(name) !== before.get(name);
  const found = report
    .filter((test) => test.titles.length > 0 && !test.around && (test.retried || differs(reportedName(test))))
    .map((test): Flake => {
      const { file, titles, row, aliases } = test;
      return { file, titles, row, aliases, outcome: 'failed', digest: digestOf(outline, test), passesSince: 0 };
    });
  const known = shelfOf(project).get(key) ?? [];
  const kept = known
    .filter((flake) => !found.some((again) => reportedName(again) === reportedName(flake)))
    .map((flake) => ({ ...flake, passesSince: now.get(reportedName(flake)) ? flake.passesSince + 1 : 0 }))
    .filter((flake) => flake.passesSince < PASSES_TO_FORGET && flake.digest === digestOf(outline, flake));
  if (known.length + found.length > 0) shelfOf(project).set(key, [...kept, ...found]);
}

/** The titles, with their suites, of the flaky tests of a file. */
export async function flakyIn(project: Project, snapshot: Snapshot, adapter: string, file: string): Promise<string[]> {
  const flakes = shelfOf(project).get(inputsKey(adapter, file)) ?? [];
  const outline = flakes.length > 0 ? await readOutline(project, snapshot, file) : undefined;
  return flakes.filter((flake) => flake.digest === digestOf(outline, flake)).map(({ titles }) => titles.join(' > '));
}

export async function flakyAmong(
  project: Project,
  snapshot: Snapshot,
  behaviors: Iterable<Behavior>,
): Promise<Set<Behavior>> {
  const flaky = new Set<Behavior>();
  for (const behavior of behaviors) {
    const { adapter, test } = behavior;
    const flakes = shelfOf(project).get(inputsKey(adapter, test?.file)) ?? [];
    if (!test || flakes.length === 0) continue;
    const outline = await readOutline(project, snapshot, test.file);
    const own = reportedFor(flakes, outline, test) as Flake[];
    if (own.some((flake) => flake.digest === digestOf(outline, flake))) flaky.add(behavior);
  }
  return flaky;
}
