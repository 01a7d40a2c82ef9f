import assert from 'node:assert/strict';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  addRemote,
  anotherSpec,
  assertRefused,
  declare,
  priceText,
  redefine,
  shop,
  subjects,
  traced,
  writeScript,
} from '../support/hooked.ts';
import { BUNDLE, createFolder } from '../support/repo.ts';

test('TROTH=0 switches the hooks off, and says so', async () => {
  const repo = redefine(await shop()).write(anotherSpec(2));
  repo.env.TROTH = '0';
  assert.equal(repo.tryCommit('Unchecked').output, 'troth: TROTH=0, so the pre-commit gates did not run\n');
  assert.equal(subjects(repo)[0], 'Unchecked');
});

test('a hook with nothing to do starts no runtime', async () => {
  const repo = writeScript(await shop(), '.git/runtime', '#!/bin/sh\necho "$3" >> .git/started\n');
  repo.env.TROTH_RUNTIME = repo.path('.git/runtime');
  const started = (...args) => {
    repo.write({ '.git/started': '' }).git(...args);
    return repo.read('.git/started').trim().replaceAll('\n', ' ');
  };
  addRemote(repo);
  repo.git('push', 'origin', 'main', 'main:old');
  repo.write({ 'a.txt': '' }).git('add', '-A');
  assert.equal(started('commit', '-m', 'One'), 'pre-commit post-commit');
  assert.equal(started('commit', '--amend', '--no-edit'), 'post-rewrite');
  assert.equal(started('rebase', '--force-rebase', '--root'), '');
  assert.equal(started('revert', '--no-edit', 'HEAD'), '');
  assert.equal(started('push', 'origin', ':old'), '');
  repo.git('switch', '-c', 'behind', 'HEAD~1');
  assert.equal(started('merge', 'main'), '');
  repo.git('switch', '--orphan', 'pages');
  repo.write({ 'index.html': '', 'knowledge-base': null }).git('add', '-A');
  assert.equal(started('commit', '-m', 'Pages'), '');
});

test("under a GUI client's bare PATH the recorded runtime is found, and a missing one fails clearly", async () => {
  const [repo, bin] = [await shop('node-test'), createFolder()];
  for (const name of ['git', 'sh', 'cat'])
    symlinkSync(repo.run('sh', ['-c', `command -v ${name}`]).stdout.trim(), bin.path(name));
  repo.env.PATH = bin.root;
  assertRefused(repo.write({ 'src/price.js': priceText(7) }).tryCommit(), /its test failed/);
  repo.env.TROTH_RUNTIME = 'gone';
  assertRefused(repo.tryCommit(), /TROTH_RUNTIME is gone[\s\S]*TROTH=0/);
  assertRefused(repo.write({ '.git/troth/location': null }).tryCommit(), /cannot find troth/);
});

test('an empty message still aborts a commit that would get a trailer', async () => {
  const repo = redefine(await shop());
  await declare(repo);
  repo.git('add', '-A');
  assertRefused(repo.tryGit('commit', '--verbose', '--signoff'), /empty commit message/);
});

test('a write that fails is a clear error, and leaves nothing half-written', async () => {
  const repo = await shop();
  await repo.ok('uninstall');
  writeScript(repo, '.git/hooks/pre-commit', '#!/bin/sh\n');
  const script = `trap '' XFSZ; ulimit -f 1; exec node "$0" init`;
  const { exit, stderr } = repo.run('sh', ['-c', script, join(BUNDLE, 'troth.mjs')]);
  assert.match(stderr, /^troth: could not write .*troth.sh: EFBIG[^\n]*\n$/);
  assert.deepEqual([exit, readdirSync(repo.path('.git/hooks'))], [2, ['pre-commit']]);
});

test('post-commit starts no runtime for a tree that pre-commit knew to be settled, and for no other', async () => {
  const repo = writeScript(await shop(), '.git/runtime', '#!/bin/sh\necho "started $3" >&2\nexec node "$@"\n');
  repo.write({ 'note.txt': 'one' }).commit().env.TROTH_RUNTIME = repo.path('.git/runtime');
  const { output } = traced(repo, () => repo.write({ 'note.txt': 'two' }).tryCommit());
  assert.deepEqual(output.match(/started .*/g), ['started pre-commit']);
  repo.replace('knowledge-base/specs/SPEC-001-price.md', 'accepted', 'confirmed');
  assert.match(repo.tryGit('commit', '--no-verify', '-am', 'Unchecked').output, /troth: committed behavior.json/);
});
