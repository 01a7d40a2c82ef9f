import { joinPath } from '../../../paths.ts';
import { filesUnder } from '../../../store/snapshot.ts';
import type { Adapter, ReportedTest } from '../adapter.ts';
import { byNearest } from '../package-folder.ts';
import { notInstalled, sharedProcessReport } from '../reports.ts';
import { configFiles, findBin, isJavaScriptTest, isScript, NODE } from './runners.ts';
import { flagsOf, testScript } from './test-script.ts';

const packageOf = byNearest(['package.json']);

export const jasmine: Adapter = {
  name: 'jasmine',
  isTestFile: (path) => isJavaScriptTest(path) || (isScript(path) && /Spec\.\w+$/.test(path)),
  packages: ['jasmine'],
  sign: /"jasmine"/,
  configFiles: configFiles(/jasmine\.\w+/),
  packageOf,
  companions: (_project, snapshot, file) =>
    ['spec/support', 'spec/helpers'].flatMap((folder) =>
      filesUnder(snapshot, joinPath(packageOf(snapshot, file), folder)),
    ),
  async run(batch) {
    const bin = findBin(batch.cwd, 'jasmine');
    if (!bin) return notInstalled('jasmine');
    const script = testScript(batch.cwd, /\bjasmine\b/);
    const tests: ReportedTest[] = [];
    // jasmine names the file that called `it`, which for a shared helper is not the test's. So each file runs alone.
    for (const file of batch.files) {
      const args = [
        `--require=${batch.probe('suite-preload.cjs')}`,
        bin,
        ...(batch.settings.args ?? flagsOf(script, ['--config', '--helper', '--require'])),
        `--reporter=${batch.probe('jasmine-reporter.mjs')}`,
        file,
      ];
      const result = await batch.run(NODE, args, script.env);
      const report = sharedProcessReport('jasmine', { ...batch, files: [file] }, result);
      if ('failure' in report) return report;
      tests.push(...report);
    }
    return tests;
  },
};
