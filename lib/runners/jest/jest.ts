import type { Adapter } from '../runner.ts';
import { inParts } from '../shared/command-line.ts';
import { runWithJournal } from '../shared/javascript/journal.ts';
import { configFiles, findBin, isJavaScriptTest, NODE, withExtensions } from '../shared/javascript/runners.ts';
import { flagsOf, testScript } from '../shared/javascript/test-script.ts';
import { byNearest } from '../shared/package-folder.ts';
import { notInstalled } from '../shared/reports.ts';

export const jest: Adapter = {
  name: 'jest',
  isTestFile: isJavaScriptTest,
  packages: ['@jest/globals'],
  sign: /"jest"|^jest\.config\./m,
  configFiles: configFiles(/jest[.-].*\.\w+/),
  packageOf: byNearest(withExtensions('jest.config'), ['package.json']),
  async run(batch) {
    const bin = findBin(batch.cwd, 'jest');
    if (!bin) return notInstalled('jest');
    const script = testScript(batch.cwd, /\bjest\b/);
    const args = [
      `--require=${batch.probe('runner-preload.cjs')}`,
      ...flagsOf(script, [], /^--experimental-vm-modules$/),
      bin,
      `--reporters=${batch.probe('jest-reporter.mjs')}`,
      ...(batch.settings.args ??
        flagsOf(
          script,
          ['--config', '-c', '--env', '--testTimeout'],
          /^(--runInBand|-i|--forceExit|--errorOnDeprecated)$/,
        )),
      // A gate writes nothing into the project, so a missing snapshot fails.
      '--ci',
      '--coverage=false',
      '--bail=0',
      '--passWithNoTests',
      '--runTestsByPath',
    ];
    return runWithJournal(batch, {
      name: 'jest',
      parts: inParts(batch.files, String),
      start: (files) => batch.run(NODE, [...args, ...files], script.env, files),
    });
  },
};
