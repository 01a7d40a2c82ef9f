import { append, sortedUnique } from '../collections.ts';
import { count, sample } from '../output/words.ts';
import { extensionOf } from '../paths.ts';
import type { Project } from '../project.ts';
import { perSnapshot, type Snapshot } from '../store/snapshot.ts';
import { builtin } from './builtin.ts';
import { takeCensus, type UnmappedSource } from './census.ts';
import { type Backend, type FileNode, isInternal } from './contract.ts';

export interface CodeGraph {
  readonly backend: Backend;
  readonly files: ReadonlyMap<string, FileNode>;
  /** The files with an edge to each file. */
  readonly dependents: ReadonlyMap<string, readonly string[]>;
  readonly unmapped: UnmappedSource;
}

/** What an answer from the graph may be missing. */
export interface BlindSpots {
  readonly unread: readonly { readonly file: string; readonly reason: string }[];
  readonly unmapped_source: UnmappedSource;
}

const ASSET: FileNode = { language: 'asset', exports: [], imports: [] };
const NEVER_SOURCE = /(^|\/)(node_modules|\.troth)\//;

export function internalImports(node: FileNode | undefined): string[] {
  return sortedUnique((node?.imports ?? []).map((edge) => edge.to).filter(isInternal));
}

/** The graph of a snapshot. Only files that the cache has not seen are read. */
export const loadGraph = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<CodeGraph> => {
  const backend = builtin;
  const readable: string[] = [];
  const others: string[] = [];
  for (const path of [...snapshot.files.keys()].sort()) {
    if (!NEVER_SOURCE.test(path)) (backend.languages.has(extensionOf(path)) ? readable : others).push(path);
  }
  const files = await backend.extract(project, snapshot, readable);
  const dependents = new Map<string, string[]>();
  for (const [path, node] of files) {
    for (const target of internalImports(node)) {
      if (!files.has(target)) files.set(target, ASSET);
      append(dependents, target, path);
    }
  }
  return { backend, files, dependents, unmapped: takeCensus(others) };
});

export function blindSpots(graph: CodeGraph): BlindSpots {
  const unread = [...graph.files].flatMap(([file, { problem }]) => (problem ? [{ file, reason: problem }] : []));
  return { unread, unmapped_source: graph.unmapped };
}

export function describeBlindSpots({ unread, unmapped_source: unmapped }: BlindSpots): string[] {
  const notes = unread.slice(0, 10).map(({ file, reason }) => `${file} could not be read in full: ${reason}`);
  if (unread.length > notes.length)
    notes.push(`${count(unread.length - notes.length, 'more file')} could not be read; --format json lists them`);
  if (unmapped.files > 0) {
    const kinds = Object.entries(unmapped.extensions).map(([extension, files]) => `${files} ${extension}`);
    notes.push(`not in the graph, which cannot read them: ${kinds.join(', ')} (in ${sample(unmapped.directories)})`);
  }
  return notes;
}
