import type { Runner } from '../runner.ts';
import { configFiles, isJavaScriptTest, startedAs } from '../shared/javascript/runners.ts';
import { byNearest } from '../shared/package-folder.ts';

/** The runners of JavaScript that troth does not start. Their tests are guarded by their text. */
export const otherJs: Runner = {
  name: 'other-js',
  // karma needs a browser, and may never end.
  lastResort: { command: startedAs('(ava|tape|tap|uvu|qunit|lab)'), reach: () => import('./reach.ts') },
  isTestFile: isJavaScriptTest,
  packages: ['ava', 'tape', 'tap', 'uvu', 'qunit', 'zora', '@japa/runner', '@hapi/lab'],
  sign: /^karma\.conf\./m,
  configFiles: configFiles(/karma\.conf\.\w+/),
  unobserved: 'runs under a runner that troth does not start',
  packageOf: byNearest(['package.json']),
  run: async () => ({
    failure: 'troth does not start its runner',
    fix: 'Set runners.other-js.command in knowledge-base/settings.json: see "Any other runner" in docs/adapters.md.',
  }),
};
