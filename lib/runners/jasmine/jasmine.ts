import { joinPath } from '../../base/paths.ts';
import { filesUnder } from '../../repo/snapshot.ts';
import type { Adapter } from '../runner.ts';
import { globFor } from '../shared/javascript/glob-for.ts';
import { runWithJournal } from '../shared/javascript/journal.ts';
import { configFiles, findBin, isJavaScriptTest, isScript, NODE } from '../shared/javascript/runners.ts';
import { flagsOf, testScript } from '../shared/javascript/test-script.ts';
import { byNearest } from '../shared/package-folder.ts';
import { notInstalled, sharedProcessReport } from '../shared/reports.ts';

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
    const args = [
      `--require=${batch.probe('suite-preload.cjs')}`,
      bin,
      ...(batch.settings.args ?? flagsOf(script, ['--config', '--helper', '--require'])),
      `--reporter=${batch.probe('jasmine-reporter.mjs')}`,
    ];
    return runWithJournal(batch, {
      name: 'jasmine',
      // jasmine names the file that called `it`, which for a shared helper is not the test's. So each file runs alone.
      parts: batch.files.map((file) => [file]),
      start: (files) => batch.run(NODE, [...args, ...files.map((file) => globFor(file))], script.env, files),
      withoutJournal: sharedProcessReport,
    });
  },
};
