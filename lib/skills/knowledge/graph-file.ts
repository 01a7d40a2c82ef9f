import { compareText } from '../../base/collections.ts';
import { SCHEMA_VERSION, STARTING_CONFIDENCE } from '../../base/vocabulary/knowledge.ts';
import { fingerprintOf, indentedJson } from './canonical-json.ts';
import type { Knowledge, KnowledgeNode, Link } from './compile.ts';
import { LAYOUT } from './layout.ts';
import { type Place, writeKnowledgeFile } from './place.ts';

const UNSET = {
  subdomain: null,
  confidence_floor: null,
  context_size: null,
  reading_priority: null,
  content_ref: null,
};

function ownFields({ id, written, mirror }: KnowledgeNode, { sources }: Knowledge): object {
  if (written) {
    const { edges: _edges, hasSummary: _hasSummary, ...fields } = written;
    return {
      ...UNSET,
      ...fields,
      akms_schema: SCHEMA_VERSION,
      confidence_default: written.confidence ?? STARTING_CONFIDENCE,
    };
  }
  if (mirror) {
    const { sourceDigest: _digest, symbols: _symbols, source = 'generated', auto_update = true, ...fields } = mirror;
    return { ...fields, source, auto_update, confidence_default: mirror.confidence ?? 1 };
  }
  return { ...sources.overlay.session_nodes[id], source: 'generated', auto_update: true, confidence_default: 1 };
}

function nodeJson(node: KnowledgeNode, knowledge: Knowledge): object {
  const { id, domain, status, confidence, origin, experience } = node;
  return {
    ...ownFields(node, knowledge),
    id,
    domain,
    status,
    confidence,
    node_origin: origin,
    activations: experience?.activations ?? 0,
    last_activated: experience?.last_activated,
    ...(experience && { activated_by_tasks: experience.activated_by_tasks, session_refs: experience.session_refs }),
  };
}

/** Parallel edges keep the order of the merge, so a vault's edge stands before a local one. */
export function sortedLinks(links: readonly Link[]): Link[] {
  return links.toSorted((a, b) => compareText(a.source, b.source) || compareText(a.target, b.target));
}

function graphJson(knowledge: Knowledge) {
  const { nodes, links, sources } = knowledge;
  return {
    directed: true,
    multigraph: new Set(links.map(({ source, target }) => `${source}\0${target}`)).size < links.length,
    graph: {
      akms_schema: SCHEMA_VERSION,
      node_count: nodes.size,
      edge_count: links.length,
      // AKMS puts the vault's path and the project folder's name here, which differ from one machine to the next.
      global_vault: null,
      repo_id: sources.overlay.repo_id ?? '',
    },
    nodes: [...nodes.values()].sort((a, b) => compareText(a.id, b.id)).map((node) => nodeJson(node, knowledge)),
    links: sortedLinks(links),
  };
}

export const graphVersion = (knowledge: Knowledge): string => fingerprintOf(graphJson(knowledge));
export const graphPath = ({ folder }: Pick<Place, 'folder'>): string => `${folder}/${LAYOUT.graph}`;
export const timestampOf = (date: string | undefined): string | null => (date ? `${date}T00:00:00+00:00` : null);

export function saveKnowledgeGraph(knowledge: Knowledge, date?: string): boolean {
  const json = graphJson(knowledge);
  const { place } = knowledge.sources;
  return writeKnowledgeFile(
    place,
    graphPath(place),
    indentedJson({ ...json, graph: { ...json.graph, generated_at: timestampOf(date) } }),
  );
}
