import { lazily, type Runner } from '../runner.ts';
import { configFiles, isJavaScriptTest, withExtensions } from '../shared/javascript/runners.ts';
import { byNearest } from '../shared/package-folder.ts';

export const playwright: Runner = {
  name: 'playwright',
  isTestFile: isJavaScriptTest,
  packages: ['@playwright/test'],
  sign: /^playwright\.config\./m,
  configFiles: configFiles(/playwright\.(.*\.)?config\.\w+/),
  unobserved: 'drives a browser or a server',
  packageOf: byNearest(withExtensions('playwright.config'), ['package.json']),
  command: /\bplaywright test\b/,
  focusesAcrossFiles: true,
  config: {
    files: /^playwright\.config\.[cm]?[jt]s$/,
    code: () => import('../shared/javascript/config.ts'),
    sections: /^(|projects)$/,
    floats: true,
    grepsTags: true,
    settings: {
      'only-globs': ['testDir', 'testMatch'],
      'skip-globs': ['testIgnore'],
      'only-title-regex': ['grep', '--grep', '-g'],
      'skip-title-regex': ['grepInvert', '--grep-invert'],
      'never-fails': ['--list'],
      'set-up': ['globalSetup'],
    },
  },
  finder: () => import('./find.ts'),
  run: lazily(() => import('./run.ts')),
};
