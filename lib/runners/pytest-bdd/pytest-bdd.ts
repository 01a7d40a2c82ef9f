import { derive } from '../../repo/derive.ts';
import { filesUnder } from '../../repo/snapshot.ts';
import { pytest } from '../pytest/pytest.ts';
import type { Runner } from '../runner.ts';
import { isFeature } from '../shared/gherkin.ts';
import { isPython, isPythonTest, PYTHON, throughProbe } from '../shared/python/runners.ts';

export const pytestBdd: Runner = {
  ...PYTHON,
  name: 'pytest-bdd',
  isTestFile: isFeature,
  packages: [],
  sign: /\bpytest[-_]bdd\b/,
  /** A feature does not say which modules bind its scenarios and define its steps. Any that uses pytest-bdd may. */
  companions(project, snapshot, file) {
    const modules = filesUnder(snapshot, PYTHON.packageOf(snapshot, file)).filter(isPython);
    const uses = derive(project.cache, snapshot, 'uses-pytest-bdd', modules, (text) => text.includes('pytest_bdd'));
    return modules.filter((path) => uses.get(path));
  },
  steps: { language: 'python', binder: /(^|\.)scenarios?$/ },
  config: pytest.config,
  async run(batch) {
    const modules = new Set([...batch.files, ...batch.companions].filter(isPythonTest));
    return modules.size > 0 ? throughProbe('pytest_bdd', 'run_pytest.py')(batch, [...modules]) : [];
  },
};
