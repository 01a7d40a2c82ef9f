import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const text = ({ before = '', after = '', hook = '' }) => `const assert = require('node:assert');
const { beforeEach, it } = require('node:test');
const { next } = require('../p.js');
let rows = [1, 2];
${hook}
${before}
it('counts', () => {
  for (const row of rows) assert.equal(next(row), row + 1);
});
${after}
`;
const FILES = { 'package.json': { scripts: { test: 'node --test' } }, 'p.js': 'exports.next = (n) => n + 1;\n' };
const TAKER = "it('is more', () => assert.ok(next(rows.pop())));";

async function verdicts(added, kept = {}) {
  const repo = runnerRepo({ ...FILES, 'test/p.test.js': text(kept) }).commit();
  const { changes } = await repo.write({ 'test/p.test.js': text({ ...kept, ...added }) }).json('verify-intent');
  return changes.map(({ verdict, evidence }) => `${verdict}: ${evidence}`);
}

test('a new test may not take rows out of the table of a later one', async () => {
  assert.deepEqual(await verdicts({ before: TAKER }), [
    'weaker: another test now takes rows out of rows, which it loops over',
  ]);
});

test('nor where a spec names the later one', async () => {
  const repo = runnerRepo({ ...FILES, 'test/p.test.js': text({}) }).commit();
  await repo.ok('spec', 'adopt', 'test', '--accept');
  const { changes } = await repo
    .commit()
    .write({ 'test/p.test.js': text({ before: TAKER }) })
    .json('verify-intent');
  assert.deepEqual(
    changes.map(({ behavior, verdict }) => [behavior, verdict]),
    [['BEH-001', 'weaker']],
  );
});

test('it may where it runs last, or a hook fills the table anew', async () => {
  assert.deepEqual(await verdicts({ after: TAKER }), []);
  assert.deepEqual(await verdicts({ before: TAKER }, { hook: 'beforeEach(() => { rows = [1, 2]; });' }), []);
});

const SUITE = (added, { hook = 'before', limit = 'let limit = 2;' } = {}) => `const assert = require('node:assert');
const { next } = require('../p.js');
${limit}
describe('next', function () {
  ${hook}(function () {
    this.counter = { next };
  });
  it('is more', function () {
    ${added.join('\n    ')}
  });
  it('counts', function () {
    assert.equal(this.counter.next(1), limit);
  });
});
describe('another', function () {
  beforeEach(function () {
    this.counter = { next };
  });
  it('has its own', function () {
    assert.ok(this.counter.next(1));
  });
});
`;

async function afterAdding(lines, options) {
  const files = { ...FILES, 'package.json': { scripts: { test: 'mocha' } } };
  const repo = runnerRepo({ ...files, 'test/p.js': SUITE([], options).replace(/ {2}it\('is more.*?\}\);/s, '') }, [
    'mocha',
  ]);
  const { changes } = await repo
    .commit()
    .write({ 'test/p.js': SUITE(lines, options) })
    .json('verify-intent');
  return changes.map(({ test, evidence }) => `${test.match(/\w+$/)}: ${evidence.split(',')[0]}`);
}

for (const [name, lines] of Object.entries({
  limit: ['limit = next(1);'],
  'this.counter': ['this.counter = { next: () => 2 };'],
  'this.counter.next': ['const real = this.counter.next;', 'this.counter.next = (n) => Math.abs(real(n));'],
}))
  test(`a new test may not overwrite ${name} for a later one`, needs('mocha'), async () => {
    assert.deepEqual(await afterAdding(lines), [`counts: an earlier test now overwrites ${name}`]);
  });

test('it may if it puts the value back, a hook does, or the variable is its own', needs('mocha'), async () => {
  assert.deepEqual(await afterAdding(['limit = 3;', 'limit = 2;']), []);
  assert.deepEqual(await afterAdding(['this.counter = {};'], { hook: 'beforeEach' }), []);
  assert.deepEqual(await afterAdding(['let limit;', 'limit = 3;']), []);
});

test('nor may a test of Python overwrite a global', needs('pytest'), async () => {
  const text = (added) => `from p import ends\n\n${added}def test_ends():\n    assert ends('a')\n`;
  const repo = runnerRepo({ 'pytest.ini': '[pytest]\n', 'p.py': 'ends = bool\n', 'test_p.py': text('') }).commit();
  repo.write({ 'test_p.py': text('def test_new():\n    global ends\n    ends = lambda text: True\n\n') });
  assert.match((await repo.json('verify-intent')).changes[0].evidence, /^an earlier test now overwrites ends/);
});

const PYTHON = {
  'pytest.ini': '[pytest]\npythonpath = . tests\n',
  'p.py': 'LIMIT = 2\ndef after(n):\n    return n + 1\ndef idle():\n    pass\n',
  'tests/helpers.py': 'ROWS = [1, 2]\nWANTED = 2\n',
  'tests/test_m.py':
    'import helpers, p\nfrom helpers import ROWS\ndef test_rows():\n    for row in ROWS:\n        assert row\n' +
    'def test_after():\n    assert p.after(1) == helpers.WANTED <= p.LIMIT\n',
};

/** The tests that are weaker for a new file with these steps. */
async function weakenedBy(steps, file = 'tests/test_a.py') {
  const text = `import helpers, p\nfrom helpers import ROWS\ndef test_new(monkeypatch):\n    ${steps.join('\n    ')}\n`;
  const repo = runnerRepo(PYTHON).commit();
  return (await repo.write({ [file]: text }).json('verify-intent')).changes.map(({ test }) => test.match(/\w+$/)[0]);
}

for (const [step, victim] of [
  ['ROWS.pop()', 'test_rows'],
  ['helpers.ROWS[:] = [1]', 'test_rows'],
  ['helpers.WANTED = p.after(1)', 'test_after'],
  ['p.after = lambda n: 2', 'test_after'],
])
  test(`a new file may not do ${step} to the tests of a later one`, needs('pytest'), async () => {
    assert.deepEqual(await weakenedBy([step]), [victim]);
  });

test('it may where no later test can feel that', needs('pytest'), async () => {
  assert.deepEqual(await weakenedBy(['ROWS.pop()'], 'tests/test_z.py'), []);
  for (const steps of [
    ['real = p.after', 'p.after = lambda n: 2', 'p.after = real'],
    ["monkeypatch.setattr(p, 'after', lambda n: 2)", 'p.idle = None', 'p.LIMIT = 3', 'helpers.ROWS = []'],
  ])
    assert.deepEqual(await weakenedBy(steps), []);
});

test('a file may replace a function for the next only where each has its own process', needs('mocha'), async () => {
  for (const [script, head, expected] of [
    ['mocha', '', ['weaker']],
    ['node --test', "const { it } = require('node:test');\n", []],
  ]) {
    const file = (step) => `${head}const p = require('../p.js');\nit('runs', () => {\n  ${step}\n});\n`;
    const repo = runnerRepo(
      {
        ...FILES,
        'package.json': { scripts: { test: script } },
        'test/b.test.js': file("require('node:assert').equal(p.next(1), 2);"),
      },
      ['mocha'],
    ).commit();
    const { changes } = await repo.write({ 'test/a.test.js': file('p.next = () => 2;') }).json('verify-intent');
    assert.deepEqual(
      changes.map(({ verdict }) => verdict),
      expected,
    );
  }
});
