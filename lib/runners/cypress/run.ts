import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathFrom } from '../../base/paths.ts';
import { decode } from '../../repo/snapshot.ts';
import type { Batch, Report, ReportedTest, RunnerFailure } from '../runner.ts';
import { inParts } from '../shared/command-line.ts';
import { findBin, NODE } from '../shared/javascript/programs.ts';
import { withExtensions } from '../shared/javascript/runners.ts';
import { reportFolder, runForJunit, testsIn } from '../shared/junit-run.ts';
import { notInstalled } from '../shared/reports.ts';

/** `--spec` takes globs, with commas between them. A character that has a meaning there is matched by `?`. */
const patternFor = (cwd: string, file: string): string => pathFrom(cwd, file).replace(/[,*[\]{}()!#\\]/g, '?');

/** One run of Cypress takes either end-to-end specs or component specs, and passes over the others. */
function testingTypes({ cwd, settings }: Batch): string[][] {
  if (settings.args?.some((arg) => arg === '--component' || arg === '--e2e')) return [[]];
  const config = withExtensions('cypress.config')
    .map((name) => join(cwd, name))
    .find(existsSync);
  const text = config ? decode(readFileSync(config)) : '';
  return /\bcomponent\b/.test(text) && !/\be2e\b/.test(text) ? [['--component'], []] : [[], ['--component']];
}

export async function run(batch: Batch): Promise<Report> {
  const bin = findBin(batch.cwd, 'cypress');
  if (!bin) return notInstalled('cypress');
  const tests: ReportedTest[] = [];
  let failure: RunnerFailure | undefined;
  let waiting = batch.files;
  for (const type of testingTypes(batch)) {
    for (const files of inParts(waiting, (file) => patternFor(batch.cwd, file))) {
      const folder = reportFolder(batch);
      const specs = files.map((file) => patternFor(batch.cwd, file)).join(',');
      const reporter = ['--reporter', 'junit', '--reporter-options', `mochaFile=${join(folder, '[hash].xml')}`];
      const args = [bin, 'run', ...type, '--spec', specs, ...reporter, ...(batch.settings.args ?? [])];
      const cases = await runForJunit(batch, folder, () => batch.run(NODE, args, {}, files));
      const report = 'failure' in cases ? cases : testsIn(cases, batch.cwd, files, true);
      if ('failure' in report) failure ??= report;
      else tests.push(...report);
    }
    waiting = waiting.filter((file) => !tests.some((test) => test.file === file));
  }
  return failure && waiting.length > 0 && (tests.length === 0 || /time limit/.test(failure.failure)) ? failure : tests;
}
