export interface Usage {
  readonly tokens?: number | undefined;
  readonly costUsd?: number | undefined;
}

/**
 * What a failed call means: `passing` may go better next time, `busy` asks everyone to wait, `refused` is final for
 * this prompt, and `broken` is final for every prompt.
 */
export type Trouble = 'passing' | 'busy' | 'refused' | 'broken';

export interface Failure extends Usage {
  readonly ok: false;
  readonly trouble: Trouble;
  readonly reason: string;
  readonly retryAfterSeconds?: number | undefined;
}

export type Reply = (Usage & { readonly ok: true; readonly text: string }) | Failure;

/** Something that turns a prompt into text. */
export interface Worker {
  /** For people. It holds no key, password or argument. */
  readonly name: string;
  /** Whatever makes this worker's answers its own. Only its digest is stored. */
  readonly identity: string;
  call(prompt: string, timeoutSeconds: number): Promise<Reply>;
}

export function failure(trouble: Trouble, reason: string): Failure {
  return { ok: false, trouble, reason };
}
