import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addRemote, assertRefused, clone, declare, priceText, redefine, shop, traced } from '../support/hooked.ts';

async function published(adapter) {
  const repo = await shop(adapter);
  addRemote(repo);
  repo.git('push', '--no-verify', 'origin', 'main');
  return repo;
}

function sneak(repo) {
  repo.git('-c', 'core.hooksPath=none', 'commit', '-am', 'Sneak');
  return repo;
}

const push = (repo, ...args) => repo.tryGit('push', 'origin', ...args);

test('what --no-verify let by is caught on a branch, a new branch and a tag, until it is declared', async () => {
  const repo = sneak(redefine(await published()));
  repo.git('tag', '-a', 'v1', '-m', 'One');
  for (const ref of ['main', 'main:topic', 'v1']) assertRefused(push(repo, ref));
  await declare(repo);
  assert.equal(push(repo.commit('Declare it'), 'main').exit, 0);
});

test('the pushed commit is tested, whatever is checked out', async () => {
  const repo = await published('node-test');
  repo.git('switch', '-c', 'red');
  sneak(repo.write({ 'src/price.js': priceText(9) })).git('switch', 'main');
  assertRefused(push(repo, 'main', 'red'), /refs\/heads\/red:[\s\S]*its test failed/);
});

test('a first push judges a behavior from the commit that accepted it', async () => {
  const repo = sneak(redefine(await shop()));
  addRemote(repo);
  assertRefused(traced(repo, () => push(repo, 'main')));
  assert.equal(push(repo, 'main~1:refs/heads/clean').exit, 0);
  await declare(repo);
  assert.equal(push(repo.commit('Declare it'), 'main').exit, 0);
});

test('a force push is judged from the published commit that it builds on', async () => {
  const repo = await published();
  repo.write({ 'a.txt': 'a' }).commit('One').git('push', '--no-verify', 'origin', 'main');
  repo.git('reset', '--hard', 'HEAD~1');
  assertRefused(push(sneak(redefine(repo)), '--force', 'main'));
  repo.git('reset', '--hard', 'HEAD~1');
  assert.equal(push(repo, '--force', 'main').exit, 0);
});

test('a branch is not blamed for what it merged in from a published one', async () => {
  const repo = await published();
  repo.git('push', '--no-verify', 'origin', 'main:topic');
  sneak(redefine(repo)).git('push', '--no-verify', 'origin', 'main');
  repo.git('switch', 'topic');
  repo.write({ 'a.txt': 'a' }).commit('Mine').git('merge', 'main');
  assert.match(traced(repo, () => push(repo, 'topic')).output, /✓ troth, refs\/heads\/topic/);
});

test('deletions, tags on published commits or blobs, and branches with no knowledge base pass in silence', async () => {
  const repo = await published();
  repo.git('push', '--no-verify', 'origin', 'main:old');
  repo.git('tag', 'v1');
  repo.git('tag', 'blob', 'HEAD:package.json');
  repo.git('branch', 'pages', repo.git('commit-tree', 'HEAD:src', '-m', 'Pages'));
  const { exit, output } = push(repo, ':old', 'v1', 'blob', 'pages');
  assert.equal(exit, 0, output);
  assert.doesNotMatch(output, /troth[,:]/);
});

test('a shallow clone commits and pushes, and says when its base is unknown', async () => {
  const repo = clone(await shop(), '--depth=1');
  await repo.ok('init');
  assert.equal(push(repo.write({ 'a.txt': 'a' }).commit('One'), 'main:topic').exit, 0);
  repo.git('remote', 'remove', 'origin');
  addRemote(repo);
  assertRefused(push(repo, 'main'), /base unknown.*\n {2}git fetch --unshallow/);
});
