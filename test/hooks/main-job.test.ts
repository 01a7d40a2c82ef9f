import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { adoptedExample, breakLogin, redefineLogin } from '../support/projects.ts';
import { CHECKOUT, createFolder, createRepo } from '../support/repo.ts';

test('a redefined behavior is refused, and lands with a trailer once it is declared', async () => {
  const repo = redefineLogin(await adoptedExample({ hooks: true }));
  assert.match(repo.tryCommit().output, /✗ BEH-003[\s\S]*troth intent new --behavior BEH-003/);
  await repo.ok('intent', 'new', '--changed', '--rationale', 'Staff only');
  assert.equal(repo.commit('Return 404').git('log', '-1', '--format=%B'), 'Return 404\n\nIntent: INTENT-001');
});

test('generated files follow in a commit of their own, only when they change', async () => {
  const repo = await adoptedExample({ hooks: true });
  assert.equal(
    repo.git('show', '--name-only', '--format=%(trailers)'),
    `Artifacts-For: ${repo.git('rev-parse', 'HEAD~1')}\n\n\nknowledge-base/.graph/behavior.json\nknowledge-base/BACKLOG.md`,
  );
  assert.equal(repo.replace('src/login.js', 'Hello', 'Hi').commit('Greet').git('log', '-1', '--format=%s'), 'Greet');
  assert.equal(repo.git('status', '--short'), '');
});

test('the staged tree is judged, whatever the work tree holds', async () => {
  const repo = await adoptedExample({ hooks: true });
  const good = repo.read('src/login.js');
  breakLogin(repo).git('add', '-A');
  assert.match(repo.write({ 'src/login.js': good }).tryGit('commit', '-m', 'Break').output, /✗ BEH-003/);
  repo.replace('src/login.js', 'Hello', 'Hi').git('add', '-A');
  breakLogin(repo).git('commit', '-m', 'Greet');
  assert.equal(repo.git('status', '--short'), ' M src/login.js');
});

test('pre-push catches what --no-verify let by', async () => {
  const [repo, remote] = [await adoptedExample({ hooks: true }), createFolder()];
  remote.git('init', '--bare');
  repo.git('remote', 'add', 'origin', remote.root);
  repo.git('push', 'origin', 'main');
  redefineLogin(repo).git('commit', '--no-verify', '-am', 'Sneak');
  for (const ref of ['main', 'main:topic'])
    assert.match(repo.tryGit('push', 'origin', ref).output, /✗ BEH-003[\s\S]*failed to push/);
});

test('init keeps the hooks and knowledge base that are there, and is safe to repeat', async () => {
  const repo = createRepo({ 'knowledge-base/README.md': 'Ours' }).write({
    '.git/hooks/pre-commit': '#!/bin/sh\necho ours ran\nexit 0\n',
  });
  chmodSync(repo.path('.git/hooks/pre-commit'), 0o755);
  await repo.ok('init');
  await repo.ok('init');
  assert.match(repo.tryCommit().output, /^ours ran\n✓ troth[^\n]*\n$/);
  assert.equal(repo.read('knowledge-base/README.md'), 'Ours');
});

test('under husky, troth runs after what the hook already does', async () => {
  const repo = createRepo({ '.husky/pre-commit': 'echo lint ran' });
  repo.run(process.execPath, [join(CHECKOUT, 'node_modules/husky/bin.js')]);
  assert.equal((await repo.json('init')).hooks.manager, 'husky');
  assert.match(repo.tryCommit().output, /^lint ran\n✓ troth/);
});
