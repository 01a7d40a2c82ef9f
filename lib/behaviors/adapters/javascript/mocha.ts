import type { Adapter } from '../adapter.ts';
import { inParts } from '../command-line.ts';
import { byNearest } from '../package-folder.ts';
import { notInstalled, sharedProcessReport } from '../reports.ts';
import { runWithJournal } from './journal.ts';
import { configFiles, findBin, isJavaScriptTest, NODE, withExtensions } from './runners.ts';
import { flagsOf, testScript } from './test-script.ts';

const LOADING = [
  '--require',
  '-r',
  '--import',
  '--loader',
  '--config',
  '--file',
  '--ui',
  '-u',
  '--timeout',
  '-t',
  '-n',
  '--retries',
];

export const mocha: Adapter = {
  name: 'mocha',
  isTestFile: isJavaScriptTest,
  packages: ['mocha'],
  sign: /"mocha"|^\.mocharc\./m,
  configFiles: configFiles(/\.mocharc\.\w+/),
  packageOf: byNearest([...withExtensions('.mocharc'), '.mocharc.yml', '.mocharc.yaml', 'package.json']),
  async run(batch) {
    const bin = findBin(batch.cwd, 'mocha');
    if (!bin) return notInstalled('mocha');
    const script = testScript(batch.cwd, /\bmocha\b/);
    const args = [
      bin,
      `--require=${batch.probe('suite-preload.cjs')}`,
      ...(batch.settings.args ??
        flagsOf(script, LOADING, /^--(async-only|check-leaks|exit|forbid-only|forbid-pending)$/)),
      `--reporter=${batch.probe('mocha-reporter.cjs')}`,
      '--no-parallel',
      '--no-bail',
      '--no-watch',
    ];
    return runWithJournal(batch, {
      name: 'mocha',
      parts: inParts(batch.files, String),
      start: (files) => batch.run(NODE, [...args, ...files], script.env, files),
      withoutJournal: sharedProcessReport,
    });
  },
};
