import type { Batch, Report, Runner } from '../runner.ts';
import { inParts } from '../shared/command-line.ts';
import { runWithJournal } from '../shared/javascript/journal.ts';
import { findBin, NODE } from '../shared/javascript/programs.ts';
import { flagsOf, testScript } from '../shared/javascript/test-script.ts';
import { notInstalled, sharedProcessReport } from '../shared/reports.ts';

const LOADING = [
  '--require',
  '-r',
  '--import',
  '--loader',
  '--config',
  '--file',
  '--ui',
  '-u',
  '--timeout',
  '-t',
  '-n',
  '--retries',
];

export async function run(batch: Batch, runner: Runner): Promise<Report> {
  const bin = findBin(batch.cwd, 'mocha');
  if (!bin) return notInstalled('mocha');
  const script = testScript(batch.cwd, runner);
  const args = [
    bin,
    `--require=${batch.probe('suite-preload.cjs')}`,
    ...(batch.settings.args ??
      flagsOf(script, LOADING, /^--(async-only|check-leaks|exit|forbid-only|forbid-pending)$/)),
    `--reporter=${batch.probe('mocha-reporter.cjs')}`,
    '--no-parallel',
    '--no-bail',
    '--no-watch',
  ];
  return runWithJournal(batch, {
    name: 'mocha',
    parts: inParts(batch.files, String),
    start: (files) => batch.run(NODE, [...args, ...files], script.env, files),
    withoutJournal: sharedProcessReport,
  });
}
