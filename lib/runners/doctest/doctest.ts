import type { Runner } from '../runner.ts';
import { PYTHON, seriesThrough, throughProbe } from '../shared/python/runners.ts';

/** Python's own doctest, alone or by way of a unittest suite. Doctests that pytest collects are that adapter's. */
export const doctest: Runner = {
  ...PYTHON,
  name: 'doctest',
  isTestFile: () => false,
  searcher: { among: /\.py$/, load: () => import('./search.ts') },
  packages: [],
  loaders: {
    among: /\.py$/,
    filesIn: async (project, snapshot) => [...(await import('./loaders.ts')).loadersIn(project, snapshot).keys()],
  },
  companions: async (project, snapshot, file) => (await import('./loaders.ts')).loadersOf(project, snapshot, file),
  run: (batch) => throughProbe('doctest', 'run_doctest.py')(batch, batch.companions),
  loadsOnce: true,
  trials: seriesThrough('run_doctest.py', ({ companions }) => companions),
};
