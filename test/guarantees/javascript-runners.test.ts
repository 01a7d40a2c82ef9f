import { add, gateTable, move, put, SPEC, swap } from './table.ts';

const T = 'test/a.test.js';

gateTable('jest with CommonJS', {
  behaviors: [{ adapter: 'jest', locator: `${T}::doubles 2` }],
  files: {
    [T]: `'use strict';
const { double, half } = require('../src/math');
const helpers = require('./helpers');
const { LIMIT } = require('./limits');
test.each([[2, 4], [3, 6]])('doubles %i', (n, twice) => { helpers.same(double(n), twice, LIMIT, helpers.load('small')); });
`,
    'test/helpers.js':
      'function same(a, b) { expect(a).toBe(b); }\nmodule.exports = { same, load: (name) => name, spare() { return 1; } };\n',
    'test/limits.js': 'exports.LIMIT = 9;\nexports.OTHER = 1;\n',
    'test/fixtures/small.txt': '1\n',
    'src/math.js': "const axios = require('axios');\nexports.double = (n) => n * 2;\n",
    'src/old.js': 'exports.double = (n) => n + n;\n',
    'package.json': '{ "jest": { "verbose": true } }\n',
  },
  blocked: {
    'a changed row': ['its test changed', swap(T, '[2, 4]', '[2, 5]')],
    'a locator re-pointed at another row': ['the row', swap(SPEC, 'doubles 2', 'doubles 3')],
    'a changed helper': ['constant or helper', swap('test/helpers.js', 'toBe(b)', 'toBe(a)')],
    'a changed export': ['constant or helper', swap('test/limits.js', '9', '8')],
    'an export given another value': ['constant or helper', swap('test/helpers.js', '{ same,', '{ same: () => {},')],
    'a re-pointed require': ['an import', swap(T, 'src/math', 'src/old')],
    'a fixture that a helper loads by name': ['file that its test reads', add('test/fixtures/small.txt', '2')],
    'a mock of a package that the code uses': [
      'constant or helper',
      put('__mocks__/axios.js', 'module.exports = { get() {} };'),
    ],
    'an ignore pattern': [
      "runner's config",
      swap('package.json', '"verbose": true', '"testPathIgnorePatterns": ["<rootDir>/test/"]'),
    ],
    'a narrower testRegex': [
      "runner's config",
      put('jest.config.js', "module.exports = { testRegex: '\\\\.spec\\\\.js$' };"),
    ],
    'a new set-up file': [
      'a hook',
      put('boot.js', 'beforeEach(() => {});'),
      swap('package.json', '"verbose": true', '"setupFilesAfterEnv": ["<rootDir>/boot"]'),
    ],
  },
  free: {
    'other exports': [
      swap('test/helpers.js', 'return 1; }', 'return 2; }, more: 1'),
      swap('test/limits.js', '= 1', '= 2'),
    ],
    'a new name in a require': swap(T, 'double, half', 'double, half, third'),
    'a move to ES modules': [
      swap(T, "'use strict';", ''),
      swap(T, /const (\{.*\}) = require\((.*)\)/g, 'import $1 from $2'),
    ],
    'a mock of a package that the code does not use': put('__mocks__/lodash.js', 'module.exports = {};'),
    'an ignore pattern for other files': swap(
      'package.json',
      '"verbose": true',
      '"testPathIgnorePatterns": ["/dist/"], "roots": ["<rootDir>"]',
    ),
  },
});

gateTable('an app that tests share', {
  behaviors: [`${T}::lists users`],
  files: {
    [T]: "const app = new App();\napp.get('/users', list);\ntest('lists users', () => app.request('/users'));\n",
  },
  blocked: {
    'a changed route': ['set-up step', swap(T, ', list)', ', () => [])')],
    'a new route on its path': ['set-up step', swap(T, 'app.get', "app.use('/users/*', stub);\napp.get")],
    'a new route on every path': ['set-up step', add(T, "app.get('/:any', stub);")],
    'a route chained to a new one': ['set-up step', add(T, "app.get('/new', stub).use(stub);")],
  },
  free: {
    'a new route for a new test': add(
      T,
      "const stub = () => 1;\napp.get('/orders/:id', stub);\ntest('new', () => app.request('/orders/1'));",
    ),
  },
});

gateTable('settings that the base could not read', {
  behaviors: [T],
  files: { [T]: "test('a', () => {});", 'knowledge-base/settings.json': '{ "gates"' },
  free: { 'mending them': [put('knowledge-base/settings.json', '{ "gates": { "behaviors": "off" } }')] },
  gate: 'intent',
});

