import { appendFileSync as append } from 'node:fs';
import { Worker } from 'node:worker_threads';
import type { ReportedTest } from '../../../lib/runners/runner.ts';
import { posted } from '../../../lib/runners/shared/mailbox.ts';
import type { Listed, SeriesLine } from '../../../lib/runners/shared/series.ts';

// Taken now, since a test may put a mock in their place.
const [appendFileSync, stringify, now] = [append, JSON.stringify, performance.now.bind(performance)];

export const ORDER = process.env.TROTH_SERIES as string;
const LINES = `${ORDER}l`;

/** The first series. */
export const TRIALS = posted<readonly Listed[]>(ORDER);

/** It has a thread of its own, since a trial that hangs may never let go of this one. */
const WATCHDOG = `let timer;
require('node:worker_threads').parentPort.on('message', ({ path, line, seconds }) => {
  clearTimeout(timer);
  if (seconds) timer = setTimeout(() => {
    require('node:fs').appendFileSync(path, line);
    process.kill(process.pid, 'SIGKILL');
  }, seconds * 1000);
});`;

const lineOf = (trial: Listed, rest: Omit<SeriesLine, 'trial'>): string =>
  `${stringify({ trial: trial.place, ...rest })}\n`;

let watchdog: Worker | undefined;
let since = 0;

export function begin(trial: Listed): void {
  watchdog ??= new Worker(WATCHDOG, { eval: true, execArgv: [], env: {} });
  watchdog.unref();
  watchdog.postMessage({ path: LINES, line: lineOf(trial, { state: 'hung' }), seconds: trial.seconds });
  appendFileSync(LINES, lineOf(trial, { state: 'began' }));
  since = now();
}

export function end(trial: Listed, tests: readonly ReportedTest[], isLastPart = true): void {
  watchdog?.postMessage({});
  // Under a mutant only failures matter.
  const told = trial.mutant === 0 ? tests : tests.filter(({ outcome }) => outcome === 'failed');
  appendFileSync(
    LINES,
    lineOf(trial, { state: isLastPart ? 'ended' : 'part', tests: told, seconds: (now() - since) / 1000 }),
  );
}

/** These trials are to run in a process of their own. */
export function doubt(trials: readonly Listed[]): void {
  appendFileSync(LINES, trials.map((trial) => lineOf(trial, { state: 'doubted' })).join(''));
}
