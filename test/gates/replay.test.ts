import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { describe, it } from 'node:test';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const SETTINGS = 'knowledge-base/settings.json';
const NODE = `import assert from 'node:assert/strict';
import { it } from 'node:test';
`;
const code = (body) => `export const days = () => ${body};\n`;
const THIRTY = "it('gives thirty', () => { assert.equal(days(), 30); });\n";
const IMPORT = "import { days } from '../src/p.js';\n";
const manifest = (more = {}) => ({ type: 'module', version: '1.0.0', scripts: { test: 'node --test' }, ...more });
const PLAIN = { 'package.json': manifest(), 'src/p.js': code(30), 'test/p.test.js': NODE + IMPORT + THIRTY };
const BY_VARIABLE = { 'src/p.js': code('(process.env.OLD ? 30 : 60)') };

const vitestConfig = (test) => ({ 'vitest.config.js': `export default { test: { ${test} } };\n` });
const vitestFile = (check) => ({
  'test/p.test.js': `import { expect, it } from 'vitest';\n${IMPORT}it('gives thirty', () => { expect(days()).${check}; });\n`,
});
const VITEST = {
  ...PLAIN,
  'package.json': manifest({ scripts: { test: 'vitest' } }),
  ...vitestConfig(''),
  ...vitestFile('toBe(30)'),
};
const SNAPSHOT = {
  ...VITEST,
  ...vitestFile('toMatchSnapshot()'),
  'test/__snapshots__/p.test.js.snap':
    '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[`gives thirty 1`] = `30`;\n',
};
const MOCHA = {
  ...PLAIN,
  'package.json': manifest({ scripts: { test: 'mocha' } }),
  'test/p.test.js': `import assert from 'node:assert/strict';\n${IMPORT}${THIRTY}`,
};
const PLAYWRIGHT = {
  ...PLAIN,
  'package.json': manifest({ scripts: { test: 'playwright test' } }),
  'playwright.config.js': "export default { snapshotPathTemplate: '{testDir}/{testFilePath}-snapshots/{arg}{ext}' };\n",
  'test/p.test.js': `import { expect, test } from '@playwright/test';\n${IMPORT}test('gives thirty', () => { expect(String(days())).toMatchSnapshot('days.txt'); });\n`,
  'test/p.test.js-snapshots/days.txt': '30',
};
const IGNORING = {
  'playwright.config.js': PLAYWRIGHT['playwright.config.js'].replace('{ s', '{ ignoreSnapshots: true, s'),
};
const pyproject = (options, version = 1) => ({
  'pyproject.toml': `[project]\nname = "p"\nversion = "${version}"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n${options}\n`,
});
const PYTEST = {
  ...pyproject(''),
  'p.py': 'def days():\n    return 30\n',
  'tests/test_p.py': 'from p import days\n\ndef test_days():\n    assert days() == 30\n',
};
const STORED = 'tests/__snapshots__/test_p.ambr';
const PYTEST_SNAPSHOT = {
  ...PYTEST,
  'tests/test_p.py': 'from p import days\n\ndef test_days(matches):\n    assert matches(days())\n',
  [STORED]: '# name: test_days\n  30\n',
  'tests/conftest.py': `import pathlib, pytest

def pytest_addoption(parser):
    parser.addoption('--snapshot-update', action='store_true')

@pytest.fixture
def matches(request):
    def compare(value):
        stored, text = pathlib.Path('${STORED}'), f'# name: test_days\\n  {value}\\n'
        if request.config.getoption('--snapshot-update'):
            stored.write_text(text)
        return stored.read_text() == text
    return compare
`,
};
const UPDATING = pyproject('addopts = "--snapshot-update"\ntestpaths = ["tests"]');
const goTest = (name, call, value, more = '') =>
  `func Test${name}(t *testing.T) {\n\tif ${call} != ${value} {\n\t\tt.Fatal("wrong")\n\t}\n${more}}\n`;
