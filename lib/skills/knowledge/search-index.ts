import { append, compareText } from '../../base/collections.ts';
import { VOCABULARY } from '../../base/vocabulary/knowledge.ts';
import type { Project } from '../../repo/project.ts';
import { blindSpotsOf, compile, isLoadable, type Knowledge, type KnowledgeNode, type Link } from './compile.ts';
import type { Config } from './config.ts';
import { listSources, parseSources, requireSound } from './sources.ts';

/**
 * What ranking needs of every node, as flat lists. They load many times faster than an object for each node and link.
 * A node's number is its place in order of id.
 */
interface Columns {
  readonly ids: readonly string[];
  readonly domains: readonly string[];
  readonly confidences: readonly number[];
  readonly activations: readonly number[];
  readonly loadable: readonly boolean[];
  readonly tagged: readonly [tag: string, nodes: number[]][];
  /** Node n's links, in either direction, lie from `starts[n]` to `starts[n + 1]` in the next two lists. */
  readonly starts: readonly number[];
  readonly neighbours: readonly number[];
  /** Places in the list of edge types. */
  readonly linkTypes: readonly number[];
  readonly pitfalls: readonly Link[];
  /** What an answer may be missing. */
  readonly notes: readonly string[];
}

export interface SearchIndex extends Columns {
  readonly config: Config;
  readonly folder: string;
  nodeAt(number: number): KnowledgeNode;
}

const SLOT = 'knowledge-index';

export function indexOf(knowledge: Knowledge): SearchIndex {
  const nodes = [...knowledge.nodes.values()].sort((a, b) => compareText(a.id, b.id));
  const numbers = new Map(nodes.map(({ id }, number) => [id, number]));
  const tagged = new Map<string, number[]>();
  for (const [number, { tags }] of nodes.entries()) for (const tag of tags) append(tagged, tag, number);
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

/** One line each: the state of the files that it was made from, the columns, and every node. */
export function storeIndex(project: Project, knowledge: Knowledge): void {
  const { nodeAt, ...columns } = indexOf(knowledge);
  const records = [columns, ...columns.ids.map((_, number) => nodeAt(number))].map((record) => JSON.stringify(record));
  project.cache.slot(SLOT).write(`${[knowledge.sources.state, ...records].join('\n')}\n`);
}

function lineOf(bytes: Buffer, number: number): string {
  let start = 0;
  for (let passed = 0; passed < number; passed++) start = bytes.indexOf(10, start) + 1;
  return bytes.toString('utf8', start, bytes.indexOf(10, start));
}

/** The index that `build` stored if no file has changed since, and otherwise a new one. */
export async function openIndex(project: Project, vault: string | undefined): Promise<SearchIndex> {
  const listing = requireSound(await listSources(project, vault));
  const stored = project.cache.slot(SLOT).read();
  if (!stored || lineOf(stored, 0) !== listing.state)
    return indexOf(compile(requireSound(await parseSources(project, listing))));
  return { ...JSON.parse(lineOf(stored, 1)), nodeAt: (number) => JSON.parse(lineOf(stored, number + 2)) };
}
