import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createFolder, createRepo } from '../../support/repo.ts';
import { LEDGER, places } from '../../support/security.ts';

const flawed = (name) => `export function ${name}(text) {\n  return eval(text);\n}\n`;
const scan = async (repo, files = {}) => {
  await repo.write(files).commit().ok('security', 'scan');
  return repo.commit();
};
const dismiss = async (repo, id, reason, date = '2026-01-01') => {
  await repo.ok('security-resolver', 'resolve', id, '--false-positive', '--reason', reason, '--date', date);
  return repo.commit();
};
const ledger = (repo) => JSON.parse(repo.read(LEDGER));

/** Two clones that know nothing of each other's ids, each with a finding and an answer of its own. */
async function diverged() {
  const ours = await scan(createRepo(), { 'a.js': flawed('a') });
  const theirs = createFolder();
  theirs.git('clone', '--quiet', ours.root, '.');
  await dismiss(await scan(ours, { 'b.js': flawed('b') }), 'SEC-001', 'Ours');
  await scan(theirs, { 'c.js': flawed('c') });
  await dismiss(theirs, 'SEC-002', 'Theirs');
  ours.git('fetch', '--quiet', theirs.root, 'main:theirs');
  return ours;
}
const MERGED = ['SEC-001 resolved a.js:2', 'SEC-002 open b.js:2', 'SEC-003 resolved c.js:2'];

test('two clones that both scan merge cleanly, with every finding and answer and no id twice', async () => {
  const repo = await diverged();
  assert.match(repo.git('merge', '--no-edit', 'theirs'), /SEC-002 is SEC-003/);
  assert.deepEqual(places(ledger(repo)), MERGED);
  assert.deepEqual(
    ledger(repo).findings.map((each) => each.resolution?.reason),
    ['Ours', undefined, 'Theirs'],
  );
  assert.deepEqual(places(await repo.json('security', 'update')), MERGED);
});

test('in a rebase, a later answer follows the finding that got a new id', async () => {
  const repo = await diverged();
  repo.git('rebase', 'main', 'theirs');
  assert.deepEqual(places(ledger(repo)), MERGED);
});

test('a flaw that two branches each found is one finding, and the other id is never given again', async () => {
  const repo = createRepo({ 'a.js': flawed('a') }).commit();
  repo.git('branch', 'other');
  await dismiss(await scan(repo), 'SEC-001', 'First');
  repo.git('switch', '--quiet', 'other');
  await dismiss(await scan(repo), 'SEC-002', 'Second', '2026-01-02');
  repo.git('switch', '--quiet', 'main');
  repo.git('merge', '--no-edit', 'other');
  repo.git('branch', '-d', 'other');
  await scan(repo, { 'b.js': flawed('b') });
  assert.deepEqual(places(ledger(repo)), [
    'SEC-001 resolved a.js:2',
    'SEC-002 resolved :undefined',
    'SEC-003 open b.js:2',
  ]);
  assert.match(ledger(repo).findings[0].resolution.reason, /^Second .*First/);
});

for (const isCommitted of [false, true])
  test(`without the driver, a conflict that is ${isCommitted ? 'committed' : 'pending'} blocks, and one command settles it`, async () => {
    const repo = await diverged();
    for (const section of ['merge.troth', 'merge.troth-ledger']) repo.git('config', '--remove-section', section);
    assert.equal(repo.tryGit('merge', '--no-edit', 'theirs').exit, 1);
    if (isCommitted) repo.commit();
    const blocked = await repo.troth('check', '--all');
    assert.equal(blocked.exit, 1);
    assert.match(blocked.stdout, /findings\.json:\d+ {2}a merge conflict.*\n.*troth security merge/);
    await repo.ok('security', 'merge');
    assert.deepEqual(places(ledger(repo)), MERGED);
    await repo.commit().ok('check', '--all');
  });

test('a conflict in any stored file blocks, as does a ledger that cannot be read, but not a quoted conflict', async () => {
  const conflict = ['<', '=', '>'].map((mark) => `${mark.repeat(7)}\nx\n`).join('');
  const repo = createRepo({ 'knowledge-base/reference/git.md': `\`\`\`\n${conflict}\`\`\`\n` }).commit();
  await repo.ok('check', '--all');
  const names = ['BACKLOG.md', 'drift-resolutions.jsonl', 'reference/api.md', 'security/.security-last-scan'];
  const files = names.map((name) => `knowledge-base/${name}`);
  repo.write({ ...Object.fromEntries(files.map((file) => [file, conflict])), [LEDGER]: '{"findings": [' }).commit();
  for (const scope of [['--all'], ['--base', 'HEAD~', '--head', 'HEAD']]) {
    const { status, findings } = await repo.json('check', ...scope);
    assert.deepEqual([status, ...findings.map(({ file }) => file).sort()], ['blocked', ...files, LEDGER]);
  }
});
