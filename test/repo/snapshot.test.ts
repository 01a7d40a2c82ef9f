import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { folderSnapshot } from '../../lib/repo/folder-snapshot.ts';
import { findRepository } from '../../lib/repo/git/repository.ts';
import { commitAndIndex, commitSnapshot, indexSnapshot, workTreeSnapshot } from '../../lib/repo/git-snapshots.ts';
import { readTexts } from '../../lib/repo/snapshot.ts';
import { compilePatterns } from '../../schemas/patterns.ts';
import { createFolder, createRepo } from '../support/repo.ts';

const contents = (snapshot) => Object.fromEntries(readTexts(snapshot, [...snapshot.files.keys()]));

test('the commit, the index and the work tree each show their own bytes', () => {
  const repo = createRepo({ 'a b[é].txt': 'committed', gone: 'x', '.gitignore': 'secret' }).commit();
  repo.write({ 'a b[é].txt': 'staged' }).git('add', '-A');
  repo.write({ 'a b[é].txt': 'edited', gone: null, announced: 'y', secret: 'z' }).git('add', '-N', 'announced');
  symlinkSync('/', repo.path('link'));
  const repository = findRepository(repo.root, repo.env);
  const rest = { '.gitignore': 'secret' };
  assert.deepEqual(contents(commitSnapshot(repository, repo.git('rev-parse', 'HEAD'))), {
    ...rest,
    'a b[é].txt': 'committed',
    gone: 'x',
  });
  assert.deepEqual(contents(indexSnapshot(repository)), { ...rest, 'a b[é].txt': 'staged', gone: 'x' });
  const workTree = workTreeSnapshot(repository);
  assert.deepEqual(contents(workTree), { ...rest, 'a b[é].txt': 'edited', announced: 'y' });
  assert.deepEqual([...workTree.links.keys()], ['link']);
  assert.equal(workTree.files.get('announced'), repo.git('hash-object', 'announced'));
});

test('a commit that is worked out from the index has the listing and the order that git gives it', () => {
  const names = ['a', 'a.b', 'b/c', 'b-c', 'b0', 'é', 'm/in', 'm/out', 'z', 'zz', '😀'];
  const repo = createRepo({ ...Object.fromEntries(names.map((name) => [name, name])), empty: '' });
  symlinkSync('a', repo.path('link'));
  const commit = repo.commit().git('rev-parse', 'HEAD');
  const submodule = (id) => repo.git('update-index', '--add', '--cacheinfo', `160000,${id},sub`);
  const stage = (files) => repo.write(files).git('add', '-A');
  const steps = [
    () => {},
    () => stage({ 'a.b': 'edited', 'm/in': 'edited', 'm/new': 'new' }),
    () => repo.git('update-index', '--chmod=+x', 'b0'),
    () => stage({ a: null, 'b/c': null, é: null, 'm/out': null, zz: null }),
    () => stage({ 'a/inner': 'a folder in place of a file' }),
    () => submodule(commit),
    () => repo.git('rm', '--cached', 'link', 'empty'),
    () => repo.git('add', '-N', 'empty'),
    () => repo.git('add', 'empty'),
    () => repo.git('update-index', '--add', '--cacheinfo', `100644,${repo.git('rev-parse', 'HEAD:z')},link`),
    () => stage({ '😀': null }),
  ];
  const listed = ({ kind, commit, files, links }) => [kind, commit, [...files], [...links]];
  for (const step of steps) {
    step();
    const repository = findRepository(repo.root, repo.env);
    for (const place of [repository, { ...repository, cwd: repo.path('m') }]) {
      const expected = [commitSnapshot(place, commit), indexSnapshot(place)];
      assert.deepEqual(commitAndIndex(place, commit).map(listed), expected.map(listed), String(step));
    }
  }
});

test('files that were read before come back alike, and within the budget', () => {
  const repo = createRepo({ a: 'one', b: 'three' }).commit();
  const snapshot = indexSnapshot(findRepository(repo.root, repo.env));
  assert.deepEqual(snapshot.read(['a', 'b']).map(String), ['one', 'three']);
  assert.deepEqual(snapshot.read(['b', 'a']).map(String), ['three', 'one']);
  assert.deepEqual(snapshot.read(['a', 'b'], 4).map(String), ['one']);
});

test('a plain folder honours its nested .gitignore files', () => {
  const folder = createFolder({
    '.gitignore': 'out/\n',
    'out/a': '',
    'src/.gitignore': '/b\n',
    'src/b': '',
    'src/c': '',
    b: '',
  });
  assert.deepEqual([...folderSnapshot(folder.root, compilePatterns).files.keys()].sort(), [
    '.gitignore',
    'b',
    'src/.gitignore',
    'src/c',
  ]);
});
