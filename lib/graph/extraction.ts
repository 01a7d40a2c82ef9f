import { countBefore } from '../base/collections.ts';
import { extensionOf } from '../base/paths.ts';
import {
  type Backend,
  type Edge,
  type FileNode,
  isInternal,
  type OutsideRoot,
  type Surroundings,
} from '../languages/contract.ts';
import { impliedEdge } from '../languages/imports.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { takeCensus, type UnmappedSource } from './census.ts';
import { isSourceByDefault, readScope } from './scope.ts';

/** A file whose edges have been checked. */
export interface CheckedNode extends FileNode {
  /** Its own number, and those of the project files that its edges lead to, each once. */
  readonly number: number;
  readonly targets: readonly number[];
}

/** What one backend made of one snapshot. */
export interface Extraction {
  /** All the snapshot's files in order. A file's place here is its number, by which large graphs are walked. */
  readonly paths: readonly string[];
  /** In the order of their paths. */
  readonly nodes: Map<string, CheckedNode>;
  /** The configuration files that it rests on, each with why it could not be read, or else ''. */
  readonly consulted: Map<string, string>;
  /** The files that the scope leaves out. */
  readonly excluded: ReadonlySet<string>;
  readonly unmapped: UnmappedSource;
}

export interface Job {
  readonly project: Project;
  readonly snapshot: Snapshot;
  readonly backend: Backend;
  readonly outside: readonly OutsideRoot[];
  /** Set if `.trothignore` and the `directories` setting may add files, but leave none out. */
  readonly isWhole: boolean;
  /** Set if no file's `imports` or `exports` will be looked at. */
  readonly isBare: boolean;
  /** The file that each source file that is a symbolic link leads to. */
  readonly linked: ReadonlyMap<string, string>;
}

/** Where a path stands, or would stand, among sorted ones. */
export const numberIn = (paths: readonly string[], path: string): number => countBefore(paths, (each) => each < path);

function faultOf({ backend, snapshot }: Job, { to, kind, provenance }: Edge): string | undefined {
  if (!backend.relations.includes(kind)) return `an edge of the undeclared kind "${kind}"`;
  if (provenance !== 'extracted' && provenance !== 'inferred')
    return `an edge of the unknown provenance "${provenance}"`;
  return snapshot.files.has(to) || !isInternal(to) ? undefined : `an edge to ${to}, which is not a file`;
}

/** No backend is trusted to keep the contract: what breaks it is left out, and the file is named as not read in full. */
function check(job: Job, { excluded, paths }: Extraction, path: string, node: FileNode | undefined): CheckedNode {
  const { name, languages } = job.backend;
  const imports: Edge[] = [];
  const targets = new Set<number>();
  let problem = node ? node.problem : `the ${name} backend gave no answer for it`;
  const real = job.linked.get(path);
  const edges = node?.imports ?? [];
  for (const edge of real ? [...edges, impliedEdge(real)] : edges) {
    const fault = faultOf(job, edge);
    if (fault) problem ??= `the ${name} backend gave ${fault}`;
    else if (excluded.has(edge.to)) {
      // Like a package, an excluded file is a leaf that is never entered.
      if (edge.provenance === 'extracted') imports.push({ ...edge, to: `external:./${edge.to}` });
    } else if (edge.to !== path) {
      imports.push(edge);
      if (isInternal(edge.to)) targets.add(numberIn(paths, edge.to));
    }
  }
  const language = node?.language ?? (languages.get(extensionOf(path)) as string);
  return {
    language,
    exports: node?.exports ?? [],
    imports,
    problem,
    declares: node?.declares,
    number: numberIn(paths, path),
    targets: [...targets],
  };
}

/** Asks the backend about some files, and puts its checked answers into an extraction. */
export async function extractInto(extraction: Extraction, job: Job, paths: readonly string[]): Promise<void> {
  const { nodes, consulted, excluded } = extraction;
  const surroundings: Surroundings = {
    covers: (path) => !excluded.has(path),
    outside: job.outside,
    consulted: (path, problem = '') => consulted.set(path, problem),
  };
  const found = await job.backend.extract(job.project, job.snapshot, paths, surroundings);
  for (const path of paths) nodes.set(path, check(job, extraction, path, found.get(path)));
}

export async function extractAll(job: Job): Promise<Extraction> {
  const covers = await readScope(job.project, job.snapshot);
  const [readable, others, excluded]: [string[], string[], Set<string>] = [[], [], new Set()];
  const paths = [...job.snapshot.files.keys()].sort();
  for (const path of paths) {
    if (!covers(path) && !(job.isWhole && isSourceByDefault(path))) excluded.add(path);
    else (job.backend.languages.has(extensionOf(path)) ? readable : others).push(path);
  }
  const extraction = { paths, nodes: new Map(), consulted: new Map(), excluded, unmapped: takeCensus(others) };
  await extractInto(extraction, job, readable);
  return extraction;
}
