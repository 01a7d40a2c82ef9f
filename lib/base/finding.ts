export type Status = 'pass' | 'blocked' | 'unverified';

/** What an edit does to a test's promise, the gravest first. */
export const VERDICTS = ['redefined', 'weaker', 'removed', 'unknown', 'equivalent', 'stronger', 'same'] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Finding {
  readonly gate: string;
  readonly rule: string;
  readonly message: string;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  readonly behavior?: string | undefined;
  /** The locator of the test concerned. A test that no spec names has this and no `behavior`. */
  readonly test?: string | undefined;
  /** Every such test that the finding stands for, of which `test` is the first. */
  readonly tests?: readonly string[] | undefined;
  /** What those tests are linked to in the specs of OpenSpec, Spec Kit or Kiro. */
  readonly requirements?:
    | readonly { readonly key: string; readonly title: string; readonly file: string; readonly line: number }[]
    | undefined;
  readonly verdict?: Verdict | undefined;
  /** Why it has that verdict. */
  readonly evidence?: string | undefined;
  /** The same for findings that one edit caused. */
  readonly cause?: string | undefined;
  /** The id of the decision, spec or principle that is broken. */
  readonly decision?: string | undefined;
  /** The title of the behavior or decision concerned. */
  readonly title?: string | undefined;
  /** Changed lines or a runner's words, shown under the message. */
  readonly detail?: readonly string[] | undefined;
  /** The next command, or the next step. */
  readonly fix?: string | undefined;
  /** True when this says what could not be checked, rather than a fact that blocks. */
  readonly unverified?: boolean | undefined;
}

/** What a gate found. Notes never block. */
export interface Judgment {
  readonly findings: readonly Finding[];
  readonly notes: readonly string[];
  /** One line on the edits that need no record. */
  readonly summary?: string | undefined;
}

export interface GateReport extends Judgment {
  readonly status: Status;
}

export function toReport({ findings, notes, summary }: Judgment): GateReport {
  const status = findings.some((finding) => !finding.unverified)
    ? 'blocked'
    : findings.length > 0
      ? 'unverified'
      : 'pass';
  // Two gates may ask for the approval of one record.
  const isRepeat = ({ rule, file }: Finding, at: number): boolean =>
    rule === 'intent-unapproved' && findings.findIndex((each) => each.rule === rule && each.file === file) < at;
  return {
    status,
    findings: findings.filter((each, at) => !isRepeat(each, at)),
    notes: [...new Set(notes)],
    ...(summary && { summary }),
  };
}

export const EXIT_CODES = { pass: 0, blocked: 1, unverified: 2 } as const;

export function unreadable(gate: string, rule: string, problem: FileProblem): Finding {
  return { gate, rule, ...problem, fix: 'Correct that line, then run: troth check' };
}

/** Why a file of records could not be read. */
export interface FileProblem {
  readonly file: string;
  readonly line: number;
  readonly message: string;
}
