import { append, compareText } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { didYouMean } from '../../base/output/closest.ts';
import { VOCABULARY } from '../../base/vocabulary/knowledge.ts';
import { walk } from '../../base/walk.ts';
import type { KnowledgeNode, Link } from './compile.ts';
import { BY_USE } from './config.ts';
import type { SearchIndex } from './search-index.ts';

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

/** The step of a walk along links of some types, in either direction. */
function across({ starts, neighbours, linkTypes }: SearchIndex, types: readonly string[]): (node: number) => number[] {
  const isFollowed = VOCABULARY.EdgeType.map((type) => types.includes(type));
  return (node) => {
    const start = starts[node] as number;
    return neighbours.slice(start, starts[node + 1]).filter((_, at) => isFollowed[linkTypes[start + at] as number]);
  };
}

/** The best nodes around those that have one of the tags: first those with a pitfall, then the rest. */
export function rank(index: SearchIndex, { tags, role, depth }: Query): Selected[] {
  const { ids, domains, confidences, activations, loadable, config } = index;
  const profile = config.query_roles[role];
  if (!profile) throw new TrothError(`"query_roles" in the knowledge configuration has no ${role}`);
  const wanted = new Set(tags);
  const seeds = index.tagged.flatMap(([tag, nodes]) => (wanted.has(tag) ? nodes : [])).sort((a, b) => a - b);

  const near = walk(seeds, across(index, VOCABULARY.EdgeType), depth);
  const isUsable = (node: number): boolean => near.has(node) && loadable[node] === true;
  const forRole = across(index, profile.edge_types);
  const reached =
    profile.edge_types.length > 0 ? walk(seeds.filter(isUsable), (node) => forRole(node).filter(isUsable)) : near;

  const countsUse = (profile.rank_formula ?? BY_USE) === BY_USE;
  const ranked = [...reached.keys()]
    .filter(isUsable)
    .map((node) => {
      const [domain, confidence] = [domains[node] as string, confidences[node] as number];
      const use = countsUse ? (activations[node] as number) + 1 : 1;
      return {
        node,
        domain,
        confidence,
        score: confidence * use * (profile.prefer_domains.includes(domain) ? PREFERRED_DOMAIN_BOOST : 1),
      };
    })
    .sort((a, b) => b.score - a.score || a.node - b.node);

  const {
    max_nodes_per_loadout: limit,
    max_pitfall_nodes: pitfallLimit,
    min_confidence_threshold: threshold,
  } = config.loadout;
  const hazardous = new Set<string | undefined>(index.pitfalls.flatMap(({ source, target }) => [source, target]));
  const pitfalls = ranked.filter(({ node }) => hazardous.has(ids[node])).slice(0, pitfallLimit);
  const others = ranked.filter(
    ({ node, domain, confidence }) =>
      !hazardous.has(ids[node]) && !profile.exclude_domains.includes(domain) && confidence >= threshold,
  );
  return [...pitfalls, ...others].slice(0, Math.max(limit, pitfalls.length)).map(({ node: number }) => {
    const node = index.nodeAt(number);
    const own = node.tags.filter((tag) => wanted.has(tag)).sort();
    const why = own.length > 0 ? `tagged ${own.join(', ')}` : `linked to ${ids[reached.get(number)?.via as number]}`;
    return { node, kind: 'advisory', reasons: [why] };
  });
}

/** The loadable nodes that these name in `load_with`, one hop only, in order of id. */
export function companions(
  index: SearchIndex,
  chosen: readonly Selected[],
  taken: readonly Selected[] = chosen,
): Selected[] {
  const reasons = new Map<string, string[]>();
  for (const { node } of chosen)
    for (const id of new Set(node.written?.load_with)) append(reasons, id, `loads with ${node.id}`);
  for (const { node } of taken) reasons.delete(node.id);
  return [...reasons.keys()].sort().flatMap((id) => {
    const number = index.ids.indexOf(id);
    return index.loadable[number]
      ? { node: index.nodeAt(number), kind: 'coactivated', reasons: reasons.get(id)?.sort() ?? [] }
      : [];
  });
}

/** A ranking, never a proof: nothing that it gives is required, and what it leaves out may still matter. */
export function query(index: SearchIndex, question: Query): Selected[] {
  const ranked = rank(index, question);
  return [...ranked, ...companions(index, ranked)];
}

export function unknownTags({ tagged }: SearchIndex, tags: readonly string[]): string[] {
  const known = new Set(tagged.map(([tag]) => tag));
  return tags.filter((tag) => !known.has(tag)).map((tag) => `no node has the tag "${tag}"${didYouMean(tag, known)}`);
}

/** The pitfall edges among `links` that touch any of these nodes. */
export function pitfallsAround(links: readonly Link[], selected: readonly Selected[]): Link[] {
  const ids = new Set(selected.map(({ node }) => node.id));
  return links
    .filter(({ type, source, target }) => type === 'pitfall' && (ids.has(source) || ids.has(target)))
    .sort((a, b) => compareText(a.source, b.source) || compareText(a.target, b.target) || compareText(a.note, b.note));
}
