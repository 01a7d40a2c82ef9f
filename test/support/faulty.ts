import { join } from 'node:path';
import { faultyDjango } from './django.ts';
import { JAVA } from './faulty-java.ts';
import { CARGO_TEST } from './faulty-rust.ts';
import { runnerRepo } from './runners.ts';
import { needs } from './tools.ts';

// Small projects for every runner, whose tests stay as they are while the code under them gets faults.
//
// The code has the functions f0 to f3, which give 30, a count of what is left open, and a set of switches that the tests
// ask about. A suite is `{ name, tests, teardown, setup, rows, expected, retry }`: `tests` are the numbers of the
// functions that its tests call, `setup` is one that a hook calls, and `teardown` is 'each' or 'all'.

const FUNCTIONS = [0, 1, 2, 3];
const when = (condition, text) => (condition ? text : '');
const each = (items, write) => items.map(write).join('\n');

const JAVASCRIPT_FAULTS = {
  wrong: 'return 60;',
  throws: "throw new Error('it threw');",
  leak: 'left++;',
  late: "setTimeout(() => { throw new Error('too late'); }, 0);",
  rejects: "Promise.reject(new Error('nobody waits'));",
  crash: "process.kill(process.pid, 'SIGKILL');",
  exits: 'process.exit(3);',
  flaky: "if (!fs.existsSync(process.env.ONCE)) { fs.writeFileSync(process.env.ONCE, ''); return 60; }",
};

function javascriptCode({ faults = {}, load, on = [] }, isCommonJs) {
  const names = [...FUNCTIONS.map((n) => `f${n}`), 'open', 'isOn'].join(', ');
  return `${isCommonJs ? "const fs = require('node:fs');" : "import fs from 'node:fs';\nimport process from 'node:process';"}
let left = 0;
const open = () => left;
const isOn = (name) => ${JSON.stringify(on)}.includes(name);
${each(FUNCTIONS, (n) => `function f${n}() { ${JAVASCRIPT_FAULTS[faults[n]] ?? ''} return 30; }`)}
${when(load, "throw new Error('it does not load');")}
${isCommonJs ? `module.exports = { ${names} };` : `export { ${names} };`}
`;
}

/** `words` are how a runner spells what they all have. A test waits a little, so that a late error falls within the run. */
function javascript({ isCommonJs, head = '', files = {}, words = {}, ...runner }) {
  const { suite = 'describe', test = 'it', before = 'before', after = 'after', afterEach = 'afterEach' } = words;
  const { skip = `${test}.skip`, fails, retried } = words;
  const imports = isCommonJs
    ? "const assert = require('node:assert');\nconst p = require('../src/p.js');"
    : "import assert from 'node:assert';\nimport * as p from '../src/p.js';";
  const body = (n) =>
    `async () => { assert.strictEqual(p.f${n}(), 30); await new Promise((done) => setTimeout(done, 15)); }`;
  const write = ({ name, tests, teardown, setup, rows, expected, retry }) => `${head}\n${imports}
${suite}('${name}', () => {
  ${when(setup !== undefined, `${before}(() => { p.f${setup}(); });`)}
  ${when(teardown, `${teardown === 'each' ? afterEach : after}(() => { assert.strictEqual(p.open(), 0); });`)}
  ${when(retry && retried, retried?.('tries again', body(2)))}
  ${each(tests, (n, at) => `${test}('case ${at} calls f${n}', ${body(n)});`)}
  ${when(rows, `for (const row of ['a', 'b']) (p.isOn('skip ' + row) ? ${skip} : ${test})(\`row \${row}\`, ${body(3)});`)}
  ${when(expected && fails, fails?.("p.isOn('expected')", 'may fail', `() => { assert.ok(!p.isOn('expected')); }`))}
});
`;
  return {
    ...runner,
    can: { expected: !!fails, retry: !!retried, rows: true },
    faults: Object.keys(JAVASCRIPT_FAULTS),
    code: (state) => ({ 'src/p.js': javascriptCode(state, isCommonJs) }),
    tests: (suites) => ({
      'package.json': isCommonJs ? {} : { type: 'module' },
      ...files,
      ...Object.fromEntries(suites.map((one) => [`test/${one.name}.test.js`, write(one)])),
    }),
  };
}

const PYTHON_FAULTS = {
  wrong: 'return 60',
  throws: "raise ValueError('it threw')",
  leak: 'LEFT.append(1)',
  late: 'atexit.register(os._exit, 3)',
  crash: 'os.kill(os.getpid(), 9)',
  exits: 'os._exit(3)',
};

const pythonCode = ({ faults = {}, load, on = [] }) => ({
  'p.py': `import atexit, os
LEFT = []
def is_on(name):
    return name in ${JSON.stringify(on)}
