import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, statSync, utimesSync } from 'node:fs';
import { describe, test } from 'node:test';
import { reportOf } from '../support/adapter-report.ts';
import { runnerRepo } from '../support/runners.ts';
import { findProgram, needs } from '../support/tools.ts';

const MODULES = { 'go.mod': 'module example.com/shop\n\ngo 1.20\n' };
const goFile = (imports, body) =>
  `package shop\n\nimport (${imports.map((name) => `"${name}"`).join('; ')})\n\n${body}\n`;
const unit = (body) => `import os, unittest\n${body}\n`;
const bunFile = (body) => `import { afterAll, describe, expect, it, test } from 'bun:test';\n${body}\n`;

const HOOKS = unit(`
def tearDownModule(): raise KeyError("module")
class A(unittest.TestCase):
    @classmethod
    def tearDownClass(cls): raise KeyError("class")
    def test_a(self): pass
    def test_red(self): self.fail()
class B(unittest.TestCase):
    def test_b(self): pass`);

const MARKS = unit(`
class A(unittest.TestCase):
    def test_all_skip(self):
        for n in (1, 2):
            with self.subTest(n): self.skipTest("no")
    @unittest.expectedFailure
    def test_expected(self): self.fail()
    def test_one_skips(self):
        for n in (1, 2):
            with self.subTest(n):
                if n == 1: self.skipTest("no")
    @unittest.expectedFailure
    def test_unexpected(self): pass`);

const CRASH = {
  'test_a.py': unit(`
class A(unittest.TestCase):
    def test_1(self): pass
    def test_2(self): os._exit(0)
    def test_3(self): pass`),
  'test_b.py': 'import os\nos._exit(3)\n',
  '[id]#/test_c.py': unit('class C(unittest.TestCase):\n    def test_c(self): pass'),
  '[id]#/test_unasked.py': 'raise KeyError()',
};

const PYTHON = [
  [
    'a failed teardown is named, with the tests that it is around',
    { 'test_a.py': HOOKS },
    ['A test_a passed', 'A test_red failed', 'B test_b passed', 'A [tearDownClass] failed', '[tearDownModule] failed'],
  ],
  [
    'a test whose subtests all skip, or that is expected to fail, has not passed',
    { 'test_a.py': MARKS },
    [
      'A test_all_skip skipped',
      'A test_expected expected-failure',
      'A test_one_skips passed',
      'A test_all_skip ([1]) skipped',
      'A test_all_skip ([2]) skipped',
      'A test_one_skips ([1]) skipped',
      'A test_one_skips ([2]) passed',
      'A test_unexpected failed',
    ],
  ],
  [
    'a file that ends the process fails there, and the other files run whatever their names',
    CRASH,
    ['A test_1 passed', 'A test_2 failed', 'A test_3 not-run', 'failed', 'C test_c passed'],
  ],
  [
    'an exit code that is set as Python ends is named beside a failed test',
    {
      'test_a.py': unit(
        'import atexit\natexit.register(os._exit, 4)\nclass A(unittest.TestCase):\n    def test_a(self): self.fail()',
      ),
    },
    ['A test_a failed', '[the Python process] failed'],
  ],
];

const STEPS = 'from behave import then\n@then("ok")\ndef ok(c): pass\n@then("no")\ndef no(c): assert False\n';

const NODE_TEST = [
  'an expected failure of node:test has not passed',
  {
    'a.test.js': `import { test } from 'node:test';
      test('it\\'s red', { timeout: 500, expectFailure: true }, () => { throw new Error('no'); });
      test('green', { expectFailure: false }, () => {});`,
  },
  ["it's red expected-failure", 'green passed'],
];

