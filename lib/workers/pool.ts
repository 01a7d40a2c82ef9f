import type { Answer, AnswerSchema } from '../../schemas/worker-answer.ts';
import { digest } from '../base/digest.ts';
import { count } from '../base/output/words.ts';
import type { Project } from '../repo/project.ts';
import { type CallLimits, openCaller } from './caller.ts';
import { fullPrompt } from './prompt.ts';
import { describePrompts, type PoolRecord, type QuestionRecord } from './record.ts';
import { openSlots } from './slots.ts';
import type { Worker } from './worker.ts';

export interface Question {
  /** A few words for progress, the plan and the record. */
  readonly label: string;
  /** All that the worker will know: it reads no files. The pool takes out secrets and adds the schema. */
  readonly prompt: string;
}

export interface Pool {
  /**
   * One answer for each question, in order. An answer that is not `ok` means "not judged", and says why: a dry run,
   * no consent, a spent budget or a failed worker. Calls that overlap share the limits, and consent is asked once.
   */
  ask<T>(questions: readonly Question[], schema: AnswerSchema<T>): Promise<Answer<T>[]>;
  record(): PoolRecord;
}

export interface PoolOptions extends CallLimits {
  readonly concurrency: number;
  readonly dryRun: boolean;
  /** Ask again what was answered before. */
  readonly fresh: boolean;
  /** Whether the user agrees to what this sentence proposes. */
  consent(proposal: string): Promise<boolean>;
}

export const NO_WORKER = 'no worker is set (--agent, --endpoint or --worker-command)';

/** Each answer goes to the cache as it arrives, so a run that is interrupted or repeated pays for nothing twice. */
export function createPool(project: Project, worker: Worker, options: PoolOptions): Pool {
  const caller = openCaller(worker, options);
  const inSlot = openSlots(options.concurrency);
  const records: QuestionRecord[] = [];
  let consent: Promise<boolean> | undefined;
  let queued = 0;
  let finished = 0;

  async function refusal(questions: readonly Question[]): Promise<string | undefined> {
    if (options.dryRun) return 'this is a dry run';
    const prompts = describePrompts(questions.map(({ prompt }) => ({ characters: prompt.length })));
    const limit = `With retries and later steps, at most ${count(options.maxCalls, 'call')}.`;
    consent ??= options.consent(`Send ${prompts} of this project's text to ${worker.name}? ${limit}`);
    return (await consent) ? undefined : `nobody agreed to call ${worker.name} (--yes)`;
  }

  async function ask<T>(questions: readonly Question[], schema: AnswerSchema<T>): Promise<Answer<T>[]> {
    if (questions.length === 0) return [];
    const { jsonSchema, read } = (await project.schemas['worker-answer']()).answerFormat(schema);
    const shelf = project.cache.shelf<string>('worker-answers');
    const keyOf = ({ prompt }: Question): string => digest(JSON.stringify([worker.identity, jsonSchema, prompt]));
    const known = questions.map((question) => (options.fresh ? undefined : shelf.get(keyOf(question))));
    const open = questions.filter((_, index) => known[index] === undefined);
    const reason = open.length > 0 ? await refusal(open) : undefined;
    if (!reason) queued += open.length;

    // Loaded first, so that the questions reach the budget in their order.
    const { redact } = await project.schemas.secrets();
    async function send(question: Question): Promise<Answer<T>> {
      const prompt = redact(question.prompt);
      const answer = await caller.answer({
        label: question.label,
        prompt: (objection) => fullPrompt(prompt, jsonSchema, objection),
        read(text) {
          const result = read(text);
          if (result.ok) shelf.set(keyOf(question), text);
          return result;
        },
      });
      project.cache.flush();
      project.progress(`[${++finished}/${queued}] ${question.label}${answer.ok ? '' : ': not judged'}`);
      return answer;
    }

    const answers = await project.aside(() =>
      Promise.all(
        questions.map((question, index): Answer<T> | Promise<Answer<T>> => {
          const text = known[index];
          if (text !== undefined) return read(text);
          return reason ? { ok: false, reason } : inSlot(() => send(question));
        }),
      ),
    );
    for (const [index, { label, prompt }] of questions.entries()) {
      const answer = answers[index] as Answer<T>;
      const asked = { label, characters: prompt.length };
      if (answer.ok) records.push({ ...asked, outcome: known[index] === undefined ? 'answered' : 'reused' });
      else if (options.dryRun) records.push({ ...asked, outcome: 'planned' });
      else records.push({ ...asked, outcome: 'not-judged', reason: answer.reason });
    }
    return answers;
  }

  return {
    ask,
    record: () => ({
      worker: worker.name,
      dry_run: options.dryRun,
      max_calls: options.maxCalls,
      peak_concurrency: caller.peak(),
      questions: [...records],
      calls: [...caller.calls],
    }),
  };
}
