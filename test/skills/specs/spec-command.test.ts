import assert from 'node:assert/strict';
import { test } from 'node:test';
import { adoptedExample, SPEC_FILE } from '../../support/projects.ts';
import { createRepo } from '../../support/repo.ts';

const TESTS = `import assert from 'node:assert';
import { describe, it } from 'node:test';
describe('a', () => {
  it('same', () => assert.ok(1));
  it('passes: #1 (really)', () => assert.ok(2));
});
describe('b', () => {
  it('same', () => assert.ok(3));
  it('fails', () => { throw new Error('no'); });
  it.skip('is skipped', () => {});
});
`;

const summary = ({ adopted }) => adopted.map(({ state, locator }) => `${state} ${locator.split('::')[1]}`);

test('adopt proposes by default, accepts only what it saw pass, and is repeatable', async () => {
  const repo = createRepo({ 'test/a.test.mjs': TESTS });
  assert.deepEqual(
    summary(await repo.json('spec', 'adopt', 'test')),
    ['a > same', 'a > passes: #1 (really)', 'b > same', 'b > fails', 'b > is skipped'].map(
      (title) => `proposed ${title}`,
    ),
  );
  const accepted = await repo.json('spec', 'adopt', 'test', '--accept');
  assert.deepEqual(summary(accepted), ['accepted a > same', 'accepted a > passes: #1 (really)', 'accepted b > same']);
  assert.match(
    accepted.notes.join('\n'),
    /BEH-004 stays proposed: its test failed.*\n.*BEH-005 stays proposed: its test did not run/,
  );
  assert.equal(repo.read('test/a.test.mjs'), TESTS);

  repo.write({ 'test/a.test.mjs': `${TESTS}it('new', () => {});\n` });
  assert.deepEqual(summary(await repo.json('spec', 'adopt', 'test/a.test.mjs')), ['proposed new']);
  assert.equal((await repo.json('spec', 'list')).specs.length, 1);
  await repo.ok('verify-links');
});

test('adopt says so when there is nothing to adopt, or no runner to ask', async () => {
  const repo = createRepo({ 'src/a.js': '', 'a.test.js': "import { it } from 'vitest';\nit('works', () => {});" });
  assert.match((await repo.troth('spec', 'adopt', 'src')).stderr, /found no test to adopt in src/);
  assert.match((await repo.troth('spec', 'adopt', 'tset')).stderr, /tset does not exist/);
  const { exit, output } = await repo.troth('spec', 'adopt', 'a.test.js', '--accept');
  assert.equal(exit, 2);
  assert.match(output, /vitest is not installed/);
});

test('specs can be written, shown and found', async () => {
  const repo = await adoptedExample();
  const created = await repo.json(
    'spec',
    'new',
    '--title',
    'Passkeys',
    '--category',
    'auth',
    '--tag',
    'web',
    '--behavior',
    'An old challenge is refused',
  );
  assert.deepEqual(
    [created.file, created.behaviors[0].behavior_id],
    ['knowledge-base/specs/auth/SPEC-002-passkeys.md', 'BEH-004'],
  );
  const found = async (...args) => (await repo.json('spec', ...args)).specs.map((spec) => spec.id);
  assert.deepEqual(await found('search', 'CHALLENGE', 'old'), ['SPEC-002']);
  assert.deepEqual(await found('--tag', 'web'), ['SPEC-002']);
  assert.deepEqual(await found('list', '--state', 'accepted'), ['SPEC-001']);
  assert.match((await repo.ok('spec', 'show', 'beh-003')).stdout, /locator +test\/login\.test\.js::Unknown email/);
  assert.match((await repo.ok('spec', 'show', 'SPEC-001')).stdout, /code +src\/login\.js/);
  assert.match(
    (await repo.troth('spec', 'set-state', 'BEH-004', 'accepted')).stderr,
    /without an adapter and a locator/,
  );
});

test('set-state changes one word, and with a rationale declares it', async () => {
  const repo = await adoptedExample();
  const before = repo.read(SPEC_FILE);
  assert.match((await repo.ok('spec', 'set-state', 'BEH-001', 'quarantined')).stderr, /needs a record/);
  assert.equal(repo.read(SPEC_FILE), before.replace('accepted', 'quarantined'));
  assert.equal((await repo.troth('check')).exit, 1);
  await repo.ok('spec', 'set-state', 'BEH-001', 'deprecated', '--rationale', 'Links are gone');
  await repo.ok('check');
  assert.match(
    (await repo.ok('intent', 'list', '--behavior', 'BEH-001')).stdout,
    /INTENT-001 .* BEH-001 +Links are gone/,
  );
});
