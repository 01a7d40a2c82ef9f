import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isWithin, nameOf } from '../../paths.ts';
import { derive } from '../../store/derive.ts';
import { filesUnder } from '../../store/snapshot.ts';
import type { Adapter, Batch, Report } from './adapter.ts';
import { featuresFolder, isFeature } from './gherkin.ts';
import { byNearest, foldersUpFrom } from './package-folder.ts';
import { notInstalled, probeReport } from './reports.ts';

const PROJECT_FILES = ['pytest.ini', 'pytest.toml', 'pyproject.toml', 'setup.cfg', 'tox.ini', 'setup.py'];
const CONFIG_FILES =
  /^(conftest\.py|\.?pytest\.(ini|toml)|pyproject\.toml|setup\.(cfg|py)|tox\.ini|behave\.ini|\.behaverc|(uv|poetry|pdm|Pipfile)\.lock|Pipfile|.*requirements.*\.txt|\.python-version)$/;
const INTERPRETER = process.platform === 'win32' ? join('Scripts', 'python.exe') : join('bin', 'python');

const isPython = (path: string): boolean => path.endsWith('.py');
const isPythonTest = (path: string): boolean => /^(test_.*|.*_test|tests)\.py$/.test(nameOf(path));
const packageOf = byNearest(PROJECT_FILES);

/** The project's own virtual environment comes first, since a hook often runs where none is activated. */
function findPython({ project, root, cwd }: Batch): string {
  const folders = foldersUpFrom(join(project.root, relative(root, cwd))).filter((folder) =>
    isWithin(folder, project.root),
  );
  const environments = [
    ...folders.flatMap((folder) => [join(folder, '.venv'), join(folder, 'venv')]),
    project.env.VIRTUAL_ENV,
  ];
  const found = environments.flatMap((folder) => (folder ? [join(folder, INTERPRETER)] : [])).find(existsSync);
  return found ?? (process.platform === 'win32' ? 'python' : 'python3');
}

/** Each probe starts its runner from within, as `python -m` would. */
async function runProbe(batch: Batch, runner: string, probe: string, files: readonly string[]): Promise<Report> {
  const python = findPython(batch);
  const result = await batch.run(python, ['-B', batch.probe(probe), ...(batch.settings.args ?? []), ...files]);
  if (result.stderr.includes(`No module named '${runner}'`))
    return notInstalled(runner, `Install it for ${python}, or set runners.<adapter>.program in the settings.`);
  return probeReport(runner, batch, result);
}

const common = { configFiles: CONFIG_FILES, packageOf };

export const pytest: Adapter = {
  ...common,
  name: 'pytest',
  isTestFile: isPythonTest,
  packages: ['pytest'],
  sign: /\bpytest\b|^conftest\.py$/m,
  run: (batch) => runProbe(batch, 'pytest', 'run_pytest.py', batch.files),
};

export const unittest: Adapter = {
  ...common,
  name: 'unittest',
  isTestFile: (path) => isPythonTest(path) || /^test.*\.py$/.test(nameOf(path)),
  packages: ['unittest'],
  run: (batch) => runProbe(batch, 'unittest', 'run_unittest.py', batch.files),
};

export const behave: Adapter = {
  ...common,
  name: 'behave',
  isTestFile: isFeature,
  packages: [],
  sign: /\bbehave\b|^environment\.py$|^steps\/.*\.py$/m,
  companions: (_project, snapshot, file) => filesUnder(snapshot, featuresFolder(file)).filter(isPython),
  run: (batch) => runProbe(batch, 'behave', 'run_behave.py', batch.files),
};

export const pytestBdd: Adapter = {
  ...common,
  name: 'pytest-bdd',
  isTestFile: isFeature,
  packages: [],
  sign: /\bpytest[-_]bdd\b/,
  /** A feature does not say which modules bind its scenarios and define its steps. Any that uses pytest-bdd may. */
  companions(project, snapshot, file) {
    const modules = filesUnder(snapshot, packageOf(snapshot, file)).filter(isPython);
    const uses = derive(project.cache, snapshot, 'uses-pytest-bdd', modules, (text) => text.includes('pytest_bdd'));
    return modules.filter((path) => uses.get(path));
  },
  async run(batch) {
    const modules = new Set([...batch.files, ...batch.companions].filter(isPythonTest));
    return modules.size > 0 ? runProbe(batch, 'pytest_bdd', 'run_pytest.py', [...modules]) : [];
  },
};
