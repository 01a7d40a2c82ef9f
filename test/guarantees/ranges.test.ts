import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addRemote } from '../support/hooked.ts';
import { rules, specText } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';

const [T, SPEC] = ['test/a.test.js', 'knowledge-base/specs/SPEC-001.md'];
const found = async (repo, command = 'check') => rules(await repo.json(command, '--base', 'main'));
const declare = (repo) => repo.ok('intent', 'new', '--changed', '--base', 'main', '--rationale', 'Prices went up');

/** A branch whose one commit accepts a test. */
function accepted() {
  const repo = createRepo({
    'knowledge-base/settings.json': { gates: { behaviors: 'off' } },
    'test/helper.js': 'export const days = () => 30;\n',
  }).commit();
  repo.git('switch', '-qc', 'topic');
  const text = "import { days } from './helper.js';\nit('a', () => { check(days(), 30); });\n";
  return repo.write({ [T]: text, [SPEC]: specText([`${T}::a`]) }).commit('Accept');
}

const WEAKENINGS = {
  'test-changed': (repo) => repo.replace(T, 'check(days(), 30);', ''),
  'left-accepted': (repo) => repo.replace(SPEC, 'accepted', 'proposed'),
  'behavior-removed': (repo) => repo.write({ [T]: null, [SPEC]: null }),
};

for (const [rule, weaken] of Object.entries(WEAKENINGS))
  test(`a range blocks ${rule} for a behavior that it accepted itself, until that is declared`, async () => {
    const repo = accepted();
    assert.deepEqual(await found(repo), []);
    assert.deepEqual(await found(weaken(repo)), [`${rule} BEH-001`]);
    repo.commit();
    for (const command of ['check', 'verify-intent']) assert.deepEqual(await found(repo, command), [`${rule} BEH-001`]);
    await declare(repo);
    assert.deepEqual(await found(repo.commit()), []);
  });

test('a guard binds from the commit of the range that added it', async () => {
  const repo = accepted().write({ 'data.csv': '1' }).commit();
  repo.git('branch', '-f', 'main');
  repo.write({ [SPEC]: specText([{ locator: `${T}::a`, guards: ['data.csv'] }]) }).commit();
  assert.deepEqual(await found(repo.write({ 'data.csv': '2' }).commit()), ['test-changed BEH-001']);
});

test('a range is judged however many commits to the specs follow', async () => {
  const repo = WEAKENINGS['test-changed'](accepted()).commit();
  repo.run('sh', ['-c', `for i in $(seq 110); do echo "Note $i." >> ${SPEC}; git commit -qam Note; done`]);
  assert.deepEqual(await found(repo), ['test-changed BEH-001']);
  await repo.ok('init');
  addRemote(repo);
  assert.match(repo.tryGit('push', 'origin', 'topic').output, /BEH-001[\s\S]*Blocked/);
});

test('what the base branch changed meanwhile is not blamed on the range', async () => {
  const repo = accepted();
  repo.git('switch', '-q', 'main');
  repo.replace('test/helper.js', '30', '15 * 2').commit().git('switch', '-q', 'topic');
  repo.git('merge', '--no-edit', 'main');
  assert.deepEqual(await found(repo), []);
  assert.deepEqual(await found(WEAKENINGS['test-changed'](repo).commit()), ['test-changed BEH-001']);
});

test('a changed line that holds U+FFFD is shown', async () => {
  const repo = accepted().replace(T, '30', "'\ufffd'").commit().replace(T, 'days()', 'weeks()');
  assert.ok((await repo.json('check')).findings[0].detail.includes("+ it('a', () => { check(weeks(), '\ufffd'); });"));
});
