import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ARTIFACT, addRemote, anotherSpec, filesOf, GENERATED, shop, subjects, traced } from '../support/hooked.ts';

async function withPair(...options) {
  const repo = (await shop()).write(anotherSpec(2));
  repo.git('add', '-A');
  repo.git('commit', '-m', 'Add a spec ☕\n\nWith a body.', ...options);
  return repo;
}

const authorOf = (repo, commit) => repo.git('log', '-1', '--format=%an <%ae> %at', commit);

test('an amend goes into the code commit, which keeps its message, author and note', async () => {
  const repo = await withPair('--author', 'First <first@example.com>', '--date', '@1000000000 +0100');
  repo.git('config', 'notes.rewriteRef', 'refs/notes/commits');
  repo.git('notes', 'add', '-m', 'Reviewed', 'HEAD~1');
  repo.write({ 'more.txt': 'more', ...anotherSpec(3) }).git('add', '-A');
  repo.write({ 'src/price.js': '// unstaged\n' });
  const { output } = traced(repo, () => repo.tryGit('commit', '--amend', '--no-edit'));

  assert.match(output, new RegExp(`your amended commit is ${repo.git('rev-parse', '--short=7', 'HEAD~1')}`));
  assert.deepEqual(subjects(repo), [ARTIFACT, 'Add a spec ☕', ARTIFACT, 'Start']);
  assert.equal(repo.git('log', '-1', '--format=%b%N', 'HEAD~1'), 'With a body.\nReviewed');
  assert.equal(authorOf(repo, 'HEAD~1'), 'First <first@example.com> 1000000000');
  assert.equal(filesOf(repo, 'HEAD~1').length, 3);
  assert.match(repo.git('show', `HEAD:${GENERATED}`), /BEH-003/);
  assert.equal(repo.git('log', '-1', '--format=%(trailers:valueonly)'), repo.git('rev-parse', 'HEAD~1'));
  assert.equal(repo.git('status', '--short'), ' M src/price.js');
});

test('a new message and --author reach the code commit', async () => {
  const repo = await withPair('--date', '@1000000000 +0000');
  repo.git('commit', '--amend', '-m', 'Better words', '--author', 'Second <second@example.com>');
  assert.deepEqual(subjects(repo, '-3'), [ARTIFACT, 'Better words', ARTIFACT]);
  assert.equal(authorOf(repo, 'HEAD~1'), 'Second <second@example.com> 1000000000');
});

test('the artifact commit goes when an amend takes away its reason', async () => {
  const repo = await withPair();
  repo.write({ 'knowledge-base/specs/SPEC-002-more.md': null, 'note.txt': 'only this' }).git('add', '-A');
  repo.git('commit', '--amend', '-m', 'Add a note');
  assert.deepEqual(subjects(repo), ['Add a note', ARTIFACT, 'Start']);
  assert.deepEqual([filesOf(repo, 'HEAD'), repo.git('status', '--short')], [['note.txt'], '']);
});

test('the first commit can be amended, also past an edit to a generated file', async () => {
  const repo = (await shop()).write(anotherSpec(2));
  repo.git('add', '-A');
  const { output } = traced(repo, () => repo.write({ [GENERATED]: 'mine' }).tryGit('commit', '--amend', '--no-edit'));
  assert.match(output, /wait for "troth sync"/);
  assert.deepEqual([subjects(repo), repo.read(GENERATED)], [[ARTIFACT, 'Start'], 'mine']);
  assert.ok(filesOf(repo, 'HEAD~1').includes('knowledge-base/specs/SPEC-002-more.md'));
});

test('a pushed commit is never rewritten, and the amend does not pass for an artifact commit', async () => {
  const repo = await shop();
  addRemote(repo);
  repo.git('push', '--no-verify', 'origin', 'HEAD~1:refs/heads/main');
  repo.write({ 'more.txt': 'more' }).git('add', '-A');
  assert.match(repo.tryGit('commit', '--amend', '--no-edit').output, /already pushed/);
  assert.equal(repo.git('rev-parse', 'HEAD~1'), repo.git('rev-parse', 'origin/main'));
  assert.equal(repo.git('log', '-1', '--format=%B'), 'Start');
});

test('amending an ordinary commit brings the generated files up to date', async () => {
  const repo = (await shop()).write({ 'note.txt': '' }).commit('Note');
  repo.write(anotherSpec(2)).git('add', '-A');
  repo.git('commit', '--amend', '--no-edit');
  assert.deepEqual(subjects(repo, '-3'), [ARTIFACT, 'Note', ARTIFACT]);
});

test('--fixup HEAD names the code commit, and gets no artifact commit', async () => {
  const repo = await withPair();
  repo.write(anotherSpec(3)).git('add', '-A');
  repo.git('commit', '--fixup', 'HEAD');
  assert.deepEqual(subjects(repo, '-1'), ['fixup! Add a spec ☕']);
});
