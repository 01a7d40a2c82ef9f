import { TrothError } from '../../../base/errors.ts';
import { listed, sample } from '../../../base/output/words.ts';
import { walk } from '../../../base/walk.ts';
import { type CodeGraph, internalImports, loadGraph } from '../../../graph/code-graph.ts';
import { impactOf } from '../../../graph/impact.ts';
import { relatedFiles } from '../../../records/related-code.ts';
import type { Change } from '../../../repo/change.ts';
import { describeProblems } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { loadStatements, type Statement } from '../statements.ts';
import { changedCode, diffOf } from './diff.ts';
import { excerpts, type Packet } from './packet.ts';

interface DriftPacket extends Packet {
  readonly impact_source: 'code-graph' | 'changed-only' | 'empty';
}

/** Files that import nothing and that nothing imports, so that their absence from the graph narrows nothing. */
const PROSE = /\.(md|mdx|txt|rst|adoc)$|(^|\/)(\.[^/]*|LICENSE)$/i;
const MAX_REACHED_SHOWN = 20;

function declaresDecisions({ tier, standing, decisions }: Statement): boolean {
  return standing === 'binding' && (tier === 'adr' || (tier === 'spec' && decisions.length > 0));
}

async function graphsOf(project: Project, change: Change): Promise<{ graphs: CodeGraph[]; notes: string[] }> {
  const sides = change.deleted.length > 0 ? [change.head, change.base] : [change.head];
  try {
    return { graphs: await Promise.all(sides.map((side) => loadGraph(project, side))), notes: [] };
  } catch (error) {
    if (!(error instanceof TrothError)) throw error;
    return { graphs: [], notes: [`there is no code graph: ${error.message}`] };
  }
}

/** The decisions whose `related_code` meets the blast radius, against the changes that reach that code. */
export async function driftPacket(project: Project, change: Change): Promise<DriftPacket> {
  const { statements, problems } = await loadStatements(project, change.head);
  const decisions = statements.filter(declaresDecisions);
  const changed = changedCode(change);
  const { graphs, notes } = changed.length > 0 ? await graphsOf(project, change) : { graphs: [], notes: [] };
  const { all_affected: radius, not_in_graph: unmapped } = impactOf(graphs, changed);
  const reached = new Map(decisions.map((decision) => [decision, relatedFiles(decision.related_code, radius)]));
  const targets = decisions.filter((decision) => reached.get(decision)?.length);
  const governed = targets.flatMap((target) => reached.get(target) ?? []);
  const causes = walk(governed, (path) => graphs.flatMap((graph) => internalImports(graph.files.get(path))));
  const reaching = changed.filter((path) => causes.has(path));
  const diff = await diffOf(project, change, reaching);

  const blind = unmapped.filter((path) => !PROSE.test(path));
  if (blind.length > 0 && decisions.length > 0)
    notes.push(`changed files only, with no dependents, for what is not in the code graph: ${sample(blind)}`);
  const unanchored = decisions.filter(({ related_code }) => related_code.length === 0).map(({ id }) => id);
  notes.push(...listed('never checked for drift, having no related_code', unanchored));
  const source = unmapped.length === changed.length ? 'changed-only' : 'code-graph';
  return {
    check: 'drift',
    impact_source: changed.length === 0 ? 'empty' : source,
    against: excerpts(change.head, targets).map((excerpt, index) => ({
      ...excerpt,
      reached: (reached.get(targets[index] as Statement) ?? []).slice(0, MAX_REACHED_SHOWN),
    })),
    diff: diff.files,
    skipped: diff.files.length > 0 ? undefined : whySkipped(changed.length, decisions.length, targets.length),
    notes: [...describeProblems(problems), ...notes, ...diff.notes],
  };
}

function whySkipped(changed: number, decisions: number, targets: number): string {
  if (decisions === 0) return 'no decision is declared';
  if (changed === 0) return 'no code changed';
  return targets === 0
    ? "no decision's related_code lies in the blast radius"
    : 'the changes that reach a decision cannot be shown';
}

interface DriftGap extends Pick<Statement, 'id' | 'title' | 'file'> {
  /** The entries of its `related_code` that match no file. Empty when it has none at all. */
  readonly unmatched: readonly string[];
}

/** The decisions that the drift check can never reach, wholly or in part. */
export async function driftGaps(project: Project, snapshot: Snapshot): Promise<DriftGap[]> {
  const decisions = (await loadStatements(project, snapshot)).statements.filter(declaresDecisions);
  return decisions.flatMap(({ id, title, file, related_code }) => {
    const unmatched = related_code.filter(
      (entry) =>
        !entry.startsWith('!') &&
        !snapshot.files.has(entry) &&
        relatedFiles([entry], snapshot.files.keys()).length === 0,
    );
    return related_code.length === 0 || unmatched.length > 0 ? [{ id, title, file, unmatched }] : [];
  });
}
