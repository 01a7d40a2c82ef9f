import { append, compareText, sortedUnique } from '../../base/collections.ts';
import { KNOWLEDGE_BASE } from '../../base/paths.ts';
import { ARTIFACT_KINDS, type DoctrineEdge, type DoctrineNode, type Wiring } from '../../base/vocabulary/doctrine.ts';

export const DOCTRINE_FOLDER = `${KNOWLEDGE_BASE}/doctrine`;

export const KINDS: readonly string[] = [
  ...ARTIFACT_KINDS,
  'action',
  'glossary_scope',
  'mission_step_contract',
  'template',
  'asset',
  'glossary',
  'glossary_pack',
  'mission_type',
  'anti_pattern',
];

export const RELATIONS: readonly string[] = [
  'scope',
  'requires',
  'suggests',
  'vocabulary',
  'specializes_from',
  'applies',
  'instantiates',
  'replaces',
  'delegates_to',
  'enhances',
  'overrides',
  'refines',
  'in_tension_with',
  'reconciles_tension',
  'rejects',
];

export const URN_SHAPE = /^[a-z_]+:[A-Za-z0-9_/.-]+$/;

export interface DoctrineGraph {
  readonly nodes: ReadonlyMap<string, DoctrineNode>;
  /** The edges that leave each node. */
  readonly leaving: ReadonlyMap<string, readonly DoctrineEdge[]>;
}

export const kindOf = (urn: string): string => urn.slice(0, urn.indexOf(':'));
export const idOf = (urn: string): string => urn.slice(urn.indexOf(':') + 1);
export const describeEdge = ({ source, relation, target }: DoctrineEdge): string => `${source} ${relation} ${target}`;

/** The edges that an artifact file can state, as against an action index. */
export const referencesOf = ({ edges }: Wiring): DoctrineEdge[] =>
  edges.filter(({ source }) => kindOf(source) !== 'action');

export function compareEdges(a: DoctrineEdge, b: DoctrineEdge): number {
  return compareText(a.source, b.source) || compareText(a.target, b.target) || compareText(a.relation, b.relation);
}

/** Stacks layers, the lowest first. A higher one may add nodes and edges and give a node a new label. */
export function mergeLayers(layers: readonly Wiring[]): DoctrineGraph {
  const nodes = new Map<string, DoctrineNode>();
  const leaving = new Map<string, DoctrineEdge[]>();
  for (const layer of layers) {
    for (const node of layer.nodes) {
      const known = nodes.get(node.urn);
      nodes.set(node.urn, known ? { ...known, label: node.label ?? known.label } : node);
    }
    for (const edge of layer.edges) append(leaving, edge.source, edge);
  }
  return { nodes, leaving };
}

/** The step of a walk along one relation. It is sorted, so that the order of a file changes no answer. */
export function along(graph: DoctrineGraph, relation: string): (urn: string) => string[] {
  return (urn) =>
    sortedUnique((graph.leaving.get(urn) ?? []).flatMap((edge) => (edge.relation === relation ? edge.target : [])));
}

export function urnsOfKind(graph: DoctrineGraph, kind: string): string[] {
  return [...graph.nodes.keys()].filter((urn) => kindOf(urn) === kind).sort();
}
