import type { Runner } from '../runner.ts';
import { isJavaScriptTest } from '../shared/javascript/runners.ts';

/** The runners of JavaScript that troth does not start. Their tests are guarded by their text. */
export const otherJs: Runner = {
  name: 'other-js',
  isLastResort: true,
  isTestFile: isJavaScriptTest,
  packages: ['ava', 'tape', 'tap', 'uvu', 'qunit', 'zora', '@japa/runner', '@hapi/lab'],
  sign: /^karma\.conf\./m,
  configFiles: /^karma\.conf\.\w+$/,
  unobserved: 'runs under a runner that troth does not start',
  packageOf: () => '',
  run: async () => ({
    failure: 'troth does not start its runner',
    fix: 'Set runners.other-js.command in knowledge-base/settings.json: see "Any other runner" in docs/adapters.md.',
  }),
};
