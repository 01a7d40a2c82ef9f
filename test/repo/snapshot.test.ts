import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { folderSnapshot } from '../../lib/repo/folder-snapshot.ts';
import { findRepository } from '../../lib/repo/git/repository.ts';
import { commitSnapshot, indexSnapshot, workTreeSnapshot } from '../../lib/repo/git-snapshots.ts';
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