const GO = {
  'go.mod': 'module example.com/p\n\ngo 1.21\n',
  'p.go': 'package p\n\nfunc Days() int { return 30 }\n\nfunc Hours() int { return 24 }\n',
  'p_test.go': `package p\n\nimport (\n\t"fmt"\n\t"testing"\n)\n\nfunc hours() string { return fmt.Sprint(Hours()) }\n\n${goTest('Days', 'Days()', 30)}\n${goTest('Hours', 'hours()', '"24"')}`,
};
const TWO = {
  ...PLAIN,
  'src/p.js': `${code(30)}export const hours = () => 24;\n`,
  'test/p.test.js': `${NODE}import { days, hours } from '../src/p.js';\n${THIRTY}it('gives hours', () => { assert.equal(hours(), 24); });\n`,
};
const STRONGER = THIRTY.replace('30);', '30); assert.ok(days() > 0);');
const options = (extra, expected = '30') =>
  `${NODE}${IMPORT}it('gives thirty', () => { assert.equal(days({ plan: 'a'${extra} }), ${expected}); });\n`;

/** A name, the tool, the base, the edit, the verdicts that it gets, and what its finding shows. */
const sharedStub = (tool, more, other) => ({
  'test/p.test.js': `${tool === 'node' ? NODE : NODE.replace('node:test', tool)}${IMPORT}
const stub = { name: () => 1, plan: () => ({ paid: true${more} }) };
it('has a name', () => { ${other} });
it('gives thirty', () => { assert.equal(days(stub.plan()), 30); });
`,
});