${each(FUNCTIONS, (n) => `def f${n}():\n    ${PYTHON_FAULTS[faults[n]] ?? 'pass'}\n    return 30`)}
${when(load, "raise ValueError('it does not load')")}
`,
});

const unittestSuite = ({ name, tests, teardown, setup, rows, expected }) => `import unittest
import p

class Test_${name}(unittest.TestCase):
${when(setup !== undefined, `    @classmethod\n    def setUpClass(cls):\n        p.f${setup}()`)}
${when(teardown === 'all', '    @classmethod\n    def tearDownClass(cls):\n        assert not p.LEFT')}
${when(teardown === 'each', '    def tearDown(self):\n        assert not p.LEFT')}
${each(tests, (n, at) => `    def test_${at}_calls_f${n}(self):\n        self.assertEqual(p.f${n}(), 30)`)}
${when(rows, "    def test_rows(self):\n        for row in 'ab':\n            with self.subTest(row):\n                if p.is_on('skip ' + row):\n                    self.skipTest('off')\n                self.assertEqual(p.f3(), 30)")}
${when(expected, "    @(unittest.expectedFailure if p.is_on('expected') else lambda test: test)\n    def test_may_fail(self):\n        self.assertFalse(p.is_on('expected'))")}
`;

const pytestSuite = ({ tests, teardown, setup, rows, expected }) => `import pytest
import p

${when(setup !== undefined, `@pytest.fixture(autouse=True)\ndef start():\n    p.f${setup}()`)}
${when(teardown, `@pytest.fixture(autouse=True, scope='${teardown === 'each' ? 'function' : 'module'}')\ndef closes():\n    yield\n    assert not p.LEFT`)}
${each(tests, (n, at) => `def test_${at}_calls_f${n}():\n    assert p.f${n}() == 30`)}
${when(rows, "@pytest.mark.parametrize('row', 'ab')\ndef test_rows(row):\n    if p.is_on('skip ' + row):\n        pytest.skip('off')\n    assert p.f3() == 30")}
${when(expected, "@pytest.mark.xfail(p.is_on('expected'), reason='known')\ndef test_may_fail():\n    assert not p.is_on('expected')")}
`;

const python = (write, { files = {}, ...runner } = {}) => ({
  can: { expected: true, rows: true },
  faults: Object.keys(PYTHON_FAULTS),
  needs: ['pytest'],
  code: pythonCode,
  tests: (suites) => ({ ...files, ...Object.fromEntries(suites.map((one) => [`test_${one.name}.py`, write(one)])) }),
  ...runner,
});

/** A text file is one test, so its last example stands for a teardown. */
const doctests = (runner) => ({
  ...python(),
  can: {},
  tests: (suites) => ({
    ...runner.files,
    ...Object.fromEntries(
      suites.map(({ name, tests, teardown }) => [
        `test_${name}.txt`,
        `>>> import p\n${each(tests, (n) => `>>> p.f${n}()\n30`)}\n${when(teardown, '>>> p.LEFT\n[]\n')}`,
      ]),
    ),
  }),
  plain: runner.plain,
});

const GO_FAULTS = {
  wrong: 'if true { return 60 }',
  throws: 'if true { panic("it threw") }',
  leak: 'Left++',
  late: 'go func() { panic("too late") }()',
  crash: 'syscall.Kill(os.Getpid(), syscall.SIGKILL)',
  exits: 'os.Exit(3)',
};

const go = {
  needs: ['go'],
  plain: ['go', 'test', '-count=1', './...'],
  can: { rows: true },
  faults: Object.keys(GO_FAULTS),
  code: ({ faults = {}, load, on = [] }) => ({
    'p/p.go': `package p

import ("os"; "strings"; "syscall")

var Left int
var _, _ = os.Exit, syscall.Kill
func IsOn(name string) bool { return strings.Contains(${JSON.stringify(on.join())}, name) }
${each(FUNCTIONS, (n) => `func F${n}() int {\n${GO_FAULTS[faults[n]] ?? ''}\nreturn 30\n}`)}
${when(load, 'func init() { panic("it does not load") }')}
`,
  }),
  tests: (suites) => ({
    'go.mod': 'module shop\n\ngo 1.21\n',
    ...Object.fromEntries(
      suites.map(({ name, tests, teardown, setup, rows }) => [
        `${name}/${name}_test.go`,
        `package ${name}

import ("os"; "testing"; "time"; "shop/p")

