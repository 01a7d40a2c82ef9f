import { memoize } from '../base/collections.ts';
import { type Step, walk } from '../base/walk.ts';
import { type Edge, type FileNode, isInternal } from '../languages/contract.ts';
import type { Project } from '../repo/project.ts';
import { perSnapshot, type Snapshot } from '../repo/snapshot.ts';
import { builtin } from './builtin.ts';

/** The part of the graph that some files reach at run time. */
export interface RunTimeImports {
  node(path: string): FileNode | undefined;
  edges(path: string): readonly Edge[];
  /** The project files that one file loads directly. */
  loadedBy(path: string): readonly string[];
  /** A file and all that it loads. */
  closure(path: string): ReadonlyMap<string, Step<string>>;
}

const nodesOf = perSnapshot(() => new Map<string, FileNode | undefined>());

/**
 * Reads only what `roots` reach. The gates use this rather than the code graph: a setting that narrows the graph, or
 * picks its backend, must not be able to hide a dependency from them.
 */
export async function runTimeImports(
  project: Project,
  snapshot: Snapshot,
  roots: Iterable<string>,
): Promise<RunTimeImports> {
  const nodes = nodesOf(project, snapshot);
  const edges = (path: string): readonly Edge[] => nodes.get(path)?.imports ?? [];
  const loadedBy = memoize((path: string) =>
    edges(path).flatMap((edge) => (!edge.typeOnly && isInternal(edge.to) ? [edge.to] : [])),
  );
  const unseen = (paths: Iterable<string>): string[] => [...new Set(paths)].filter((path) => !nodes.has(path));
  for (let level = unseen(roots); level.length > 0; level = unseen(level.flatMap(loadedBy))) {
    const found = await builtin.extract(project, snapshot, level);
    for (const path of level) nodes.set(path, found.get(path));
  }
  return { node: (path) => nodes.get(path), edges, loadedBy, closure: memoize((path) => walk([path], loadedBy)) };
}
