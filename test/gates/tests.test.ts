import assert from 'node:assert/strict';
import { test } from 'node:test';
import { adoptAll, runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const HEAD = `const assert = require('node:assert');
const { after, it } = require('node:test');
const { days } = require('../src/p.js');
`;
const THIRTY = "it('gives thirty', () => assert.equal(days(), 30));\n";
const CODE = 'exports.days = () => 30;\n';
const notesOf = (report) => report.notes.join('\n');

async function project(tests = THIRTY, files = {}) {
  const repo = runnerRepo({ ...files, 'src/p.js': CODE, 'test/p.test.js': HEAD + tests });
  repo.states = await adoptAll(repo, 'test');
  return repo;
}

test('a red test that nothing guards is shown, also when the pass is a stored one', async () => {
  const repo = await project(THIRTY, { 'knowledge-base/settings.json': { tests: { guard: [] } } });
  repo.write({ 'test/p.test.js': `${HEAD}${THIRTY}it('zero', () => assert.equal(days(), 0));\n` });
  for (const _ of ['run', 'stored']) {
    const { exit, stdout } = await repo.troth('check');
    assert.equal(exit, 0);
    assert.match(stdout, /failed, but no accepted behavior names it: test\/p\.test\.js: zero \(30 == 0\)/);
  }
});

test('check --all runs a test file that has no behavior', async () => {
  const repo = await project();
  const report = await repo.write({ 'test/q.test.js': `${HEAD}throw new Error('no');` }).json('check', '--all');
  assert.deepEqual(
    report.findings.map(({ rule, test }) => [rule, test]),
    [['test-failed', 'test/q.test.js']],
  );
});

test('a failing teardown blocks and is named, though a test that nobody accepted is red too', async () => {
  const repo = await project(
    `after(() => assert.equal(globalThis.open ?? 0, 0));\n${THIRTY}it('red', () => assert.fail());`,
  );
  const report = await repo.write({ 'src/p.js': 'exports.days = () => (globalThis.open = 30);' }).json('check');
  assert.equal(report.status, 'blocked');
  assert.match(report.findings[0].message, /after.* failed/);
});

test('a skip that the base has on this machine is a note, and the text stays guarded', needs('pytest'), async () => {
  const text =
    "import os, pytest\nimport p\n\n@pytest.mark.skipif('MAC' in os.environ, reason='no')\ndef test_days():\n    assert p.days() == 30\n";
  const repo = runnerRepo({ 'p.py': 'def days():\n    return 30\n', 'test_p.py': text, 'pytest.ini': '' });
  await adoptAll(repo, 'test_p.py');
  repo.env.MAC = '1';
  const report = await repo.write({ 'p.py': 'def days():\n    return 15 * 2\n' }).json('check');
  assert.equal(report.status, 'pass');
  assert.match(notesOf(report), /skipped on this machine.*BEH-001/);
  const edited = await repo.replace('test_p.py', '== 30', '> 0').json('check');
  assert.deepEqual(
    edited.findings.map(({ rule }) => rule),
    ['test-changed'],
  );
});

test('a table with one skipped row is accepted, and the row is a note', needs('pytest'), async () => {
  const rows = '[1, pytest.param(2, marks=pytest.mark.skip)]';
  const text = `import pytest\nimport p\n\n@pytest.mark.parametrize('n', ${rows})\ndef test_days(n):\n    assert p.days() > n\n`;
  const repo = runnerRepo({ 'p.py': 'def days():\n    return 30\n', 'test_p.py': text, 'pytest.ini': '' });
  assert.deepEqual(await adoptAll(repo, 'test_p.py'), { 'test_p.py::test_days': 'accepted' });
  const report = await repo.write({ 'p.py': 'def days():\n    return 15 * 2\n' }).json('check');
  assert.equal(report.status, 'pass');
  assert.match(notesOf(report), /the runner skipped a part.*BEH-001/);
});

test('a test that is always skipped cannot be accepted by hand', async () => {
  const repo = await project(`${THIRTY}it.skip('waits', () => {});`);
  await repo.ok('spec', 'set-state', 'BEH-002', 'accepted');
  assert.deepEqual(
    (await repo.json('check')).findings.map(({ rule }) => rule),
    ['test-not-run'],
  );
});

test('a test that passes and fails on the same inputs is listed, and a block on it offers quarantine', async () => {
  const repo = runnerRepo({
    'src/p.js': "exports.days = () => (require('node:fs').existsSync(process.env.COIN) ? 60 : 30);\n",
    'test/p.test.js': `${HEAD}${THIRTY}it('is steady', () => assert.ok(days));\n`,
  });
  const outside = runnerRepo({});
  repo.env.COIN = outside.path('coin');
  await adoptAll(repo, 'test');
  const flaky = async () => (await repo.json('status')).flaky.map(({ title }) => title);
  assert.deepEqual(await flaky(), []);

  outside.write({ coin: '' });
  const [finding] = (await repo.json('check', '--all')).findings;
  assert.match(finding.message, /flaky/);
  assert.match(finding.fix, /troth spec set-state BEH-001 quarantined/);
  assert.deepEqual(await flaky(), ['gives thirty']);
  assert.match((await repo.ok('status')).stdout, /! Flaky: 1/);

  repo.replace('test/p.test.js', 'assert.equal(days(), 30)', 'assert.ok(days() >= 30)');
  assert.deepEqual(await flaky(), []);
});

test('a test that a change breaks is not called flaky', async () => {
  const repo = await project();
  const [finding] = (await repo.replace('src/p.js', '30', '60').json('check')).findings;
  assert.equal(finding.message, 'its test failed');
  await repo.replace('src/p.js', '60', '30').ok('check', '--all');
  assert.deepEqual((await repo.json('status')).flaky, []);
});

test('a test that checks only types is said not to be checked', async () => {
  const repo = runnerRepo(
    {
      'src/p.ts': 'export const days = (): number => 30;\n',
      'p.test.ts': `import { expect, expectTypeOf, it } from 'vitest';
import { days } from './src/p.ts';
it('gives a number', () => { expectTypeOf(days).returns.toBeNumber(); });
it('gives something', () => { expectTypeOf(days).toBeFunction(); expect(days()).toBeTruthy(); });
`,
    },
    ['vitest'],
  );
  await adoptAll(repo, 'p.test.ts');
  const report = await repo.write({ 'src/p.ts': "export const days = (): string => '30';\n" }).json('check');
  assert.match(notesOf(report), /^not checked: the tests check only types.*: BEH-001$/m);
});

test('check --all names the steps of the test script that it did not run', async () => {
  const repo = await project();
  repo.write({ 'package.json': { scripts: { test: 'eslint . && node --test' } } }).commit();
  assert.match(notesOf(await repo.json('check', '--all')), /not run, though the test script .* `eslint \.`/);
});
