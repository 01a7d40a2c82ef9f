import { fileURLToPath } from 'node:url';
import type { ReportedTest } from '../../../lib/runners/runner.ts';
import { beginRun, blame, endRun, exitAfterGrace, failure, presume, record, timerFailures } from '../shared/journal.ts';
import { isInProject } from '../shared/scratch.ts';
import { theWatcher } from '../shared/watcher.ts';

interface Config {
  readonly setupFiles: string[];
  readonly setupFilesAfterEnv: string[];
  readonly transform: readonly (readonly [pattern: string, path: string])[];
}

interface FileResult {
  readonly testFilePath: string;
  readonly testExecError?: { readonly message?: string; readonly stack?: string };
  readonly snapshot: { readonly uncheckedKeys: readonly string[] };
  readonly failureMessage?: string;
  readonly testResults: readonly {
    readonly ancestorTitles: readonly string[];
    readonly title: string;
    readonly fullName: string;
    readonly status: string;
    readonly failing?: boolean;
    readonly invocations?: number;
    readonly failureMessages: readonly string[];
  }[];
}

interface RunResult {
  readonly testResults: readonly FileResult[];
  readonly snapshot: { readonly failure: boolean };
  readonly numFailedTestSuites: number;
}

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** Notes the project's modules that a config names and that jest runs outside the sandbox. */
function noteModules(config: object, keys: readonly string[], more: readonly string[] = []): void {
  for (const what of [...keys.map((key) => Reflect.get(config, key)), ...more])
    if (typeof what === 'string' && isInProject(what)) theWatcher().noteForAll({ kind: 'load', what });
}

function reported({ testFilePath: file, testExecError, failureMessage, testResults }: FileResult): ReportedTest[] {
  const tests = testResults.map(
    ({ ancestorTitles, title, fullName, status, failing, invocations = 1, failureMessages }): ReportedTest => {
      const about = { file, titles: [...ancestorTitles, title], key: fullName };
      if (status === 'failed') return { ...about, outcome: 'failed', message: failureMessages.join('\n') };
      if (status !== 'passed') return { ...about, outcome: 'skipped' };
      return { ...about, outcome: failing ? 'expected-failure' : 'passed', retried: invocations > 1 || undefined };
    },
  );
  if (!testExecError) return tests;
  if (tests.length === 0) return [failure(file, [], 'the test file', failureMessage)];
  const message = testExecError.message || testExecError.stack || failureMessage;
  return [...tests, failure(file, [], 'an afterAll hook, or code outside any test', message)];
}

export default class Reporter {
  private readonly prepared = new Set<Config>();

  private hasTeardown: boolean;

  constructor(globalConfig: object) {
    this.hasTeardown = !!Reflect.get(globalConfig, 'globalTeardown');
    noteModules(globalConfig, ['globalSetup', 'globalTeardown']);
  }

  onRunStart(): void {
    beginRun();
  }

  /** A flag would replace the project's setup files. The loaded config's lists can be added to. */
  onTestFileStart({ path, context: { config } }: { path: string; context: { config: Config } }): void {
    blame(path);
    if (this.prepared.has(config)) return;
    this.prepared.add(config);
    this.hasTeardown ||= !!Reflect.get(config, 'globalTeardown');
    const transformers = config.transform.map(([, path]) => path);
    noteModules(config, ['globalSetup', 'testEnvironment', 'resolver', 'snapshotResolver'], transformers);
    config.setupFiles.unshift(beside('jest-early-preload.cjs'));
    config.setupFilesAfterEnv.unshift(beside('jest-hooks-preload.cjs'));
  }

  onTestFileResult(_test: unknown, result: FileResult): void {
    const stacks = result.testResults.flatMap(({ failureMessages }) => failureMessages);
    record(...reported(result), ...timerFailures(result.testFilePath, stacks));
    if (!result.testExecError) presume(`unreached ${result.testFilePath}`);
    blame('');
  }

  onRunComplete(_contexts: unknown, { testResults, snapshot, numFailedTestSuites }: RunResult): void {
    for (const { testFilePath: file, snapshot: own } of snapshot.failure ? testResults : [])
      if (own.uncheckedKeys.length > 0)
        record(failure(file, [], 'the check for obsolete snapshots', own.uncheckedKeys.join('\n')));
    endRun(false);
    exitAfterGrace(numFailedTestSuites > 0 ? 1 : 0, this.hasTeardown);
  }

  getLastError(): void {}
}
