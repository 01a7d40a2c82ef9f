import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findRepository } from '../../lib/repo/git/repository.ts';
import { workTreeSnapshot } from '../../lib/repo/git-snapshots.ts';
import { createRepo } from '../support/repo.ts';

function withSubmodule(inner, path) {
  const repo = createRepo();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '--quiet', inner.root, path);
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'update', '--quiet', '--init', '--recursive');
  return repo.commit();
}

test("a submodule's id follows its content at any depth, and is its commit while it is clean", () => {
  const middle = withSubmodule(createRepo({ 'p.js': '30', '.gitignore': '*.log' }).commit(), 'deep');
  const repo = withSubmodule(middle, 'vendor/a b');
  const id = (files = {}) => workTreeSnapshot(findRepository(repo.write(files).root, repo.env)).links.get('vendor/a b');
  const clean = middle.git('rev-parse', 'HEAD');
  assert.equal(id({ 'vendor/a b/deep/run.log': '' }), clean);
  const dirty = [
    id({ 'vendor/a b/deep/p.js': '60' }),
    id({ 'vendor/a b/deep/p.js': '90' }),
    id({ 'vendor/a b/deep/p.js': null }),
    id({ 'vendor/a b/deep/p.js': '30', 'vendor/a b/new file.js': '' }),
  ];
  assert.equal(new Set([clean, ...dirty]).size, 5);
  assert.equal(id(), dirty[3]);
  assert.equal(id({ 'vendor/a b/new file.js': null }), clean);
  repo.git('-C', 'vendor/a b', 'commit', '--quiet', '--allow-empty', '-m', 'Move on');
  assert.equal(id(), repo.git('-C', 'vendor/a b', 'rev-parse', 'HEAD'));
});
