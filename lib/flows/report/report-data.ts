// What the HTML report's script is given. A file is known by its index in `files`.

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
}

export interface ReportChange {
  readonly base: string;
  readonly files: readonly number[];
  readonly guarantees: readonly {
    readonly behavior: string;
    readonly message: string;
    readonly intent?: ReportIntent | undefined;
  }[];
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
  readonly change?: ReportChange | undefined;
  /** What could not be read. */
  readonly notes: readonly string[];
}