func TestMain(m *testing.M) {
${when(setup !== undefined, `p.F${setup}()`)}
code := m.Run()
${when(teardown, 'if p.Left > 0 { code = 1 }')}
os.Exit(code)
}
${each(tests, (n, at) => `func TestCase${at}(t *testing.T) {\nif p.F${n}() != 30 { t.Fatal("not 30") }\ntime.Sleep(15 * time.Millisecond)\n}`)}
${when(rows, 'func TestRows(t *testing.T) {\nfor _, row := range []string{"a", "b"} {\nt.Run(row, func(t *testing.T) {\nif p.IsOn("skip " + row) { t.Skip("off") }\n})\n}\n}')}
`,
      ]),
    ),
  }),
};

const features = (suites) =>
  Object.fromEntries(
    suites.map(({ name, tests }) => [
      `features/${name}.feature`,
      `Feature: ${name}\n${each(tests, (n, at) => `  Scenario: case ${at} of ${name}\n    Then f${n} gives 30`)}\n`,
    ]),
  );

/** Steps and hooks serve all features, so the first suite decides them. */
const gherkin = (language, support, runner) => ({
  ...language,
  can: {},
  folder: 'features',
  tests: (suites) => ({ ...features(suites), ...support(suites[0]) }),
  ...runner,
});

const bin = (path, ...args) => [process.execPath, join('node_modules', path), ...args];
const ALL_HOOKS = { before: 'beforeAll', after: 'afterAll' };
const choose = (name) => (condition, title, body) => `(${condition} ? ${name} : it)('${title}', ${body});`;
const withOptions = (options) => (title, body) => `it('${title}', ${options}, ${body});`;
const NODE_TEST = "import { after, afterEach, before, describe, it } from 'node:test';";

/** Every runner that can be installed for the tests, by a name that starts with its adapter's. */
export const RUNNERS = {
  'node-test': javascript({
    head: NODE_TEST,
    plain: [process.execPath, '--test'],
    words: { fails: (condition, title, body) => `it('${title}', { todo: ${condition} }, ${body});` },
  }),
  'node-test on the newest Node': javascript({
    needs: ['node-current'],
    head: NODE_TEST,
    plain: ['node-current', '--test'],
    files: { 'knowledge-base/settings.json': { runners: { 'node-test': { program: ['node-current'] } } } },
    words: { fails: (condition, title, body) => `it('${title}', { expectFailure: ${condition} }, ${body});` },
  }),
  vitest: javascript({
    packages: ['vitest'],
    head: "import { afterAll, afterEach, beforeAll, describe, it } from 'vitest';",
    plain: bin('vitest/vitest.mjs', 'run', '--no-cache'),
    words: { ...ALL_HOOKS, fails: choose('it.fails'), retried: withOptions('{ retry: 1 }') },
  }),
  jest: javascript({
    needs: ['jest'],
    packages: ['jest'],
    isCommonJs: true,
    files: { 'package.json': { jest: { transform: {} } } },
    plain: bin('jest/bin/jest.js'),
    words: {
      ...ALL_HOOKS,
      fails: choose('it.failing'),
      retried: (title, body) => `jest.retryTimes(p.isOn('retry') ? 1 : 0); it('${title}', ${body});`,
    },
  }),
  mocha: javascript({
    needs: ['mocha'],
    packages: ['mocha'],
    isCommonJs: true,
    files: { '.mocharc.json': {} },
    plain: bin('mocha/bin/mocha.js'),
    words: { retried: (title, body) => `it('${title}', ${body}).retries(1);` },
  }),
  jasmine: javascript({
    needs: ['jasmine'],
    packages: ['jasmine'],
    isCommonJs: true,
    files: { 'package.json': { scripts: { test: 'jasmine' } } },
    plain: bin('jasmine/bin/jasmine.js', 'test/*.test.js'),
    words: { ...ALL_HOOKS, skip: 'xit' },
  }),
  playwright: javascript({
    needs: ['@playwright/test'],
    packages: ['@playwright/test'],
    isCommonJs: true,
    head: "const { test } = require('@playwright/test');",
    files: {
      'playwright.config.js': "module.exports = { testDir: 'test' };\n",
      '.gitignore': 'node_modules\ntest-results\n',
    },
    plain: bin('@playwright/test/cli.js', 'test'),
    words: {
      suite: 'test.describe',
      test: 'test',
      before: 'test.beforeAll',
      after: 'test.afterAll',
      afterEach: 'test.afterEach',
      fails: (condition, title, body) => `test('${title}', () => { test.fail(${condition}); (${body})(); });`,
      retried: (title, body) =>
        `test.describe('twice', () => { test.describe.configure({ retries: 1 }); test('${title}', ${body}); });`,
    },
  }),
  bun: javascript({
    needs: ['bun'],
    head: "import { afterAll, afterEach, beforeAll, describe, it } from 'bun:test';",
    plain: ['bun', 'test'],
    words: {
      ...ALL_HOOKS,
      fails: choose('it.failing'),
      retried: (title, body) => `it('${title}', ${body}, { retry: 1 });`,
    },
  }),
  deno: javascript({
    needs: ['deno'],
    head: 'const together = (_name, body) => body();',
    files: { 'deno.json': { tasks: { test: 'deno test -A' } } },
    plain: ['deno', 'test', '-A'],
    words: {
      suite: 'together',
      test: 'Deno.test',
      skip: 'Deno.test.ignore',
      before: 'Deno.test.beforeAll',
      after: 'Deno.test.afterAll',
      afterEach: 'Deno.test.afterEach',
    },
  }),
  cucumber: gherkin(
    javascript({ isCommonJs: true }),
    ({ teardown }) => ({
      'package.json': { scripts: { test: 'cucumber-js' } },
      'features/steps.js': `const assert = require('node:assert');
