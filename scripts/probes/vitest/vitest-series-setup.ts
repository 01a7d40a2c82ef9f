import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Trial } from '../../../lib/runners/shared/trial.ts';
import { theSwitch } from '../shared/switch.ts';

// Runs before each of a worker's runs of its test file, and switches to the next trial.

interface Context {
  readonly task: { readonly result?: { readonly state: string } };
  skip(): void;
}

const { afterEach, beforeEach }: Record<'afterEach' | 'beforeEach', (run: (context: Context) => void) => void> =
  await import(process.env.TROTH_VITEST as string);

const worker: { trothTurn?: Trial[]; config: { isolate: boolean } } = Reflect.get(globalThis, '__vitest_worker__');
// The worker then drops its modules and mocks between runs.
worker.config.isolate = true;
worker.trothTurn ??= JSON.parse(readFileSync(join(process.env.TROTH_RUN as string, 'turn.json'), 'utf8'));
const trial = worker.trothTurn?.shift() as Trial;
theSwitch().start(trial);

let hasFailed = false;
if (trial.bail) {
  beforeEach((context) => void (hasFailed && context.skip()));
  afterEach(({ task }) => {
    hasFailed ||= task.result?.state === 'fail' && !Reflect.get(task, 'fails') && !Reflect.get(task, 'retry');
  });
}
