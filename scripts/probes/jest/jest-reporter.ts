import { join } from 'node:path';
import { beginRun, blame, endRun, exitAfterGrace, failure, presume, record, timerFailures } from '../shared/journal.ts';
import { hideOwnArguments } from '../shared/own-arguments.ts';
import { isInProject } from '../shared/scratch.ts';
import { theWatcher } from '../shared/watcher.ts';
import { type FileResult, reported } from './results.ts';

hideOwnArguments();

interface Config {
  readonly setupFiles: string[];
  readonly setupFilesAfterEnv: string[];
  readonly transform: readonly (readonly [pattern: string, path: string])[];
}

interface RunResult {
  readonly testResults: readonly FileResult[];
  readonly snapshot: { readonly failure: boolean };
  readonly numFailedTestSuites: number;
}

const beside = (name: string): string => join(__dirname, name);

/** Notes the project's modules that a config names and that jest runs outside the sandbox. */
function noteModules(config: object, keys: readonly string[], more: readonly string[] = []): void {
  for (const what of [...keys.map((key) => Reflect.get(config, key)), ...more])
    if (typeof what === 'string' && isInProject(what)) theWatcher().noteForAll({ kind: 'load', what });
}

module.exports = class {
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
  onTestStart({ path, context: { config } }: { path: string; context: { config: Config } }): void {
    blame(path);
    if (this.prepared.has(config)) return;
    this.prepared.add(config);
    this.hasTeardown ||= !!Reflect.get(config, 'globalTeardown');
    const transformers = config.transform.map(([, path]) => path);
    noteModules(config, ['globalSetup', 'testEnvironment', 'resolver', 'snapshotResolver'], transformers);
    config.setupFiles.unshift(beside('jest-early-preload.cjs'));
    config.setupFilesAfterEnv.unshift(beside('jest-hooks-preload.cjs'));
  }

  onTestResult(_test: unknown, result: FileResult): void {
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
};
