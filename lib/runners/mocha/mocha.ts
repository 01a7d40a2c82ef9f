import { lazily, type Runner } from '../runner.ts';
import { configFiles, isJavaScriptTest, startedAs, withExtensions } from '../shared/javascript/runners.ts';
import { byNearest } from '../shared/package-folder.ts';

export const mocha: Runner = {
  name: 'mocha',
  sharesProcess: true,
  isTestFile: isJavaScriptTest,
  weaves: 'javascript',
  packages: ['mocha'],
  sign: /"mocha"|^\.mocharc\./m,
  lastingCalls:
    /^((before|after)(Each)?|setup|teardown|suite(Setup|Teardown)|\w+\.(stub|replace\w*|useFakeTimers|method))$/,
  configFiles: configFiles(/\.mocharc\.\w+/),
  packageOf: byNearest([...withExtensions('.mocharc'), '.mocharc.yml', '.mocharc.yaml', 'package.json']),
  command: startedAs('(_|\\w+-)?mocha'),
  focusesAcrossFiles: true,
  config: {
    files: /^\.mocharc\.([cm]?js|jsonc?|ya?ml)$/,
    code: () => import('../shared/javascript/config.ts'),
    sections: /^(|mocha)$/,
    finderKeys: ['extension', 'recursive'],
    settings: {
      'only-globs': ['spec'],
      'skip-globs': ['ignore', 'exclude', '--ignore', '--exclude'],
      'only-title-regex': ['grep', 'fgrep', '--grep', '--fgrep', '-g', '-f'],
      'never-fails': [
        'pass-on-failing-test-suite',
        'passOnFailingTestSuite',
        '--pass-on-failing-test-suite',
        '--dry-run',
        '--list-reporters',
        '--list-interfaces',
        '-h',
        '-V',
      ],
      'set-up': ['require', 'file', '--require', '--file', '-r'],
    },
  },
  finder: () => import('./find.ts'),
  run: lazily(() => import('./run.ts')),
  workers: async (setUp) => (await import('./workers.ts')).workers(setUp, mocha),
  trials: () => import('./run.ts'),
};
