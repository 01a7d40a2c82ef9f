import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { lazily, type Runner } from '../runner.ts';
import { JAVA, TAG_SETTINGS } from '../shared/java/runners.ts';
import { reactorOf } from './reactor.ts';

const hasOutput = (folder: string): boolean => existsSync(join(folder, 'target'));

export const maven: Runner = {
  ...JAVA,
  name: 'maven',
  program: 'mvn',
  configFiles: /^pom\.xml$/,
  searcher: { among: /(^|\/)pom\.xml$/, load: () => import('./modules.ts') },
  buildFiles: {
    names: /^pom\.xml$/,
    outputs: /^target$/,
    load: async (project) => (await import('./harness.ts')).open(project),
  },
  config: { ...TAG_SETTINGS, sharedFiles: ['pom.xml'] },
  packageOf: reactorOf,
  needsCopy: (cwd) => !existsSync(cwd) || !['', ...readdirSync(cwd)].some((name) => hasOutput(join(cwd, name))),
  run: lazily(() => import('./run.ts')),
  trials: async () => (await import('./run.ts')).trials,
};
