import assert from 'node:assert/strict';
import { test } from 'node:test';
import { adoptedExample, redefineLogin } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';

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

test('init keeps the knowledge base that is there, and is safe to repeat', async () => {
  const repo = createRepo({ 'knowledge-base/README.md': 'Ours', 'knowledge-base/.gitattributes': '*.png binary' });
  await repo.ok('init');
  const first = ['.git/hooks/pre-commit', 'knowledge-base/.gitattributes'].map(repo.read);
  await repo.ok('init');
  assert.deepEqual(['.git/hooks/pre-commit', 'knowledge-base/.gitattributes'].map(repo.read), first);
  assert.match(first[1], /^\*.png binary\n\/.graph\/behavior.json merge=troth\n/);
  assert.equal(repo.read('knowledge-base/README.md'), 'Ours');
});
