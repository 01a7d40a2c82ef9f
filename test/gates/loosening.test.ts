import assert from 'node:assert/strict';
import { test } from 'node:test';
import { rules } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';

const FILE = 'knowledge-base/settings.json';
const project = (settings = {}) => createRepo({ [FILE]: settings, 'knowledge-base/README.md': 'Notes' }).commit();
const declare = (repo, ...args) => repo.ok('intent', 'new', '--rationale', 'For the migration', ...args);
const found = async (repo, ...args) => rules(await repo.json('check', ...args));
const exclude = (...patterns) => ({ security: { exclude: patterns } });

const LOOSER = {
  ...Object.fromEntries(
    ['secrets', 'links', 'adrs', 'intent', 'rules', 'findings', 'doctrine', 'knowledge', 'behaviors'].map((name) => [
      `${name} is turned off`,
      [`gates.${name}`, {}, { gates: { [name]: 'off' } }],
    ]),
  ),
  'a warning is turned off': ['gates.links', { gates: { links: 'warn' } }, { gates: { links: 'off' } }],
  'what cannot be checked may pass': ['gates.unverified', {}, { 'gates.unverified': 'warn' }],
  'a gate follows the intent gate': [
    'gates.rules',
    { 'gates.intent': 'off' },
    { gates: { intent: 'off', rules: 'warn' } },
  ],
  'files are kept from the scan': ['security.exclude', exclude('a'), exclude('a', 'b')],
  'an exception is dropped': ['security.exclude', exclude('*.pem', '!a.pem'), exclude('*.pem')],
  'an exception is overridden': ['security.exclude', exclude('*.pem', '!a.pem'), exclude('!a.pem', '*.pem')],
  'files are said not to be read': ['tests.ignore', {}, { tests: { ignore: 'data/' } }],
  'only the tests in specs are guarded': ['tests.guard', {}, { 'tests.guard': [] }],
  'a folder of tests is left unguarded': [
    'tests.guard',
    { 'tests.guard': ['*.js'] },
    { 'tests.guard': ['*.js', '!old/**'] },
  ],
  'support files are exempted': ['tests.support', {}, { tests: { support: ['!test/helpers/'] } }],
  'the file that lists support files is deleted': ['tests.support', { tests: { support: ['kit/'] } }, null],
  'a layer of doctrine is dropped': ['doctrine.base', { doctrine: { base: ['base'] } }, {}],
};

for (const [name, [setting, before, after]] of Object.entries(LOOSER))
  test(`a record is needed when ${name}`, async () => {
    const repo = project(before).write({ [FILE]: after });
    assert.deepEqual(await found(repo), ['gate-loosened']);
    assert.deepEqual(rules(await repo.json('verify-intent')), ['gate-loosened']);
    await declare(repo, '--changed');
    assert.match((await repo.ok('check')).stdout, new RegExp(`✓ ${setting} .*\\(INTENT-001\\); `));
  });

test('tightening, respelling and the settings with which a project starts need no record', async () => {
  const repo = project({ gates: { links: 'off', rules: 'warn' }, ...exclude('a', 'b', 'c') });
  const tighter = {
    'gates.links': 'warn',
    'gates.rules': 'warn',
    ...exclude('b', 'a', '!a/b'),
    'tests.support': 'kit/',
  };
  assert.deepEqual(await found(repo.write({ [FILE]: tighter })), []);
  assert.deepEqual(await found(repo.write({ [FILE]: null })), []);

  const fresh = createRepo({ 'a.txt': 'a' }).commit();
  assert.deepEqual(await found(fresh.write({ [FILE]: { 'gates.links': 'off' } })), []);
  assert.deepEqual(await found(fresh.commit(), '--base', 'HEAD~1'), []);
  fresh.write({ [FILE]: { 'gates.links': 'off', 'gates.intent': 'off' } }).commit();
  assert.deepEqual(await found(fresh, '--base', 'HEAD~2'), ['gate-loosened']);
});

test('a record covers the setting that it names, as far as it was loosened then', async () => {
  const repo = project().write({ [FILE]: { 'gates.links': 'warn' } });
  assert.match(
    (await repo.troth('intent', 'new', '--setting', 'gates.link', '--rationale', 'Specs are moving')).stderr,
    /"gates.links"/,
  );
  await declare(repo, '--setting', 'gates.rules');
  assert.deepEqual(await found(repo), ['gate-loosened']);
  await declare(repo, '--setting', 'gates.links');
  assert.deepEqual((await repo.commit().json('check', '--base', 'HEAD~1')).loosened, [
    { setting: 'gates.links', message: 'gates.links went from "block" to "warn"', intent: 'INTENT-002' },
  ]);
  repo.write({ [FILE]: { 'gates.links': 'off' } }).commit();
  assert.deepEqual(await found(repo, '--base', 'HEAD~2'), ['gate-loosened']);
});

test('a merge needs no record for what its other side loosened, but does for its own', async () => {
  const repo = project();
  repo.git('switch', '-qc', 'side');
  await declare(repo.write({ [FILE]: exclude('a') }), '--changed');
  repo.commit().git('switch', '-q', 'main');
  repo.write({ 'a.txt': 'a' }).commit().git('merge', '--no-commit', 'side');
  assert.deepEqual(await found(repo), []);
  assert.deepEqual(await found(repo.write({ [FILE]: exclude('a', 'b') })), ['gate-loosened']);
});

test('mending unreadable settings is measured against the last that could be read', async () => {
  const repo = project({ 'gates.links': 'off' })
    .write({ [FILE]: '{' })
    .commit();
  assert.deepEqual(await found(repo.write({ [FILE]: { 'gates.links': 'off' } })), []);
  assert.deepEqual(await found(repo.write({ [FILE]: { 'gates.rules': 'off' } })), ['gate-loosened']);
});
