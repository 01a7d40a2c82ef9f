import { pathToFileURL } from 'node:url';
import { filesUnder } from '../../repo/snapshot.ts';
import type { Adapter } from '../runner.ts';
import { inParts } from '../shared/command-line.ts';
import { featuresFolder, isFeature } from '../shared/gherkin.ts';
import { globFor } from '../shared/javascript/glob-for.ts';
import { runWithJournal } from '../shared/javascript/journal.ts';
import { configFiles, findBin, isScript, NODE } from '../shared/javascript/runners.ts';
import { flagsOf, testScript } from '../shared/javascript/test-script.ts';
import { byNearest } from '../shared/package-folder.ts';
import { notInstalled, sharedProcessReport } from '../shared/reports.ts';

const LOADING = ['--require', '-r', '--import', '-i', '--require-module', '--loader', '--config', '--profile', '-p'];

export const cucumber: Adapter = {
  name: 'cucumber',
  isTestFile: isFeature,
  packages: [],
  sign: /"@cucumber\/cucumber"|^cucumber\.\w+$/m,
  configFiles: configFiles(/cucumber\.\w+/),
  packageOf: byNearest(['package.json']),
  companions: (_project, snapshot, file) => filesUnder(snapshot, featuresFolder(file)).filter(isScript),
  async run(batch) {
    const bin = findBin(batch.cwd, '@cucumber/cucumber', 'cucumber-js');
    if (!bin) return notInstalled('@cucumber/cucumber');
    const script = testScript(batch.cwd, /\bcucumber-js\b/);
    const args = [
      `--require=${batch.probe('suite-preload.cjs')}`,
      bin,
      ...(batch.settings.args ?? flagsOf(script, [...LOADING, '--retry'], /^--(force-)?exit$/)),
      `--format="${pathToFileURL(batch.probe('cucumber-reporter.mjs')).href}"`,
      '--parallel=0',
    ];
    return runWithJournal(batch, {
      name: 'cucumber-js',
      parts: inParts(batch.files, globFor),
      start: (files) => batch.run(NODE, [...args, ...files.map((file) => globFor(file))], script.env, files),
      withoutJournal: sharedProcessReport,
    });
  },
};
