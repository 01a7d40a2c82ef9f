import { lazily, type Runner } from '../runner.ts';
import { configFiles, isJavaScriptTest } from '../shared/javascript/runners.ts';
import { byNearest } from '../shared/package-folder.ts';

export const nodeTest: Runner = {
  name: 'node-test',
  isTestFile: isJavaScriptTest,
  weaves: 'javascript',
  packages: ['node:test'],
  sign: /\b(node|tsx)\b.* --test\b/,
  configFiles: configFiles(/node\.config\.json/),
  packageOf: byNearest(['package.json']),
  command: /\s--test(\s|$)/,
  config: {
    settings: {
      'only-title-regex': ['--test-name-pattern'],
      'skip-title-regex': ['--test-skip-pattern'],
      'set-up': ['--import', '--require', '-r', '--test-global-setup'],
    },
  },
  finder: () => import('./find.ts'),
  run: lazily(() => import('./run.ts')),
};
