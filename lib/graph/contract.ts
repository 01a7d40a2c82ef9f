import type { Project } from '../project.ts';
import type { Snapshot } from '../store/snapshot.ts';

export type Relation = 'imports' | 're_exports' | 'calls' | 'inherits' | 'references';

export interface Edge {
  /** A project path, `external:<package>`, `unresolved:<specifier>` or `outside:<alias>/<path>`. */
  readonly to: string;
  readonly kind: Relation;
  /** `extracted` when the source names the target, `inferred` when it follows from a convention. */
  readonly provenance: 'extracted' | 'inferred';
  readonly line: number;
  /** The target as the source spells it. */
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
}

/** What a backend owes: the edges of the files that it is given. Scope, validation, the reverse index and saving are not its job. */
export interface Backend {
  readonly name: string;
  readonly relations: readonly Relation[];
  /** The language of each file extension that it reads. */
  readonly languages: ReadonlyMap<string, string>;
  extract(project: Project, snapshot: Snapshot, paths: readonly string[]): Promise<Map<string, FileNode>>;
}

export function isInternal(target: string): boolean {
  return !/^(external|unresolved|outside):/.test(target);
}
