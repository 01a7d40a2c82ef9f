import type { Batch, Report, Runner } from '../runner.ts';
import { inParts } from '../shared/command-line.ts';
import { runWithJournal } from '../shared/javascript/journal.ts';
import { findBin, NODE } from '../shared/javascript/programs.ts';
import { flagsOf, testScript } from '../shared/javascript/test-script.ts';
import { notInstalled } from '../shared/reports.ts';

export async function run(batch: Batch, runner: Runner): Promise<Report> {
  const bin = findBin(batch.cwd, 'jest');
  if (!bin) return notInstalled('jest');
  const script = testScript(batch.cwd, runner);
  const args = [
    `--require=${batch.probe('runner-preload.cjs')}`,
    ...flagsOf(script, [], /^--experimental-vm-modules$/),
    bin,
    `--reporters=${batch.probe('jest-reporter.mjs')}`,
    ...(batch.settings.args ??
      flagsOf(
        script,
        ['--config', '-c', '--env', '--testTimeout'],
        /^(--runInBand|-i|--forceExit|--errorOnDeprecated)$/,
      )),
    // A gate writes nothing into the project, so a missing snapshot fails.
    '--ci',
    '--coverage=false',
    '--bail=0',
    '--passWithNoTests',
    '--runTestsByPath',
  ];
  return runWithJournal(batch, {
    name: 'jest',
    parts: inParts(batch.files, String),
    start: (files) => batch.run(NODE, [...args, ...files], script.env, files),
  });
}