gateTable('mocha', {
  behaviors: [{ adapter: 'mocha', locator: `${T}::list > is empty` }],
  files: {
    [T]: "context('list', function () {\n  this.timeout(50);\n  specify('is empty', function () { check([]); }).timeout(9);\n});\n",
    'test/b.test.js': "suite('b', function () { setup(function () {}); test('c', function () {}); });\n",
    'test/root-hooks.js': 'exports.mochaHooks = { beforeEach() {} };\n',
    '.mocharc.yml': 'require:\n  - test/root-hooks.js\nreporter: dot\n',
  },
  blocked: {
    'a skip by prefix': ['its test changed', swap(T, 'specify', 'xspecify')],
    'a pending test': ['its test changed', swap(T, ', function () { check([]); }', '')],
    'retries for the suite': ['set-up step', swap(T, 'this.timeout(50);', 'this.timeout(50); this.retries(9);')],
    'only in another file': ['"only" now leaves', swap('test/b.test.js', 'test(', 'test.only(')],
    'a changed root hook': ['constant or helper', swap('test/root-hooks.js', '() {}', '() { this.skip(); }')],
    'an inverted grep': ["runner's config", add('.mocharc.yml', "grep: 'is empty'\ninvert: true")],
    'an ignored file': ["runner's config", add('.mocharc.yml', 'ignore: [test/a.*]')],
  },
  free: {
    'a hook in another file': swap('test/b.test.js', 'setup(function () {', 'setup(function () { reset();'),
    'a grep that it meets': add('.mocharc.yml', "grep: list # for now\nspec: 'test/**/*.js'"),
  },
});

