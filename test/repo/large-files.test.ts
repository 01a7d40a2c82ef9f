import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { test } from 'node:test';
import { openCache } from '../../lib/repo/cache.ts';
import { derive } from '../../lib/repo/derive.ts';
import { findRepository } from '../../lib/repo/git/repository.ts';
import { commitSnapshot, indexSnapshot, workTreeSnapshot } from '../../lib/repo/git-snapshots.ts';
import { BATCH_BYTES, readEach, readText } from '../../lib/repo/snapshot.ts';
import { createFolder, createRepo } from '../support/repo.ts';

/** Makes a sparse file, which takes no room on disk. */
function grow(repo, path, size) {
  truncateSync(repo.write({ [path]: '' }).path(path), size);
  return repo;
}

test('commands work beside an untracked file too large to read, with git or without', async () => {
  const files = { 'src/p.js': 'export const days = () => 30;\n' };
  const repo = grow(createRepo(files).commit(), 'dump.bin', 2.5e9);
  for (const args of ['check', 'status', 'spec new --title A', 'code-graph build', 'report --out r.html', 'context'])
    await repo.ok(...args.split(' '));
  await grow(createFolder(files), 'dump.bin', 2.5e9).ok('spec', 'new', '--title', 'A');
});

test("a large file's id changes when it does, and asking for its text is refused by name", () => {
  const repo = grow(createRepo(), 'dump.bin', 2.5e9);
  const snapshot = () => workTreeSnapshot(findRepository(repo.root, repo.env));
  const before = snapshot().files.get('dump.bin');
  grow(repo, 'dump.bin', 2.6e9);
  assert.notEqual(snapshot().files.get('dump.bin'), before);
  assert.throws(() => readText(snapshot(), 'dump.bin'), /dump\.bin is over the limit of 256 MB/);
});

test('a spec too large to read blocks by name', async () => {
  const repo = grow(createRepo({ a: '' }).commit(), 'knowledge-base/specs/big.md', 2.5e9);
  const { exit, output } = await repo.troth('verify-links');
  assert.notEqual(exit, 0);
  assert.match(output, /big\.md:1 +this file is over the limit/);
});

test('files are read in bounded batches, in order, and one past the limit is passed over', () => {
  const sizes = { a: 1, b: BATCH_BYTES * 0.6, c: BATCH_BYTES * 0.6 + 1, d: BATCH_BYTES + 1, e: 0 };
  const paths = Object.keys(sizes);
  const repo = createRepo();
  for (const path of paths) grow(repo, path, sizes[path]);
  const repository = findRepository(repo.commit().root, repo.env);
  const committed = commitSnapshot(repository, repo.git('rev-parse', 'HEAD'));
  for (const snapshot of [workTreeSnapshot(repository), indexSnapshot(repository), committed]) {
    const lengths = (maxBytes) => [...readEach(snapshot, paths, maxBytes)].map(([, bytes]) => bytes?.length);
    assert.equal(snapshot.read(paths, BATCH_BYTES).length, 2);
    assert.deepEqual(lengths(undefined), Object.values(sizes));
    assert.deepEqual(lengths(sizes.b), [1, sizes.b, undefined, undefined, 0]);
    const large = { maxBytes: 1, value: -1 };
    const derived = derive(openCache(undefined, ''), snapshot, 'length', ['a', 'd'], (text) => text.length, large);
    assert.deepEqual([...derived.values()], [1, -1]);
  }
});
