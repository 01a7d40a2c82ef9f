/** One piece of a behavior's guarded text. */
export interface GuardedPart {
  /** Completes "… changed": `its test`, `a hook or mock around it`. */
  readonly what: string;
  /** Equal for equal tokens, wherever they stand. */
  readonly digest: string;
  /** Whether its place among the other ordered parts matters, as it does for hooks. */
  readonly ordered: boolean;
  /** Where its imports lead, as the code graph's edges do. */
  readonly targets: readonly string[];
  readonly file: string;
  readonly line: number;
  readonly endLine: number;
}

export interface Guarantee {
  readonly parts: readonly GuardedPart[];
  /** Says so when a whole file had to be guarded. */
  readonly notes: readonly string[];
}
