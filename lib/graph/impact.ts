import { sortedUnique } from '../base/collections.ts';
import { walk } from '../base/walk.ts';
import type { Change } from '../repo/change.ts';
import { findCommit } from '../repo/git/repository.ts';
import { commitSnapshot } from '../repo/git-snapshots.ts';
import type { Project } from '../repo/project.ts';
import { filesUnder, type Snapshot } from '../repo/snapshot.ts';
import { type BareGraph, loadGraph } from './code-graph.ts';
import { numberIn } from './extraction.ts';
import type { ReverseIndex } from './reverse-index.ts';

export interface Impact {
  readonly input_files: readonly string[];
  readonly direct_dependents: readonly string[];
  readonly transitive_dependents: readonly string[];
  /** The inputs and all their dependents. */
  readonly all_affected: readonly string[];
  readonly not_in_graph: readonly string[];
}

/** The files that some reach, sorted, and how many edges away each is. */
type Reach = readonly [paths: string[], depths: number[]];

function reachByPaths(graphs: readonly BareGraph[], inputs: readonly string[]): Reach {
  const reached = walk(inputs, (path) => graphs.flatMap((graph) => graph.dependents.get(path) ?? []));
  const paths = [...reached.keys()].sort();
  return [paths, paths.map((path) => reached.get(path)?.depth ?? 0)];
}

function reachByNumbers({ paths, dependentsOf }: ReverseIndex, inputs: readonly string[]): Reach {
  const reached = walk(
    inputs.map((path) => numberIn(paths, path)),
    dependentsOf,
  );
  const numbers = [...Int32Array.from(reached.keys()).sort()];
  return [numbers.map((number) => paths[number] as string), numbers.map((number) => reached.get(number)?.depth ?? 0)];
}

/** The blast radius of files. An edge in any of the graphs counts, so a base graph adds the dependents of deleted files. */
export function impactOf(graphs: readonly BareGraph[], paths: Iterable<string>): Impact {
  const inputs = sortedUnique(paths);
  const index = graphs.length === 1 ? graphs[0]?.reverse : undefined;
  const isNumbered = index && inputs.every((path) => index.paths[numberIn(index.paths, path)] === path);
  const [affected, depths] = isNumbered ? reachByNumbers(index, inputs) : reachByPaths(graphs, inputs);
  return {
    input_files: inputs,
    direct_dependents: affected.filter((_, index) => depths[index] === 1),
    transitive_dependents: affected.filter((_, index) => (depths[index] as number) > 1),
    all_affected: affected,
    not_in_graph: inputs.filter((path) => !graphs.some((graph) => graph.files.has(path))),
  };
}

export type Load = (project: Project, snapshot: Snapshot) => Promise<BareGraph>;

export async function impactOfChange(project: Project, change: Change, load: Load = loadGraph): Promise<Impact> {
  const snapshots = change.deleted.length > 0 ? [change.head, change.base] : [change.head];
  return impactOf(await Promise.all(snapshots.map((snapshot) => load(project, snapshot))), change.paths);
}

/** The blast radius of files and folders as a person names them. One that is gone is looked up in the last commit. */
export async function impactOfPaths(
  project: Project,
  head: Snapshot,
  paths: readonly string[],
  load: Load = loadGraph,
): Promise<Impact> {
  const filesAt = (snapshot: Snapshot, path: string): string[] =>
    snapshot.files.has(path) ? [path] : filesUnder(snapshot, path);
  const gone = paths.filter((path) => filesAt(head, path).length === 0);
  const { repository } = project;
  const base = repository && gone.length > 0 ? commitSnapshot(repository, findCommit(repository, 'HEAD')) : undefined;
  const snapshots = base && gone.some((path) => filesAt(base, path).length > 0) ? [head, base] : [head];
  const files = paths.flatMap(
    (path) => snapshots.map((snapshot) => filesAt(snapshot, path)).find((found) => found.length > 0) ?? [path],
  );
  return impactOf(await Promise.all(snapshots.map((snapshot) => load(project, snapshot))), files);
}
