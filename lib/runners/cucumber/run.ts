import { pathToFileURL } from 'node:url';
import type { Batch, Report, Runner } from '../runner.ts';
import { inParts } from '../shared/command-line.ts';
import { globFor } from '../shared/javascript/glob-for.ts';
import { runWithJournal } from '../shared/javascript/journal.ts';
import { findBin, NODE } from '../shared/javascript/programs.ts';
import { flagsOf, testScript } from '../shared/javascript/test-script.ts';
import { notInstalled, sharedProcessReport } from '../shared/reports.ts';

const LOADING = ['--require', '-r', '--import', '-i', '--require-module', '--loader', '--config', '--profile', '-p'];

export async function run(batch: Batch, runner: Runner): Promise<Report> {
  const bin = findBin(batch.cwd, '@cucumber/cucumber', 'cucumber-js');
  if (!bin) return notInstalled('@cucumber/cucumber');
  const script = testScript(batch.cwd, runner);
  const args = [
    `--require=${batch.probe('suite-preload.cjs')}`,
    bin,
    ...(batch.settings.args ?? flagsOf(script, [...LOADING, '--retry'], /^--(force-)?exit$/)),
    `--format="${pathToFileURL(batch.probe('cucumber-reporter.mjs')).href}"`,
    '--parallel=0',
  ];
  return runWithJournal(batch, {
    name: 'cucumber-js',
    parts: inParts(batch.files, globFor),
    start: (files) => batch.run(NODE, [...args, ...files.map((file) => globFor(file))], script.env, files),
    withoutJournal: sharedProcessReport,
  });
}
