import type { Batch, Report, Runner, SeriesReport } from '../runner.ts';
import { inParts } from '../shared/command-line.ts';
import { runWithJournal } from '../shared/javascript/journal.ts';
import { findBin, NODE } from '../shared/javascript/programs.ts';
import { flagsOf, type TestScript, testScript } from '../shared/javascript/test-script.ts';
import { notInstalled } from '../shared/reports.ts';
import { runSeries } from '../shared/series.ts';
import type { Trial } from '../shared/trial.ts';

function argumentsFor(batch: Batch, script: TestScript, bin: string, reporter: string): string[] {
  return [
    ...flagsOf(script, [], /^--experimental-vm-modules$/),
    bin,
    ...(batch.settings.args ??
      flagsOf(
        script,
        ['--config', '-c', '--env', '--testTimeout'],
        /^(--runInBand|-i|--forceExit|--errorOnDeprecated)$/,
      )),
    `--reporters=${batch.probe(reporter)}`,
    // A gate writes nothing into the project, so a missing snapshot fails.
    '--ci',
    '--coverage=false',
    '--bail=0',
    '--passWithNoTests',
    '--runTestsByPath',
  ];
}

export async function run(batch: Batch, runner: Runner): Promise<Report> {
  const bin = findBin(batch.cwd, 'jest');
  if (!bin) return notInstalled('jest');
  const script = testScript(batch.cwd, runner);
  const args = [
    `--require=${batch.probe('runner-preload.cjs')}`,
    ...argumentsFor(batch, script, bin, 'jest-reporter.cjs'),
  ];
  return runWithJournal(batch, {
    name: 'jest',
    parts: inParts(batch.files, String),
    start: (files) => batch.run(NODE, [...args, ...files], script.env, files),
  });
}

export async function series(batch: Batch, trials: readonly Trial[], runner: Runner): Promise<SeriesReport> {
  const [bin, script] = [findBin(batch.cwd, 'jest'), testScript(batch.cwd, runner)];
  if (!bin) return new Map();
  const inTurn = ['--runInBand', '--forceExit', `--testSequencer=${batch.probe('jest-series.cjs')}`];
  const args = [
    ...argumentsFor(batch, script, bin, 'jest-series.cjs').filter((arg) => !/^(--runInBand|-i|--forceExit)$/.test(arg)),
    ...inTurn,
  ];
  return runSeries(batch, trials, (files, env) =>
    batch.run(NODE, [...args, ...files], { ...script.env, ...env }, files),
  );
}
