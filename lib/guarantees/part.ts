import type { Unit } from '../syntax/outline.ts';

/** A unit in its file. A file with no outline is one node, with no unit. */
export interface Node {
  readonly file: string;
  readonly index: number;
  readonly unit: Unit | undefined;
}

/**
 * A statement and the helper through which it registers tests, or a class and the base from which it has them. One that
 * loads a file of tests is its own helper.
 */
export interface Call {
  readonly site: Node;
  readonly helper: Node;
}

/** A larger file is guarded by its content id, and none of its lines is shown. */
export const MAX_TEXT_BYTES = 2e6;

export const WHOLE_FILE = 'its test file';
export const DATA_FILE = 'a file that its test reads';

/** Where an import leads. */
export interface Target {
  /** As its file spells it. */
  readonly specifier: string;
  /** A project file, a Go package's folder with a `/` after it, `external:…` or `unresolved:…`. */
  readonly to: string;
  /** The name that it takes from there, or `*`. */
  readonly name: string;
}

/** One piece of a behavior's guarded text. */
export interface GuardedPart {
  /** Completes "… changed": `its test`, `its snapshot`. */
  readonly what: string;
  /** Equal for equal tokens, wherever they stand. */
  readonly digest: string;
  /** For a whole file, whose `digest` is of its bytes: one that is equal whichever formatter last ran. */
  readonly content?: (() => Promise<string>) | undefined;
  readonly file: string;
  readonly line: number;
  readonly endLine: number;
  /** The unit of code that it is, if it is one. */
  readonly node?: Node | undefined;
  readonly targets?: readonly Target[] | undefined;
  /** Its strings that may point at a file. */
  readonly pointers?: readonly string[] | undefined;
  /** Its place among steps whose order matters, such as the hooks of one suite. */
  readonly sequence?: { readonly name: string; readonly position: number } | undefined;
  /** One of a set that may grow freely, such as the files of a fixture folder. */
  readonly mayBeAdded?: true | undefined;
}

/** Something outside a test that keeps its runner from running it. */
export interface Exclusion {
  /** Completes "… now leaves its test out". */
  readonly what: string;
  readonly file: string;
  readonly line: number;
}

export interface Guarantee {
  /** The tests that the locator names, each by its titles and its digest. */
  readonly tests: readonly { readonly titles: string; readonly digest: string }[];
  readonly parts: readonly GuardedPart[];
  readonly calls?: readonly Call[] | undefined;
  readonly exclusions: readonly Exclusion[];
  /** The files that are guarded because its test was seen to read them, and the test's file at that time. */
  readonly seen?: { readonly by: string; readonly files: readonly string[] } | undefined;
  /** Whether a word stands anywhere in the text of its parts. Reads their files. */
  mentions(word: string): boolean;
  /** Says so when a whole file had to be guarded. */
  readonly notes: readonly string[];
}
