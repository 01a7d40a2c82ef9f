import { lazily, type Runner } from '../runner.ts';
import { configFiles, isJavaScriptTest } from '../shared/javascript/runners.ts';
import { byNearest } from '../shared/package-folder.ts';

const CONFIGS = ['deno.json', 'deno.jsonc'];

export const deno: Runner = {
  name: 'deno',
  isTestFile: isJavaScriptTest,
  packages: ['@std/assert', '@std/testing', '@std/expect'],
  sign: /^deno\.jsonc?$/m,
  configFiles: configFiles(/deno\.(jsonc?|lock)|import_map\.json/),
  packageOf: byNearest(CONFIGS, ['package.json']),
  command: /\bdeno test\b/,
  program: 'deno',
  config: {
    files: /^deno\.jsonc?$/,
    sections: /^(|test)$/,
    settings: { 'only-globs': ['include'], 'skip-globs': ['exclude', '--ignore'] },
  },
  finder: () => import('./find.ts'),
  run: lazily(() => import('./run.ts')),
};
