import assert from 'node:assert/strict';
import { test } from 'node:test';
import { guardedFiles, mainTestFiles } from '../../lib/runners/guarded-files.ts';
import { openProject } from '../../scripts/support/open-project.ts';
import { createRepo } from '../support/repo.ts';

const JS = "it('works', () => {});\n";
const NODE = "import { test } from 'node:test';\ntest('works', () => {});\n";
const PY = 'def test_works():\n    assert True\n';
const METHOD = 'class TestModels(TestCase):\n    def test_works(self):\n        assert True\n';
const GO = 'package p\n\nimport "testing"\n\nfunc TestWorks(t *testing.T) {}\n';
const FEATURE = 'Feature: F\n  Scenario: S\n    Given a step\n';
const TEXTS = { py: PY, go: GO, feature: FEATURE };

const scripts = (all, rest = {}) => ({ 'package.json': JSON.stringify({ scripts: all, ...rest }) });
const config = (text) => `export default defineConfig(${text});\n`;
const open = (repo) => openProject({ cwd: repo.root, env: repo.env });

async function listed(project) {
  const snapshot = await project.workTree();
  const main = await mainTestFiles(project, snapshot);
  const all = [...(await guardedFiles(project, snapshot))];
  return Object.fromEntries(all.map(([file, adapter]) => [file, main.has(file) ? adapter : `(${adapter})`]));
}

