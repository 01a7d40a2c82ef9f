import { AsyncLocalStorage } from 'node:async_hooks';
import type { ReportedTest } from '../../../lib/runners/runner.ts';
import type { Listed } from '../../../lib/runners/shared/series.ts';
import { TIMED_OUT } from '../../../lib/runners/shared/trial.ts';
import { keepGlobals } from '../shared/globals.ts';
import { failure } from '../shared/journal.ts';
import { hideOwnArguments } from '../shared/own-arguments.ts';
import { isInProject } from '../shared/scratch.ts';
import { begin, doubt, end, TRIALS } from '../shared/series.ts';
import { theSwitch } from '../shared/switch.ts';

hideOwnArguments();

// A reporter that swaps the tests for one suite for each trial. Each is filled as it starts, from fresh CommonJS modules.

interface Runnable {
  readonly type?: string;
  titlePath(): string[];
}

interface Suite {
  suites: Suite[];
  tests: unknown[];
  timeout(milliseconds?: number): number;
}

interface Runner {
  readonly suite: Suite;
  grepTotal(suite: Suite): number;
  on(event: string, listener: (subject: Runnable & Suite, error: Error & { uncaught?: boolean }) => void): void;
}

const SUITE = 'troth trial';

function Reporter(runner: Runner): void {
  const root = runner.suite;
  const describe = Reflect.get(globalThis, 'describe') as
    | ((title: string, fill: (this: Suite) => void) => Suite)
    | undefined;
  [root.suites, root.tests] = [[], []];
  // Product code that a set-up file has loaded would keep what it worked out then.
  if (!describe || theSwitch().hasRun) process.exit();
  const loaded = new Set(Object.keys(require.cache));
  const trialOf = new Map(TRIALS.map((trial) => [describe(SUITE, () => {}), trial]));
  const origin = new AsyncLocalStorage<Listed>();
  let current: Listed | undefined;
  let restore: (() => void) | undefined;
  let tests: ReportedTest[] = [];

  function fill(suite: Suite, trial: Listed): void {
    for (const path of Object.keys(require.cache))
      if (!loaded.has(path) && isInProject(path)) delete require.cache[path];
    const filled = describe?.(SUITE, function () {
      if (trial.patience) this.timeout(Math.min(trial.patience, this.timeout() || trial.patience));
      require(trial.file);
    }) as Suite;
    root.suites.pop();
    Object.assign(filled, { parent: suite });
    suite.suites = [filled];
  }

  const add = (runnable: Runnable, outcome: ReportedTest['outcome'], message?: string): void => {
    const [file = '', titles] = [current?.file, runnable.titlePath().slice(2)];
    tests.push(
      runnable.type === 'test'
        ? { file, titles, outcome, message }
        : failure(file, titles.slice(0, -1), 'a hook', message),
    );
  };
  // mocha passes over a suite that has no tests yet, and over the rest once a trial has failed.
  const hasFailed = (): boolean =>
    tests.some(
      ({ outcome, message = '' }) =>
        outcome === 'failed' && (current?.bail || (current?.patience && TIMED_OUT.test(message))),
    );
  const grepTotal = runner.grepTotal.bind(runner);
  runner.grepTotal = (suite) => (suite === root || trialOf.has(suite) ? 1 : hasFailed() ? 0 : grepTotal(suite));
  runner.on('suite', (suite) => {
    const trial = trialOf.get(suite);
    if (!trial) return;
    [current, tests] = [trial, []];
    origin.enterWith(trial);
    restore ??= keepGlobals();
    restore();
    begin(trial);
    theSwitch().start(trial);
    try {
      fill(suite, trial);
    } catch {
      // Its suite is left open, so nothing more can run here.
      process.exit();
    }
    // An ES module stays loaded, and registers its tests only once.
    if (require.cache[trial.file]?.exports?.[Symbol.toStringTag] === 'Module' || grepTotal(suite) === 0) {
      doubt(TRIALS.filter(({ file }) => file === trial.file));
      suite.suites = [];
    }
  });
  runner.on('suite end', (suite) => {
    if (!trialOf.has(suite)) return;
    end(current as Listed, tests);
    suite.suites = [];
  });
  runner.on('pass', (test) => add(test, 'passed'));
  runner.on('pending', (test) => add(test, 'skipped'));
  runner.on('fail', (runnable, { name, message = '', uncaught }) => {
    // An error that nothing caught may come from an earlier trial.
    const source = uncaught ? origin.getStore() : undefined;
    if (source && current && source !== current) doubt([source, current]);
    add(runnable, 'failed', `${name}: ${message}`);
  });
  runner.on('end', () => process.exit());
}

module.exports = Reporter;
