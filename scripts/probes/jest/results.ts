import type { ReportedTest } from '../../../lib/runners/runner.ts';
import { failure } from '../shared/journal.ts';

export interface FileResult {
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

export function reported({
  testFilePath: file,
  testExecError,
  failureMessage,
  testResults,
}: FileResult): ReportedTest[] {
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
