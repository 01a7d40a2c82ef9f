import { TrothError } from '../../base/errors.ts';
import type { Finding } from '../../base/finding.ts';
import { verifyAdrs } from '../../gates/adrs.ts';
import { verifyLinks } from '../../gates/links.ts';
import { blindSpots, describeBlindSpots, loadGraph } from '../../graph/code-graph.ts';
import { uncheckingTests } from '../../guarantees/unchecking.ts';
import { describeProblems } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { rememberByReads } from '../../repo/remember-reads.ts';
import { readSettings } from '../../repo/settings.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { buildBehaviorGraph } from '../../runs/behavior-graph.ts';
import { coveredFiles } from '../../runs/blast-radius.ts';
import { flakyAmong } from '../../runs/flaky.ts';
import { memoryUntilNextRun } from '../../runs/memory.ts';
import { type StaleSection, staleSections } from '../../skills/docs/stale.ts';
import { ruleViolations, type Violation } from '../../skills/governance/rules/violations.ts';
import { type Gaps, rankGaps } from './gaps.ts';
import { coveredBy, type GuardedTests, gatherGuarded, sumUp } from './guarded-tests.ts';
import { type RequirementStatus, requirementStatus } from './requirements.ts';
import { allTestFiles, type WeakTests, weakAmong } from './weak-tests.ts';
import { gatherWorklists, toItem, type WorkItem, type Worklists } from './worklists.ts';

/** Where a project stands. A part that could not be read is null, and `notes` says why. */
export interface Status {
  readonly worklists: Worklists | null;
  /** Accepted behaviors whose tests have both passed and failed on the same inputs, on this machine. */
  readonly flaky: readonly WorkItem[] | null;
  /** The tests that no spec names. */
  readonly guarded_tests: GuardedTests | null;
  readonly weak_tests: WeakTests | null;
  readonly requirements: RequirementStatus | null;
  /** Broken links of behaviors and decisions. */
  readonly broken_links: readonly Finding[] | null;
  readonly rule_violations: readonly Violation[] | null;
  readonly gaps: Gaps | null;
  readonly stale_docs: readonly StaleSection[] | null;
  readonly notes: readonly string[];
}

/** Several sources report one unread file, and some add what it costs them. */
function withoutRepeats(notes: readonly string[]): string[] {
  return [...new Set(notes)].filter((note) => !notes.some((fuller) => fuller.startsWith(`${note}; `)));
}

/** A part of the status, kept until a file that it looked at changes or a test runs. */
function remembered<T>(
  project: Project,
  snapshot: Snapshot,
  name: string,
  compute: (project: Project, snapshot: Snapshot) => Promise<T>,
): Promise<T> {
  return rememberByReads(memoryUntilNextRun<T>(project, name), snapshot, (watched) => compute(project, watched));
}

async function behaviorStatus(project: Project, snapshot: Snapshot) {
  const graph = await buildBehaviorGraph(project, snapshot, 'never');
  const worklists = await gatherWorklists(project, snapshot, graph);
  const notes = [...graph.notes, ...describeProblems(worklists.problems), ...worklists.notes];
  const accepted = [...graph.fingerprints.keys()].filter(({ state }) => state === 'accepted');
  const flaky = [...(await flakyAmong(project, snapshot, accepted))].map((behavior) => toItem(behavior));
  return { worklists, flaky, covered: [...coveredFiles(graph)], notes };
}

async function guardedStatus(project: Project, snapshot: Snapshot) {
  const files = await gatherGuarded(project, snapshot);
  return { sum: sumUp(files), covered: await coveredBy(project, snapshot, files) };
}

async function uncheckingStatus(project: Project, snapshot: Snapshot) {
  const files = await allTestFiles(project, snapshot);
  return { files, unchecking: await uncheckingTests(project, snapshot, files) };
}

/** Runs no test and writes nothing. */
export async function gatherStatus(project: Project, snapshot: Snapshot): Promise<Status> {
  const notes: string[] = [];
  /** One source that cannot be read must not hide the others. */
  async function attempt<T>(
    read: () => Promise<T>,
    notesOf: (value: T) => readonly string[] = () => [],
  ): Promise<T | undefined> {
    try {
      const value = await read();
      notes.push(...notesOf(value));
      return value;
    } catch (error) {
      if (!(error instanceof TrothError)) throw error;
      notes.push(error.message);
      return undefined;
    }
  }
  const own = (value: { readonly notes: readonly string[] }): readonly string[] => value.notes;

  await attempt(
    () => readSettings(project, snapshot),
    ({ warnings }) => warnings,
  );
  const behaviors = await attempt(() => remembered(project, snapshot, 'behavior-status', behaviorStatus), own);
  const worklists = behaviors?.worklists;
  const guarded = await attempt(() => remembered(project, snapshot, 'guarded-status', guardedStatus));
  const weak = await attempt(async () => {
    const { files, unchecking } = await remembered(project, snapshot, 'unchecking-tests', uncheckingStatus);
    return weakAmong(project, snapshot, files, unchecking);
  });
  const requirements = await attempt(() => requirementStatus(project, snapshot), own);
  const code = await attempt(
    () => loadGraph(project, snapshot),
    (graph) => describeBlindSpots(blindSpots(graph)),
  );
  const links = await attempt(() => remembered(project, snapshot, 'links', verifyLinks), own);
  const adrs = await attempt(() => verifyAdrs(project, snapshot), own);
  const rules = await attempt(() => remembered(project, snapshot, 'violations', ruleViolations), own);
  const docs = await attempt(() => staleSections(project, snapshot), own);
  return {
    worklists: worklists ?? null,
    flaky: behaviors?.flaky ?? null,
    guarded_tests: guarded?.sum ?? null,
    weak_tests: weak ?? null,
    requirements: requirements ?? null,
    broken_links:
      links && adrs ? [...links.findings, ...adrs.findings].filter(({ rule }) => rule !== 'spec-unreadable') : null,
    rule_violations: rules?.violations ?? null,
    gaps:
      code && behaviors
        ? rankGaps(project.cache, code, new Set([...behaviors.covered, ...(guarded?.covered ?? [])]))
        : null,
    stale_docs: docs?.stale ?? null,
    notes: withoutRepeats(notes),
  };
}
