import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Adapter, ReportedTest } from './adapter.ts';
import {
  binOf,
  findInstalled,
  isJavaScriptTest,
  NODE,
  noReport,
  notInstalled,
  readJsonLines,
} from './javascript-runners.ts';
import { nearestWith } from './package-folder.ts';

const CONFIGS = ['vitest.config', 'vite.config'].flatMap((stem) =>
  ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((extension) => `${stem}.${extension}`),
);

export const vitest: Adapter = {
  name: 'vitest',
  isTestFile: isJavaScriptTest,
  packages: ['vitest'],
  sign: /"vitest"|^vitest\.config\./m,
  configFiles: /^(vite(st)?\.(.*\.)?(config|workspace|projects)\.\w+|\.env(\..*)?)$/,
  packageOf: (snapshot, file) =>
    nearestWith(snapshot, file, CONFIGS) ?? nearestWith(snapshot, file, ['package.json']) ?? '',
  async run(batch) {
    const installed = findInstalled(batch.cwd, 'vitest');
    if (!installed) return notInstalled('vitest');
    const report = join(batch.scratch, 'report.jsonl');
    // The reporter adds the setup file to the loaded config, so the project's own stays as it is.
    const env = {
      TROTH_REPORT: report,
      TROTH_SETUP: batch.probe('vitest-setup.mjs'),
      TROTH_VITEST: pathToFileURL(join(installed, 'dist', 'index.js')).href,
    };
    const flags = [
      'run',
      `--reporter=${batch.probe('vitest-reporter.mjs')}`,
      '--coverage.enabled=false',
      '--no-cache',
      '--bail=0',
      '--passWithNoTests',
    ];
    const result = await batch.run(
      NODE,
      [binOf(installed, 'vitest'), ...flags, ...(batch.args ?? []), ...batch.files],
      env,
    );
    return existsSync(report) && result.outcome === 'exited'
      ? readJsonLines<ReportedTest>(report)
      : noReport('vitest', result);
  },
};
