import { fileURLToPath } from 'node:url';
import type { ReportedTest } from '../../../lib/behaviors/adapters/adapter.ts';
import { isInProject, writeReport } from './scratch.ts';
import { theWatcher } from './watcher.ts';

interface Config {
  readonly setupFiles: string[];
  readonly setupFilesAfterEnv: string[];
  readonly transform: readonly (readonly [pattern: string, path: string])[];
}

interface FileResult {
  readonly testFilePath: string;
  readonly testExecError?: object;
  readonly failureMessage?: string;
  readonly testResults: readonly {
    readonly ancestorTitles: readonly string[];
    readonly title: string;
    readonly fullName: string;
    readonly status: string;
    readonly failing?: boolean;
    readonly failureMessages: readonly string[];
  }[];
}

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** Notes the project's modules that a config names and that jest runs outside the sandbox. */
function noteModules(config: object, keys: readonly string[], more: readonly string[] = []): void {
  for (const what of [...keys.map((key) => Reflect.get(config, key)), ...more])
    if (typeof what === 'string' && isInProject(what)) theWatcher().noteForAll({ kind: 'load', what });
}

function reported({ testFilePath: file, testExecError, failureMessage, testResults }: FileResult): ReportedTest[] {
  const tests = testResults.map(
    ({ ancestorTitles, title, fullName, status, failing, failureMessages }): ReportedTest => {
      const about = { file, titles: [...ancestorTitles, title], key: fullName };
      if (status === 'failed') return { ...about, outcome: 'failed', message: failureMessages.join('\n') };
      return { ...about, outcome: status === 'passed' && !failing ? 'passed' : 'skipped' };
    },
  );
  return testExecError ? [...tests, { file, titles: [], outcome: 'failed', message: failureMessage }] : tests;
}

export default class Reporter {
  private readonly prepared = new Set<Config>();

  constructor(globalConfig: object) {
    noteModules(globalConfig, ['globalSetup', 'globalTeardown']);
  }

  /** A flag would replace the project's setup files. The loaded config's lists can be added to. */
  onTestFileStart({ context: { config } }: { context: { config: Config } }): void {
    if (this.prepared.has(config)) return;
    this.prepared.add(config);
    const transformers = config.transform.map(([, path]) => path);
    noteModules(config, ['globalSetup', 'testEnvironment', 'resolver', 'snapshotResolver'], transformers);
    config.setupFiles.unshift(beside('jest-early-preload.cjs'));
    config.setupFilesAfterEnv.unshift(beside('jest-hooks-preload.cjs'));
  }

  onRunComplete(_contexts: unknown, { testResults }: { testResults: readonly FileResult[] }): void {
    writeReport(testResults.flatMap(reported));
  }

  getLastError(): void {}
}
