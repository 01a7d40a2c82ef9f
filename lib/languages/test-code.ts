import type { Snapshot } from '../repo/snapshot.ts';
import type { Outline } from '../syntax/outline.ts';
import type { Linker } from './linker.ts';
import type { Tests } from './tests.ts';

// What a language is shown of a project's tests.

/** The tests and test-support files of one snapshot. Only what `load` was given, and the support files that it imports, is read. */
export interface TestFiles {
  readonly snapshot: Snapshot;
  isSupport(path: string): boolean;
  /** Every test and test-support file, in order, and those directly in one folder. */
  supportFiles(): readonly string[];
  supportFilesIn(folder: string): readonly string[];
  load(paths: Iterable<string>): Promise<void>;
  outline(path: string): Outline | undefined;
  /** The linker of a file's language, once anything has been loaded. */
  linkerOf(file: string): Linker | undefined;
  /** What another language says of tests. */
  testsNamed(language: string): Partial<Tests>;
  /** The packages that a file loads, however indirectly. */
  packagesOf(file: string): Promise<ReadonlySet<string>>;
}

/** How a test file is run: what the runner's config names, and what the runner does unasked. */
export interface Harness {
  readonly setUp: readonly string[];
  readonly aliased: readonly string[];
  readonly mocksPackages?: boolean | undefined;
  readonly steps?: { readonly language: string; readonly binder?: RegExp } | undefined;
}

/** The files that a runner loads for a test file, though it imports none of them. */
export interface Surroundings {
  /** Their hooks apply, and their fixtures and step definitions can be asked for. The nearest come first. */
  readonly loaded: readonly string[];
  /** All that they export applies too: global set-up, and mocks that stand in for other modules. */
  readonly standIns: readonly string[];
}
