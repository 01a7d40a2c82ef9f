import { append, compareText } from '../../base/collections.ts';
import { VOCABULARY } from '../../base/vocabulary/knowledge.ts';
import type { Project } from '../../repo/project.ts';
import { blindSpotsOf, compile, isLoadable, type Knowledge, type KnowledgeNode, type Link } from './compile.ts';
import type { Config } from './config.ts';
import { wordsFinding } from './mirror-search.ts';
import { listSources, parseSources, requireSound } from './sources.ts';

/**
 * What ranking needs of every node, as flat lists. They load many times faster than an object for each node and link.
 * A node's number is its place in order of id.
 */
export interface SearchIndex {
  readonly ids: readonly string[];
  readonly domains: readonly string[];
  readonly confidences: readonly number[];
  readonly activations: readonly number[];
  readonly loadable: readonly boolean[];
  readonly tagged: readonly [tag: string, nodes: number[]][];
  /** The mirrors that each word finds. A mirror has no tags, and would crowd out written nodes if it had. */
  readonly mirrored: readonly [word: string, nodes: number[]][];
  /** Node n's links, in either direction, lie from `starts[n]` to `starts[n + 1]` in the next two lists. */
  readonly starts: readonly number[];
  readonly neighbours: readonly number[];
  /** Places in the list of edge types. */
  readonly linkTypes: readonly number[];
  readonly pitfalls: readonly Link[];
  /** What an answer may be missing. */
  readonly notes: readonly string[];
  readonly config: Config;
  readonly folder: string;
  nodeAt(number: number): KnowledgeNode;
}

/** `state` is that of the files that the index was made from. */
const slotOf = ({ cache }: Project) =>
  cache.slot<Omit<SearchIndex, 'nodeAt'> & { state: string }, KnowledgeNode>('knowledge-index');

export function indexOf(knowledge: Knowledge): SearchIndex {
  const nodes = [...knowledge.nodes.values()].sort((a, b) => compareText(a.id, b.id));
  const numbers = new Map(nodes.map(({ id }, number) => [id, number]));
  const tagged = new Map<string, number[]>();
  for (const [number, { tags }] of nodes.entries()) for (const tag of tags) append(tagged, tag, number);
  const mirrored = new Map<string, number[]>();
  for (const [number, { mirror }] of nodes.entries())
    for (const word of mirror ? wordsFinding(mirror) : []) append(mirrored, word, number);
  const touching = new Map<string, Link[]>();
  for (const link of knowledge.links) {
    append(touching, link.source, link);
    append(touching, link.target, link);
  }
  const [starts, neighbours, linkTypes] = [[0], [] as number[], [] as number[]];
  for (const { id } of nodes) {
    for (const { source, target, type } of touching.get(id) ?? []) {
      neighbours.push(numbers.get(source === id ? target : source) as number);
      linkTypes.push(VOCABULARY.EdgeType.indexOf(type));
    }
    starts.push(neighbours.length);
  }
  return {
    ids: nodes.map(({ id }) => id),
    domains: nodes.map(({ domain }) => domain),
    confidences: nodes.map(({ confidence }) => confidence),
    activations: nodes.map(({ experience }) => experience?.activations ?? 0),
    loadable: nodes.map(isLoadable),
    tagged: [...tagged],
    mirrored: [...mirrored],
    starts,
    neighbours,
    linkTypes,
    pitfalls: knowledge.links.filter(({ type }) => type === 'pitfall'),
    notes: blindSpotsOf(knowledge),
    config: knowledge.sources.config,
    folder: knowledge.sources.place.folder,
    nodeAt: (number) => nodes[number] as KnowledgeNode,
  };
}

export function storeIndex(project: Project, knowledge: Knowledge): void {
  const { nodeAt, ...columns } = indexOf(knowledge);
  const nodes = columns.ids.map((_, number) => nodeAt(number));
  slotOf(project).write({ ...columns, state: knowledge.sources.state }, nodes);
}

/** The index that `build` stored if no file has changed since, and otherwise a new one. */
export async function openIndex(project: Project, vault: string | undefined): Promise<SearchIndex> {
  const listing = requireSound(await listSources(project, vault));
  const stored = slotOf(project).read();
  if (stored?.header.state === listing.state) return { ...stored.header, nodeAt: stored.row };
  return indexOf(compile(requireSound(await parseSources(project, listing))));
}
