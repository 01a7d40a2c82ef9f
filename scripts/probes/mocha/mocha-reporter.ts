import { AsyncLocalStorage } from 'node:async_hooks';
import type { ReportedTest } from '../../../lib/runners/runner.ts';
import { beginRun, blame, endRun, exitAfterGrace, FILES, failure, record } from '../shared/journal.ts';
import { hideOwnArguments } from '../shared/own-arguments.ts';
import { theWatcher } from '../shared/watcher.ts';

hideOwnArguments();

interface Runnable {
  readonly type?: string;
  readonly file?: string;
  readonly parent: Suite;
  readonly title: string;
  currentRetry(): number;
  titlePath(): string[];
}

interface Suite extends Runnable {
  suites: Suite[];
  tests: Runnable[];
}

interface Runner {
  readonly suite: Suite;
  on(event: string, listener: (runnable: Runnable, error: Error & { uncaught?: boolean }) => void): void;
}

/** mocha adds the files of its config's `spec` to those that it is given. Their root hooks apply, as in a plain run. */
function keepPlanned(root: Suite): void {
  const isPlanned = ({ file = '' }: Runnable): boolean => FILES.includes(file);
  for (const { file } of [...root.suites, ...root.tests])
    if (file) theWatcher().note({ kind: 'test-file', what: file });
  root.suites = root.suites.filter(isPlanned);
  root.tests = root.tests.filter(isPlanned);
}

/** A hook outside any suite serves every file. */
function failureAround({ parent }: Runnable, what: string, message: string): ReportedTest {
  const titles = parent?.titlePath() ?? [];
  return failure(parent?.file ?? '', titles, what, message);
}

function Reporter(runner: Runner, options?: { readonly globalTeardown?: readonly unknown[] }): void {
  const watcher = theWatcher();
  // mocha lays an uncaught error at the door of whichever test is running. This knows whose callback threw it.
  const origin = new AsyncLocalStorage<Runnable>();
  let running: Runnable | undefined;
  let isComplete = true;
  const keyOf = (test: Runnable): string => test.titlePath().join(' > ');
  const add = (test: Runnable, outcome: ReportedTest['outcome'], message?: string): void => {
    const retried = (outcome === 'passed' && test.currentRetry() > 0) || undefined;
    record({ file: test.file ?? '', titles: test.titlePath(), key: keyOf(test), outcome, retried, message });
  };
  keepPlanned(runner.suite);
  beginRun();
  runner.on('suite', ({ file = '' }) => blame(file));
  // A hook outside any suite serves every file.
  runner.on('hook', ({ parent }) => watcher.enter(parent.file));
  runner.on('hook', (hook) => origin.enterWith(hook));
  runner.on('hook end', () => running && origin.enterWith(running));
  runner.on('test', (test) => {
    blame(test.file ?? '');
    watcher.enter(test.file);
    watcher.begin(test.file ?? '', keyOf(test));
    running = test;
    origin.enterWith(test);
  });
  runner.on('test end', (test) => watcher.end(keyOf(test)));
  runner.on('pass', (test) => add(test, 'passed'));
  runner.on('pending', (test) => add(test, 'skipped'));
  runner.on('fail', (runnable, { message = '', uncaught }) => {
    isComplete = false;
    if (runnable.type === 'test') add(runnable, 'failed', message);
    else {
      const what = runnable.type === 'hook' ? `the ${runnable.title}` : 'code outside any test';
      record(failureAround(runnable, what, message));
    }
    const source = uncaught ? origin.getStore() : runnable;
    if (source === runnable) return;
    if (source?.type === 'test') add(source, 'failed', `code that ran after the test failed: ${message}`);
    else record(failure(source?.parent.file ?? '', source?.parent.titlePath() ?? [], 'code outside any test', message));
  });
  runner.on('end', () => {
    watcher.close();
    endRun(isComplete);
    exitAfterGrace(isComplete ? 0 : 1, !!options?.globalTeardown?.length);
  });
}

module.exports = Reporter;
