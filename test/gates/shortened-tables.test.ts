import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runnerRepo } from '../support/runners.ts';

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
