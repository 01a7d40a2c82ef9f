import type { Runner } from '../runner.ts';
import {
  isDiscoverable,
  isPythonTest,
  PYTHON,
  SUITE_LIST,
  seriesThrough,
  throughProbe,
} from '../shared/python/runners.ts';

export const unittest: Runner = {
  ...PYTHON,
  name: 'unittest',
  isTestFile: (path) => isPythonTest(path) || isDiscoverable(path),
  searcher: { among: SUITE_LIST, load: () => import('./search.ts') },
  packages: ['unittest'],
  // pytest runs its classes too, and a file may import it only for its mocks.
  yieldsToSigns: true,
  run: throughProbe('unittest', 'run_unittest.py'),
  loadsOnce: true,
  trials: seriesThrough('run_unittest.py'),
};
