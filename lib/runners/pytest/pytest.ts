import { nameOf } from '../../base/paths.ts';
import { derive } from '../../repo/derive.ts';
import { filesUnder } from '../../repo/snapshot.ts';
import type { Adapter } from '../runner.ts';
import { featuresFolder, isFeature } from '../shared/gherkin.ts';
import { byNearest } from '../shared/package-folder.ts';
import { runProbe } from '../shared/python/run.ts';

const PROJECT_FILES = ['pytest.ini', 'pytest.toml', 'pyproject.toml', 'setup.cfg', 'tox.ini', 'setup.py'];
const CONFIG_FILES =
  /^(conftest\.py|\.?pytest\.(ini|toml)|pyproject\.toml|setup\.(cfg|py)|tox\.ini|behave\.ini|\.behaverc|(uv|poetry|pdm|Pipfile)\.lock|Pipfile|.*requirements.*\.txt|\.python-version)$/;

const isPython = (path: string): boolean => path.endsWith('.py');
const isPythonTest = (path: string): boolean => /^(test_.*|.*_test|tests)\.py$/.test(nameOf(path));
const packageOf = byNearest(PROJECT_FILES);

const common = { configFiles: CONFIG_FILES, packageOf };

export const pytest: Adapter = {
  ...common,
  name: 'pytest',
  isTestFile: isPythonTest,
  packages: ['pytest'],
  sign: /\bpytest\b|^conftest\.py$/m,
  run: (batch) => runProbe(batch, 'pytest', 'run_pytest.py'),
};

export const unittest: Adapter = {
  ...common,
  name: 'unittest',
  isTestFile: (path) => isPythonTest(path) || /^test.*\.py$/.test(nameOf(path)),
  packages: ['unittest'],
  run: (batch) => runProbe(batch, 'unittest', 'run_unittest.py'),
};

export const behave: Adapter = {
  ...common,
  name: 'behave',
  isTestFile: isFeature,
  packages: [],
  sign: /\bbehave\b|^environment\.py$|^steps\/.*\.py$/m,
  companions: (_project, snapshot, file) => filesUnder(snapshot, featuresFolder(file)).filter(isPython),
  run: (batch) => runProbe(batch, 'behave', 'run_behave.py'),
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
