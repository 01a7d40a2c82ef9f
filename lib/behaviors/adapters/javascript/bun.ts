import { join, resolve } from 'node:path';
import { joinPath } from '../../../paths.ts';
import { readText } from '../../../store/snapshot.ts';
import type { Adapter } from '../adapter.ts';
import { readJunit } from '../junit.ts';
import { byNearest } from '../package-folder.ts';
import { noReport } from '../reports.ts';
import { configFiles, isJavaScriptTest } from './runners.ts';
import { flagsOf, testScript } from './test-script.ts';

const packageOf = byNearest(['bunfig.toml', 'package.json']);

export const bun: Adapter = {
  name: 'bun',
  isTestFile: isJavaScriptTest,
  packages: ['bun:test'],
  sign: /\bbun test\b/,
  configFiles: configFiles(/bunfig\.toml/),
  packageOf,
  companions(_project, snapshot, file) {
    const folder = packageOf(snapshot, file);
    const config = readText(snapshot, joinPath(folder, 'bunfig.toml')) ?? '';
    const preloads = config.match(/preload\s*=\s*(\[[^\]]*|.*)/g)?.join() ?? '';
    return [...preloads.matchAll(/["']([^"']+)["']/g)].map(([, path = '']) => joinPath(folder, path));
  },
  async run(batch) {
    const report = join(batch.scratch, 'report.xml');
    const script = testScript(batch.cwd, /\bbun test\b/);
    const own = batch.settings.args ?? flagsOf(script, ['--preload', '--timeout', '--env-file', '--conditions']);
    const args = ['test', ...own, '--reporter=junit', `--reporter-outfile=${report}`, ...batch.files];
    const result = await batch.run('bun', args, script.env);
    const cases = result.outcome === 'exited' && (await readJunit(batch, [report]));
    if (!cases) return noReport('bun test', result);
    if ('failure' in cases) return cases;
    return cases.map(({ file = '', suites, name, outcome, message }) => ({
      file: resolve(batch.cwd, file),
      // The outermost suite is the file.
      titles: name === '(unhandled error)' ? [] : [...suites.slice(1), name],
      outcome,
      message,
    }));
  },
};
