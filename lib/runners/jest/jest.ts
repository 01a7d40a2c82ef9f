import { lazily, type Runner } from '../runner.ts';
import { configFiles, isJavaScriptTest, startedAs, withExtensions } from '../shared/javascript/runners.ts';
import { byNearest } from '../shared/package-folder.ts';

export const jest: Runner = {
  name: 'jest',
  isTestFile: isJavaScriptTest,
  weaves: 'javascript',
  packages: ['@jest/globals'],
  sign: /"jest"|^jest\.config\./m,
  configFiles: configFiles(/jest[.-].*\.\w+/),
  packageOf: byNearest(withExtensions('jest.config'), ['package.json']),
  plainCommand: () => ({ command: 'jest', line: 'jest' }),
  command: startedAs('jest'),
  mocksPackages: true,
  config: {
    files: /^jest\.config\.([cm]?[jt]s|json)$/,
    code: () => import('../shared/javascript/config.ts'),
    sections: /^(|jest|projects)$/,
    settings: {
      'only-globs': ['testMatch', 'roots'],
      'only-path-regex': ['testRegex'],
      'skip-path-regex': ['testPathIgnorePatterns', 'modulePathIgnorePatterns', '--testPathIgnorePatterns'],
      'only-title-regex': ['testNamePattern', '--testNamePattern', '-t'],
      'never-fails': ['--listTests', '--showConfig', '--clearCache', '-h'],
      'exit-code': ['testFailureExitCode', '--testFailureExitCode'],
      'base-folder': ['rootDir'],
      'set-up': ['setupFiles', 'setupFilesAfterEnv', 'globalSetup', 'testEnvironment'],
      aliases: ['moduleNameMapper'],
    },
  },
  finder: () => import('./find.ts'),
  run: lazily(() => import('./run.ts')),
  trials: () => import('./run.ts'),
};
