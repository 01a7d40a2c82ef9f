import { join } from 'node:path';
import type { Batch, Report, Runner } from '../runner.ts';
import { inParts } from '../shared/command-line.ts';
import { runWithJournal } from '../shared/javascript/journal.ts';
import { findBin, findInstalled, NODE, readManifest } from '../shared/javascript/programs.ts';
import { flagsOf, testScript } from '../shared/javascript/test-script.ts';
import { notInstalled } from '../shared/reports.ts';

const PACKAGE = '@playwright/test';

/** Playwright takes each file argument as a regular expression. */
const exactly = (path: string): string => `/${path.replace(/[^\w/-]/g, '\\$&')}$/`;

/** Until version 1.50, `--update-snapshots` took no value and always updated. */
function keepSnapshots(cwd: string): string[] {
  const [major = 0, minor = 0] =
    readManifest(findInstalled(cwd, PACKAGE) ?? '')
      .version?.split('.')
      .map(Number) ?? [];
  return major > 1 || minor >= 50 ? ['--update-snapshots=none'] : [];
}

export async function run(batch: Batch, runner: Runner): Promise<Report> {
  const bin = findBin(batch.cwd, PACKAGE, 'playwright');
  if (!bin) return notInstalled(PACKAGE);
  const script = testScript(batch.cwd, runner);
  const flags = [
    `--reporter=${batch.probe('playwright-reporter.mjs')}`,
    `--output=${join(batch.scratch, 'output')}`,
    '--max-failures=0',
    '--pass-with-no-tests',
    ...keepSnapshots(batch.cwd),
    ...(batch.settings.args ??
      flagsOf(script, ['--config', '-c', '--retries', '--timeout'], /^--(fail-on-flaky-tests|forbid-only)$/)),
  ];
  return runWithJournal(batch, {
    name: 'playwright',
    parts: inParts(batch.files, exactly),
    start: (files) => batch.run(NODE, [bin, 'test', ...files.map(exactly), ...flags], script.env, files),
  });
}