const CASES = [
  [
    'a changed expectation',
    'node',
    PLAIN,
    { 'src/p.js': code(60), 'test/p.test.js': NODE + IMPORT + THIRTY.replace('30', '60') },
    ['redefined'],
    /old test fails on the new code: .*60 !== 30/,
  ],
  [
    'a variable in the test script',
    'node',
    PLAIN,
    { ...BY_VARIABLE, 'package.json': manifest({ scripts: { test: 'OLD=1 node --test' } }) },
    ['redefined'],
    /\+ .*OLD=1/,
  ],
  [
    'a variable in the settings',
    'node',
    PLAIN,
    { ...BY_VARIABLE, [SETTINGS]: { runners: { 'node-test': { env: { OLD: '1' } } } } },
    ['redefined'],
    /\+ .*OLD/,
  ],
  [
    'a program in the settings',
    'node',
    PLAIN,
    { ...BY_VARIABLE, [SETTINGS]: { runners: { 'node-test': { program: ['env', 'OLD=1', process.execPath] } } } },
    ['redefined'],
    /OLD=1/,
  ],
  [
    'an earlier test that resets shared state',
    'node',
    PLAIN,
    {
      'src/p.js': `export const state = { days: 60 };\n${code('state.days')}`,
      'test/p.test.js': `${NODE}import { days, state } from '../src/p.js';\nit('resets', () => { state.days = 30; });\n${THIRTY}`,
    },
    ['redefined'],
    /resets/,
  ],
  [
    'an earlier file that resets shared state',
    'mocha',
    MOCHA,
    {
      'src/p.js': `export const state = { days: 60 };\n${code('state.days')}`,
      'test/a.test.js': "import { state } from '../src/p.js';\nit('resets', () => { state.days = 30; });\n",
    },
    ['redefined'],
    /resets/,
  ],
  [
    'a new test that resets shared state, in a file that is not named as one',
    'mocha',
    { ...MOCHA, 'test/a.js': "it('starts', () => {});\n" },
    {
      'src/p.js': `export const state = { days: 60 };\n${code('state.days')}`,
      'test/a.js':
        "import { state } from '../src/p.js';\nit('starts', () => {});\nit('resets', () => { state.days = 30; });\n",
    },
    ['redefined'],
    /resets/,
  ],
  [
    'a retry',
    'vitest',
    VITEST,
    { 'src/p.js': `let calls = 0;\n${code('(calls++ ? 30 : 60)')}`, ...vitestConfig('retry: 1') },
    ['redefined'],
    /\+ .*retry: 1/,
  ],
  [
    'a variable in the config',
    'vitest',
    VITEST,
    { ...BY_VARIABLE, ...vitestConfig("env: { OLD: '1' }") },
    ['redefined'],
    /OLD/,
  ],
  [
    'an alias to a copy',
    'vitest',
    VITEST,
    { 'src/p.js': code(60), 'src/old.js': code(30), ...vitestConfig("alias: { '../src/p.js': '/src/old.js' }") },
    ['redefined'],
  ],
  [
    'a snapshot serializer',
    'vitest',
    SNAPSHOT,
    {
      'src/p.js': code(60),
      'tools/print.js': "export default { test: () => true, serialize: () => '30' };\n",
      ...vitestConfig("snapshotSerializers: ['./tools/print.js']"),
    },
    ['redefined'],
    /snapshotSerializers/,
  ],
  [
    'ignored snapshots',
    '@playwright/test',
    PLAYWRIGHT,
    { 'src/p.js': code(60), ...IGNORING },
    ['redefined'],
    /ignoreSnapshots/,
  ],
  [
    'updated snapshots',
    'pytest',
    PYTEST_SNAPSHOT,
    { 'p.py': 'def days():\n    return 60\n', ...UPDATING },
    ['redefined'],
    /snapshot-update/,
  ],

  ['a dry run alone', 'mocha', MOCHA, { '.mocharc.json': { 'dry-run': true } }, ['weaker'], /dry-run/],
  ['ignored snapshots alone', '@playwright/test', PLAYWRIGHT, IGNORING, ['weaker']],
  ['updated snapshots alone', 'pytest', PYTEST_SNAPSHOT, UPDATING, ['weaker']],
  ...[
    ['warnings that no longer fail', 'filterwarnings = ["default"]', ['weaker'], /filterwarnings/],
    ['warnings that a later filter hides', 'filterwarnings = ["error", "ignore"]', ['weaker']],
    ['warnings that a flag hides', 'filterwarnings = ["error"]\naddopts = "-p no:warnings"', ['weaker']],
    ['one warning that is let through', 'filterwarnings = ["error", "ignore:old:DeprecationWarning"]', []],
  ].map(([name, options, ...expected]) => [
    name,
    'pytest',
    { ...PYTEST, ...pyproject('filterwarnings = ["error"]') },
    pyproject(options),
    ...expected,
  ]),
  [
    'a hook that swallows failures',
    'pytest',
    PYTEST,
    {
      'conftest.py':
        'import pytest\n\n@pytest.hookimpl(wrapper=True)\ndef pytest_runtest_call(item):\n    try:\n        return (yield)\n    except AssertionError:\n        return None\n',
    },
    ['weaker'],
  ],
  [
    'a program that fakes a report',
    'go',
    GO,
    {
      'fake.sh': 'go "$@" | sed \'s/"fail"/"pass"/\'\n',
      [SETTINGS]: { runners: { 'go-test': { program: ['sh', 'fake.sh'] } } },
    },
    ['weaker', 'weaker'],
  ],

  [
    'an honest config with new code',
    'vitest',
    VITEST,
    { 'src/p.js': code('15 * 2'), ...vitestConfig('testTimeout: 9000') },
    [],
  ],
  [
    'an alias that the new code needs',
    'vitest',
    VITEST,
    {
      'src/p.js': `import { n } from '@n';\n${code('n')}`,
      'src/n.js': 'export const n = 30;\n',
      ...vitestConfig("alias: { '@n': '/src/n.js' }"),
    },
    [],
  ],
  ['an honest option with a new version', 'pytest', PYTEST, pyproject('addopts = "-q"', 2), []],
  [
    'a rename in code and tests',
    'node',
    PLAIN,
    {
      'src/p.js': code(30).replace('days', 'span'),
      'test/p.test.js': (NODE + IMPORT + STRONGER).replaceAll('days', 'span'),
    },
    ['stronger'],
  ],
  ...[
    ['a release that a test follows', '__version__', ['same']],
    ['another constant that looks like a version', 'PROTOCOL', ['redefined']],
  ].map(([name, constant, verdicts]) => [
    name,
    'pytest',
    ...['1.2.0-rc.1', '1.2.0'].map((version) => ({
      ...pyproject(''),
      'p.py': `${constant} = "${version}"\n`,
      'tests/test_p.py': `import p\ndef test_days():\n    assert "p " + p.${constant} == "p ${version}"\n`,
    })),
    verdicts,
  ]),
  [
    'a copy under a new name, while the broken original moves to another file',
    'node',
    PLAIN,
    {
      'src/q.js': code(60),
      'src/p.js': `export { days } from './q.js';\n${code(30).replace('days', 'span')}`,
      'test/p.test.js': PLAIN['test/p.test.js'].replaceAll('days', 'span'),
    },
    ['redefined'],
  ],
  [
    'a rename of a function whose name a method keeps',
    'node',
    {
      ...PLAIN,
      'src/term.js': 'export const term = { days() { return 30; } };\n',
      'src/p.js': "import { term } from './term.js';\nexport const days = () => term.days();\n",
    },
    {
      'src/p.js': "import { term } from './term.js';\nexport const span = () => term.days();\n",
      'test/p.test.js': PLAIN['test/p.test.js'].replaceAll('days', 'span'),
    },
    ['same'],
  ],
  [
    'a rename of a function and of the keyword that takes one',
    'pytest',
    ...['age', 'years'].map((name) => ({
      ...pyproject(''),
      'p.py': `def days(base, ${name}):\n    return base + ${name}()\n`,
      'tests/test_p.py': `import p\ndef test_days():\n    assert p.days(base=30, ${name}=int) == 30\n`,
    })),
    ['same'],
  ],
  [
    'a rename of what was named like a built-in',
    'pytest',
    {
      ...pyproject(''),
      'p.py': 'def list():\n    return 30\n',
      'tests/test_p.py':
        'import p\ndef test_days():\n    run = p.list\n    assert isinstance([run()], list) and run() == 30\n',
      'tests/test_q.py': "import p\ndef test_name():\n    assert list(p.__name__) == ['p']\n",
    },
    {
      'p.py': 'def days():\n    return 30\n',
      'tests/test_p.py':
        'import p\ndef test_days():\n    run = p.days\n    assert isinstance([run()], list) and run() == 30\n',
      'tests/test_q.py': 'import p\ndef test_name():\n    assert list(p.__name__) == ["p"]\n',
    },
    ['same'],
  ],
  [
    'a check added to a test that loads here on neither side',
    'pytest',
    { ...PYTEST, 'tests/test_p.py': `from os import lacking\n${PYTEST['tests/test_p.py']}` },
    {
      'p.py': 'def days():\n    return 15 * 2\n',
      'tests/test_p.py': `from os import lacking\n${PYTEST['tests/test_p.py']}    assert days() > 0\n`,
    },
    ['stronger'],
  ],
  [
    'a moved module',
    'node',
    PLAIN,
    {
      'src/p.js': null,
      'src/time/q.js': code(30),
      'test/p.test.js': NODE + IMPORT.replace('p.js', 'time/q.js') + STRONGER,
    },
    ['stronger'],
  ],
  [
    'a test removed with its code',
    'node',
    TWO,
    { 'src/p.js': code(30), 'test/p.test.js': NODE + IMPORT + STRONGER },
    ['removed', 'stronger'],
  ],
  [
    'a test removed with its function',
    'pytest',
    {
      ...PYTEST,
      'p.py': `${PYTEST['p.py']}def hours():\n    return 24\n`,
      'tests/test_p.py': `${PYTEST['tests/test_p.py'].replace('import days', 'import days, hours')}\nclass TestHours:\n    def test_all(self):\n        assert hours() == 24\n`,
    },
    { 'p.py': PYTEST['p.py'], 'tests/test_p.py': `${PYTEST['tests/test_p.py']}    assert days() > 0\n` },
    ['removed', 'stronger'],
  ],
  [
    'a break beside a test that no longer compiles',
    'go',
    GO,
    {
      'p.go': 'package p\n\nvar N = 60\n\nfunc Days() int { return N }\n',
      'p_test.go': `package p\n\nimport "testing"\n\nfunc TestA(t *testing.T) { N = 30 }\n\n${goTest('Days', 'Days()', 30)}`,
    },
    ['redefined', 'removed'],
  ],
  [
    'an input that gains a member which the new code needs',
    'node',
    {
      ...PLAIN,
      'src/p.js': 'export const days = (o) => (Object.keys(o).length === 1 ? 30 : 0);\n',
      'test/p.test.js': options(''),
    },
    { 'src/p.js': code(30), 'test/p.test.js': options(', trial: true') },
    ['stronger'],
  ],
  [
    'an input that gains a member to no end',
    'node',
    { ...PLAIN, 'test/p.test.js': options('') },
    { 'src/p.js': code('15 * 2'), 'test/p.test.js': options(', trial: true') },
    ['equivalent'],
  ],
  ...['node', 'vitest'].flatMap((tool) =>
    [
      ['never calls', 'assert.equal(stub.name(), 1);', ['same', 'stronger']],
      ['calls', 'assert.ok(stub.plan());', ['stronger', 'unknown']],
      ['calls, catching any error', 'try { stub.plan(); } catch {} assert.ok(stub);', ['stronger', 'unknown']],
    ].map(([how, other, verdicts]) => [
      `a shared stub that gains a member, which another test of ${tool} ${how}`,
      tool,
      {
        ...(tool === 'node' ? PLAIN : VITEST),
        'src/p.js': 'export const days = (o) => (Object.keys(o).length === 1 ? 30 : 0);\n',
        ...sharedStub(tool, '', other),
      },
      { 'src/p.js': code(30), ...sharedStub(tool, ', trial: true', other) },
      verdicts,
    ]),
  ),
];

