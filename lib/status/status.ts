import { buildBehaviorGraph } from '../behaviors/behavior-graph.ts';
import { coveredFiles } from '../behaviors/blast-radius.ts';
import { isFlaky } from '../behaviors/run/flaky.ts';
import { memoryUntilNextRun } from '../behaviors/run/memory.ts';
import { type StaleSection, staleSections } from '../docs/stale.ts';
import { TrothError } from '../errors.ts';
import { verifyAdrs } from '../gates/adrs.ts';
import type { Finding } from '../gates/finding.ts';
import { verifyLinks } from '../gates/links.ts';
import { ruleViolations, type Violation } from '../governance/rules/violations.ts';
import { blindSpots, describeBlindSpots, loadGraph } from '../graph/code-graph.ts';
import type { Project } from '../project.ts';
import { describeProblems } from '../store/derive.ts';
import { rememberByReads } from '../store/remember-reads.ts';
import { readSettings } from '../store/settings.ts';
import type { Snapshot } from '../store/snapshot.ts';
import { type Gaps, rankGaps } from './gaps.ts';
import { gatherWorklists, toItem, type WorkItem, type Worklists } from './worklists.ts';

/** Where a project stands. A part that could not be read is null, and `notes` says why. */
export interface Status {
  readonly worklists: Worklists | null;
  /** Accepted behaviors whose tests have both passed and failed on the same inputs, on this machine. */
  readonly flaky: readonly WorkItem[] | null;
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
  const flaky = [...graph.fingerprints.keys()]
    .filter((behavior) => behavior.state === 'accepted' && isFlaky(project, snapshot, behavior))
    .map((behavior) => toItem(behavior));
  return { worklists, flaky, covered: [...coveredFiles(graph)], notes };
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
  const code = await attempt(
    () => loadGraph(project, snapshot),
    (graph) => describeBlindSpots(blindSpots(graph)),
  );
  const links = await attempt(() => remembered(project, snapshot, 'links', verifyLinks), own);
  const adrs = await attempt(() => verifyAdrs(project, snapshot), own);
  const rules = await attempt(() => remembered(project, snapshot, 'violations', ruleViolations), own);
  const docs = await attempt(() => staleSections(project, snapshot), own);
  if (worklists && !worklists.security_scanned)
    notes.push('no security scan has been recorded; run: troth security scan');
  if (docs?.citing === 0) notes.push('no section of the docs cites a source file, so none can be found stale');
  return {
    worklists: worklists ?? null,
    flaky: behaviors?.flaky ?? null,
    broken_links:
      links && adrs ? [...links.findings, ...adrs.findings].filter(({ rule }) => rule !== 'spec-unreadable') : null,
    rule_violations: rules?.violations ?? null,
    gaps: code && behaviors ? rankGaps(project.cache, code, new Set(behaviors.covered)) : null,
    stale_docs: docs?.stale ?? null,
    notes: withoutRepeats(notes),
  };
}
