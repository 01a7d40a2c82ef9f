import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  ARTIFACT,
  anotherSpec,
  assertRefused,
  filesOf,
  GENERATED,
  priceText,
  quick,
  redefine,
  shop,
  shopFiles,
  subjects,
  TEST_TEXT,
} from '../support/hooked.ts';
import { createFolder, createRepo } from '../support/repo.ts';

test('a linked work tree is gated, and gets its own artifact commit', async () => {
  const [repo, home] = [await shop('node-test'), createFolder()];
  repo.git('worktree', 'add', '-b', 'topic', home.path('a b'));
  const linked = quick(createFolder({}, home.path('a b')));
  linked.write({ 'src/price.js': priceText(7), 'untracked.txt': '' });
  assertRefused(linked.tryGit('commit', '-am', 'Red'));
  linked
    .write({ 'src/price.js': priceText(2), ...anotherSpec(2) })
    .commit('More')
    .git('commit', '--amend', '-m', 'Other');
  assert.deepEqual(subjects(linked, '-3'), [ARTIFACT, 'Other', ARTIFACT]);
  assert.deepEqual(
    [linked.git('status', '--short'), repo.git('status', '--short'), subjects(repo).length],
    ['', '', 2],
  );
});

test('a project inside a submodule is gated there', async () => {
  const outer = createRepo();
  outer.git('-c', 'protocol.file.allow=always', 'submodule', 'add', (await shop()).root, 'inner');
  const inner = quick(createFolder({}, outer.path('inner')));
  await inner.ok('init');
  assert.equal(subjects(inner.write(anotherSpec(2)).commit())[0], ARTIFACT);
  assertRefused(redefine(inner).tryCommit());
});

test('a sparse checkout that hides the knowledge base is gated all the same, and stays sparse', async () => {
  const repo = await shop();
  repo.git('sparse-checkout', 'set', '--cone', 'src', 'test');
  assertRefused(redefine(repo).tryCommit());
  repo.git('reset', '--hard');
  repo.write({ 'src/tax.js': '', 'src/price.js': `import './tax.js';\n${priceText(2)}` }).commit();
  assert.match(repo.git('show', `HEAD:${GENERATED}`), /tax.js/);
  assert.deepEqual([repo.exists('knowledge-base'), repo.git('status', '--short')], [false, '']);
});

test('deleting the knowledge base is gated too', async () => {
  assertRefused((await shop()).write({ 'knowledge-base': null }).tryCommit());
});

test('two projects in sub-folders each gate their own files, from the first commit of a SHA-256 repository on', async () => {
  const folders = ['apps/wéb [1]/', '-api/'];
  const repo = quick(createFolder(Object.assign({}, ...folders.map((folder) => shopFiles('manual', folder)))));
  repo.git('init', '--template=', '--object-format=sha256');
  for (const folder of folders) await repo.ok('init', `--project=${folder}`);
  repo.commit('Start').write({ 'note.txt': '' }).git('add', '-A');
  repo.git('commit', '--amend', '--no-edit');
  assert.deepEqual(
    subjects(repo).filter((subject) => subject !== ARTIFACT),
    ['Start'],
  );
  assert.ok(filesOf(repo, 'HEAD').includes(`-api/${GENERATED}`));
  assert.doesNotMatch(repo.write({ 'note.txt': 'outside' }).tryCommit().output, /troth/);

  assertRefused(repo.write({ '-api/test/price.test.js': TEST_TEXT.replace('2)', '3)') }).tryCommit());
  await repo.ok('uninstall', '--project=-api');
  assertRefused(repo.commit().write({ 'apps/wéb [1]/test/price.test.js': '' }).tryCommit());
});
