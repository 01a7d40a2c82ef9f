import { append, compareText } from '../collections.ts';
import { TrothError } from '../errors.ts';
import { walk } from '../graph/walk.ts';
import { isLoadable, type Knowledge, type KnowledgeNode, type Link } from './compile.ts';
import { BY_USE } from './config.ts';

export const SELECTION_CLASSES = ['required', 'coactivated', 'advisory'] as const;
export const DEFAULT_DEPTH = 2;
const PREFERRED_DOMAIN_BOOST = 1.5;

export interface Selected {
  readonly node: KnowledgeNode;
  readonly kind: (typeof SELECTION_CLASSES)[number];
  readonly reasons: readonly string[];
}

export interface Query {
  readonly tags: readonly string[];
  readonly role: string;
  readonly depth: number;
}

function neighbours(links: readonly Link[]): (id: string) => string[] {
  const adjacent = new Map<string, string[]>();
  for (const { source, target } of links) {
    append(adjacent, source, target);
    append(adjacent, target, source);
  }
  return (id) => adjacent.get(id)?.sort() ?? [];
}

/** The best nodes around those that have one of the tags: first those with a pitfall, then the rest. */
export function rank({ nodes, links, sources: { config } }: Knowledge, { tags, role, depth }: Query): Selected[] {
  const profile = config.query_roles[role];
  if (!profile) throw new TrothError(`"query_roles" in the knowledge configuration has no ${role}`);
  const nodeOf = (id: string): KnowledgeNode => nodes.get(id) as KnowledgeNode;
  const wanted = new Set(tags);
  const seeds = [...nodes.values()].flatMap((node) => (node.tags.some((tag) => wanted.has(tag)) ? node.id : [])).sort();
  if (seeds.length === 0) return [];

  const near = walk(seeds, neighbours(links), depth);
  const usable = new Set([...near.keys()].filter((id) => isLoadable(nodeOf(id))));
  const followed = links.filter(
    ({ source, target, type }) => usable.has(source) && usable.has(target) && profile.edge_types.includes(type),
  );
  const reached =
    profile.edge_types.length > 0
      ? walk(
          seeds.filter((id) => usable.has(id)),
          neighbours(followed),
        )
      : near;

  const scoreOf = ({ confidence, experience, domain }: KnowledgeNode): number =>
    confidence *
    ((profile.rank_formula ?? BY_USE) === BY_USE ? (experience?.activations ?? 0) + 1 : 1) *
    (profile.prefer_domains.includes(domain) ? PREFERRED_DOMAIN_BOOST : 1);
  const ranked = [...usable]
    .filter((id) => reached.has(id))
    .map(nodeOf)
    .sort((a, b) => scoreOf(b) - scoreOf(a) || compareText(a.id, b.id));

  const {
    max_nodes_per_loadout: limit,
    max_pitfall_nodes: pitfallLimit,
    min_confidence_threshold: threshold,
  } = config.loadout;
  const hazardous = new Set(
    links.filter(({ type }) => type === 'pitfall').flatMap(({ source, target }) => [source, target]),
  );
  const pitfalls = ranked.filter(({ id }) => hazardous.has(id)).slice(0, pitfallLimit);
  const others = ranked.filter(
    ({ id, domain, confidence }) =>
      !hazardous.has(id) && !profile.exclude_domains.includes(domain) && confidence >= threshold,
  );
  return [...pitfalls, ...others].slice(0, Math.max(limit, pitfalls.length)).map((node) => {
    const own = node.tags.filter((tag) => wanted.has(tag)).sort();
    const why = own.length > 0 ? `tagged ${own.join(', ')}` : `linked to ${reached.get(node.id)?.via}`;
    return { node, kind: 'advisory', reasons: [why] };
  });
}

/** The loadable nodes that these name in `load_with`, one hop only, in order of id. */
export function companions(
  { nodes }: Knowledge,
  chosen: readonly Selected[],
  taken: readonly Selected[] = chosen,
): Selected[] {
  const reasons = new Map<string, string[]>();
  for (const { node } of chosen)
    for (const id of new Set(node.written?.load_with)) append(reasons, id, `loads with ${node.id}`);
  for (const { node } of taken) reasons.delete(node.id);
  return [...reasons.keys()].sort().flatMap((id) => {
    const node = nodes.get(id);
    return node && isLoadable(node) ? { node, kind: 'coactivated', reasons: reasons.get(id)?.sort() ?? [] } : [];
  });
}

/** A ranking, never a proof: nothing that it gives is required, and what it leaves out may still matter. */
export function query(knowledge: Knowledge, question: Query): Selected[] {
  const ranked = rank(knowledge, question);
  return [...ranked, ...companions(knowledge, ranked)];
}

/** The pitfall edges that touch any of these nodes. */
export function pitfallsAround({ links }: Knowledge, selected: readonly Selected[]): Link[] {
  const ids = new Set(selected.map(({ node }) => node.id));
  return links
    .filter(({ type, source, target }) => type === 'pitfall' && (ids.has(source) || ids.has(target)))
    .sort((a, b) => compareText(a.source, b.source) || compareText(a.target, b.target) || compareText(a.note, b.note));
}
