import { writeFileSync } from 'node:fs';
import type { ReportedTest } from '../../../lib/behaviors/adapters/adapter.ts';

// The parts of vitest's objects that are the same from version 1 to 4.

interface Task {
  readonly name: string;
  readonly tasks?: readonly Task[];
  readonly fails?: boolean;
  readonly meta?: { readonly exercised?: string[] };
  readonly result?: { readonly state: string; readonly errors?: readonly { readonly message?: string }[] };
}

interface Config {
  setupFiles: string[];
  readonly pool?: unknown;
  readonly browser?: { readonly enabled?: boolean };
  readonly snapshotOptions: { updateSnapshot: string };
}

interface Vitest {
  readonly config: Config;
  readonly projects: readonly { readonly config: Config }[];
  readonly state: { getFiles(): readonly (Task & { readonly filepath: string })[] };
}

/** Pools in which a test can open Node's inspector. */
const OBSERVABLE_POOLS: readonly unknown[] = [undefined, 'forks', 'threads', 'vmForks', 'vmThreads'];

function* reported(file: string, task: Task, titles: readonly string[]): Generator<ReportedTest> {
  const message = task.result?.errors?.map((error) => error.message).join('\n');
  if (task.tasks) {
    if (message) yield { file, titles, outcome: 'failed', message };
    for (const child of task.tasks) yield* reported(file, child, [...titles, child.name]);
    return;
  }
  const state = task.result?.state;
  const outcome = state === 'fail' ? 'failed' : state === 'pass' && !task.fails ? 'passed' : 'skipped';
  yield { file, titles, outcome, message, exercised: task.meta?.exercised };
}

export default class Reporter {
  vitest: Vitest | undefined;

  onInit(vitest: Vitest): void {
    this.vitest = vitest;
    // A gate writes nothing into the project, so a missing snapshot fails.
    vitest.config.snapshotOptions.updateSnapshot = 'none';
    for (const { config } of vitest.projects) {
      if (!config.browser?.enabled && OBSERVABLE_POOLS.includes(config.pool))
        config.setupFiles = [process.env.TROTH_SETUP as string, ...config.setupFiles];
    }
  }

  onTestRunEnd(): void {
    const tests = (this.vitest?.state.getFiles() ?? []).flatMap((file) => [...reported(file.filepath, file, [])]);
    writeFileSync(process.env.TROTH_REPORT as string, tests.map((test) => `${JSON.stringify(test)}\n`).join(''));
  }

  /** The name of `onTestRunEnd` before version 3. */
  onFinished(): void {
    this.onTestRunEnd();
  }
}
