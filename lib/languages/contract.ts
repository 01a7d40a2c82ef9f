import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';

export type Relation = 'imports' | 're_exports' | 'calls' | 'inherits' | 'references';

export interface Edge {
  /** A project path, `external:<package>`, `unresolved:<specifier>` or `outside:<alias>/<path>`. */
  readonly to: string;
  readonly kind: Relation;
  /** `extracted` when the source names the target, `inferred` when it follows from a convention. */
  readonly provenance: 'extracted' | 'inferred';
  readonly line: number;
  /** The target as the source spells it. Empty when no statement names it. */
  readonly specifier: string;
  /** Gone at run time: it counts for impact, but not for choosing tests. */
  readonly typeOnly?: boolean | undefined;
}

export interface FileNode {
  readonly language: string;
  readonly exports: readonly string[];
  readonly imports: readonly Edge[];
  /** Why the file could not be read in full. Its edges may be incomplete. */
  readonly problem?: string | undefined;
  /** Whatever in this file's content the edges of other files depend on, such as the name of its package. */
  readonly declares?: string | undefined;
}

/** A folder beyond the project that imports may lead into. */
export interface OutsideRoot {
  readonly alias: string;
  /** From the project root, so it starts with `../`. */
  readonly path: string;
}

/** What the settings say about the files around those that a backend is given. */
export interface Surroundings {
  /** Whether a file belongs in the graph. */
  covers(path: string): boolean;
  /** The deepest first. */
  readonly outside: readonly OutsideRoot[];
  /** To be told of each configuration file that resolution rests on, and why if it could not be read. */
  consulted(path: string, problem?: string): void;
}

/** What a backend owes: the edges of the files that it is given. Scope, validation, the reverse index and saving are not its job. */
export interface Backend {
  readonly name: string;
  readonly relations: readonly Relation[];
  /** The language of each file extension that it reads. */
  readonly languages: ReadonlyMap<string, string>;
  /** Set if it resolves imports into the declared outside roots. */
  readonly looksOutside?: boolean;
  /**
   * Set if a file's edges depend only on its content, the project's paths, the files consulted and what other files
   * declare. After an edit it is then asked about the edited files alone.
   */
  readonly incremental?: boolean;
  extract(
    project: Project,
    snapshot: Snapshot,
    paths: readonly string[],
    surroundings?: Surroundings,
  ): Promise<Map<string, FileNode>>;
}

/** So few files are read again sooner than what is cached for a whole project is loaded or saved. */
export const FEW_FILES = 16;

/** A larger source file is generated, and is named as unread rather than held in memory. */
export const MAX_SOURCE_BYTES = 16e6;

export function isInternal(target: string): boolean {
  return !/^(external|unresolved|outside):/.test(target);
}
