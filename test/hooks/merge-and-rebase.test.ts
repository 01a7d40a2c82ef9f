import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  ARTIFACT,
  anotherSpec,
  assertRefused,
  declare,
  GENERATED,
  redefine,
  shop,
  subjects,
} from '../support/hooked.ts';

const LOG = 'knowledge-base/drift-resolutions.jsonl';

/** `main` and `topic` have each added a spec, and so changed the generated files. */
async function diverged() {
  const repo = await shop();
  repo.git('switch', '-c', 'topic');
  repo.write(anotherSpec(2)).commit('Theirs').git('switch', 'main');
  return repo.write(anotherSpec(3)).commit('Ours');
}

test('a merge has no conflict in generated files, and is followed by their update', async () => {
  const repo = await diverged();
  repo.git('merge', 'topic');
  assert.deepEqual(subjects(repo, '-2'), [ARTIFACT, "Merge branch 'topic'"]);
  assert.match(repo.read(GENERATED), /BEH-002[\s\S]*BEH-003/);
  assert.equal(repo.git('status', '--short'), '');
  assert.match((await repo.troth('undo')).stderr, /is a merge/);

  repo.git('switch', 'topic');
  repo.git('merge', 'main');
  assert.equal(repo.git('rev-parse', 'topic'), repo.git('rev-parse', 'main'));
});

test('both sides of a resolution log survive a merge', async () => {
  const repo = await shop();
  repo.git('config', 'core.hooksPath', 'none');
  repo
    .write({ [LOG]: 'first\n' })
    .commit()
    .git('switch', '-c', 'topic');
  repo
    .write({ [LOG]: 'first\ntheirs\n' })
    .commit()
    .git('switch', 'main');
  repo
    .write({ [LOG]: 'first\nours\n' })
    .commit()
    .git('merge', 'topic');
  assert.equal(repo.read(LOG), 'first\nours\ntheirs\n');
});

test("a clean merge is gated, and the other side's declared change is not asked for again", async () => {
  const repo = await shop();
  repo.git('switch', '-c', 'topic');
  await declare(redefine(repo));
  repo.write({ 'src/other.js': '' }).commit('Raise the price').git('switch', 'main');
  repo.write({ 'note.txt': '' }).commit('Note');
  assert.match(repo.tryGit('merge', 'topic').output, /✓ troth/);
  assert.doesNotMatch(repo.git('log', '-1', '--merges', '--format=%B'), /Intent:/);

  repo.git('switch', '-c', 'entry');
  repo.write({
    'knowledge-base/specs/SPEC-002-more.md': Object.values(anotherSpec(2))[0].replace('price.js', 'other.js'),
  });
  repo.commit('Name an entry').git('switch', 'main');
  repo.write({ 'src/other.js': null }).commit('Remove it');
  assertRefused(repo.tryGit('merge', 'entry'), /src\/other.js does not exist/);
  repo.git('merge', '--abort');
});

test('a conflicted merge may take either side of a guarantee, but not a third', async () => {
  const repo = await shop();
  repo.git('switch', '-c', 'topic');
  await declare(redefine(repo, 3));
  repo.commit('Three').git('switch', 'main');
  await repo.ok('intent', 'new', '--behavior', 'BEH-001', '--rationale', 'Four is better');
  assert.equal(redefine(repo, 4).commit('Four').tryGit('merge', 'topic').exit, 1);
  assertRefused(redefine(repo, 5).tryCommit('Merge'));
  redefine(repo, 3).commit('Merge');
});

test('a rebase, cherry-pick, revert, bisect and detached HEAD get no artifact commit, and the next commit catches up', async () => {
  const repo = await diverged();
  const newest = () => subjects(repo, '-1')[0];
  repo.git('switch', '-c', 'picked');
  repo.git('cherry-pick', 'topic~1');
  assert.equal(newest(), 'Theirs');
  repo.git('revert', '--no-edit', 'main~1');
  assert.equal(newest(), 'Revert "Ours"');

  repo.git('bisect', 'start');
  assert.equal(subjects(repo.write(anotherSpec(4)).commit('In a bisect'))[0], 'In a bisect');
  assert.match((await repo.troth('sync')).stderr, /a bisect is under way/);
  repo.git('bisect', 'reset');
  repo.git('switch', '--detach');
  assert.equal(subjects(repo.write(anotherSpec(5)).commit('Detached'))[0], 'Detached');
  assert.match((await repo.troth('sync')).stderr, /HEAD is detached/);

  repo.git('switch', 'topic');
  const own = subjects(repo, 'main..');
  repo.git('rebase', 'main');
  assert.deepEqual([subjects(repo, 'main..'), repo.git('status', '--short')], [own, '']);

  repo.git('switch', 'picked');
  repo.write({ 'note.txt': '' }).commit('Note');
  assert.equal(newest(), ARTIFACT);
  assert.match(repo.git('grep', '-h', 'BEH-', '--', 'knowledge-base/.graph'), /"BEH-002"/);
});
