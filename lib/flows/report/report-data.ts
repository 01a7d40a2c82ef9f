// What the HTML report's script is given. A file is known by its index in `files`.

import type { Verdict } from '../../base/finding.ts';

export interface ReportStrength {
  readonly strength: string;
  readonly reason: string;
}

export interface ReportIntent {
  readonly id: string;
  readonly date?: string | undefined;
  readonly approver?: string | undefined;
  readonly rationale: string;
}

export interface ReportBehavior {
  readonly id: string;
  readonly title: string;
  readonly state: string;
  readonly spec: string;
  readonly adapter?: string | undefined;
  readonly locator?: string | undefined;
  readonly test?: number | undefined;
  readonly coverage?: string | undefined;
  readonly reason?: string | undefined;
  readonly exercises: readonly number[];
  readonly strength?: ReportStrength | undefined;
  readonly intents: readonly ReportIntent[];
}

/** A file of tests that no spec names. */
export interface ReportTests {
  readonly file: number;
  readonly tests: number;
  /** Empty where no run was watched. */
  readonly exercises: readonly number[];
}

export interface ReportSpec {
  readonly id: string;
  readonly title: string;
  readonly file: string;
  readonly decisions: readonly string[];
}

export interface ReportFinding {
  /** `red`, `flaky`, `link`, `rule`, `review`, `docs` or a security severity. */
  readonly kind: string;
  readonly id?: string | undefined;
  readonly message: string;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  readonly description?: string | undefined;
  readonly remedy?: string | undefined;
  readonly command?: string | undefined;
}

/** `~` marks a line that was only indented anew. A line's number is 0 on a side that lacks it, or where it has none. */
export type Row = readonly [mark: ' ' | '-' | '+' | '~', old: number, now: number, text: string, oldText?: string];

export interface ReportDiff {
  readonly file: string;
  /** Where the old text stood, if that is another file. */
  readonly oldFile?: string | undefined;
  /** The file is as it was, and a test only began or ceased to use these lines. */
  readonly isUntouched?: boolean | undefined;
  readonly rows: readonly Row[];
  /** How many rows a limit left out. */
  readonly omitted: number;
}

export interface ReportEdit {
  readonly verdict: Verdict;
  readonly evidence: string;
  readonly file: string;
  readonly line?: number | undefined;
  readonly tests: readonly string[];
  /** The suites around a single test. */
  readonly suite?: string | undefined;
  /** Of the test as it stands now. */
  readonly strength?: ReportStrength | undefined;
  readonly diffs: readonly ReportDiff[];
  /** For an undeclared edit: why a record that names it does not count, and the command that declares it. */
  readonly outdated?: string | undefined;
  readonly command?: string | undefined;
}

/** A record with all that it covers, or all that no record does. */
export interface ReportEntry {
  readonly record?: (ReportIntent & { readonly file: string; readonly isBound: boolean }) | undefined;
  readonly approval?: { readonly kind: 'signed' | 'claimed' | 'unsigned'; readonly text: string } | undefined;
  readonly edits: readonly ReportEdit[];
  readonly loosened: readonly { readonly setting: string; readonly message: string }[];
  /** The new tests of the files from which it removes any. */
  readonly newTests: readonly ReportDiff[];
  /** The changed product files that its tests load, nearest first, as indexes in the change's `code`. */
  readonly code: readonly number[];
}

export interface ReportChange {
  readonly base: string;
  readonly baseCommit?: string | undefined;
  readonly files: readonly number[];
  /** No test was run for the verdicts. */
  readonly isReadOnly: boolean;
  readonly entries: readonly ReportEntry[];
  readonly harness: readonly ReportDiff[];
  readonly code: readonly ReportDiff[];
  readonly free: readonly ReportEdit[];
  /** All that changed in test files, which also shows the new tests. */
  readonly testFiles: readonly ReportDiff[];
  /** What else the gates on edits found. Its kind is `blocks` or `unchecked`. */
  readonly findings: readonly ReportFinding[];
  /** Tests in the changed files that may not be able to fail. */
  readonly weak: readonly { readonly locator: string; readonly reason: string }[];
  readonly notes: readonly string[];
}

export interface ReportSurvivor {
  readonly line: number;
  readonly why: string;
  /** A test file has changed since it survived. */
  readonly isDated: boolean;
  readonly diff: ReportDiff;
}

/** What stored runs of `prove` found. */
export interface ReportProof {
  readonly proved: number;
  readonly weak: readonly (ReportStrength & { readonly locator: string })[];
  readonly survivors: readonly ReportSurvivor[];
  /** How many survivors a limit left out. */
  readonly omitted: number;
}

export interface ReportData {
  readonly project: string;
  readonly commit?: string | undefined;
  readonly files: readonly string[];
  readonly imports: readonly (readonly number[])[];
  readonly specs: readonly ReportSpec[];
  readonly behaviors: readonly ReportBehavior[];
  readonly tests: readonly ReportTests[];
  readonly findings: readonly ReportFinding[];
  /** Source files that no behavior and no guarded test covers, the widest blast radius first. */
  readonly uncovered: readonly number[];
  readonly proof: ReportProof;
  readonly change?: ReportChange | undefined;
  /** What could not be read. */
  readonly notes: readonly string[];
}
