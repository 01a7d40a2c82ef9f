import { loadedByDjango, withDjangoSettings } from '../django/django.ts';
import type { Runner } from '../runner.ts';
import { isPythonTest, PYTHON, SHARED_FILES, seriesThrough, throughProbe } from '../shared/python/runners.ts';

export const pytest: Runner = {
  ...PYTHON,
  name: 'pytest',
  isTestFile: isPythonTest,
  packages: ['pytest'],
  sign: /\bpytest\b|^conftest\.py$/m,
  isDefault: true,
  config: {
    files: /^\.?pytest\.(ini|toml)$/,
    sharedFiles: [...SHARED_FILES, 'conftest.py'],
    code: () => import('../shared/python/config.ts'),
    sections: /^(pytest|tool[.:]pytest(\.ini_options)?|conftest)$/,
    floats: true,
    finderKeys: ['python_classes', 'python_functions'],
    settings: {
      'only-globs': ['testpaths', 'python_files'],
      'skip-globs': ['norecursedirs', 'collect_ignore', 'collect_ignore_glob', '--ignore', '--ignore-glob'],
      tags: ['-m'],
      keywords: ['-k'],
      'skip-ids': ['--deselect'],
      'set-up': ['-p'],
      'command-line': ['addopts'],
    },
  },
  plainCommand: async (...args) => (await import('../shared/python/run.ts')).moduleCommand('pytest', ...args),
  finder: () => import('./find.ts'),
  companions: loadedByDjango,
  run: async (batch) => throughProbe('pytest', 'run_pytest.py')(await withDjangoSettings(batch)),
  workers: async (setUp) => (await import('./workers.ts')).workers(setUp),
  loadsOnce: true,
  async trials() {
    const { series } = await seriesThrough('run_pytest.py')();
    return { series: async (batch, ...rest) => series(await withDjangoSettings(batch), ...rest) };
  },
};
