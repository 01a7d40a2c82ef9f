import type { ReportedTest } from '../../../lib/behaviors/adapters/adapter.ts';
import { writeReport } from './scratch.ts';
import { theWatcher } from './watcher.ts';

// The parts of vitest's objects that are the same from version 1 to 4.

interface Task {
  readonly name: string;
  readonly tasks?: readonly Task[];
  readonly fails?: boolean;
  readonly id: string;
  readonly result?: { readonly state: string; readonly errors?: readonly { readonly message?: string }[] };
}

interface Config {
  setupFiles: string[];
  readonly globalSetup?: readonly string[];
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

const OUTCOMES: Readonly<Record<string, ReportedTest['outcome']>> = { pass: 'passed', fail: 'failed' };

function* reported(file: string, task: Task, titles: readonly string[]): Generator<ReportedTest> {
  const message = task.result?.errors?.map((error) => error.message).join('\n');
  if (task.tasks) {
    if (message) yield { file, titles, outcome: 'failed', message };
    for (const child of task.tasks) yield* reported(file, child, [...titles, child.name]);
    return;
  }
  const outcome = task.fails && task.result?.state === 'pass' ? undefined : OUTCOMES[task.result?.state ?? ''];
  yield { file, titles, key: task.id, outcome: outcome ?? 'skipped', message };
}

export default class Reporter {
  vitest: Vitest | undefined;

  onInit(vitest: Vitest): void {
    this.vitest = vitest;
    // A gate writes nothing into the project, so a missing snapshot fails.
    vitest.config.snapshotOptions.updateSnapshot = 'none';
    for (const what of [vitest, ...vitest.projects].flatMap(({ config }) => config.globalSetup ?? []))
      theWatcher().noteForAll({ kind: 'load', what });
    for (const { config } of vitest.projects) {
      if (!config.browser?.enabled && OBSERVABLE_POOLS.includes(config.pool))
        config.setupFiles = [process.env.TROTH_SETUP as string, ...config.setupFiles];
    }
  }

  onTestRunEnd(): void {
    writeReport((this.vitest?.state.getFiles() ?? []).flatMap((file) => [...reported(file.filepath, file, [])]));
  }

  /** The name of `onTestRunEnd` before version 3. */
  onFinished(): void {
    this.onTestRunEnd();
  }
}
