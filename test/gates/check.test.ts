import assert from 'node:assert/strict';
import { test } from 'node:test';
import { adoptedExample, breakLogin, redefineLogin, rules, SPEC_FILE, specText } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';

const declare = (repo) => repo.ok('intent', 'new', '--behavior', 'BEH-003', '--rationale', 'Staff only');

test('a change that turns an accepted test red is blocked', async () => {
  assert.deepEqual(rules(await breakLogin(await adoptedExample()).json('check')), ['test-failed BEH-003']);
});

test('a test edited to match is blocked, with its changed lines, until it is declared', async () => {
  const repo = redefineLogin(await adoptedExample());
  const report = await repo.json('check');
  assert.deepEqual(rules(report), ['test-changed BEH-003']);
  assert.deepEqual(report.findings[0].detail, [
    '- assert.equal(unknown.status, 200);',
    '+ assert.equal(unknown.status, 404);',
  ]);
  await declare(repo);
  await repo.ok('check');
});

test('an unrelated change runs no test', async () => {
  const repo = (await adoptedExample()).write({ 'src/other.js': '', 'README.md': 'Hello' });
  assert.deepEqual((await repo.json('check')).behaviors, []);
  assert.equal((await repo.json('check', '--all')).behaviors.length, 3);
});

test('an unreadable spec blocks, and names its line', async () => {
  const repo = (await adoptedExample()).replace(SPEC_FILE, 'state: accepted', 'state: acepted');
  const { findings } = await repo.json('check');
  assert.deepEqual(
    findings.map(({ rule, file, line }) => [rule, file, line]),
    [['spec-unreadable', SPEC_FILE, 14]],
  );
  assert.equal((await repo.troth('verify-intent')).exit, 1);
});

test('a commit cannot loosen the gate that judges it', async () => {
  const repo = (await adoptedExample()).write({ 'knowledge-base/settings.json': { gates: { intent: 'off' } } });
  assert.deepEqual(rules(await redefineLogin(repo).json('check')), ['gate-loosened', 'test-changed BEH-003']);
});

test('over a range, a record covers the test as it stood when the record was added', async () => {
  const repo = await adoptedExample();
  const base = repo.git('rev-parse', 'HEAD');
  redefineLogin(repo).commit();
  await declare(repo);
  await repo.commit().ok('check', '--base', base, '--head', 'HEAD');
  repo.replace('test/login.test.js', 'assert.equal(unknown.status, 404);', '').commit();
  assert.deepEqual(rules(await repo.json('check', '--base', base)), ['test-changed BEH-003']);
});

test('verify-intent starts from .intent-last-verified, which only a pass advances', async () => {
  const repo = await adoptedExample();
  await repo.ok('verify-intent', '--advance');
  redefineLogin(repo).commit();
  assert.deepEqual((await repo.json('verify-intent', '--project', '.', '--advance')).unauthorized, ['BEH-003']);
  await repo.ok('intent', 'new', '--behavior', 'BEH-003', '--approver', 'QA', '--rationale', 'Staff only');
  assert.deepEqual((await repo.json('verify-intent')).authorized, ['BEH-003']);
  repo.write({ 'knowledge-base/intents/.intent-last-verified': 'commit: 1234567\n' });
  assert.equal((await repo.troth('verify-intent')).exit, 2);
});

test('each broken link is named', async () => {
  const repo = createRepo({
    'a.test.js': "describe('a', () => { it('twice', () => {}) }); describe('b', () => { it('twice', () => {}) });",
    'knowledge-base/specs/SPEC-001.md': specText([
      'a.test.js::a > twice',
      'a.test.js::twice',
      'a.test.js::never',
      'b.test.js::x',
      '../a.test.js::x',
      { locator: undefined },
      { locator: 'a.test.js', entry: 'gone.js' },
      { locator: 'gone.js', state: 'deprecated' },
      { locator: 'a.test.js', behavior_id: 'BEH-001' },
    ]),
  });
  assert.deepEqual(rules(await repo.json('verify-links')), [
    'duplicate-id',
    'locator-ambiguous BEH-002',
    'locator-symbol-unresolved BEH-003',
    'locator-unresolved BEH-004',
    'locator-escapes-project BEH-005',
    'missing-locator BEH-006',
    'entry-unresolved BEH-007',
  ]);
});

test("removing a proposed behavior's test is a note, not a block", async () => {
  const repo = createRepo({
    'a.test.js': "it('old', () => {});",
    'knowledge-base/specs/SPEC-001.md': specText([{ locator: 'a.test.js::old', state: 'proposed' }]),
  }).commit();
  const report = await repo.write({ 'a.test.js': '' }).json('check');
  assert.equal(report.status, 'pass');
  assert.match(report.notes[0], /BEH-001/);
});
