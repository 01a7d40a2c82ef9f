import type { Project } from '../project.ts';
import type { Snapshot } from '../store/snapshot.ts';
import type { Edge } from './contract.ts';

/** What one file says about itself, before any other file is looked at. */
export interface Scan {
  readonly exports: readonly string[];
  readonly problem?: string | undefined;
}

export interface Resolver<S extends Scan> {
  edges(path: string, scan: S): Edge[];
}

/** One language of the built-in backend. Scans are cached by content, so `scan` may depend on nothing but its arguments. */
export interface Language<S extends Scan = Scan> {
  readonly name: string;
  /** The language name that the graph reports for each extension. */
  readonly extensions: Readonly<Record<string, string>>;
  scan(text: string, extension: string): S;
  resolver(project: Project, snapshot: Snapshot): Promise<Resolver<S>>;
}