const CASES = {
  unittest: PYTHON,
  pytest: [
    ...PYTHON,
    [
      'a crash in a teardown is not put down to the last test',
      { 'test_a.py': 'import os\ndef teardown_module(): os._exit(1)\ndef test_a(): pass\ndef test_b(): pass' },
      ['test_a passed', 'test_b passed', '[a teardown] failed'],
    ],
    [
      'the teardown of a shared fixture is named, and that of a test fails the test',
      {
        'test_a.py': `import pytest
@pytest.fixture(scope="session")
def db():
    yield
    raise KeyError()
@pytest.fixture
def own():
    yield
    raise KeyError()
def test_a(db): pass
def test_own(own): pass
def test_rows(subtests):
    with subtests.test(): pytest.skip()
def test_last(): pass`,
      },
      [
        'test_a passed',
        'test_own failed',
        'test_rows skipped',
        'test_rows ((<subtest>)) skipped',
        'test_last passed',
        '[the teardown of the fixture db] failed',
      ],
    ],
    [
      'an unraisable exception that surfaces after the last test is named',
      {
        'pytest.ini': '[pytest]\nfilterwarnings = error\n',
        'test_a.py': `import gc
class Leak:
    def __del__(self): raise KeyError()
def test_red(): assert False
def test_a():
    gc.disable()
    leak = Leak()
    leak.own = leak`,
      },
      ['test_red failed', 'test_a passed', '[the end of the run] failed'],
    ],
    [
      'a pass on a rerun says so',
      {
        // The protocol of pytest-rerunfailures.
        'conftest.py': `from _pytest.runner import runtestprotocol
def pytest_runtest_protocol(item, nextitem):
    for last in (False, True):
        for report in runtestprotocol(item, nextitem=nextitem, log=False):
            if report.failed and not last: report.outcome = "rerun"
            item.ihook.pytest_runtest_logreport(report=report)
            if report.outcome == "rerun": break
        else: break
    return True
def pytest_report_teststatus(report):
    if report.outcome == "rerun": return "rerun", "R", "RERUN"`,
        'test_a.py':
          'runs = []\ndef test_a():\n    runs.append(1)\n    assert len(runs) > 1\ndef test_b(): pass\ndef test_c(): assert False',
      },
      ['test_a passed retried', 'test_b passed', 'test_c failed'],
    ],
    ['a module that skips itself fails nothing', { 'test_a.py': 'import pytest\npytest.importorskip("absent")' }, []],
  ],
  'pytest-bdd': [
    [
      'the teardown of a module fixture is named',
      {
        'a.feature': 'Feature: A\n  Scenario: one\n    Then ok\n',
        'test_a.py': `import pytest
from pytest_bdd import scenarios, then
scenarios("a.feature")
@pytest.fixture(scope="module")
def db():
    yield
    raise KeyError()
@then("ok")
def ok(db): pass`,
      },
      ['one passed', '[the teardown of the fixture db] failed'],
    ],
  ],
  behave: [
    [
      'a feature that does not parse fails alone',
      {
        'features/a.feature': 'Feature: A\n  Scenario: a\n    Then ok\n  Examples:\n',
        'features/b.feature': 'Feature: B\n  Scenario: b\n    Then ok\n',
        'features/steps/a.py': STEPS,
      },
      ['failed', 'b passed'],
    ],
    [
      'hooks, cleanups and retries are named, and a failure stops nothing',
      {
        'behave.ini': '[behave]\nstop = true\n',
        'features/[id]#.feature':
          'Feature: A\n  Scenario: red\n    Then no\n  Scenario: one\n    Then ok\n  Scenario: again\n    Then twice\n',
        'features/steps/a.py': `${STEPS}runs = []\n@then("twice")\ndef twice(c):\n    runs.append(1)\n    assert len(runs) > 1\n`,
        'features/environment.py': `from behave.contrib.scenario_autoretry import patch_scenario_with_autoretry
def before_all(context): context.add_cleanup(lambda: 1 / 0)
def before_feature(context, feature): patch_scenario_with_autoretry(feature.scenarios[2])
def after_feature(context, feature): raise KeyError()
def after_all(context): raise KeyError()`,
      },
      [
        'red failed',
        'one passed',
        'again passed retried',
        '[the after_feature hook] failed',
        '[the after_all hook] failed',
        '[a cleanup] failed',
      ],
    ],
  ],
  'go-test': [
    [
      'the tests after a panic or an exit run again without it, and a test whose subtests all skip has not passed',
      {
        ...MODULES,
        'a_test.go': goFile(
          ['os', 'testing'],
          `func TestParallel(t *testing.T) { t.Parallel() }
func TestPanics(t *testing.T) { t.Run("row", func(t *testing.T) { panic("no") }) }
func TestExits(t *testing.T) { os.Exit(1) }
func TestIdle(t *testing.T) { t.Run("a", func(t *testing.T) { t.Run("b", func(t *testing.T) { t.Skip() }) }) }
func TestLast(t *testing.T) {}`,
        ),
      },
      [
        'TestParallel passed',
        'TestPanics (row) failed',
        'TestPanics failed',
        'TestExits failed',
        'TestIdle (a/b) skipped',
        'TestIdle (a) skipped',
        'TestIdle skipped',
        'TestLast passed',
      ],
    ],
    [
      'a panic in a goroutine is not put down to the test that it interrupts',
      {
        ...MODULES,
        'a_test.go': goFile(
          ['testing', 'time'],
          `var next = make(chan bool)
func TestLeaks(t *testing.T) { go func() { <-next; panic("late") }() }
func TestWaits(t *testing.T) { close(next); time.Sleep(time.Minute) }`,
        ),
      },
      ['TestLeaks passed', 'TestWaits not-run', '[code outside the tests, such as a goroutine or TestMain,] failed'],
    ],
    [
      'a TestMain that fails the run is named beside a failed test',
      {
        ...MODULES,
        'a_test.go': goFile(
          ['os', 'testing'],
          'func TestMain(m *testing.M) { m.Run(); os.Exit(1) }\nfunc TestA(t *testing.T) {}\nfunc TestRed(t *testing.T) { t.Fail() }',
        ),
      },
      ['TestA passed', 'TestRed failed', '[TestMain, or other code after the tests,] failed'],
    ],
    [
      'what go vet turns down fails',
      { ...MODULES, 'a_test.go': goFile(['testing'], 'func TestA(t *testing.T) { t.Logf("%d", "x") }') },
      ['[go vet] failed'],
    ],
  ],
  bun: [
    [
      'a part of the suite is not held to a coverage threshold',
      {
        'bunfig.toml':
          '[test]\npreload = ["./setup.ts"]\ncoverage = true\ncoverageThreshold = 0.9\ncoverageReporter = "lcov"\n',
        'setup.ts': 'globalThis.ready = true;\nexport function unused() {\n  return 1;\n}\n',
        'a.test.ts': bunFile("test('a', () => expect(ready).toBe(true));"),
      },
      ['a passed'],
    ],
    NODE_TEST,
    [
      'hooks, late errors, retries and expected failures are named',
      {
        '[id]#.test.ts': bunFile(`const no = () => { throw new Error('no'); };
          describe('s', () => { afterAll(no); test('a', () => expect(process.env.CI).toBe(undefined)); });
          test.failing('f', no);
          it.failing.each([1])('row %d', no);
          test.if(true).failing('chained', no);
          test.each([1])('plain %d', () => {});
          let runs = 0;
          test('again', () => expect(runs++).toBe(1), { retry: 2 });
          test('late', () => { Promise.reject(new Error('late')); });`),
      },
      [
        's a passed',
        's [a beforeAll or afterAll hook] failed',
        'f expected-failure',
        'row 1 expected-failure',
        'chained expected-failure',
        'plain 1 passed',
        'again passed retried',
        'late failed',
        '[a timer or promise that a test left behind] failed',
      ],
    ],
    [
      'a missing snapshot fails and is not written, and a file that exits fails alone',
      {
        'a.test.ts': bunFile(
          "test('snap', () => expect(1).toMatchSnapshot()); test('inline', () => expect(1).toMatchInlineSnapshot());",
        ),
        'b.test.ts': bunFile("test('exits', () => process.exit(0));"),
        'c.test.ts': bunFile("test('c', () => {});"),
        'd.test.ts': '',
      },
      ['snap failed', 'inline failed', 'failed', 'c passed'],
    ],
  ],
  deno: [
    NODE_TEST,
    [
      'hooks, late errors, retries and idle steps are named, whatever the name of the file',
      {
        '[id]#*.test.ts': `Deno.test.afterAll(() => { throw new Error('no'); });
          let runs = 0;
          Deno.test({ name: 'again', retry: 2, fn() { if (runs++ === 0) throw new Error('no'); } });
          Deno.test('idle', async (t) => { await t.step({ name: 'x', ignore: true, fn() {} }); });
          Deno.test('body', async (t) => { await t.step('y', () => {}); throw new Error('no'); });`,
        'b.test.ts': "Deno.test('late', () => { Promise.reject(new Error('late')); });",
        'c.test.ts': 'export const n: number = "";',
      },
      [
        'again passed retried',
        'idle skipped',
        'idle x skipped',
        'body failed',
        'body [a hook or the body of "body"] failed',
        'body y passed',
        '[a hook or other code outside the tests] failed',
        'late not-run',
        '[a hook or other code outside the tests] failed',
        'failed',
      ],
    ],
  ],
};

