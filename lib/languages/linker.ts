import type { Splice } from '../syntax/mutation.ts';
import type { Reference, TestCase, Unit } from '../syntax/outline.ts';

/** Where a name in test code leads. */
export interface Link {
  readonly specifier: string;
  /** As the test code spells it. */
  readonly name: string;
  /** Equal for names that stand for one thing. */
  readonly to: string;
  /** If that is test code: its files, and the name among the `exports` of its units there. */
  readonly files: readonly string[];
  readonly exported: string;
}

export interface StoredSnapshot {
  readonly file: string;
  /** Of what it expects, and of which check of its test it is for. */
  readonly digest: string;
}

/**
 * For a language in which neither a file's path nor its imports tell what it is and what its names stand for, but only
 * the files that declare it a module. Its units list every name that they take from around them in their `modules`.
 */
export interface Linker {
  /** Whether all of a file is test code, whatever its name is. */
  isTestOnly(file: string): boolean;
  /** Whether what an outline takes for a test is only an example, since nothing runs those of its file. */
  isProse(file: string, test: Unit): boolean;
  resolve(file: string, reference: Reference): Link;
  /** Whether a name leads to what another did in an earlier snapshot, or to where that has moved. */
  continues(earlier: Linker, old: Link, current: Link): boolean;
  /** The files whose test code acts on every test of a file, though none of them names it. */
  surroundingsOf(file: string): string[];
  /** What keeps a test from running, beyond its own text. Each completes "… now leaves its test out". */
  exclusionsOf(file: string, test: TestCase): { what: string; file: string; line: number }[];
  /** `reached` is the test code that the test stands on. */
  snapshotsOf(file: string, test: TestCase, reached: readonly Unit[]): StoredSnapshot[];
  /** Tells the test files whose tests some changed paths may touch, though their own text stands. */
  reachOf(earlier: Linker, changed: readonly string[]): (file: string) => boolean;
  /** The edits that give the old text of a file a later version's imports, where its own lead nowhere in this snapshot. */
  mendImports(file: string, old: string, latest: string): Splice[];
}

export type Linkers = (file: string) => Linker | undefined;
