import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer } from '../../schemas/worker-answer.ts';
import { count } from '../base/output/words.ts';
import type { CallRecord } from './record.ts';
import type { Failure, Worker } from './worker.ts';

const ATTEMPTS = { passing: 2, busy: 4, refused: 1, broken: 1 } as const;
const FIRST_BACKOFF_SECONDS = 0.25;
/** So many failed calls before any reply mean a worker that is logged out or misconfigured. */
const HOPELESS_CALLS = 8;

export interface CallLimits {
  /** Every attempt counts. */
  readonly maxCalls: number;
  readonly timeoutSeconds: number;
}

interface Errand<T> {
  readonly label: string;
  prompt(objection?: string): string;
  read(text: string): Answer<T>;
}

/** Gets answers from a worker within one budget, retrying what may go better. */
export function openCaller(worker: Worker, { maxCalls, timeoutSeconds }: CallLimits) {
  const opened = performance.now();
  const now = (): number => Math.round(performance.now() - opened);
  const calls: CallRecord[] = [];
  let started = 0;
  let peak = 0;
  let pausedUntil = 0;
  let hasReplied = false;
  let stopped: string | undefined;

  /** How long to wait before another attempt, if there is to be one. */
  function backoffSeconds({ trouble, reason, retryAfterSeconds }: Failure, attempt: number): number | undefined {
    if (trouble === 'broken') stopped ??= reason;
    if (trouble === 'passing' && !hasReplied && calls.length >= HOPELESS_CALLS) stopped ??= reason;
    const seconds = retryAfterSeconds ?? FIRST_BACKOFF_SECONDS * 4 ** (attempt - 1) * (1 + Math.random());
    if ((retryAfterSeconds ?? 0) > timeoutSeconds)
      stopped ??= `${reason}; it asks for a wait of ${Math.ceil(seconds)} s`;
    else if (trouble === 'busy') pausedUntil = Math.max(pausedUntil, now() + seconds * 1000);
    return attempt < ATTEMPTS[trouble] ? seconds : undefined;
  }

  async function answer<T>(errand: Errand<T>, attempt = 1, objection?: string): Promise<Answer<T>> {
    while (!stopped && now() < pausedUntil) await sleep(pausedUntil - now());
    if (stopped) return { ok: false, reason: stopped };
    if (started >= maxCalls)
      return { ok: false, reason: `the budget of ${count(maxCalls, 'call')} is spent (--max-calls)` };
    peak = Math.max(peak, ++started - calls.length);
    const started_ms = now();
    const reply = await worker.call(errand.prompt(objection), timeoutSeconds);
    const result: Answer<T> = reply.ok ? errand.read(reply.text) : { ok: false, reason: reply.reason };
    const problem = result.ok ? undefined : result.reason;
    const { tokens, costUsd } = reply;
    calls.push({ label: errand.label, started_ms, ended_ms: now(), problem, tokens, cost_usd: costUsd });
    if (reply.ok) {
      hasReplied = true;
      return result.ok || objection ? result : answer(errand, attempt + 1, problem);
    }
    const seconds = backoffSeconds(reply, attempt);
    if (stopped) return { ok: false, reason: stopped };
    if (seconds === undefined) return result;
    await sleep(seconds * 1000);
    return answer(errand, attempt + 1, objection);
  }

  return { answer, calls, peak: () => peak };
}
