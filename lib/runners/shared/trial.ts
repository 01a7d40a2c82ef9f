// A trial is one run of one rewritten test file, with at most one mutant switched on. The variable TROTH_TRIAL holds the
// path of its `TrialPlan`. Where that is set the probes watch nothing, and where it is not, rewritten code acts as plain.

export const TRIAL_VARIABLE = 'TROTH_TRIAL';

/** Holds the mark of the running test, for the programs that it starts. */
export const MARK_VARIABLE = 'TROTH_MARK';

/** The file that a trial leaves beside its events if it gave up because its port was taken. */
export const PORT_TAKEN = 'port-taken';

/** How runners say that a test or a hook has met its time limit. */
export const TIMED_OUT = /\b(Test|Hook) timed out in \d+ms|\bTimeout of \d+ms exceeded|\bExceeded timeout of \d+ ms/;

export interface TrialPlan {
  /** The number of the mutant that is on. With 0 none is, and the run records all that it reaches. */
  readonly mutant: number;
  /** It may be switched on once the tests are loaded, though loading reaches it too. */
  readonly isLate?: true | undefined;
  /** The marks of the only tests to run. Absent for the whole file. */
  readonly tests?: readonly string[] | undefined;
  /** The first failure settles it, so the runner may stop there. */
  readonly bail: boolean;
  /** The places of the checks whose failure is only told, so that those after them have their say. */
  readonly waived?: readonly string[] | undefined;
  /** A test that takes more steps than this is made to fail. Each switch that is asked and each turn of a loop is one. */
  readonly limit: number;
  /** By mark, the lower limits of the tests that take far fewer steps than others of their file. */
  readonly limits?: Readonly<Record<string, number>> | undefined;
  /**
   * A mutant can get a path wrong. So outside the folder `own`, rewritten code may delete or overwrite only what was
   * made after `since`, in milliseconds.
   */
  readonly own: string;
  readonly since: number;
  /** No other trial runs meanwhile, so a port that is taken is no reason to give up. */
  readonly isAlone?: boolean | undefined;
  /** The file to which the run appends its `TrialEvent`s, one line of JSON each. */
  readonly events: string;
}

export interface TrialEvent {
  /** Of the test that was running, of the suite that was being built, or empty. */
  readonly mark: string;
  /** The mutants whose place was reached. Under a mutant, only that one is told, and once is enough. */
  readonly reached?: readonly number[] | undefined;
  /** How many more checks began. */
  readonly checks?: number | undefined;
  /** The place of a check that began, or that failed where a failed check does not end its test. */
  readonly at?: string | undefined;
  /** The place of the check that called the helper in which this one stands, for a language that tells no `failedAt`. */
  readonly within?: string | null | undefined;
  /** The steps and the time of this test so far. */
  readonly steps?: number | undefined;
  readonly seconds?: number | undefined;
  /** A check found a wrong value, as against code that crashed while the check was under way. */
  readonly checkFailed?: true | undefined;
  /** The place of a check that failed, which may hold others. */
  readonly failedAt?: string | undefined;
  /** The place of a check that failed and was let pass. */
  readonly waivedAt?: string | undefined;
  readonly looped?: true | undefined;
}

/** One trial, as a runner gets it. */
export interface Trial extends TrialPlan {
  /** The test file, and the file that holds this plan. Absolute. */
  readonly file: string;
  readonly path: string;
  /** After this long it has hung. Only a mutant that waits for ever meets this, since one that loops meets `limit`. */
  readonly seconds: number;
  /** The milliseconds after which one test is taken to wait for ever, where the runner's own limit is longer. */
  readonly patience?: number | undefined;
  /** Nothing that another trial has left behind may reach it. */
  readonly isolated?: boolean | undefined;
  /** For a mutant that has no switch, the source with the edit in it. */
  readonly written?: { readonly file: string; readonly text: string } | undefined;
}
