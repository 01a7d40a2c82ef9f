import type { FileProblem } from '../../base/finding.ts';
import { STATES, type State } from '../../base/vocabulary/states.ts';
import { type Behavior, loadSpecs } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { BehaviorGraph } from '../../runs/behavior-graph.ts';
import { type OpenFinding, openFindings } from '../../skills/governance/findings/standing.ts';
import { loadFindings, type SecurityFinding } from '../../skills/security/ledger.ts';

export interface WorkItem {
  readonly behavior_id: string;
  readonly title: string;
  readonly spec_id: string;
  readonly spec_file: string;
  readonly certainty?: number | undefined;
  readonly reason?: string | undefined;
}

/** What the records alone say is still to do. It needs neither the code graph nor the history. */
export interface Worklists {
  readonly behavior_counts: Readonly<Record<State, number>>;
  /** Proposed behaviors, the least certain first. */
  readonly intent_worklist: readonly WorkItem[];
  /** Confirmed and quarantined behaviors: agreed, and with no test that guards them. */
  readonly test_owed_worklist: readonly WorkItem[];
  readonly red: readonly WorkItem[];
  readonly unknown_coverage: readonly WorkItem[];
  readonly open_findings: readonly OpenFinding[];
  readonly open_security_findings: readonly SecurityFinding[];
  readonly security_scanned: boolean;
  readonly problems: readonly FileProblem[];
  readonly notes: readonly string[];
}

export function toItem({ id, title, spec }: Behavior, reason?: string): WorkItem {
  return { behavior_id: id, title, spec_id: spec.id, spec_file: spec.file, certainty: spec.certainty, reason };
}

export async function gatherWorklists(project: Project, snapshot: Snapshot, graph: BehaviorGraph): Promise<Worklists> {
  const { behaviors, problems } = await loadSpecs(project, snapshot);
  const judged = await openFindings(project, snapshot);
  const security = await loadFindings(project, snapshot);
  const inState = (state: State): Behavior[] => behaviors.filter((behavior) => behavior.state === state);
  const unknown = [...graph.fingerprints]
    .filter(([{ state }, { coverage }]) => state === 'accepted' && coverage === 'unknown')
    .map(([behavior, { reason }]) => toItem(behavior, behavior.adapter === 'manual' ? 'manual, so never run' : reason));
  return {
    behavior_counts: Object.fromEntries(STATES.map((state) => [state, inState(state).length])) as Record<State, number>,
    intent_worklist: inState('proposed')
      .map((behavior) => toItem(behavior))
      .sort((a, b) => (a.certainty ?? 100) - (b.certainty ?? 100)),
    test_owed_worklist: [...inState('confirmed'), ...inState('quarantined')].map((behavior) =>
      toItem(behavior, behavior.state),
    ),
    red: unknown.filter(({ reason }) => reason === 'test-failed'),
    unknown_coverage: unknown.filter(({ reason }) => reason !== 'test-failed'),
    open_findings: judged.findings,
    open_security_findings: security.findings.filter(({ status }) => status === 'open'),
    security_scanned: security.scanned,
    problems: [...problems, ...judged.problems, ...security.problems],
    notes: judged.notes,
  };
}

export function describeCounts({ behavior_counts: counts }: Pick<Worklists, 'behavior_counts'>): string {
  return (
    STATES.filter((state) => counts[state] > 0)
      .map((state) => `${counts[state]} ${state}`)
      .join(', ') || 'none'
  );
}
