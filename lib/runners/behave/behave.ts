import { filesUnder } from '../../repo/snapshot.ts';
import type { Runner } from '../runner.ts';
import { featuresFolder, isFeature } from '../shared/gherkin.ts';
import { isPython, PYTHON, SHARED_FILES, throughProbe } from '../shared/python/runners.ts';

export const behave: Runner = {
  ...PYTHON,
  name: 'behave',
  isTestFile: isFeature,
  packages: [],
  sign: /\bbehave\b|^environment\.py$|^steps\/.*\.py$/m,
  companions: (_project, snapshot, file) => filesUnder(snapshot, featuresFolder(file)).filter(isPython),
  steps: { language: 'python' },
  config: {
    files: /^(behave\.ini|\.behaverc)$/,
    sharedFiles: SHARED_FILES,
    sections: /^(tool\.)?behave$/,
    settings: {
      'only-globs': ['paths'],
      'only-path-regex': ['include_re', '--include', '-i'],
      'skip-path-regex': ['exclude_re', '--exclude', '-e'],
      'only-title-regex': ['name', '--name', '-n'],
      tags: ['tags', 'default_tags', '--tags', '-t'],
    },
  },
  finder: () => import('./find.ts'),
  run: throughProbe('behave', 'run_behave.py'),
};
