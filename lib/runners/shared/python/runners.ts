import { nameOf } from '../../../base/paths.ts';
import type { Batch, Report, Runner, Trials } from '../../runner.ts';
import { byNearest } from '../package-folder.ts';

// What the runners of Python tests have in common.

export const SHARED_FILES = ['pyproject.toml', 'tox.ini', 'setup.cfg'];

export const isPython = (path: string): boolean => path.endsWith('.py');
export const isPythonTest = (path: string): boolean => /^(test_.*|.*_test|tests)\.py$/.test(nameOf(path));

/** The default pattern of unittest's discovery. */
export const isDiscoverable = (path: string): boolean => /^test.*\.py$/.test(nameOf(path));

/** Where a package of tests may list its modules. */
export const SUITE_LIST = /(^|\/)tests?\/__(init|main)__\.py$/;

export const PYTHON = {
  manifests: /^(pyproject\.toml|setup\.cfg|tox\.ini|Pipfile|.*requirements.*\.txt|conftest\.py)$/,
  configFiles:
    /^(conftest\.py|\.?pytest\.(ini|toml)|pyproject\.toml|setup\.(cfg|py)|tox\.ini|behave\.ini|\.behaverc|(uv|poetry|pdm|Pipfile)\.lock|Pipfile|.*requirements.*\.txt|\.python-version)$/,
  lastingCalls: /^(setattr|delattr|exec)$|(^|\.)patch(\.|$)/,
  program: 'python3',
  sharesProcess: true,
  compiles: async (...args) => (await import('./run.ts')).compiles(...args),
  packageOf: byNearest([...SHARED_FILES, 'pytest.ini', 'pytest.toml', 'setup.py']),
} satisfies Partial<Runner>;

/** A `run` for a runner that is the Python module `name`, and that `probe` starts. */
export const throughProbe =
  (name: string, probe: string) =>
  async (batch: Batch, modules?: readonly string[]): Promise<Report> =>
    (await import('./run.ts')).runProbe(batch, name, probe, modules);

/** The `trials` of a runner whose probe can fork for each. */
export const seriesThrough =
  (probe: string, modulesOf?: (batch: Batch) => readonly string[]) => async (): Promise<Trials> => {
    const { forkedSeries } = await import('./run.ts');
    return { series: (batch, trials) => forkedSeries(batch, trials, probe, modulesOf?.(batch)) };
  };
