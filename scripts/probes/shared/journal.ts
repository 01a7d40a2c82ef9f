import { openSync as open, readFileSync, writeSync as writeTo } from 'node:fs';
import { join } from 'node:path';
import { once } from '../../../lib/base/collections.ts';
import type { Entry, JournalLine } from '../../../lib/runners/shared/javascript/journal.ts';
import { SCRATCH } from './scratch.ts';

// Taken now, since a test may put a mock in their place.
const [openSync, writeSync, stringify, setTimer, exit] = [open, writeTo, JSON.stringify, setTimeout, process.exit];

/** How long a runner that has finished may be kept alive by what its tests left behind. */
const GRACE_MS = 5000;
const TEARDOWN_MS = 120_000;
const STACK = /Error\b[\s\S]*\n\s+(at|❯) /;

/** The test files that this process was started for. */
export const FILES: readonly string[] = JSON.parse(readFileSync(join(SCRATCH, 'part.json'), 'utf8'));

const journal = once(() => openSync(join(SCRATCH, 'journal.jsonl'), 'a'));

function write(lines: readonly JournalLine[]): void {
  writeSync(journal(), lines.map((line) => `${stringify(line)}\n`).join(''));
}

export const record = (...entries: readonly Entry[]): void => write(entries.map((entry) => ({ entry })));

/** Records what holds unless the process lives to say otherwise under the same id. */
export const presume = (id: string, entry?: Entry): void => write([{ id, entry }]);

export const failure = (file: string, titles: readonly string[], around: string, message?: string): Entry => ({
  file,
  titles,
  outcome: 'failed',
  around,
  message,
});

/** A runner fails whichever test is running when a timer throws, though an earlier test may have set it. */
export const timerFailures = (file: string, stacks: readonly (string | undefined)[]): Entry[] =>
  stacks
    .filter((stack = '') => /\n\s+at (Timeout|Immediate)\.(?!.*node_modules)/.test(stack))
    .map((stack) => failure(file, [], 'code in a timer', stack));

export const unreached = (file: string): Entry => ({ file, titles: [], outcome: 'not-run', forTheRest: true });

/** If the process dies from here on, this file is at fault, or every file if it is empty. */
export const blame = (file: string, id = 'crash'): void => presume(id, failure(file, [], 'the test process'));

export function beginRun(): void {
  write(FILES.map((file) => ({ id: `unreached ${file}`, entry: unreached(file) })));
  blame('');
}

/**
 * No runner tells its reporters of what fails after the last test: a global teardown, or a timer that a test left
 * behind. The exit code cannot show it either where a test failed too, so the error is taken from what is printed.
 */
function watchTheEnd(): void {
  const note = (text: string): void => presume('late', failure('', [], 'code that ran after the last test', text));
  const print = process.stderr.write.bind(process.stderr) as (...args: unknown[]) => boolean;
  let printed = '';
  process.stderr.write = (...args: unknown[]): boolean => {
    printed = `${printed}${args[0]}`.slice(-4000);
    if (STACK.test(printed)) note(printed);
    return print(...args);
  };
  process.on('uncaughtExceptionMonitor', (error) => note(error?.stack ?? String(error)));
  // mocha settles its exit code in a listener of its own, which it adds when the run is over.
  const settle = (): void => {
    if (!process.exitCode) presume('late');
  };
  process.on('exit', settle).on('beforeExit', () => process.off('exit', settle).on('exit', settle));
}

/** With `isComplete`, the tests that have no entry were left out on purpose. */
export function endRun(isComplete = true): void {
  write([{ id: 'crash' }, ...(isComplete ? FILES : []).map((file) => ({ id: `unreached ${file}` }))]);
  watchTheEnd();
}

/**
 * For a runner that waits for ever on an open handle. Its own flag against that would also hide a late error.
 */
export function exitAfterGrace(exitCode: number, hasTeardown = false): void {
  setTimer(() => exit.call(process, process.exitCode || exitCode), hasTeardown ? TEARDOWN_MS : GRACE_MS).unref();
}