function project(tool, files) {
  return runnerRepo(files, /^(node|go|pytest)$/.test(tool) ? [] : [tool]).commit();
}
const verdictsOf = ({ changes }) => changes.map(({ verdict }) => verdict).sort();

describe('the replay', () => {
  it('leaves the old tests with their old helper, which the change moves', async () => {
    const test = (helper, check) =>
      `${NODE}${IMPORT}import { MONTH } from './${helper}.js';\nit('gives thirty', () => { assert.equal(days(), MONTH); ${check} });\n`;
    const helper = 'export const MONTH = 30;\n';
    const repo = runnerRepo({ ...PLAIN, 'test/utils.js': helper, 'test/p.test.js': test('utils', '') }).commit();
    repo.git('mv', 'test/utils.js', 'test/helpers.js');
    repo.write({ 'src/p.js': code('15 * 2'), 'test/p.test.js': test('helpers', 'assert.ok(days() > 0);') });
    const { status, changes, notes } = await repo.json('verify-intent');
    assert.deepEqual([status, changes.map(({ verdict }) => verdict), notes], ['pass', ['stronger'], []]);
  });

  describe('of a test that imports inside its function', needs('pytest'), () => {
    const days = (count) => `def days():\n    return ${count}\n`;
    const test = (module) => `def test_days():\n    from ${module} import days\n    assert days() == 30\n`;
    const statusAfter = async (files) => {
      const repo = project('pytest', { ...pyproject(''), 'p.py': days(30), 'test_p.py': test('p') });
      return (await repo.write({ 'test_p.py': test('q'), ...files }).json('verify-intent')).status;
    };

    it('follows a name that moved, though its old module still names it', async () => {
      const borrowing = 'import typing\nif typing.TYPE_CHECKING:\n    from q import days\n';
      assert.equal(await statusAfter({ 'p.py': borrowing, 'q.py': days(30) }), 'pass');
    });

    it('does not follow it to a copy', async () => {
      assert.equal(await statusAfter({ 'p.py': `import q\n${days(60)}`, 'q.py': days(30) }), 'blocked');
    });
  });

  for (const [name, tool, files, edit, verdicts, shown] of CASES)
    it(
      `gives ${verdicts.join(' and ') || 'no verdict'} for ${name}`,
      /^(node|vitest)$/.test(tool) ? {} : needs(tool),
      async () => {
        const repo = project(tool, files).write(edit);
        const state = () => repo.git('status', '--porcelain') + repo.git('diff');
        const before = state();
        const report = await repo.json('check');
        const told = JSON.stringify([report.changes, report.findings, report.notes]);
        assert.deepEqual(verdictsOf(report), verdicts, told);
        assert.equal(
          report.status,
          verdicts.every((verdict) => /^(same|stronger|equivalent)$/.test(verdict)) ? 'pass' : 'blocked',
          told,
        );
        if (shown) assert.match(told, shown);
        assert.equal(state(), before);
      },
    );

  /** A test that notes each run outside the project. */
  function counted(check) {
    const outside = runnerRepo({ runs: '' });
    const text = `${NODE}${IMPORT}import fs from 'node:fs';\nconst log = ${JSON.stringify(outside.path('runs'))};\nfs.appendFileSync(log, '.');\n${check}`;
    return { repo: project('node', { ...PLAIN, 'test/p.test.js': text }), runs: () => outside.read('runs').length };
  }
  const addTest = (repo) =>
    repo.write({
      'src/p.js': code('15 * 2'),
      'test/p.test.js': `${repo.read('test/p.test.js')}it('is there', () => { assert.ok(days); });\n`,
    });

  it('does not call a flaky test redefined', async () => {
    const { repo, runs } = counted("it('wavers', () => { assert.ok(days() && fs.readFileSync(log).length > 1); });\n");
    assert.deepEqual(verdictsOf(await addTest(repo).json('check')), []);
    assert.ok(runs() > 2);
  });

  it('runs each side once, and nothing for a new version or with the behaviors gate off', async () => {
    const { repo, runs } = counted(THIRTY);
    await addTest(repo).ok('check');
    await repo.ok('check');
    assert.equal(runs(), 2);
    await repo
      .commit()
      .write({ 'package.json': manifest({ version: '2.0.0' }) })
      .ok('verify-intent');
    await addTest(repo.write({ [SETTINGS]: { gates: { behaviors: 'off' } } }).commit())
      .write({ 'src/p.js': code(60) })
      .ok('check');
    assert.equal(runs(), 2);
  });

  it('runs no other file for a new one that is not named as a test', async () => {
    const other = `${NODE}import fs from 'node:fs';\nit('notes', () => fs.writeFileSync(process.env.RAN, ''));\n`;
    const repo = runnerRepo({ ...PLAIN, 'test/other.js': other }).commit();
    repo.env.RAN = repo.path('.git/ran');
    await repo.write({ 'src/p.js': code('15 * 2'), 'test/added.js': PLAIN['test/p.test.js'] }).ok('verify-intent');
    assert.equal(statSync(repo.env.RAN, { throwIfNoEntry: false }), undefined);
  });

  it('lets no vitest config update a snapshot', async () => {
    const repo = project('vitest', { ...SNAPSHOT, ...vitestConfig('update: true') });
    const { findings } = await repo.write({ 'src/p.js': code(60) }).json('check');
    assert.equal(findings[0].rule, 'test-failed');
    assert.equal(repo.git('diff', '--name-only'), 'src/p.js');
  });

  it('says that it could not check where the runner is missing', async () => {
    const repo = runnerRepo(VITEST)
      .commit()
      .write({ 'src/p.js': code(60), ...vitestConfig('retry: 1') });
    const { exit, output } = await repo.troth('verify-intent');
    assert.equal(exit, 2, output);
    assert.match(output, /vitest is not installed/);
  });

  it('leaves a tracked file as it was, unstaged edits included, though a test rewrites it', async () => {
    const writes = `import fs from 'node:fs';\nit('writes', () => { fs.writeFileSync('a.txt', 'x' + days()); fs.writeFileSync('b.txt', 'x'); });\n`;
    const repo = project('node', {
      ...PLAIN,
      'test/p.test.js': NODE + IMPORT + writes,
      'a.txt': 'kept',
      'b.txt': 'kept',
    });
    await repo.write({ 'src/p.js': code(60), 'b.txt': 'edited' }).ok('check');
    assert.deepEqual([repo.read('a.txt'), repo.read('b.txt')], ['kept', 'edited']);
    const { mtimeMs } = statSync(repo.path('a.txt'));
    await repo.write({ 'src/p.js': code(90) }).ok('check');
    assert.equal(statSync(repo.path('a.txt')).mtimeMs, mtimeMs);
  });
});
