import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Batch, Report, Runner } from '../runner.ts';
import { inParts } from '../shared/command-line.ts';
import { runWithJournal } from '../shared/javascript/journal.ts';
import { findBin, findInstalled, NODE } from '../shared/javascript/programs.ts';
import { flagsOf, testScript } from '../shared/javascript/test-script.ts';
import { notInstalled } from '../shared/reports.ts';

/** vitest loads what is under a node_modules folder as it is, without the project's transforms. */
function untransformed(batch: Batch, name: string): string {
  const folder = join(batch.scratch, 'node_modules', 'troth-probes');
  mkdirSync(folder, { recursive: true });
  copyFileSync(batch.probe(name), join(folder, name));
  return join(folder, name);
}

export async function run(batch: Batch, runner: Runner): Promise<Report> {
  const [installed, bin] = [findInstalled(batch.cwd, 'vitest'), findBin(batch.cwd, 'vitest')];
  if (!installed || !bin) return notInstalled('vitest');
  const script = testScript(batch.cwd, runner);
  // The reporter adds the setup file to the loaded config, so the project's own stays as it is.
  const env = {
    ...script.env,
    TROTH_SETUP: untransformed(batch, 'vitest-setup.mjs'),
    TROTH_VITEST: pathToFileURL(join(installed, 'dist', 'index.js')).href,
  };
  const command = [`--require=${batch.probe('runner-preload.cjs')}`, bin, 'run'];
  const flags = [
    `--reporter=${untransformed(batch, 'vitest-reporter.mjs')}`,
    '--coverage.enabled=false',
    '--no-cache',
    '--bail=0',
    '--passWithNoTests',
    ...(batch.settings.args ??
      flagsOf(
        script,
        ['--config', '-c', '--environment', '--retry', '--testTimeout'],
        /^--(globals$|dom$|typecheck(\.enabled)?$|typecheck\.\w+=)/,
      )),
  ];
  return runWithJournal(batch, {
    name: 'vitest',
    parts: inParts(batch.files, String),
    start: (files) => batch.run(NODE, [...command, ...files, ...flags], env, files),
  });
}
