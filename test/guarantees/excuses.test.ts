import { rows, verdictTable } from './verdict-table.ts';

const LOADS = "it('loads', () => assert.ok(load()));";
const suite = (head, top = '') => `${top}${head}('cart', function () { ${LOADS} });\n`;
const MAYBE = 'const maybe = globalThis.Promise ? describe : describe.skip;\n';

verdictTable('JavaScript: what keeps a test from running', {
  adapter: 'mocha',
  locator: 'test/a.js::loads',
  file: 'test/a.js',
  header: "const assert = require('assert');\nconst { load } = require('../a.js');\n",
  files: { 'a.js': 'exports.load = () => 1;\n' },
  same: rows({ 'a limit of time': `«→vi.setConfig({ testTimeout: 9000 });» ${LOADS}` }),
  stronger: rows({
    'is taken off its suite': suite('describe«.skip→»'),
    'was a choice in a variable': suite('«maybe→describe»', `«${MAYBE}→»`),
    'was a choice in place': suite('«;(load.old ? describe.skip : describe)→describe»'),
    'was a condition around it': `«if (typeof Promise !== 'undefined') {→» ${LOADS} «}→»`,
    'was a hook': `«before(function () { if (!load.old) this.skip(); });→» ${LOADS}`,
    'was a retry': "it('loads', function () { «this.retries(3);→» assert.ok(load()); });",
  }),
  weaker: rows({
    'is put on its suite': suite('«describe→xdescribe»'),
    'is a choice that was there before': suite('«describe→maybe»', MAYBE),
  }),
  blocked: rows({
    'gets another condition': suite('maybe', MAYBE.replace('Promise', '«Promise→Never»')),
    'is another condition around it': `if (load.«a→b») { ${LOADS} }`,
    'goes with a call of the product': "it('loads', function () { «if (!load(1)) this.skip();→» assert.ok(load()); });",
    'goes with such a call around it': `«if (load(1)) {→» ${LOADS} «}→»`,
    'goes with a hook that does more': `«before(function () { if (!load.old) this.skip(); load(1); });→» ${LOADS}`,
    'goes with a handler that fails the run': `«process.on('unhandledRejection', (e) => { throw e; });→» ${LOADS}`,
    'goes with a way to fail': `«afterEach(function () { if (load.bad) process.exit(1); });→» ${LOADS}`,
    'is a setting beside a limit of time': `«→vi.setConfig({ testTimeout: 9000, retry: 2 });» ${LOADS}`,
  }),
});

const method = (head) => `class TestA(unittest.TestCase):\n${head}    def test_it(self):\n        assert load()\n`;

verdictTable('Python: what keeps a test from running', {
  adapter: 'pytest',
  locator: 'test_a.py::test_it',
  file: 'test_a.py',
  header: 'import os, sys, unittest, pytest\nfrom a import load\n',
  files: { 'a.py': 'def load():\n    return 1\n' },
  stronger: rows({
    'was an expected failure': method('«    @unittest.expectedFailure\n→»'),
    'was a set-up': method('«    def setUp(self):\n        if not load.old:\n            self.skipTest("old")\n→»'),
    'was a condition around it':
      '«if sys.platform.startswith("linux"):\n    →»def test_it():\n«    →»    assert load()\n',
    'was a package that may be missing': 'def test_it():\n«    pytest.importorskip("yaml")\n→»    assert load()\n',
  }),
  blocked: rows({
    'was a way to fail': 'def test_it():\n    assert load()\n«    if load.bad:\n        sys.exit(1)\n→»',
    'ran a program': 'def test_it():\n«    if os.system("a"):\n        pytest.skip()\n→»    assert load()\n',
  }),
});

verdictTable('Go: what keeps a test from running', {
  adapter: 'go-test',
  locator: 'a_test.go::TestA',
  file: 'a_test.go',
  header: 'package a\n\nimport "testing"\n\n',
  files: { 'go.mod': 'module a\n', 'a.go': 'package a\n\nfunc Load() bool { return true }\n' },
  stronger: rows({
    'was the flag for a short run':
      'func TestA(t *testing.T) {\n«if testing.Short() { t.Skip() }\n→»if !Load() { t.Fail() }\n}\n',
  }),
  blocked: rows({
    'was a helper that may check too': 'func TestA(t *testing.T) {\n«checkOrSkip(t)\n→»if !Load() { t.Fail() }\n}\n',
  }),
});
