import { sortedUnique } from '../collections.ts';
import type { Project } from '../project.ts';
import type { Change } from '../store/change.ts';
import { type CodeGraph, loadGraph } from './code-graph.ts';
import { walk } from './walk.ts';

export interface Impact {
  readonly input_files: readonly string[];
  readonly direct_dependents: readonly string[];
  readonly transitive_dependents: readonly string[];
  /** The inputs and all their dependents. */
  readonly all_affected: readonly string[];
  readonly not_in_graph: readonly string[];
}

/** The blast radius of files. An edge in any of the graphs counts, so a base graph adds the dependents of deleted files. */
export function impactOf(graphs: readonly CodeGraph[], paths: Iterable<string>): Impact {
  const inputs = sortedUnique(paths);
  const reached = [...walk(inputs, (path) => graphs.flatMap((graph) => graph.dependents.get(path) ?? []))];
  const at = (wanted: (depth: number) => boolean): string[] =>
    reached.flatMap(([path, { depth }]) => (wanted(depth) ? [path] : [])).sort();
  return {
    input_files: inputs,
    direct_dependents: at((depth) => depth === 1),
    transitive_dependents: at((depth) => depth > 1),
    all_affected: at(() => true),
    not_in_graph: inputs.filter((path) => !graphs.some((graph) => graph.files.has(path))),
  };
}

export async function impactOfChange(project: Project, change: Change): Promise<Impact> {
  const snapshots = change.deleted.length > 0 ? [change.head, change.base] : [change.head];
  return impactOf(await Promise.all(snapshots.map((snapshot) => loadGraph(project, snapshot))), change.paths);
}
