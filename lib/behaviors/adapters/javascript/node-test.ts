import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Adapter, ReportedTest } from '../adapter.ts';
import { byNearest } from '../package-folder.ts';
import { noReport } from '../reports.ts';
import { readJsonLines } from '../trace.ts';
import { configFiles, isJavaScriptTest, NODE } from './runners.ts';
import { flagsOf, type TestScript, testScript } from './test-script.ts';

const LOADING = [
  '--import',
  '--require',
  '-r',
  '--loader',
  '--experimental-loader',
  '--conditions',
  '-C',
  '--env-file',
];

/** The flags in the project's test script that decide how its tests load, such as `--import tsx`. */
function loaderFlags(script: TestScript): string[] {
  const flags = flagsOf(script, LOADING, /^--(experimental-(?!test-(coverage|isolation))|expose-|env-file-if)/);
  const program = script.words.find((word) => /^(node|tsx)$/.test(word));
  return program === 'tsx' ? ['--import', 'tsx', ...flags] : flags;
}

export const nodeTest: Adapter = {
  name: 'node-test',
  isTestFile: isJavaScriptTest,
  packages: ['node:test'],
  sign: /\b(node|tsx)\b.* --test\b/,
  configFiles: configFiles(/node\.config\.json/),
  packageOf: byNearest(['package.json']),
  async run(batch) {
    const report = join(batch.scratch, 'report.jsonl');
    const script = testScript(batch.cwd, / --test(\s|$)/);
    const args = [
      `--require=${batch.probe('node-test-preload.cjs')}`,
      ...(batch.settings.args ?? loaderFlags(script)),
      '--test',
      `--test-reporter=${pathToFileURL(batch.probe('node-test-reporter.mjs')).href}`,
      `--test-reporter-destination=${report}`,
    ];
    const result = await batch.run(NODE, [...args, ...batch.files], script.env);
    const tests = readJsonLines<ReportedTest>(report);
    return tests.length > 0 && result.outcome === 'exited' ? tests : noReport('node --test', result);
  },
};
