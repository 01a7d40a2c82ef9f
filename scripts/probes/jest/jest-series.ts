import { join } from 'node:path';
import type { Listed } from '../../../lib/runners/shared/series.ts';
import { hideOwnArguments } from '../shared/own-arguments.ts';
import { begin, doubt, end, TRIALS } from '../shared/series.ts';
import { theSwitch } from '../shared/switch.ts';
import { type FileResult, reported } from './results.ts';

hideOwnArguments();

// jest takes this as its sequencer and as its reporter. It runs in band, and gives each trial a new sandbox.

const PRELOAD = join(__dirname, 'jest-series-preload.cjs');

let turns: { readonly trial: Listed; readonly isLastPart: boolean }[] = [];

module.exports = class {
  sort<Test extends { readonly path: string }>(tests: readonly Test[]): Test[] {
    const all = TRIALS.flatMap((trial) =>
      tests
        .filter(({ path }) => path === trial.file)
        .map((test, index, own) => ({ test, trial, isLastPart: index === own.length - 1 })),
    );
    turns = all;
    return all.map(({ test }) => ({ ...test }));
  }

  cacheResults(): void {}

  onRunStart(): void {
    // A global set-up has run product code, with no trial's mutant on.
    if (theSwitch().hasRun) doubt(TRIALS);
  }

  onTestStart({ context: { config } }: { context: { config: { setupFilesAfterEnv: string[] } } }): void {
    if (!config.setupFilesAfterEnv.includes(PRELOAD)) config.setupFilesAfterEnv.unshift(PRELOAD);
    const trial = turns[0]?.trial as Listed;
    begin(trial);
    theSwitch().start(trial);
  }

  onTestResult(_test: unknown, result: FileResult): void {
    const turn = turns.shift();
    if (turn) end(turn.trial, reported(result), turn.isLastPart);
  }

  getLastError(): void {}
};
