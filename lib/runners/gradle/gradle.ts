import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { lazily, type Runner } from '../runner.ts';
import { JAVA, TAG_SETTINGS } from '../shared/java/runners.ts';
import { buildOf } from './root.ts';

const SCRIPT = /^[\w.-]+\.gradle(\.kts)?$/;

export const gradle: Runner = {
  ...JAVA,
  name: 'gradle',
  program: 'gradle',
  configFiles: SCRIPT,
  searcher: { among: /(^|\/)(build|settings)\.gradle(\.kts)?$/, load: () => import('./modules.ts') },
  buildFiles: {
    names: SCRIPT,
    outputs: /^(build|\.gradle|\.kotlin)$/,
    load: async (project) => (await import('./harness.ts')).open(project),
  },
  config: { ...TAG_SETTINGS, sharedFiles: ['build.gradle', 'build.gradle.kts'] },
  packageOf: buildOf,
  needsCopy: (cwd) => !existsSync(join(cwd, '.gradle')),
  run: lazily(() => import('./run.ts')),
  trials: async () => (await import('./run.ts')).trials,
};
