import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { Edge, Relation } from '../contract.ts';
import type { Facts, Import, Syntax } from './facts.ts';
import type { FileIndex } from './file-index.ts';

export interface Target {
  readonly to: string;
  readonly inferred?: boolean;
  /** Default: `imports`. */
  readonly kind?: Relation;
}

/** What a language may consult to resolve one file. */
export interface Workspace {
  readonly project: Project;
  readonly snapshot: Snapshot;
  readonly files: FileIndex;
  /** The facts of every file in the language's family. */
  readonly facts: ReadonlyMap<string, Facts>;
  /** The edges that a file's imports give it. */
  imports(path: string): readonly Edge[];
}

/** Finds the files that an import names. */
export type Locate = (from: string, request: Import) => readonly Target[];

/** Finds the edges that the names in a file give it. */
export type Link = (from: string, facts: Facts) => readonly Edge[];

/** One language. The captures that its query may use are listed in `facts.ts`. */
export interface Declaration extends Syntax {
  readonly name: string;
  readonly extensions: readonly string[];
  /** The grammars that can parse it, best first. Default: the one of its name. */
  readonly grammars?: readonly string[];
  /** Languages of one family can use each other's definitions. */
  readonly family?: string;
  locate?(workspace: Workspace): Locate | Promise<Locate>;
  link?(workspace: Workspace): Link | Promise<Link>;
}

/** A module that exports nothing but declarations. */
export type Declarations = Readonly<Record<string, Declaration>>;
