import type { ReportedTest } from '../../../lib/behaviors/adapters/adapter.ts';
import { PLAN, writeReport } from './scratch.ts';
import { theWatcher } from './watcher.ts';

interface Runnable {
  readonly type?: string;
  readonly file?: string;
  readonly parent: Suite;
  titlePath(): string[];
}

interface Suite extends Runnable {
  suites: Suite[];
  tests: Runnable[];
}

interface Runner {
  readonly suite: Suite;
  on(event: string, listener: (runnable: Runnable, error: Error) => void): void;
}

/** mocha adds the files of its config's `spec` to those that it is given. Their root hooks apply, as in a plain run. */
function keepPlanned(root: Suite): void {
  const isPlanned = ({ file = '' }: Runnable): boolean => PLAN.files.includes(file);
  for (const { file } of [...root.suites, ...root.tests])
    if (file) theWatcher().note({ kind: 'test-file', what: file });
  root.suites = root.suites.filter(isPlanned);
  root.tests = root.tests.filter(isPlanned);
}

function Reporter(runner: Runner): void {
  const watcher = theWatcher();
  const tests: ReportedTest[] = [];
  const keyOf = (test: Runnable): string => test.titlePath().join(' > ');
  const add = (test: Runnable, outcome: ReportedTest['outcome'], message?: string): void => {
    tests.push({ file: test.file ?? '', titles: test.titlePath(), key: keyOf(test), outcome, message });
  };
  keepPlanned(runner.suite);
  runner.on('test', (test) => watcher.begin(test.file ?? '', keyOf(test), test.parent));
  runner.on('test end', (test) => watcher.end(keyOf(test), test.parent));
  runner.on('pass', (test) => add(test, 'passed'));
  runner.on('pending', (test) => add(test, 'skipped'));
  runner.on('fail', (runnable, { message }) => {
    if (runnable.type === 'test') return add(runnable, 'failed', message);
    // A failed hook stands for the tests of its suite that it kept from running.
    const titles = runnable.parent?.titlePath() ?? [];
    for (const file of runnable.parent?.file ? [runnable.parent.file] : PLAN.files)
      tests.push({ file, titles, outcome: 'failed', message });
  });
  runner.on('end', () => {
    watcher.close();
    writeReport(tests);
  });
}

module.exports = Reporter;
