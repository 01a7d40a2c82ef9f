import type { ProgramResult } from '../../project.ts';
import type { Snapshot } from '../../store/snapshot.ts';

/** Test files that one process of a runner can run together. */
export interface Batch {
  /** Where the runner starts: a package's folder, in the work tree or in the copy of the staged tree. */
  readonly cwd: string;
  /** Absolute. */
  readonly files: readonly string[];
  /** An empty folder outside the project, for reports. It is deleted afterwards. */
  readonly scratch: string;
  /** From `runners.<adapter>.args`. */
  readonly args: readonly string[] | undefined;
  /** Copies one of the bundle's probes to where a runner can load it, and gives its path. */
  probe(name: string): string;
  run(command: string, args: readonly string[], env?: Readonly<Record<string, string>>): Promise<ProgramResult>;
}

/** Paths are absolute as an adapter gives them, and project paths once stored. */
export interface ReportedTest {
  readonly file: string;
  /** Its suites and its title. Empty when the file as a whole failed, as when it does not load. */
  readonly titles: readonly string[];
  readonly outcome: 'passed' | 'failed' | 'skipped';
  readonly message?: string | undefined;
  /** The files in which a function ran during the test. Absent where that cannot be observed. */
  readonly exercised?: readonly string[] | undefined;
}

/** The runner could not be started or gave no report. That is "could not check", never a failed test. */
export interface RunnerFailure {
  readonly failure: string;
  readonly detail?: readonly string[];
  readonly fix: string;
}

export interface Adapter {
  readonly name: string;
  /** Whether a file's name makes it a test file for this runner. */
  isTestFile(path: string): boolean;
  /** A file that imports one of these packages is this runner's. */
  readonly packages: readonly string[];
  /** Otherwise it is the runner's whose sign is nearest above it, in a file's name or a manifest's text. */
  readonly sign: RegExp;
  /** The names of the files that configure it. A change to one above a test file runs that test again. */
  readonly configFiles: RegExp;
  /** The folder to run a test file from. */
  packageOf(snapshot: Snapshot, file: string): string;
  run(batch: Batch): Promise<readonly ReportedTest[] | RunnerFailure>;
}
