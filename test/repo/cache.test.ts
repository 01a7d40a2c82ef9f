import assert from 'node:assert/strict';
import { readdirSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { writeAtomically, writeProjectFile } from '../../lib/repo/atomic-write.ts';
import { openCache } from '../../lib/repo/cache.ts';
import { rememberByReads } from '../../lib/repo/remember-reads.ts';
import { createFolder } from '../support/repo.ts';

function store(folder, key, value, version = 'a') {
  const cache = openCache(folder.root, version);
  cache.shelf('things').set(key, value);
  cache.flush();
}

const recall = (folder, key, version = 'a') => openCache(folder.root, version).shelf('things').get(key);

test('a value outlives its run, but not its build', () => {
  const folder = createFolder();
  store(folder, 'key', { n: 1 });
  assert.deepEqual(recall(folder, 'key'), { n: 1 });
  assert.equal(recall(folder, 'key', 'b'), undefined);
});

test('damage that is still valid JSON is a miss, and the shelf recovers', () => {
  const folder = createFolder();
  store(folder, 'key', { n: 1 });
  folder.replace('things', '"n":1', '"n":2');
  assert.equal(recall(folder, 'key'), undefined);
  store(folder, 'key', { n: 3 });
  assert.deepEqual(recall(folder, 'key'), { n: 3 });
});

test('many small runs are compacted without loss', () => {
  const folder = createFolder();
  for (let run = 0; run < 100; run++) store(folder, `key ${run}`, run);
  assert.ok(folder.read('things').split('\n').length < 70);
  assert.deepEqual([recall(folder, 'key 0'), recall(folder, 'key 99')], [0, 99]);
});

test('a cache that cannot be written is no error', () => {
  const folder = createFolder({ blocked: 'a file where the folder should be' });
  const cache = openCache(folder.path('blocked/cache'), 'a');
  cache.shelf('things').set('key', 1);
  cache.flush();
  assert.equal(cache.shelf('things').get('key'), 1);
});

test('a failed write names the file and leaves nothing behind', () => {
  const folder = createFolder({ 'taken/file': '' });
  assert.throws(() => writeAtomically(folder.path('taken'), 'text'), /could not write .*taken/);
  assert.deepEqual(readdirSync(folder.root), ['taken']);
});

test('a write does not follow a link out of the project', () => {
  const [folder, outside] = [createFolder(), createFolder()];
  symlinkSync(outside.root, folder.path('knowledge-base'));
  assert.throws(() => writeProjectFile(folder.root, 'knowledge-base/a.md', 'text'), /outside the project/);
  assert.deepEqual(readdirSync(outside.root), []);
});

test('old versions of a large value do not pile up', () => {
  const folder = createFolder();
  for (let run = 0; run < 100; run++) store(folder, `key ${run}`, 'x'.repeat(30_000));
  assert.ok(folder.read('things').length < 700_000);
  assert.equal(recall(folder, 'key 99').length, 30_000);
});

test('a result is remembered until a path, or content that it looked at, changes', async () => {
  const cache = openCache(undefined, 'a');
  let runs = 0;
  const ask = (files, look) => {
    const snapshot = { kind: 'commit', files: new Map(Object.entries(files)), links: new Map(), read: () => [] };
    return rememberByReads(
      { shelf: cache.shelf('things'), key: String(look) },
      snapshot,
      async (watched) => [look(watched), ++runs][1],
    );
  };
  for (const look of [({ files }) => files.get('a') && files.has('b'), ({ read }) => read(['a'])]) {
    const first = await ask({ a: '1', b: '1' }, look);
    assert.equal(await ask({ a: '1', b: '2' }, look), first);
    assert.equal(await ask({ a: '2', b: '2' }, look), first + 1);
    assert.equal(await ask({ a: '2', c: '2' }, look), first + 2);
  }
  const all = ({ files }) => [...files];
  assert.notEqual(await ask({ a: '1', b: '1' }, all), await ask({ a: '1', b: '2' }, all));
});
