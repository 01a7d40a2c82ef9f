import { count, lines, table } from '../base/output/words.ts';

export interface QuestionRecord {
  readonly label: string;
  /** The length of its prompt. */
  readonly characters: number;
  readonly outcome: 'answered' | 'reused' | 'planned' | 'not-judged';
  readonly reason?: string | undefined;
}

export interface CallRecord {
  readonly label: string;
  /** Milliseconds since the pool opened. */
  readonly started_ms: number;
  readonly ended_ms: number;
  /** Why it gave no usable answer. */
  readonly problem?: string | undefined;
  readonly tokens?: number | undefined;
  readonly cost_usd?: number | undefined;
}

/** What really ran, as troth saw it. Commands put it in their JSON as `workers`. */
export interface PoolRecord {
  readonly worker: string;
  readonly dry_run: boolean;
  readonly max_calls: number;
  readonly peak_concurrency: number;
  readonly questions: readonly QuestionRecord[];
  readonly calls: readonly CallRecord[];
}

function total(amounts: readonly (number | undefined)[]): number {
  return amounts.reduce<number>((sum, amount) => sum + (amount ?? 0), 0);
}

export function describePrompts(prompts: readonly { readonly characters: number }[]): string {
  const kilobytes = Math.ceil(total(prompts.map((prompt) => prompt.characters)) / 1000);
  return `${count(prompts.length, 'prompt')} (${kilobytes} kB)`;
}

/** One line on what ran or, for a dry run, the plan. */
export function describeRecord({ worker, dry_run, max_calls, peak_concurrency, questions, calls }: PoolRecord): string {
  const having = (outcome: QuestionRecord['outcome']) => questions.filter((question) => question.outcome === outcome);
  const reused = having('reused').length > 0 && `${count(having('reused').length, 'earlier answer')} reused`;
  if (dry_run) {
    const planned = having('planned');
    const plan = `Dry run: would send ${describePrompts(planned)} to ${worker}, within ${count(max_calls, 'call')}`;
    const rows = planned.map(({ label, characters }) => [label, `${Math.ceil(characters / 1000)} kB`]);
    return lines(`${[plan, reused].filter(Boolean).join('; ')}.`, rows.length > 0 && table(rows, '  '));
  }
  const tokens = total(calls.map((call) => call.tokens));
  const cost = total(calls.map((call) => call.cost_usd));
  const facts = [
    `${count(calls.length, 'call')} to ${worker}`,
    peak_concurrency > 1 && `up to ${peak_concurrency} at once`,
    reused,
    having('not-judged').length > 0 && `${having('not-judged').length} not judged`,
    tokens > 0 && `${tokens} tokens`,
    cost > 0 && `$${cost.toFixed(2)}`,
  ];
  return `${facts.filter(Boolean).join('; ')}.`;
}
