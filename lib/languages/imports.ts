import { lineFinder } from '../base/line-ends.ts';
import type { Tokens } from '../syntax/tokens.ts';
import type { Edge, Relation } from './contract.ts';
import type { Sources } from './resolving/sources.ts';

/** What one file says about itself, before any other file is looked at. */
export interface Scan {
  readonly exports: readonly string[];
  readonly problem?: string | undefined;
  /** Everything in this scan that the resolver reads on behalf of other files. */
  readonly declares?: string | undefined;
}

export interface Resolver<S extends Scan> {
  edges(path: string, scan: S): Edge[];
}

/** Reads the imports of one language. Scans are cached by content, so `scan` may depend on nothing but its arguments. */
export interface ImportReader<S extends Scan = Scan> {
  scan(text: string, extension: string): S;
  resolver(sources: Sources, scans: (paths: readonly string[]) => Map<string, S>): Resolver<S> | Promise<Resolver<S>>;
}

export interface Target {
  readonly to: string;
  readonly inferred?: boolean;
}

export function edgeTo(
  { to, inferred }: Target,
  kind: Relation,
  line: number,
  specifier: string,
  typeOnly = false,
): Edge {
  return { to, kind, provenance: inferred ? 'inferred' : 'extracted', line, specifier, typeOnly };
}

/** An edge that no statement names. */
export function impliedEdge(to: string): Edge {
  return edgeTo({ to, inferred: true }, 'references', 1, '');
}

const MAX_SPECIFIER_LENGTH = 1024;

/** No path is longer, and resolving a longer text could take more than linear time. What is cut resolves to nothing. */
export function clipped(specifier: string): string {
  return specifier.length > MAX_SPECIFIER_LENGTH ? `${specifier.slice(0, MAX_SPECIFIER_LENGTH)}…` : specifier;
}

export function problemOf({ text, problem }: Tokens, linesBefore = 0): string | undefined {
  return problem && `line ${linesBefore + lineFinder(text)(problem.offset)}: ${problem.message}`;
}
