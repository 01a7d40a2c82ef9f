import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Batch, Report, Runner, SeriesReport } from '../runner.ts';
import { inParts } from '../shared/command-line.ts';
import { runWithJournal } from '../shared/javascript/journal.ts';
import { findBin, NODE, readManifest } from '../shared/javascript/programs.ts';
import { flagsOf, type TestScript, testScript } from '../shared/javascript/test-script.ts';
import { notInstalled, sharedProcessReport } from '../shared/reports.ts';
import { runSeries } from '../shared/series.ts';
import type { Trial } from '../shared/trial.ts';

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

/** mocha takes any form of `--watch` for a flag of Node's, and starts a second process for it. So only a config that has it is answered. */
const mayWatch = (cwd: string): boolean =>
  !!Object(readManifest(cwd)).mocha?.watch ||
  readdirSync(cwd).some(
    (name) => /^\.mocharc\./.test(name) && /\bwatch\W?\s*:/.test(readFileSync(join(cwd, name), 'utf8')),
  );

const argumentsFor = (batch: Batch, script: TestScript, reporter: string): string[] => [
  ...(batch.settings.args ?? flagsOf(script, LOADING, /^--(async-only|check-leaks|exit|forbid-only|forbid-pending)$/)),
  `--reporter=${batch.probe(reporter)}`,
  '--no-parallel',
  batch.trial?.bail ? '--bail' : '--no-bail',
  ...(mayWatch(batch.cwd) ? ['--no-watch'] : []),
];

export async function run(batch: Batch, runner: Runner): Promise<Report> {
  const bin = findBin(batch.cwd, 'mocha');
  if (!bin) return notInstalled('mocha');
  const script = testScript(batch.cwd, runner);
  const args = [
    bin,
    `--require=${batch.probe('suite-preload.cjs')}`,
    ...argumentsFor(batch, script, 'mocha-reporter.cjs'),
  ];
  return runWithJournal(batch, {
    name: 'mocha',
    parts: inParts(batch.files, String),
    start: (files) => batch.run(NODE, [...args, ...files], script.env, files),
    withoutJournal: sharedProcessReport,
  });
}

export async function series(batch: Batch, trials: readonly Trial[], runner: Runner): Promise<SeriesReport> {
  const [bin, script] = [findBin(batch.cwd, 'mocha'), testScript(batch.cwd, runner)];
  if (!bin) return new Map();
  // mocha needs some file to start on.
  const empty = join(batch.scratch, 'empty.cjs');
  writeFileSync(empty, '');
  const args = [bin, ...argumentsFor(batch, script, 'mocha-series.cjs'), empty];
  return runSeries(batch, trials, (files, env) => batch.run(NODE, args, { ...script.env, ...env }, files));
}
