import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sighting } from '../../../lib/runners/shared/trace.ts';
import { beginRun, endRun, failure, record } from '../shared/journal.ts';
import { SCRATCH } from '../shared/scratch.ts';
import { theWatcher } from '../shared/watcher.ts';
import { type File, isObsolete, reported, type Task, type TaskError } from './tasks.ts';

interface Config {
  setupFiles: string[];
  readonly globalSetup?: readonly string[];
  readonly dangerouslyIgnoreUnhandledErrors?: boolean;
  readonly pool?: unknown;
  readonly browser?: { readonly enabled?: boolean };
  readonly snapshotOptions: { updateSnapshot: string };
}

interface Vitest {
  readonly config: Config;
  readonly projects: readonly { readonly config: Config }[];
  readonly state: { getFiles(): readonly File[]; getUnhandledErrors(): readonly TaskError[] };
}

/** Pools in which a test can open Node's inspector. */
const OBSERVABLE_POOLS: readonly unknown[] = [undefined, 'forks', 'threads', 'vmForks', 'vmThreads'];

const hasFailure = ({ tasks, result }: Task): boolean =>
  tasks ? !!result?.errors?.length || tasks.some(hasFailure) : result?.state === 'fail';

/** Forbidding new snapshots also makes obsolete ones an error, which they are not in the project's own run. */
function forgiveObsoleteSnapshots(files: readonly File[]): void {
  const affected = files.filter(({ result }) => result?.errors?.some(isObsolete));
  for (const file of affected) {
    if (!file.result) continue;
    file.result.errors = file.result.errors?.filter((error) => !isObsolete(error));
    if (!hasFailure(file)) file.result.state = 'pass';
  }
  if (affected.length > 0 && !files.some(hasFailure)) process.exitCode = 0;
}

/** The compiler reads what it likes, the types that a test imports among it. */
function noteTypeChecked({ filepath: what }: File, index: number): void {
  const trace: Sighting[] = [
    { kind: 'test-file', what },
    { kind: 'unobserved', what: 'is checked by the compiler' },
  ];
  const text = trace.map((sighting) => `${JSON.stringify(sighting)}\n`).join('');
  writeFileSync(join(SCRATCH, `trace-types-${process.pid}-${index}.jsonl`), text);
}

export default class Reporter {
  private vitest: Vitest | undefined;
  private allowsObsoleteSnapshots = false;
  private hasBegun = false;
  private isOver = false;

  onInit(vitest: Vitest): void {
    this.vitest = vitest;
    this.allowsObsoleteSnapshots = vitest.config.snapshotOptions.updateSnapshot !== 'none';
    // A gate writes nothing into the project, so a missing snapshot fails.
    vitest.config.snapshotOptions.updateSnapshot = 'none';
    for (const what of [vitest, ...vitest.projects].flatMap(({ config }) => config.globalSetup ?? []))
      theWatcher().noteForAll({ kind: 'load', what });
    for (const { config } of vitest.projects) {
      if (!config.browser?.enabled && OBSERVABLE_POOLS.includes(config.pool))
        config.setupFiles = [process.env.TROTH_SETUP as string, ...config.setupFiles];
    }
  }

  /** Tests run in other processes, so until they are under way a crash is the runner's own. */
  onTaskUpdate(): void {
    if (!this.hasBegun && !this.isOver) beginRun();
    this.hasBegun = true;
  }

  onTestRunEnd(): void {
    if (!this.vitest || this.isOver) return;
    this.isOver = true;
    const { state, config } = this.vitest;
    const files = state.getFiles();
    const strays = config.dangerouslyIgnoreUnhandledErrors ? [] : state.getUnhandledErrors();
    if (this.allowsObsoleteSnapshots) forgiveObsoleteSnapshots(files);
    files.filter(({ meta }) => meta?.typecheck).forEach(noteTypeChecked);
    for (const file of files) record(...reported(file, file, []));
    for (const { VITEST_TEST_PATH: file = '', message } of strays)
      record(failure(file, [], 'code outside any test', message ?? 'It threw what is no error.'));
    endRun();
  }

  /** The name of `onTestRunEnd` before version 3. */
  onFinished(): void {
    this.onTestRunEnd();
  }
}
