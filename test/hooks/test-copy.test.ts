import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { indexSnapshot } from '../../lib/repo/git-snapshots.ts';
import { tryLock } from '../../lib/repo/lock.ts';
import { withCheckout } from '../../lib/runs/copy/checkout.ts';
import { openProject } from '../../scripts/support/open-project.ts';
import { writeScript } from '../support/hooked.ts';
import { createFolder, createRepo } from '../support/repo.ts';
import { findProgram, needs } from '../support/tools.ts';

function inCheckout(repo, use, folder) {
  const project = openProject({ cwd: repo.root, env: repo.env }, folder);
  return withCheckout(project, indexSnapshot(project.repository), async (root, run) => use(root, run));
}

const outputOf = (repo, command, ...args) =>
  inCheckout(repo, async (cwd, run) => {
    const { stdout, stderr } = await run({ command, args, cwd, env: repo.env, timeoutSeconds: 60 });
    return (stdout + stderr).trim();
  });

function link(repo, path, target) {
  mkdirSync(dirname(repo.path(path)), { recursive: true });
  symlinkSync(target, repo.path(path));
}

test('tests run in place only when the whole repository is as staged', async () => {
  const repo = createRepo({ 'app/a.js': 'a', 'shared/b.js': 'staged' }).commit();
  repo.write({ 'app/knowledge-base/draft.md': '', 'node_modules/x/index.js': '' });
  assert.equal(await inCheckout(repo, (root) => root, 'app'), repo.path('app'));
  repo.write({ 'shared/b.js': 'unstaged' });
  assert.equal(await inCheckout(repo, (root) => readFileSync(join(root, '../shared/b.js'), 'utf8'), 'app'), 'staged');
});

test('no link, program or ignored file leads from the copy back to unstaged code', async () => {
  const repo = createRepo({
    '.gitignore': 'node_modules\n.env\nbuild\n',
    'packages/a/index.js': 'exports.v = "staged"',
  });
  writeScript(repo, 'packages/a/cli.js', '#!/usr/bin/env node\nconsole.log(require("./index.js").v)').commit();
  repo.write({
    'packages/a/index.js': 'exports.v = "unstaged"',
    'packages/new/index.js': '',
    'node_modules/third/index.js': 'exports.v = "third"',
    'build/out.js': 'module.exports = require("../packages/a")',
    '.env': 'secret',
  });
  link(repo, 'node_modules/@shop/a', '../../packages/a');
  link(repo, 'node_modules/new', '../packages/new');
  link(repo, 'node_modules/.bin/a', '../@shop/a/cli.js');
  const script = `a=$(node_modules/.bin/a); echo "$a" $(cat .env); test -e node_modules/new && echo untracked; echo changed > build/new
    node -p '["@shop/a", "./build/out.js", "third"].map((name) => require(name).v).join()'`;
  assert.equal(await outputOf(repo, 'sh', '-c', script), 'staged secret\nstaged,staged,third');
  assert.equal(repo.exists('build/new'), false);
});

test('an editable Python install imports the staged code', needs('python'), async () => {
  const repo = createRepo({ 'src/by_path.py': 'v = "staged"', 'lib/mapped.py': '' }).commit();
  const venv = createFolder();
  venv.run(findProgram('python'), ['-m', 'venv', '--without-pip', '.']);
  const packages = venv.run('bin/python', ['-c', 'import site; print(site.getsitepackages()[0])']).stdout.trim();
  writeFileSync(join(packages, 'shop.pth'), `${repo.path('src')}\nimport __editable___shop_finder\n`);
  writeFileSync(join(packages, '__editable___shop_finder.py'), `MAPPING = {"mapped": "${repo.path('lib/mapped')}"}`);
  writeFileSync(join(packages, 'sitecustomize.py'), 'print("own")');
  const script =
    'import os, by_path, __editable___shop_finder as f; print(by_path.v, os.path.relpath(f.MAPPING["mapped"]))';
  repo.write({ 'src/by_path.py': 'v = "unstaged"' });
  assert.equal(await outputOf(repo, venv.path('bin/python'), '-c', script), 'own\nstaged lib/mapped');
});

test('a submodule is there as the staged tree records it', async () => {
  const inner = createRepo({ 'lib.txt': 'recorded' }).commit();
  const repo = createRepo();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', inner.root, 'vendor/inner');
  repo.write({ 'vendor/inner/lib.txt': 'dirty' });
  assert.equal(await outputOf(repo, 'cat', 'vendor/inner/lib.txt'), 'recorded');
  assert.equal(repo.read('vendor/inner/lib.txt'), 'dirty');
});

test('what a sparse checkout leaves out is in the copy', async () => {
  const repo = createRepo({ 'app/a.txt': 'a', 'far/b.txt': 'b' }).commit();
  repo.git('sparse-checkout', 'set', '--cone', '--sparse-index', 'app');
  assert.equal(await outputOf(repo, 'cat', 'far/b.txt'), 'b');
  assert.equal(repo.exists('far'), false);
});

test('the copy is reused and cleaned; a third one, or one for a deleted repository, goes', async () => {
  const dirty = () => createRepo({ 'a.txt': 'staged' }).commit().write({ 'a.txt': 'unstaged' });
  const repo = dirty();
  const [first, second, third] = await inCheckout(repo, async (root) => {
    for (const name of ['a.txt', 'junk.txt']) writeFileSync(join(root, name), 'left by a test');
    return [root, ...(await inCheckout(repo, async (other) => [other, await inCheckout(repo, (last) => last)]))];
  });
  assert.deepEqual([first, second, third].map(existsSync), [true, true, false]);
  assert.equal(await outputOf(repo, 'sh', '-c', 'pwd; cat *'), `${first}\nstaged`);
  repo.write({ '.git': null });
  await inCheckout(dirty(), () => {});
  assert.equal(existsSync(first), false);
});

test('a lock holds against a living process, and not against a dead one', () => {
  const folder = createFolder({ [`lock.${process.ppid}`]: '', [`other.${spawnSync('true').pid}`]: '' });
  assert.equal(tryLock(folder.path('lock')), undefined);
  const release = tryLock(folder.path('other'));
  assert.equal(tryLock(folder.path('other')), undefined);
  release();
  assert.ok(tryLock(folder.path('other')));
});
