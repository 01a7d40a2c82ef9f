import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Batch, Report, Runner, SeriesReport } from '../runner.ts';
import { inParts } from '../shared/command-line.ts';
import { runWithJournal } from '../shared/javascript/journal.ts';
import { findBin, findInstalled, NODE, readManifest } from '../shared/javascript/programs.ts';
import { flagsOf, testScript } from '../shared/javascript/test-script.ts';
import { notInstalled } from '../shared/reports.ts';
import { runSeries } from '../shared/series.ts';
import type { Trial } from '../shared/trial.ts';

/** vitest loads what is under a node_modules folder as it is, without the project's transforms. */
function untransformed(batch: Batch, name: string): string {
  const folder = join(batch.scratch, 'node_modules', 'troth-probes');
  mkdirSync(folder, { recursive: true });
  copyFileSync(batch.probe(name), join(folder, name));
  return join(folder, name);
}

function startOf(batch: Batch, runner: Runner, installed: string, setup: string) {
  const script = testScript(batch.cwd, runner);
  const env = {
    ...script.env,
    TROTH_SETUP: untransformed(batch, setup),
    TROTH_VITEST: pathToFileURL(join(installed, 'dist', 'index.js')).href,
  };
  const own = flagsOf(
    script,
    ['--config', '-c', '--environment', '--retry', '--testTimeout'],
    /^--(globals$|dom$|typecheck(\.enabled)?$|typecheck\.\w+=)/,
  );
  const flags = [
    '--coverage.enabled=false',
    '--no-cache',
    '--bail=0',
    '--passWithNoTests',
    ...(batch.settings.args ?? own),
  ];
  return { env, flags };
}

export async function run(batch: Batch, runner: Runner): Promise<Report> {
  const [installed, bin] = [findInstalled(batch.cwd, 'vitest'), findBin(batch.cwd, 'vitest')];
  if (!installed || !bin) return notInstalled('vitest');
  // The reporter adds the setup file to the loaded config, so the project's own stays as it is.
  const { env, flags } = startOf(batch, runner, installed, 'vitest-setup.mjs');
  const command = [`--require=${batch.probe('runner-preload.cjs')}`, bin, 'run'];
  const reporter = `--reporter=${untransformed(batch, 'vitest-reporter.mjs')}`;
  return runWithJournal(batch, {
    name: 'vitest',
    parts: inParts(batch.files, String),
    start: (files) => batch.run(NODE, [...command, ...files, reporter, ...flags], env, files),
  });
}

export async function series(batch: Batch, trials: readonly Trial[], runner: Runner): Promise<SeriesReport> {
  const installed = findInstalled(batch.cwd, 'vitest');
  if (!installed || Number.parseInt(readManifest(installed).version ?? '0', 10) < 3) return new Map();
  const { env, flags } = startOf(batch, runner, installed, 'vitest-series-setup.mjs');
  const start = (files: string[], own: Record<string, string>) =>
    batch.run(NODE, [batch.probe('vitest-series.mjs'), ...flags], { ...env, ...own }, files);
  return runSeries(batch, trials, start, true);
}

export const isolates = true;
export const stays = true;
