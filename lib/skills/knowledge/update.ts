import type { Evidence } from '../../../schemas/knowledge-evidence.ts';
import type { Overlay } from '../../../schemas/knowledge-overlay.ts';
import type { Project } from '../../repo/project.ts';
import { blindSpotsOf, type Knowledge, openKnowledge } from './compile.ts';
import { type ConfidenceEvent, reassess } from './confidence.ts';
import { type Formats, type KnowledgeEvent, placeDrafts } from './drafts.ts';
import { overlayFile, requireWritable, writeKnowledgeFile } from './place.ts';

export interface Update {
  readonly source_id: string;
  /** True when this source was applied before, and so nothing happened. */
  readonly replayed: boolean;
  readonly session_node_id: string;
  readonly confidence_events: readonly ConfidenceEvent[];
  readonly propagation_events: readonly ConfidenceEvent[];
  readonly pitfall_events: Readonly<Overlay['local_edges']>;
  readonly knowledge_events: readonly KnowledgeEvent[];
  readonly notes: readonly string[];
}

const PITFALL_WEIGHTS = { high: 0.8, medium: 0.5, low: 0.5 };

function pitfallEdges({ pitfalls_discovered: pitfalls, source }: Evidence, session: string): Overlay['local_edges'] {
  const edges = pitfalls.flatMap(({ node_ref: from, description: note, severity }) =>
    from
      ? { from, to: session, type: 'pitfall' as const, weight: PITFALL_WEIGHTS[severity], note, source_id: source }
      : [],
  );
  return edges.filter(
    (edge, index) => edges.findIndex(({ from, note }) => from === edge.from && note === edge.note) === index,
  );
}

function unapplied({ nodes }: Knowledge, evidence: Evidence): string[] {
  return [
    ...evidence.nodes_used.flatMap(({ id }) => (nodes.has(id) ? [] : `no node is ${id}, so its use is not recorded`)),
    ...evidence.pitfalls_discovered.flatMap(({ node_ref: id, description }) => {
      if (!id) return `a pitfall without "node_ref" is not recorded: ${description}`;
      return nodes.has(id) ? [] : `no node is ${id} yet, so its pitfall will show only once there is one`;
    }),
    ...evidence.nodes_missing.map(
      ({ suggested_id: id, description }) => `wanted, for a person to write: ${id} (${description})`,
    ),
  ];
}

/** What some evidence changes, and the files that record it. The overlay comes last: writing it is what makes the update count. */
function plan(knowledge: Knowledge, evidence: Evidence, formats: Formats): [Update, Map<string, string>] {
  const { overlay, place } = knowledge.sources;
  const { source, phase, outcome, contentRef } = evidence;
  const session = `session-${source}`;
  const names = { source_id: source, session_node_id: session };
  if (overlay.processed_sources.includes(source)) {
    const nothing = {
      confidence_events: [],
      propagation_events: [],
      pitfall_events: [],
      knowledge_events: [],
      notes: [],
    };
    return [{ ...names, replayed: true, ...nothing }, new Map()];
  }

  const { experiences, direct, propagated } = reassess(knowledge, evidence);
  const pitfalls = pitfallEdges(evidence, session);
  const { files, events } = placeDrafts(knowledge, evidence.new_knowledge, formats);
  const stamped = (entries: readonly object[]) =>
    entries.map((entry) => ({ ...entry, source_id: source, phase, date: evidence.date ?? null }));
  const gaps = evidence.nodes_used.filter(({ coverage }) => coverage !== 'sufficient');
  const next: Overlay = {
    ...overlay,
    nodes: { ...overlay.nodes, ...Object.fromEntries(experiences) },
    session_nodes: {
      ...overlay.session_nodes,
      [session]: { title: `Session: ${source}`, tags: [`phase${phase}`], outcome, content_ref: contentRef, phase },
    },
    local_edges: [...overlay.local_edges, ...pitfalls],
    coverage_flags: [
      ...overlay.coverage_flags,
      ...stamped(gaps.map(({ id, coverage }) => ({ node_id: id, coverage }))),
    ],
    dedup_events: [...overlay.dedup_events, ...stamped(events.filter(({ action }) => action !== 'created'))],
    blocked_tasks: [...overlay.blocked_tasks, ...stamped(evidence.blocked)],
    processed_sources: [...overlay.processed_sources, source],
  };
  files.set(overlayFile(place), formats.formatYaml(next));
  const update: Update = {
    ...names,
    replayed: false,
    confidence_events: direct,
    propagation_events: propagated,
    pitfall_events: pitfalls,
    knowledge_events: events,
    notes: [...blindSpotsOf(knowledge), ...unapplied(knowledge, evidence)],
  };
  return [update, files];
}

/** Applies what one task or phase learned, once. It writes the overlay and local nodes, and nothing else. */
export async function applyEvidence(
  project: Project,
  evidence: Evidence,
  options: { vault: string | undefined; dryRun: boolean },
): Promise<Update> {
  const { formatYaml } = await project.schemas['knowledge-fields']();
  const knowledge = await openKnowledge(project, options.vault);
  const { readLines } = await project.schemas['markdown-outline']();
  const [update, files] = plan(knowledge, evidence, { formatYaml, readLines });
  if (options.dryRun) return update;
  const { place } = knowledge.sources;
  for (const file of files.keys()) requireWritable(place, file);
  for (const [file, text] of files) writeKnowledgeFile(place, file, text);
  return update;
}
