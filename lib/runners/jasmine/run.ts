import type { Batch, Report, Runner } from '../runner.ts';
import { globFor } from '../shared/javascript/glob-for.ts';
import { runWithJournal } from '../shared/javascript/journal.ts';
import { findBin, NODE } from '../shared/javascript/programs.ts';
import { flagsOf, testScript } from '../shared/javascript/test-script.ts';
import { notInstalled, sharedProcessReport } from '../shared/reports.ts';

export async function run(batch: Batch, runner: Runner): Promise<Report> {
  const bin = findBin(batch.cwd, 'jasmine');
  if (!bin) return notInstalled('jasmine');
  const script = testScript(batch.cwd, runner);
  const args = [
    `--require=${batch.probe('suite-preload.cjs')}`,
    bin,
    ...(batch.settings.args ?? flagsOf(script, ['--config', '--helper', '--require'])),
    `--reporter=${batch.probe('jasmine-reporter.cjs')}`,
  ];
  return runWithJournal(batch, {
    name: 'jasmine',
    // jasmine names the file that called `it`, which for a shared helper is not the test's. So each file runs alone.
    parts: batch.files.map((file) => [file]),
    start: (files) => batch.run(NODE, [...args, ...files.map((file) => globFor(file))], script.env, files),
    withoutJournal: sharedProcessReport,
  });
}
