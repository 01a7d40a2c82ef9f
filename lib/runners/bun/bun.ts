import { joinPath } from '../../base/paths.ts';
import { readText } from '../../repo/snapshot.ts';
import { lazily, type Runner } from '../runner.ts';
import { configFiles, isJavaScriptTest } from '../shared/javascript/runners.ts';
import { byNearest } from '../shared/package-folder.ts';

const packageOf = byNearest(['bunfig.toml', 'package.json']);

export const bun: Runner = {
  name: 'bun',
  isTestFile: isJavaScriptTest,
  packages: ['bun:test'],
  sign: /\bbun test\b/,
  configFiles: configFiles(/bunfig\.toml/),
  packageOf,
  companions(_project, snapshot, file) {
    const folder = packageOf(snapshot, file);
    const config = readText(snapshot, joinPath(folder, 'bunfig.toml')) ?? '';
    const preloads = config.match(/preload\s*=\s*(\[[^\]]*|.*)/g)?.join() ?? '';
    return [...preloads.matchAll(/["']([^"']+)["']/g)].map(([, path = '']) => joinPath(folder, path));
  },
  command: /\bbun test\b/,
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
  run: lazily(() => import('./run.ts')),
};