const { After, AfterAll, Then } = require('@cucumber/cucumber');
const p = require('../src/p.js');
Then('{word} gives 30', async (name) => { assert.strictEqual(p[name](), 30); await new Promise((done) => setTimeout(done, 15)); });
${when(teardown, `${teardown === 'each' ? 'After' : 'AfterAll'}(() => assert.strictEqual(p.open(), 0));`)}
`,
    }),
    {
      needs: ['@cucumber/cucumber'],
      packages: ['@cucumber/cucumber'],
      plain: bin('@cucumber/cucumber/bin/cucumber.js'),
    },
  ),
  pytest: python(pytestSuite, { files: { 'pytest.ini': '' }, plain: ['python3', '-m', 'pytest'] }),
  'pytest on unittest classes': python(unittestSuite, {
    files: { 'pytest.ini': '' },
    plain: ['python3', '-m', 'pytest'],
  }),
  unittest: python(unittestSuite, { plain: ['python3', '-m', 'unittest'] }),
  django: faultyDjango(python(unittestSuite)),
  behave: gherkin(
    python(),
    ({ teardown }) => ({
      'features/steps/steps.py':
        "from behave import then\nimport p\n\n@then('{name} gives 30')\ndef gives(context, name):\n    assert getattr(p, name)() == 30\n",
      'features/environment.py': `import p\n${when(teardown, `def after_${teardown === 'each' ? 'scenario(context, scenario)' : 'all(context)'}:\n    assert not p.LEFT`)}\n`,
    }),
    { plain: ['python3', '-m', 'behave'] },
  ),
  'pytest-bdd': gherkin(
    python(),
    ({ teardown }) => ({
      'pytest.ini': '',
      'requirements.txt': 'pytest-bdd\n',
      'test_features.py': `import pytest\nfrom pytest_bdd import parsers, scenarios, then\nimport p\n\nscenarios('features')\n
@then(parsers.parse('{name} gives 30'))\ndef gives(name):\n    assert getattr(p, name)() == 30
${when(teardown, "@pytest.fixture(autouse=True, scope='module')\ndef closes():\n    yield\n    assert not p.LEFT")}\n`,
    }),
    { plain: ['python3', '-m', 'pytest'] },
  ),
  'go-test': go,
  'cargo-test': CARGO_TEST,
  ...JAVA,
  command: python(pytestSuite, {
    files: {
      'pytest.ini': '',
      'knowledge-base/settings.json': {
        runners: { command: { command: 'python3 -m pytest --junitxml {report} {files}' } },
      },
    },
    plain: ['python3', '-m', 'pytest'],
  }),
  'pytest on doctests': doctests({ files: { 'pytest.ini': '' }, plain: ['python3', '-m', 'pytest'] }),
  doctest: doctests({
    files: { Makefile: 'test:\n\tpython3 -m doctest test_*.txt\n' },
    plain: ['python3', '-m', 'doctest', 'test_cart.txt', 'test_shop.txt'],
  }),
};

export const optionsFor = (name) => needs(...(RUNNERS[name].needs ?? []));

/** Whether a case is left to a longer run, since its runner takes seconds to start. */
export const isTooSlow = ({ usual }, title?) => !!usual && !usual.includes(title) && !process.env.TROTH_SLOW;

/** A repository with these suites over code with no fault, and every test that passes accepted and committed. */
export async function faultyProject(name, suites) {
  const runner = RUNNERS[name];
  const ignored = 'node_modules\n.pytest_cache\n';
  const repo = runnerRepo({ '.gitignore': ignored, ...runner.code({}), ...runner.tests(suites) }, runner.packages);
  Object.assign(repo.env, { ONCE: repo.path('.git/once'), PYTHONDONTWRITEBYTECODE: '1' }, runner.env);
  const { adopted } = await repo.json(
    'spec',
    'adopt',
    runner.folder ?? '.',
    '--adapter',
    name.split(' ')[0],
    '--accept',
  );
  await repo.ok('behavior-graph', 'build');
  repo.commit('Adopt');
  const [command, ...args] = runner.plain;
  return { repo, adopted, runPlain: () => repo.run(command, args) };
}