const TOOLS = { unittest: 'pytest', 'go-test': 'go' };

for (const [adapter, cases] of Object.entries(CASES))
  describe(adapter, () => {
    for (const [name, files, expected] of cases)
      test(name, needs(TOOLS[adapter] ?? adapter), async () => {
        const repo = runnerRepo(files);
        repo.commit('Start');
        const asked = Object.keys(files).filter((path) => !path.includes('unasked'));
        assert.deepEqual((await reportOf(repo, adapter, asked)).sort(), [...expected].sort());
        assert.equal(repo.git('status', '--porcelain'), '');
        assert.ok(!existsSync(repo.path('__snapshots__')));
      });
  });

for (const adapter of ['pytest', 'unittest'])
  test(`${adapter} never runs old bytecode, and leaves none behind`, needs('pytest'), async () => {
    const repo = runnerRepo({
      'days.py': 'DAYS = 30\n',
      'child.py': 'import days\nassert days.DAYS == 30\n',
      'test_a.py': unit(`import days, subprocess, sys
class A(unittest.TestCase):
    def test_days(self): assert days.DAYS == 30
    def test_child(self): subprocess.run([sys.executable, "child.py"], check=True)
    def test_own(self): assert 1 == 1`),
    });
    assert.deepEqual(
      await reportOf(repo, adapter, ['test_a.py']).then((lines) => lines.filter((line) => /failed/.test(line))),
      [],
    );
    assert.ok(!existsSync(repo.path('__pycache__')));
    spawnSync(findProgram('python'), ['-m', adapter, 'test_a.py'], { cwd: repo.root, env: {} });
    assert.ok(existsSync(repo.path('__pycache__')));
    for (const [path, from, to] of [
      ['days.py', '30', '60'],
      ['test_a.py', '1 == 1', '1 == 2'],
    ]) {
      const { atime, mtime } = statSync(repo.path(path));
      repo.replace(path, from, to);
      utimesSync(repo.path(path), atime, mtime);
    }
    assert.deepEqual((await reportOf(repo, adapter, ['test_a.py'])).sort(), [
      'A test_child failed',
      'A test_days failed',
      'A test_own failed',
    ]);
  });

test('go test under -v finds the verdict of a test whose output ends in no newline', needs('go'), async () => {
  const repo = runnerRepo({
    ...MODULES,
    'a_test.go': goFile(['fmt', 'testing'], 'func TestA(t *testing.T) { fmt.Print("x") }'),
  });
  assert.deepEqual(await reportOf(repo, 'go-test', ['a_test.go'], { args: ['-v'] }), ['TestA passed']);
});