/** Each case has its set-up, and each would-be test file with its adapter: in brackets if the main command does not run it. */
const CASES = {
  'vitest takes its default pattern, and no helper, fixture or vendored test': [
    { ...scripts({ test: 'vitest run' }), '.troth/troth.cjs': '', '.troth/core.cjs': '' },
    {
      'src/a.test.ts': 'vitest',
      'test/docs/b.spec.mjs': 'vitest',
      'src/fixtures/c.test.ts': 'vitest',
      'test/helper.ts': null,
      'test/fixtures/app/d.test.ts': null,
      'vendor/e.test.js': null,
      '.troth/f.test.js': null,
    },
  ],
  'vitest follows its projects, and another script has its own runner': [
    {
      ...scripts({
        test: 'tsc && npm run unit',
        unit: 'vitest --run',
        'test:deno': 'deno test -c rt/deno/deno.json rt/deno',
        'test:bun': 'bun test rt/bun/*',
        all: 'bun test:deno',
      }),
      'vitest.config.ts': config(
        "{ test: { coverage: { exclude: ['src'] }, projects: ['./rt/*/vitest.config.ts', { test: { include: ['src/**/(*.)+(spec|test).+(ts|tsx)'], exclude: [...base, '**/*.case.test.*'] } }] } }",
      ),
      'rt/node/vitest.config.ts': config('{}'),
    },
    {
      'src/a.test.tsx': 'vitest',
      'src/a.case.test.ts': null,
      'rt/node/b.test.ts': 'vitest',
      'rt/deno/c.test.ts': '(deno)',
      'rt/bun/d.test.ts': '(bun)',
      'other/e.test.ts': null,
    },
  ],
  'a vitest project that the test script does not name is guarded and not run': [
    {
      ...scripts({ test: 'vitest --project unit' }),
      'vitest.config.js': config(
        "{ test: { projects: [{ test: { name: 'unit', include: ['u/*.js'] } }, { test: { name: 'slow', include: ['s/*.js'] } }] } }",
      ),
    },
    { 'u/a.js': 'vitest', 's/b.js': '(vitest)' },
  ],
  'jest takes __tests__ below its roots, less what it ignores': [
    {
      ...scripts(
        { test: 'jest --env node' },
        { jest: { roots: ['<rootDir>/src'], testPathIgnorePatterns: ['<rootDir>/src/old/'] } },
      ),
      'src/__tests__/helper.js': 'export const a = 1;',
    },
    { 'src/__tests__/a.js': 'jest', 'src/b.spec.tsx': 'jest', 'src/old/c.test.js': null, 'd.test.js': null },
  ],
  'jest follows testRegex and projects': [
    {
      ...scripts({ test: 'jest' }),
      'jest.config.js': "module.exports = { projects: ['<rootDir>/p/*'] };",
      'p/a/jest.config.json': '{ "testRegex": "check\\\\.js$" }',
    },
    { 'p/a/one.check.js': 'jest', 'p/a/two.test.js': null, 'p/b/three.test.js': 'jest', 'four.test.js': null },
  ],
  'mocha takes the folders in its script, and none below them': [
    {
      ...scripts({ test: 'mocha --require test/support/env --reporter spec --check-leaks test/ test/acceptance/' }),
      'test/utils.js': 'exports.a = /a/.test("a");',
    },
    {
      'test/app.js': 'mocha',
      'test/acceptance/auth.js': 'mocha',
      'test/support/env.js': null,
      'test/deep/a.test.js': null,
    },
  ],
  'mocha follows recursive, extension and ignore': [
    {
      ...scripts({ test: 'nyc mocha' }),
      '.mocharc.yml': 'recursive: true\nextension: [ts]\nignore: ["test/old/**"]\n',
    },
    { 'test/deep/a.ts': 'mocha', 'test/b.js': null, 'test/old/c.ts': null },
  ],
  'jasmine follows spec_dir and spec_files': [
    {
      ...scripts({ test: 'jasmine' }),
      'spec/support/jasmine.json': '{ "spec_dir": "checks", "spec_files": ["**/*Spec.js", "!old/*"] }',
    },
    { 'checks/aSpec.js': 'jasmine', 'checks/old/bSpec.js': null, 'spec/c.spec.js': null },
  ],
  'node:test takes its default patterns': [
    scripts({ test: 'node --test --test-reporter dot' }),
    { 'test/a.js': 'node-test', 'src/b_test.mjs': 'node-test', 'src/c.spec.js': null },
  ],
  'node:test takes the globs of each script': [
    scripts({ test: 'node --import tsx --test "test/unit/**/*.ts" > out.txt', 'test:e2e': 'node --test test/e2e/' }),
    { 'test/unit/x/a.ts': 'node-test', 'test/e2e/b.js': '(node-test)', 'test/c.test.js': null },
  ],
  'a script that troth cannot follow leaves it to names and imports': [
    { ...scripts({ test: 'make check' }, { devDependencies: { vitest: '4' } }), 'test/a.test.js': NODE },
    { 'test/a.test.js': 'node-test', 'test/b.test.js': 'vitest' },
  ],
  'a project with no manifest has the tests that import a runner': [
    { 'a.test.js': NODE },
    { 'a.test.js': 'node-test' },
  ],
  'Bun keeps to its root': [
    { ...scripts({ test: 'bun test' }), 'bunfig.toml': '[test]\nroot = "src"\n' },
    { 'src/a_spec.ts': 'bun', 'b.test.ts': null },
  ],
  'Deno follows exclude': [
    { 'deno.jsonc': '{ // tasks\n "tasks": { "test": "deno test -A" }, "test": { "exclude": ["old/"] } }' },
    { 'a_test.ts': 'deno', 'x/test.ts': 'deno', 'old/b_test.ts': null, 'c.spec.ts': null },
  ],
  'a config has the patterns of a file that it imports': [
    {
      ...scripts({ test: 'jest', e2e: 'playwright test' }),
      'jest.config.js': "module.exports = { ...require('./tools/base.js'), verbose: true };\n",
      'tools/base.js': "module.exports = { testMatch: ['**/*.unit.js'] };\n",
      'playwright.config.js': "export { config as default } from './tools/browser.js';\n",
      'tools/browser.js': "export const config = { testDir: 'e2e', testMatch: /flow\\.js/ };\n",
    },
    { 'src/a.unit.js': 'jest', 'e2e/flow.js': '(playwright)', 'e2e/other.js': null },
  ],
  'Playwright and Cypress are guarded beside the main runner, and not run': [
    {
      ...scripts({ test: 'vitest', e2e: 'playwright test' }),
      'playwright.config.ts': config(
        "{ testDir: './e2e', testIgnore: '*.wip.*', projects: [{ name: 'a' }, { testMatch: /setup\\.ts/ }] }",
      ),
      'e2e/a.spec.ts': "import { test } from '@playwright/test';\ntest('a', () => {});",
      'cypress.config.js': config("{ e2e: { specPattern: 'ui/**/*.cy.js' } }"),
    },
    {
      'src/a.test.ts': 'vitest',
      'e2e/a.spec.ts': '(playwright)',
      'e2e/setup.ts': '(playwright)',
      'ui/b.cy.js': '(cypress)',
      'cypress/e2e/c.cy.js': null,
    },
  ],
  'a workspace runs the tests of its packages, but not of its examples': [
    {
      ...scripts({ test: 'npm test --workspaces' }),
      'packages/a/package.json': '{"scripts":{"test":"jest"}}',
      'examples/b/package.json': '{"scripts":{"test":"mocha"}}',
    },
    { 'packages/a/a.test.js': 'jest', 'examples/b/test/b.js': '(mocha)' },
  ],
  'pytest keeps to testpaths, and an example has tests of its own': [
    {
      'pyproject.toml': '[tool.pytest.ini_options]\ntestpaths = ["tests"]\naddopts = "--ignore=tests/old"\n',
      'tests/conftest.py': 'collect_ignore = ["test_skipped.py"]\n',
      'examples/a/pyproject.toml': '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
    },
    {
      'tests/test_a.py': 'pytest',
      'tests/b_test.py': 'pytest',
      'tests/helpers.py': null,
      'tests/old/test_c.py': null,
      'tests/build/test_d.py': null,
      'tests/test_skipped.py': null,
      'src/test_e.py': null,
      'examples/a/tests/test_f.py': '(pytest)',
    },
  ],
  'pytest follows python_files': [
    { 'pytest.ini': '[pytest]\npython_files = check_*.py tests.py\n' },
    { 'check_a.py': 'pytest', 'app/tests.py': 'pytest', 'test_b.py': null },
  ],
  'unittest has the files that import it': [
    { 'tests/test_a.py': 'import unittest\n' },
    { 'tests/test_a.py': 'unittest' },
  ],
  'Go stays in its module, and passes over testdata and underscores': [
    { 'go.mod': 'module a\n', 'tool/go.mod': 'module b\n' },
    {
      'a_test.go': 'go-test',
      'docs/b_test.go': 'go-test',
      '_examples/c_test.go': null,
      'testdata/d_test.go': null,
      'tool/e_test.go': '(go-test)',
    },
  ],
  'jest follows projects that a function gives, whose plain root is the folder in which it starts': [
    {
      ...scripts({ test: 'jest --config tools/jest.config.js' }),
      'tools/jest.config.js':
        "const web = { rootDir: '.', roots: ['<rootDir>/src'] };\nfunction all() { if (process.env.WEB) return [web]; return [web, { rootDir: '../api' }]; }\nmodule.exports = { projects: all() };",
    },
    { 'src/a.test.js': 'jest', 'lib/b.test.js': null },
  ],
  'a file that jest takes may leave it to a tester to register its tests': [
    { ...scripts({ test: 'jest' }), '__tests__/rule.js': "ruleTester.run('a', rule, cases);\n" },
    { '__tests__/rule.js': 'jest' },
  ],
  'a file that only loads the others is a test file of mocha': [
    { ...scripts({ test: 'mocha test/index.js' }), 'test/index.js': "require('./a');\nrequire('./b');\n" },
    { 'test/index.js': 'mocha', 'test/a.js': null },
  ],
  'where the runner takes only what a build makes, the sources are guarded and not run': [
    { ...scripts({ test: 'node --test dist/*.test.js' }), 'src/a.test.ts': NODE },
    { 'src/a.test.ts': '(node-test)' },
  ],
  'a file in a folder of tests that imports a runner is guarded, whatever starts it': [
    { ...scripts({ test: 'wrapper test/*.js' }), 'test/a.js': NODE, 'test/helper.js': 'exports.a = 1;\n' },
    { 'test/a.js': '(node-test)', 'test/helper.js': null },
  ],
  'the tests of a runner that troth does not start are guarded and not run': [
    { ...scripts({ test: 'ava' }), 'test/a.js': "import test from 'ava';\ntest('works', () => {});\n" },
    { 'test/a.js': '(other-js)', 'src/b.spec.js': '(other-js)' },
  ],
  'karma has the files that mocha passes over': [
    { ...scripts({ test: 'mocha test/unit && karma start' }), 'karma.conf.js': '' },
    { 'test/unit/a.js': 'mocha', 'test/browser/b.spec.js': '(other-js)' },
  ],
  'unittest has the modules that a package of tests gathers, whatever their names': [
    {
      'tests/__init__.py': 'from .fields import *\nfrom .models import TestModels\nfrom .base import Base\n',
      'tests/fields.py': METHOD,
      'tests/models.py': METHOD,
      'tests/old.py': METHOD,
      'tests/base.py': 'class Base: pass\n',
    },
    { 'tests/fields.py': 'unittest', 'tests/models.py': 'unittest', 'tests/old.py': null, 'tests/base.py': null },
  ],
  'Cucumber follows paths': [
    { ...scripts({ test: 'cucumber-js' }), 'cucumber.json': '{ "default": { "paths": ["stories/**/*.feature"] } }' },
    { 'stories/a.feature': 'cucumber', 'features/b.feature': null },
  ],
  'behave follows paths': [
    { 'behave.ini': '[behave]\npaths = stories\n', 'requirements.txt': 'behave\n' },
    { 'stories/a.feature': 'behave', 'features/b.feature': null },
  ],
  'pytest-bdd has the features of its project': [
    { 'requirements.txt': 'pytest-bdd\n' },
    { 'tests/a.feature': 'pytest-bdd' },
  ],
  'another setting of the tests leaves every test guarded': [
    { ...scripts({ test: 'jest' }), 'knowledge-base/settings.json': '{ "tests": { "timeout": 9 } }' },
    { 'a.test.js': 'jest' },
  ],
  'a tests.guard of null leaves every test guarded': [
    { ...scripts({ test: 'jest' }), 'knowledge-base/settings.json': '{ "tests": { "guard": null } }' },
    { 'a.test.js': 'jest' },
  ],
  'tests.guard narrows by pattern': [
    { ...scripts({ test: 'jest' }), 'knowledge-base/settings.json': '{ "tests.guard": ["*.test.js", "!legacy/**"] }' },
    { 'a.test.js': 'jest', 'legacy/b.test.js': null, 'c.spec.js': null },
  ],
};

