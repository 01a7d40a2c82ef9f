import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'yaml';
import { HOOKS } from '../../lib/base/vocabulary/hooks.ts';
import { quick, shopFiles, writeScript } from '../support/hooked.ts';
import { createRepo } from '../support/repo.ts';

const project = (files = {}) => quick(createRepo({ ...shopFiles(), ...files }));
const MINE = 'echo my line ran\n';
const PLACES = {
  'at the end': (text) => text + MINE,
  'at the top': (text) => text.replace(/^(#!.*\n)?/, `$1${MINE}`),
  'above the markers': (text) => text.replace('# >>> troth', `${MINE}$&`),
  'between the markers': (text) => text.replace('# <<< troth', `${MINE}$&`),
};
const SETUPS = {
  'a hook that troth made': ['.git/hooks', () => project()],
  'a wrapper around an older hook': [
    '.git/hooks',
    () => HOOKS.reduce((repo, hook) => writeScript(repo, `.git/hooks/${hook}`, '#!/bin/sh\necho older\n'), project()),
  ],
  "husky's scripts": ['.husky', () => project({ '.husky/pre-commit': 'echo older\n' })],
  "lefthook's scripts": ['.troth/hooks', () => project({ 'lefthook.yml': '' })],
};

for (const [title, [folder, make]] of Object.entries(SETUPS))
  test(`a line of the user's in ${title} outlives a second init and uninstall, and still runs`, async () => {
    for (const [place, add] of Object.entries(PLACES)) {
      const repo = make();
      const paths = ['pre-commit', 'pre-push'].map((hook) => `${folder}/${hook}`);
      const hadOlder = paths.map((path) => repo.exists(path));
      await repo.ok('init');
      for (const path of paths) repo.write({ [path]: add(repo.read(path)) });
      for (const command of ['init', 'uninstall', 'init', 'uninstall']) await repo.ok(command);
      for (const [index, path] of paths.entries()) {
        const { exit, stdout, stderr } = repo.run('sh', [path], { input: '' });
        const expected = ['my line ran', ...(hadOlder[index] ? ['older'] : [])];
        assert.deepEqual([exit, stdout.trim().split('\n').sort(), stderr], [0, expected, ''], place);
      }
    }
  });

test("a command of the user's in troth's lefthook file stays, and stays loaded", async () => {
  const [repo, file] = [project({ 'lefthook.yml': '' }), '.troth/lefthook.yml'];
  await repo.ok('init');
  repo.replace(file, 'pre-merge-commit:', '    lint:\n      run: echo lint\npre-merge-commit:');
  const withBoth = parse(repo.read(file));
  await repo.ok('init');
  await repo.ok('uninstall');
  assert.deepEqual(parse(repo.read(file)), { 'pre-commit': { commands: { lint: { run: 'echo lint' } } } });
  assert.deepEqual(parse(repo.read('lefthook.yml')), { extends: [file] });
  await repo.ok('init');
  assert.deepEqual(parse(repo.read(file)), withBoth);
});

test('a file that the user listed under the `extends` that troth wrote stays listed', async () => {
  for (const edit of ['  - mine.yml\n# <<< troth\n', '# <<< troth\n  - mine.yml\n']) {
    const repo = project({ 'lefthook.yml': 'colors: false\n' });
    await repo.ok('init');
    await repo.replace('lefthook.yml', '# <<< troth\n', edit).ok('uninstall');
    assert.equal(repo.read('lefthook.yml'), 'colors: false\nextends:\n  - mine.yml\n');
  }
});