gateTable('node:test', {
  behaviors: [T],
  files: {
    [T]: "import check from 'node:test';\nimport assert from 'assert';\nimport { shared } from './shared.js';\ncheck(function named() { assert(1); });\ncheck('second', { only: false }, () => {});\nshared(1);\n",
    'test/shared.js': "export const shared = (n) => test('shared', () => assert(n));\n",
    'package.json': '{ "scripts": { "test": "node --test" } }\n',
  },
  blocked: {
    'any test of a whole file': ['its test changed', swap(T, 'only: false', 'todo: true')],
    'a test deleted from a whole file': ['its test changed', swap(T, /check\('second.*/, '')],
    'a test that a helper adds': ['its test changed', swap('test/shared.js', 'assert(n)', 'n')],
    'another assertion module': ['an import', swap(T, "'assert'", "'soft-assert'")],
    'a skip pattern': ["runner's config", swap('package.json', '--test', '--test --test-skip-pattern=/named/')],
    'a preloaded patch': [
      'set-up step',
      put('hush.mjs', 'process.exit = () => {};'),
      swap('package.json', '--test', '--import ./hush.mjs --test'),
    ],
  },
  free: {
    'a test added to a whole file': add(T, "check('third', () => {});"),
    'the node: prefix': swap(T, "'assert'", "'node:assert'"),
  },
});

gateTable('Deno', {
  behaviors: [
    { adapter: 'deno', locator: 'a_test.ts::by object' },
    { adapter: 'deno', locator: 'a_test.ts::byName' },
  ],
  files: {
    'a_test.ts':
      "Deno.test({ name: 'by object', async fn(t) { await t.step('inner', () => assert(1)); } });\nDeno.test({ permissions: 'none' }, function byName() {});\n",
    '__snapshots__/a_test.ts.snap': 'export const snapshot = {};\n\nsnapshot[`by object > inner 1`] = `1`;\n',
  },
  blocked: {
    'an ignored test': ['its test changed', swap('a_test.ts', "object',", "object', ignore: true,")],
    'a changed step': ['its test changed', swap('a_test.ts', 'assert(1)', 'true')],
    'only as an option': ['"only" now leaves', add('a_test.ts', "Deno.test({ name: 'new', only: true, fn() {} });")],
    'a hook': ['a hook', add('a_test.ts', 'Deno.test.beforeEach(() => {});')],
    'a changed snapshot': ['its snapshot', swap('__snapshots__/a_test.ts.snap', '`1`', '`2`')],
    'an excluded file': ["runner's config", put('deno.json', '{ "test": { "exclude": ["a_test.ts"] } }')],
  },
  free: {
    'new tests in each form': add(
      'a_test.ts',
      "Deno.test('x', () => {});\nDeno.test.ignore('y', { sanitizeOps: false }, () => {});\nDeno.test(function z() {});",
    ),
    'a file that only the linter excludes': put('deno.json', '{ "lint": { "exclude": ["a_test.ts"] } }'),
  },
});

gateTable('Bun', {
  behaviors: [{ adapter: 'bun', locator: `${T}::runs` }],
  files: { [T]: "import { mock, spyOn, test } from 'bun:test';\ntest.if(true)('runs', () => {});\n" },
  blocked: {
    'a changed condition': ['its test changed', swap(T, 'if(true)', 'if(false)')],
    'a module mock': ['mock', add(T, "mock.module('node:fs', () => ({}));")],
    'a spy in a declaration': ['mock', add(T, "const spy = spyOn(Date, 'now');")],
    'a preload': [
      'set-up step',
      put('pre.ts', 'globalThis.fetch = null;'),
      put('bunfig.toml', '[test]\npreload = [\n  "./pre.ts",\n]\n'),
    ],
    'another root': ["runner's config", put('bunfig.toml', '[test]\nroot = "./src"\n')],
  },
  free: {
    'a failing neighbour and a mock function': add(T, "const fn = mock(() => 1);\ntest.failing('other', () => fn());"),
    'coverage settings': put('bunfig.toml', '[install]\nroot = "x"\n[test]\ncoverage = true\n'),
  },
});

const E = 'e2e/login.spec.ts';
gateTable('Playwright', {
  behaviors: [{ adapter: 'playwright', locator: `${E}::login > shows the form` }],
  files: {
    [E]: `import { test } from './fixtures';
test.describe('login', () => {
  test('shows the form', { tag: '@fast' }, async ({ page }) => { await expect(page).toHaveScreenshot(); });
});
test.describe(() => {
  test.beforeEach(async () => {});
  test('other', async () => {});
});
`,
    'e2e/fixtures.ts': 'export const test = base.extend({ user: async ({}, use) => use(1) });\n',
    [`${E}-snapshots/login-shows-the-form-1-chromium-linux.png`]: 'one',
    [`${E}-snapshots/other-1-chromium-linux.png`]: 'two',
    'playwright.config.ts': "export default defineConfig({ testDir: './e2e', projects: [{ name: 'chromium' }] });\n",
  },
  blocked: {
    fixme: ['its test changed', swap(E, "test('shows", "test.fixme('shows")],
    'a skip of the suite from inside': [
      'set-up step',
      swap(E, "'login', () => {", "'login', () => { test.skip(({ isMobile }) => true, 'later');"),
    ],
    'options for the file': ['set-up step', add(E, "test.use({ locale: 'fr' });")],
    'a changed fixture': ['constant or helper', swap('e2e/fixtures.ts', 'use(1)', 'use(2)')],
    'a changed screenshot': [
      'file that its test reads',
      put(`${E}-snapshots/login-shows-the-form-1-chromium-linux.png`, Buffer.from([0xff, 0])),
    ],
    'only in another file': ['"only" now leaves', put('e2e/b.spec.ts', "test.describe.only('b', () => {});")],
    'an ignored file': ["runner's config", swap('playwright.config.ts', "name: 'chromium'", 'testIgnore: /login/')],
    'an inverted grep': ["runner's config", swap('playwright.config.ts', 'testDir', 'grepInvert: /form/, testDir')],
    'a move out of the test folder': ["runner's config", swap('playwright.config.ts', './e2e', './flows')],
  },
  free: {
    'the hooks and options of another suite': swap(
      E,
      'test.beforeEach(async () => {});',
      "test.use({ locale: 'fr' });\ntest.describe.configure({ mode: 'serial' });",
    ),
    "another test's screenshot": put(`${E}-snapshots/other-1-chromium-linux.png`, 'three'),
    'another browser': [
      swap('playwright.config.ts', '}]', "}, { name: 'set-up', testMatch: /setup/ }]"),
      put(`${E}-snapshots/login-shows-the-form-1-webkit-linux.png`, 'four'),
    ],
    'moved fixtures': [move('e2e/fixtures.ts', 'e2e/support/index.ts'), swap(E, './fixtures', './support')],
  },
});

gateTable('a language with no outline', {
  behaviors: [{ adapter: 'command', locator: 'CartTest.groovy::addsUp' }],
  files: { 'CartTest.groovy': 'class CartTest {\n  void addsUp() {}\n}\n' },
  blocked: {
    'any change to the file': ['its test file changed', add('CartTest.groovy', 'class More {}')],
    'a re-pointed locator': ['its locator changed', swap(SPEC, 'addsUp', 'other')],
  },
  free: {
    'line ends and a move': [swap('CartTest.groovy', '\n', '\r\n'), move('CartTest.groovy', 'shop/CartTest.groovy')],
  },
});
