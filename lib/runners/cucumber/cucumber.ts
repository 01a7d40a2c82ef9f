import { filesUnder } from '../../repo/snapshot.ts';
import { lazily, type Runner } from '../runner.ts';
import { featuresFolder, isFeature } from '../shared/gherkin.ts';
import { configFiles, isScript } from '../shared/javascript/runners.ts';
import { byNearest } from '../shared/package-folder.ts';

export const cucumber: Runner = {
  name: 'cucumber',
  sharesProcess: true,
  isTestFile: isFeature,
  weaves: 'javascript',
  packages: [],
  sign: /"@cucumber\/cucumber"|^cucumber\.\w+$/m,
  configFiles: configFiles(/cucumber\.\w+/),
  packageOf: byNearest(['package.json']),
  companions: (_project, snapshot, file) => filesUnder(snapshot, featuresFolder(file)).filter(isScript),
  command: /\bcucumber-js\b/,
  steps: { language: 'javascript' },
  config: {
    files: /^cucumber\.([cm]?js|json|ya?ml)$/,
    code: () => import('../shared/javascript/config.ts'),
    sections: /^(|default)$/,
    settings: {
      'only-globs': ['paths'],
      'only-title-regex': ['name', '--name', '-n'],
      tags: ['tags', '--tags', '-t'],
      'set-up': ['require', 'import', '--require', '--import', '-r', '-i'],
      'command-line': ['default'],
    },
  },
  finder: () => import('./find.ts'),
  run: lazily(() => import('./run.ts')),
};
