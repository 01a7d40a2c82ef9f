import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Trial } from '../../../lib/runners/shared/trial.ts';
import { keepGlobals } from '../shared/globals.ts';
import { theSwitch } from '../shared/switch.ts';

// Loads once in a worker. What it leaves there switches to the next trial, before each run of the worker's test file.

interface Task {
  mode: string;
  readonly file: Task;
  readonly tasks?: readonly Task[];
  readonly result?: { readonly state: string };
  readonly fails?: boolean;
  readonly retry?: unknown;
}

interface Api {
  afterEach(run: (context: { task: Task }) => void): void;
  readonly vi: Readonly<Record<'useRealTimers' | 'unstubAllGlobals' | 'unstubAllEnvs', () => void>>;
}

interface Worker {
  nextTrial?(): void;
  readonly config: { isolate: boolean };
}

const { afterEach, vi }: Api = await import(process.env.TROTH_VITEST as string);
const worker: Worker = Reflect.get(globalThis, '__vitest_worker__');
// The worker then drops its modules and mocks between runs.
worker.config.isolate = true;
const trials: Trial[] = JSON.parse(readFileSync(join(process.env.TROTH_RUN as string, 'turn.json'), 'utf8'));
const undoing = [vi.useRealTimers, vi.unstubAllGlobals, vi.unstubAllEnvs, keepGlobals()];

function skipTheRest(task: Task): void {
  if (!task.result) task.mode = 'skip';
  task.tasks?.forEach(skipTheRest);
}

worker.nextTrial = () => {
  for (const undo of undoing) undo();
  const trial = trials.shift() as Trial;
  theSwitch().start(trial);
  if (trial.bail)
    afterEach(({ task }) => {
      if (task.result?.state === 'fail' && !task.fails && !task.retry) skipTheRest(task.file);
    });
};
