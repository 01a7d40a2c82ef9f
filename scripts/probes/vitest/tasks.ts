import type { ReportedTest } from '../../../lib/runners/runner.ts';
import { failure } from '../shared/journal.ts';

// The parts of vitest's objects that are the same from version 1 to 4.

export interface TaskError {
  readonly message?: string;
  readonly VITEST_TEST_PATH?: string;
}

export interface Task {
  readonly name: string;
  readonly tasks?: readonly Task[];
  readonly fails?: boolean;
  readonly id: string;
  readonly mode: string;
  readonly meta?: { readonly typecheck?: boolean };
  readonly result?: {
    state: string;
    errors?: readonly TaskError[] | undefined;
    readonly retryCount?: number;
    readonly hooks?: Readonly<Record<string, string>>;
  };
}

export type File = Task & { readonly filepath: string };

const failedHook = ({ result }: Task): string | undefined =>
  Object.entries(result?.hooks ?? {}).find(([, state]) => state !== 'pass')?.[0];

function outcomeOf({ result, mode, fails }: Task, isCutOff: boolean): ReportedTest['outcome'] {
  if (result?.state === 'fail') return 'failed';
  if (result?.state === 'pass') return fails ? 'expected-failure' : 'passed';
  return !isCutOff && [mode, result?.state].some((state) => state === 'skip' || state === 'todo')
    ? 'skipped'
    : 'not-run';
}

/** vitest calls the tests after a failed `beforeAll` skipped, and `isCutOff` says that these are such. */
export function* reported(
  file: File,
  task: Task,
  titles: readonly string[],
  isCutOff = false,
): Generator<ReportedTest> {
  const message = task.result?.errors?.map((error) => error.message).join('\n') || undefined;
  const hook = message && failedHook(task);
  if (task.tasks) {
    const what = hook ? `the ${hook} hook` : task === file ? 'the test file' : 'the suite';
    if (message) yield failure(file.filepath, titles, what, message);
    for (const child of task.tasks)
      yield* reported(file, child, [...titles, child.name], isCutOff || hook === 'beforeAll');
    return;
  }
  const outcome = outcomeOf(task, isCutOff);
  yield {
    file: file.filepath,
    titles,
    key: task.id,
    outcome,
    retried: (outcome === 'passed' && !!task.result?.retryCount) || undefined,
    ...(file.meta?.typecheck ? { typeChecked: true } : {}),
    message: outcome !== 'failed' ? undefined : hook ? `the ${hook} hook failed: ${message}` : message,
  };
}

export const isObsolete = ({ message }: TaskError): boolean => !!message?.startsWith('Obsolete snapshots found');
