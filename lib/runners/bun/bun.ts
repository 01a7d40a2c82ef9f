import { joinPath } from '../../base/paths.ts';
import { readConfig } from '../config/read.ts';
import { lazily, type Runner } from '../runner.ts';
import { configFiles, isJavaScriptTest } from '../shared/javascript/runners.ts';
import { byNearest } from '../shared/package-folder.ts';

const packageOf = byNearest(['bunfig.toml', 'package.json']);

export const bun: Runner = {
  name: 'bun',
  sharesProcess: true,
  isTestFile: isJavaScriptTest,
  packages: ['bun:test'],
  sign: /\bbun test\b/,
  configFiles: configFiles(/bunfig\.toml/),
  packageOf,
  async companions(project, snapshot, file) {
    const folder = packageOf(snapshot, file);
    const read = await readConfig(project, snapshot, bun, joinPath(folder, 'bunfig.toml'));
    const preloads = 'problem' in read ? [] : read.filter(({ name }) => name === 'preload');
    return preloads.flatMap(({ values }) => values.map((path) => joinPath(folder, path)));
  },
  plainCommand: () => ({ command: 'bun test', line: 'bun test' }),
  command: /\bbun test(?![\w:-])/,
  program: 'bun',
  config: {
    files: /^bunfig\.toml$/,
    sections: /^test$/,
    settings: {
      'only-globs': ['root'],
      'skip-globs': ['pathIgnorePatterns', '--path-ignore-patterns'],
      'only-title-regex': ['--test-name-pattern', '-t'],
      'set-up': ['preload', '--preload'],
    },
  },
  finder: () => import('./find.ts'),
  run: lazily(() => import('./run.ts')),
};
