import { lazily, type Runner } from '../runner.ts';
import { byNearest } from '../shared/package-folder.ts';

export const goTest: Runner = {
  name: 'go-test',
  isTestFile: (path) => path.endsWith('_test.go') && !/(^|\/)(testdata|vendor)\//.test(path),
  packages: ['testing'],
  sign: /^go\.mod$/m,
  configFiles: /^go\.(mod|sum|work|work\.sum)$/,
  packageOf: byNearest(['go.mod']),
  program: 'go',
  config: { settings: { 'skip-title-regex': ['-skip'], 'only-title-regex': ['-run'] } },
  finder: () => import('./find.ts'),
  run: lazily(() => import('./run.ts')),
  trials: () => import('./series.ts'),
};