for (const [name, [setUp, expected]] of Object.entries(CASES))
  test(name, async () => {
    const files = Object.keys(expected).map((file) => [file, TEXTS[file.split('.').pop()] ?? JS]);
    const repo = createRepo({ ...Object.fromEntries(files), ...setUp });
    assert.deepEqual(
      await listed(open(repo)),
      Object.fromEntries(Object.entries(expected).filter(([, adapter]) => adapter)),
    );
  });

test('after an edit to product code the list is recalled with no parser, and a config edit is seen', async () => {
  const repo = createRepo({
    ...scripts({ test: 'mocha' }),
    '.mocharc.js': 'module.exports = {};',
    'test/a.js': `require('../a.js');\n${JS}`,
    'test/b/c.js': JS,
    'a.js': '',
  });
  const first = open(repo);
  await listed(first);
  first.cache.flush();
  repo.write({ 'a.js': 'exports.a = 1;' });
  assert.deepEqual(await listed({ ...open(repo), parser: assert.fail, schemas: {} }), { 'test/a.js': 'mocha' });
  repo.write({ '.mocharc.js': 'module.exports = { recursive: true };' });
  assert.deepEqual(await listed(open(repo)), { 'test/a.js': 'mocha', 'test/b/c.js': 'mocha' });
});
