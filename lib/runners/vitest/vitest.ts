import { lazily, type Runner } from '../runner.ts';
import { configFiles, isJavaScriptTest, startedAs } from '../shared/javascript/runners.ts';
import { homeOf } from './home.ts';

export const vitest: Runner = {
  name: 'vitest',
  isTestFile: (path) => isJavaScriptTest(path.replace(/(?<=\.(test|spec))-d(?=\.\w+$)/, '')),
  weaves: 'javascript',
  packages: ['vitest'],
  sign: /"vitest"|^vitest\.config\./m,
  configFiles: configFiles(/vite(st)?\.(.*\.)?(config|workspace|projects)\.\w+/),
  packageOf: homeOf,
  plainCommand: () => ({ command: 'vitest run', line: 'vitest run' }),
  command: startedAs('vitest'),
  fileSnapshotCall: 'toMatchFileSnapshot',
  config: {
    files: /^vite(st)?\.(config|workspace)\.[cm]?[jt]s$/,
    code: () => import('../shared/javascript/config.ts'),
    sections: /^(test|resolve)$/,
    finderKeys: ['name', 'extends', 'enabled'],
    settings: {
      'only-globs': ['include'],
      'skip-globs': ['exclude', '--exclude'],
      'only-title-regex': ['testNamePattern', '--testNamePattern', '-t'],
      'base-folder': ['root', 'dir'],
      'set-up': ['setupFiles', 'globalSetup'],
      aliases: ['alias'],
    },
  },
  finder: () => import('./find.ts'),
  run: lazily(() => import('./run.ts')),
  trials: () => import('./run.ts'),
};
