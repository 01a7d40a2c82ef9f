import { compareText, once, sortedUnique } from '../base/collections.ts';
import { errorMessage, TrothError } from '../base/errors.ts';
import { count, sample } from '../base/output/words.ts';
import { type Backend, type FileNode, isInternal, type OutsideRoot } from '../languages/contract.ts';
import { isSource } from '../languages/product-code.ts';
import { readLinks, withLinkedSources } from '../languages/resolving/links.ts';
import { outsideRoots } from '../languages/resolving/outside.ts';
import type { Project } from '../repo/project.ts';
import { readSettings } from '../repo/settings.ts';
import { perSnapshot, type Snapshot } from '../repo/snapshot.ts';
import { openBackend } from './backends.ts';
import { builtin } from './builtin.ts';
import type { UnmappedSource } from './census.ts';
import type { CheckedNode } from './extraction.ts';
import { extractIncrementally } from './incremental.ts';
import { type ReverseIndex, reverseIndex } from './reverse-index.ts';
import { directoryWarnings, isSourceByDefault } from './scope.ts';

export interface Unread {
  readonly file: string;
  readonly reason: string;
}

/** Why the backend that the settings name is not the one that answered. */
interface Fallback {
  readonly from: string;
  readonly reason: string;
  readonly fix?: string | undefined;
}

export interface CodeGraph {
  readonly backend: Backend;
  readonly fallback?: Fallback;
  readonly files: ReadonlyMap<string, FileNode>;
  /** The files with an edge to each file, sorted. */
  readonly dependents: ReadonlyMap<string, readonly string[]>;
  /** The same by numbers, which is far quicker to walk. */
  readonly reverse: ReverseIndex;
  readonly unread: readonly Unread[];
  readonly unmapped: UnmappedSource;
  /** How many source files `.trothignore` and the `directories` setting leave out. */
  readonly excludedSources: number;
  readonly outside: readonly OutsideRoot[];
  readonly escapingLinks: readonly string[];
  readonly ignoredSettings: readonly string[];
}

export type BareGraph = Omit<CodeGraph, 'files'> & { readonly files: ReadonlyMap<string, unknown> };

type Extent = 'bare' | 'usual' | 'whole';

/** What an answer from the graph may be missing. A key with nothing to say is absent, except the first two. */
export interface BlindSpots {
  readonly unread: readonly Unread[];
  readonly unmapped_source: UnmappedSource;
  readonly degraded_from?: string;
  readonly degraded_reason?: string;
  readonly degraded_fix?: string | undefined;
  readonly outside_not_looked?: readonly string[];
  readonly escaping_links?: readonly string[];
  readonly ignored_settings?: readonly string[];
}

const ASSET: CheckedNode = { language: 'asset', exports: [], imports: [], number: -1, targets: [] };

export function internalImports(node: FileNode | undefined): string[] {
  return sortedUnique((node?.imports ?? []).map((edge) => edge.to).filter(isInternal));
}

/** The graph that one backend gives. Scope, validation and the reverse index are added here, the same for all. */
export async function graphFrom(
  project: Project,
  snapshot: Snapshot,
  backend: Backend,
  extent: Extent = 'usual',
): Promise<CodeGraph> {
  const settings = await readSettings(project, snapshot);
  const { roots, warnings } = outsideRoots(project.root, settings.outside ?? {});
  const job = {
    project,
    backend,
    isWhole: extent === 'whole',
    isBare: extent === 'bare',
    outside: roots,
    ...withLinkedSources(project, snapshot),
  };
  const extraction = await extractIncrementally(job);
  const { paths, nodes, consulted, excluded, unmapped } = extraction;
  const reverse = reverseIndex(extraction);
  const unread = [...consulted].flatMap(([file, reason]) => (reason ? [{ file, reason }] : []));
  const isNode = new Uint8Array(paths.length);
  nodes.forEach(({ number, problem }, file) => {
    if (problem) unread.push({ file, reason: problem });
    isNode[number] = 1;
  });
  paths.forEach((path, number) => {
    if (!isNode[number] && reverse.dependentsOf(number).length > 0) nodes.set(path, ASSET);
  });
  const dependents = once(() => {
    const named = (number: number): string[] =>
      Array.from(reverse.dependentsOf(number), (each) => paths[each] as string);
    return new Map(paths.map((path, number) => [path, named(number)] as const).filter(([, own]) => own.length > 0));
  });
  return {
    backend,
    files: nodes,
    reverse,
    get dependents() {
      return dependents();
    },
    unread: unread.sort((a, b) => compareText(a.file, b.file)),
    unmapped,
    excludedSources: [...excluded].filter((path) => isSource(path) && isSourceByDefault(path)).length,
    outside: roots,
    escapingLinks: readLinks(project, snapshot).escaping,
    ignoredSettings: [...settings.warnings, ...directoryWarnings(settings.directories ?? {}), ...warnings],
  };
}

