/** What a person may answer. */
export const ANSWERS = ['refuted', 'amended', 'fixed', 'auto-cleared', 'superseded'] as const;

/** What a line of a log may say: `raised` is the question. */
export const VERDICTS = ['raised', ...ANSWERS] as const;

export type Answer = (typeof ANSWERS)[number];
export type Verdict = (typeof VERDICTS)[number];

export const LOG_VERSION = 1;
