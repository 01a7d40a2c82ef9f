import { lazily, type Runner } from '../runner.ts';
import { configFiles, isScript, withExtensions } from '../shared/javascript/runners.ts';
import { byNearest } from '../shared/package-folder.ts';

const CONFIGS = withExtensions('cypress.config');

export const cypress: Runner = {
  name: 'cypress',
  isTestFile: (path) => isScript(path) && /\.cy\.\w+$/.test(path),
  packages: ['cypress'],
  sign: /^cypress\.config\./m,
  configFiles: configFiles(/cypress\.(config\.\w+|env\.json)/),
  unobserved: 'drives a browser',
  packageOf: byNearest(CONFIGS, ['package.json']),
  command: /\bcypress run\b/,
  config: {
    files: /^cypress\.config\.[cm]?[jt]s$/,
    code: () => import('../shared/javascript/config.ts'),
    sections: /^e2e$/,
    defaultSetUp: ['cypress/support/e2e.*'],
    finderKeys: ['specPattern', 'component'],
    settings: { 'skip-globs': ['excludeSpecPattern'], 'set-up': ['supportFile'] },
  },
  finder: () => import('./find.ts'),
  run: lazily(() => import('./run.ts')),
};