async function chosenGraph(project: Project, snapshot: Snapshot, extent: Extent): Promise<CodeGraph> {
  const from = (await readSettings(project, snapshot)).substrate?.backend ?? builtin.name;
  const backend = await openBackend(project, snapshot, from);
  const fallBack = async (reason: string, fix?: string): Promise<CodeGraph> => ({
    ...(await graphFrom(project, snapshot, builtin, extent)),
    fallback: { from, reason, fix },
  });
  if ('unusable' in backend) return fallBack(backend.unusable, backend.fix);
  try {
    return await graphFrom(project, snapshot, backend, extent);
  } catch (error) {
    if (backend === builtin) throw error;
    return fallBack(errorMessage(error), error instanceof TrothError ? error.fix : undefined);
  }
}

/** The graph of a snapshot, from the backend that its settings name or else the built-in one. Only edited files are read. */
export const loadGraph = perSnapshot((project: Project, snapshot) => chosenGraph(project, snapshot, 'usual'));

/** The same without each file's imports and exports, which are most of a stored graph. */
export const loadBareGraph: (project: Project, snapshot: Snapshot) => Promise<BareGraph> = perSnapshot(
  (project: Project, snapshot) => chosenGraph(project, snapshot, 'bare'),
);

/** The graph with the source that the settings leave out. That code still runs, so it counts for what a flaw can reach. */
export const loadWholeGraph = perSnapshot(async (project: Project, snapshot): Promise<CodeGraph> => {
  const graph = await loadGraph(project, snapshot);
  return graph.excludedSources === 0 ? graph : chosenGraph(project, snapshot, 'whole');
});

/** Whether the project has source, none of which is in the graph. No answer from such a graph is a success. */
export function isBlind({ files, unmapped, excludedSources }: BareGraph): boolean {
  return files.size === 0 && unmapped.files + excludedSources > 0;
}

export function blindSpots(graph: BareGraph): BlindSpots {
  const { backend, fallback, outside, escapingLinks, ignoredSettings } = graph;
  return {
    unread: graph.unread,
    unmapped_source: graph.unmapped,
    ...(fallback && { degraded_from: fallback.from, degraded_reason: fallback.reason, degraded_fix: fallback.fix }),
    ...(outside.length > 0 && !backend.looksOutside && { outside_not_looked: outside.map(({ alias }) => alias) }),
    ...(escapingLinks.length > 0 && { escaping_links: escapingLinks }),
    ...(ignoredSettings.length > 0 && { ignored_settings: ignoredSettings }),
  };
}

const MAX_NAMED = 10;

export function describeBlindSpots(spots: BlindSpots): string[] {
  const { unread, unmapped_source: unmapped, degraded_from: wanted, degraded_fix: fix } = spots;
  const kinds = Object.entries(unmapped.extensions).map(([extension, files]) => `${files} ${extension}`);
  return [
    wanted &&
      `the built-in backend answered, since ${wanted} cannot be used: ${spots.degraded_reason}${fix ? `\n  ${fix}` : ''}`,
    ...(spots.ignored_settings ?? []),
    ...unread.slice(0, MAX_NAMED).map(({ file, reason }) => `${file} could not be read in full: ${reason}`),
    unread.length > MAX_NAMED &&
      `${count(unread.length - MAX_NAMED, 'more file')} could not be read; --format json lists them`,
    unmapped.files > 0 &&
      `not in the graph, which cannot read them: ${kinds.join(', ')} (in ${sample(unmapped.directories)})`,
    spots.outside_not_looked &&
      `outside roots: not looked, since this backend does not consult them (${sample(spots.outside_not_looked)})`,
    spots.escaping_links && `links that leave the project are not followed: ${sample(spots.escaping_links)}`,
  ].filter((note) => typeof note === 'string');
}
