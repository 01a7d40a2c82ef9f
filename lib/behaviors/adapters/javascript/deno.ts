import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from '../../../store/snapshot.ts';
import type { Adapter, Batch, ReportedTest } from '../adapter.ts';
import { readJunit } from '../junit.ts';
import { byNearest, foldersUpFrom } from '../package-folder.ts';
import { failedFile, noReport, outputOf } from '../reports.ts';
import { configFiles, isJavaScriptTest } from './runners.ts';
import { commandIn, flagsOf, type TestScript } from './test-script.ts';

const CONFIGS = ['deno.json', 'deno.jsonc'];
const PERMISSIONS = /^(-[ARWNESP]+(=|$)|--(allow-|deny-|unstable|no-check|permission-set|env-file))/;

/** The project's own `deno test` task. troth grants a test no permission that this does not. */
function testTask(cwd: string): TestScript {
  const text = CONFIGS.map((name) => join(cwd, name))
    .filter(existsSync)
    .map((path) => decode(readFileSync(path)))
    .join('\n');
  const tasks = [...text.matchAll(/"([^"\n]+)"\s*:\s*("(?:[^"\\\n]|\\["\\/])*\bdeno test\b(?:[^"\\\n]|\\["\\/])*")/g)];
  return commandIn(Object.fromEntries(tasks.map(([, name, line = '']) => [name, JSON.parse(line)])), /\bdeno test\b/);
}

/** Either way, the run writes no lockfile. */
const lockFlag = ({ cwd }: Batch): string =>
  foldersUpFrom(cwd).some((folder) => existsSync(join(folder, 'deno.lock'))) ? '--frozen' : '--no-lock';

export const deno: Adapter = {
  name: 'deno',
  isTestFile: isJavaScriptTest,
  packages: ['@std/assert', '@std/testing', '@std/expect'],
  sign: /^deno\.jsonc?$/m,
  configFiles: configFiles(/deno\.(jsonc?|lock)|import_map\.json/),
  packageOf: byNearest(CONFIGS, ['package.json']),
  async run(batch) {
    const task = testTask(batch.cwd);
    const own = batch.settings.args ?? flagsOf(task, ['--config', '-c', '--import-map', '--preload'], PERMISSIONS);
    const tests: ReportedTest[] = [];
    // Deno files a step under the module that registered it, such as its BDD library. So each file runs alone.
    for (const [index, file] of batch.files.entries()) {
      const report = join(batch.scratch, `report-${index}.xml`);
      const result = await batch.run(
        'deno',
        ['test', ...own, lockFlag(batch), `--junit-path=${report}`, file],
        task.env,
      );
      if (result.outcome !== 'exited') return noReport('deno test', result);
      const cases = (await readJunit(batch, [report])) ?? [];
      if ('failure' in cases) return cases;
      tests.push(...cases.map(({ name, outcome, message }) => ({ file, titles: name.split(' > '), outcome, message })));
      if (cases.length > 0 || result.exitCode === 0) continue;
      const output = `${result.stdout}\n${outputOf(result)}`;
      if (!output.includes(`file://${batch.root}/`) && !output.includes('uncaught error'))
        return noReport('deno test', result);
      tests.push(failedFile(file, output));
    }
    return tests;
  },
};
