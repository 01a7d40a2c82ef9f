import type { MirrorRecord } from '../../../schemas/knowledge-mirror.ts';
import type { NodeRecord } from '../../../schemas/knowledge-node.ts';
import type { Experience } from '../../../schemas/knowledge-overlay.ts';
import type { FileProblem } from '../../base/finding.ts';
import { count, sample } from '../../base/output/words.ts';
import {
  LOADABLE_STATUSES,
  MIRROR_DOMAIN,
  SESSION_DOMAIN,
  STARTING_CONFIDENCE,
  type Word,
} from '../../base/vocabulary/knowledge.ts';
import { isFolder } from '../../repo/disk-snapshot.ts';
import type { Project } from '../../repo/project.ts';
import { overlayFile } from './place.ts';
import { type Origin, readSources, requireSound, type Sources } from './sources.ts';

export interface KnowledgeNode {
  readonly id: string;
  readonly title: string;
  readonly domain: string;
  readonly tags: readonly string[];
  readonly status: Word<'NodeStatus'>;
  /** The overlay's value where it has one, else the file's. */
  readonly confidence: number;
  readonly origin: Origin;
  readonly file: string;
  /** A person's or an agent's node has this, a mirror has `mirror`, and a session has neither. */
  readonly written?: NodeRecord;
  readonly mirror?: MirrorRecord;
  readonly experience: Experience | undefined;
}

export interface Link {
  readonly source: string;
  readonly target: string;
  readonly type: Word<'EdgeType'>;
  readonly weight: number;
  readonly note: string;
  readonly edge_origin: Origin;
}

interface Collision {
  readonly id: string;
  readonly kept: string;
  readonly skipped: string;
}

export interface Knowledge {
  readonly sources: Sources;
  readonly nodes: ReadonlyMap<string, KnowledgeNode>;
  readonly links: readonly Link[];
  /** Edges with an end that is no node. They are left out of `links`. */
  readonly dangling: readonly Link[];
  readonly collisions: readonly Collision[];
  readonly skipped: readonly FileProblem[];
}

export const isSession = (node: KnowledgeNode): boolean => node.domain === SESSION_DOMAIN;
export const isLoadable = (node: KnowledgeNode): boolean => LOADABLE_STATUSES.includes(node.status) && !isSession(node);

/** The vault is not ours to mend, so a node that an agent made established there loads as what it is. */
export const claimsTooMuch = ({ source, status }: NodeRecord): boolean =>
  source === 'agent' && status === 'established';

/** Merges in the fixed order: vault, local nodes, mirror, overlay. The first node with an id keeps it. */
export function compile(sources: Sources): Knowledge {
  const { overlay, place } = sources;
  const experiences = new Map(Object.entries(overlay.nodes));
  const nodes = new Map<string, KnowledgeNode>();
  const collisions: Collision[] = [];
  const edges: Link[] = [];

  function add(node: KnowledgeNode): boolean {
    const kept = nodes.get(node.id);
    if (kept) collisions.push({ id: node.id, kept: kept.file, skipped: node.file });
    else nodes.set(node.id, node);
    return !kept;
  }

  for (const origin of ['global', 'local'] as const) {
    for (const [file, written] of sources[origin].records) {
      const { id, title, domain, tags } = written;
      const experience = experiences.get(id);
      const confidence = experience?.confidence ?? written.confidence ?? STARTING_CONFIDENCE;
      const status = claimsTooMuch(written) ? 'tentative' : written.status;
      if (!add({ id, title, domain, tags, status, confidence, origin, file, written, experience })) continue;
      for (const { to, type, weight, note = '' } of written.edges)
        edges.push({ source: id, target: to, type, weight, note, edge_origin: origin });
    }
  }
  for (const [file, mirror] of sources['code-mirror'].records) {
    const { id, title, domain = MIRROR_DOMAIN, status = 'established' } = mirror;
    const experience = experiences.get(id);
    const confidence = experience?.confidence ?? mirror.confidence ?? 1;
    add({ id, title, domain, tags: [], status, confidence, origin: 'code-mirror', file, mirror, experience });
  }
  for (const [id, { title, tags }] of Object.entries(overlay.session_nodes)) {
    const file = overlayFile(place);
    add({
      id,
      title,
      domain: SESSION_DOMAIN,
      tags,
      status: 'established',
      confidence: 1,
      origin: 'local',
      file,
      experience: undefined,
    });
  }
  for (const { from, to, type, weight, note = '' } of overlay.local_edges)
    edges.push({ source: from, target: to, type, weight, note, edge_origin: 'local' });

  const links: Link[] = [];
  const dangling: Link[] = [];
  for (const edge of edges) (nodes.has(edge.source) && nodes.has(edge.target) ? links : dangling).push(edge);
  const skipped = [...sources.global.skipped, ...sources.local.skipped, ...sources['code-mirror'].skipped];
  return { sources, nodes, links, dangling, collisions, skipped };
}

/** The graph as the files are now. A stored graph.json is never trusted, because nothing says that it is current. */
export async function openKnowledge(project: Project, vault?: string): Promise<Knowledge> {
  return compile(requireSound(await readSources(project, vault)));
}

/** What any answer from this graph may be missing. */
export function blindSpotsOf({ sources: { place }, skipped, collisions }: Knowledge): string[] {
  return [
    ...(place.isVaultNamed && !isFolder(place.vault)
      ? ['the vault that was named does not exist, so it counts as empty']
      : []),
    ...skipped.map(({ file, line, message }) => `${file}:${line}  ${message}; the file is skipped`),
    ...collisions.map(({ id, kept, skipped }) => `${skipped} is skipped: ${kept} already has the id ${id}`),
  ];
}

export function lackingSummary(nodes: Iterable<KnowledgeNode>): string[] {
  const ids = [...nodes].filter(({ written }) => written && !written.hasSummary).map(({ id }) => id);
  return ids.length > 0 ? [`no Summary section in ${count(ids.length, 'node')}: ${sample(ids.sort())}`] : [];
}

export function looseEnds({ dangling, nodes, sources }: Knowledge): string[] {
  const edges = dangling.map(({ source, target }) => `${source} → ${target}`).sort();
  const strays = Object.keys(sources.overlay.nodes).filter((id) => !nodes.has(id));
  const demoted = [...nodes.values()].filter(({ written }) => written && claimsTooMuch(written)).map(({ id }) => id);
  return [
    edges.length > 0 && `left out, for want of a node at one end: ${sample(edges)}`,
    strays.length > 0 && `the overlay has entries for no node: ${sample(strays.sort())}`,
    demoted.length > 0 && `written by an agent and never promoted, so tentative: ${sample(demoted.sort())}`,
  ].filter((note) => note !== false);
}
