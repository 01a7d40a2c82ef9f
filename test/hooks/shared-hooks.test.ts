import assert from 'node:assert/strict';
import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { test } from 'node:test';
import { addRemote, assertRefused, quick, redefine, shopFiles, writeScript } from '../support/hooked.ts';
import { createFolder, createRepo, ENV } from '../support/repo.ts';

/** A project of someone whose global config names a hooks folder. */
function withGlobalHooks() {
  const home = createFolder();
  home.write({ config: `${readFileSync(ENV.GIT_CONFIG_GLOBAL)}[core]\nhooksPath = ${home.path('hooks')}\n` });
  for (const hook of ['pre-commit', 'post-checkout'])
    writeScript(home, `hooks/${hook}`, '#!/bin/sh\necho "shared $(basename "$0")" >&2\n[ ! -e refuse ]\n');
  writeScript(home, 'hooks/pre-push', '#!/bin/sh\nread -r ref rest\necho "shared saw $ref"\n');
  const enter = (folder) =>
    Object.assign(quick(folder), { env: { ...folder.env, GIT_CONFIG_GLOBAL: home.path('config') } });
  return { home, repo: enter(createRepo(shopFiles())), at: (path) => enter(createFolder({}, path)) };
}

const BOTH = /shared pre-commit[\s\S]*✗ BEH-001/;
/** Run from source, doctor always finds that the hooks run another version. */
const troubles = async (repo) =>
  (await repo.json('doctor')).checks.filter(
    ({ check, fix, message }) => check === 'hooks' && fix && !message.includes('0.0.0-source'),
  );

test("with a global hooks path, the shared hooks and troth's run in every work tree, also after a move", async () => {
  const { home, repo, at } = withGlobalHooks();
  const config = repo.read('.git/config');
  await repo.ok('init');
  await repo.ok('init');
  addRemote(repo.commit('Start'));
  assert.match(repo.tryGit('push', 'origin', 'main').output, /shared saw refs\/heads\/main/);
  assert.match(repo.tryGit('worktree', 'add', home.path('second')).output, /shared post-checkout/);
  const second = at(home.path('second'));
  await second.ok('init');
  assert.deepEqual([await troubles(repo), await troubles(second)], [[], []]);
  for (const tree of [repo, second]) assertRefused(redefine(tree).tryCommit(), BOTH);
  assertRefused(second.write({ refuse: '' }).tryCommit(), /^shared pre-commit\n$/);

  renameSync(repo.root, home.path('moved'));
  const moved = at(home.path('moved'));
  assertRefused(moved.tryCommit(), BOTH);
  moved.git('worktree', 'add', home.path('third'));
  assertRefused(redefine(at(home.path('third'))).tryCommit(), BOTH);

  moved.git('remote', 'remove', 'origin');
  await moved.ok('uninstall');
  assert.deepEqual([moved.read('.git/config'), moved.exists('.git/troth-hooks')], [config, false]);
  assert.deepEqual(readdirSync(home.path('hooks')), ['post-checkout', 'pre-commit', 'pre-push']);
});

test("a line of the user's in the clone's own folder goes on running after uninstall, beside the shared hook", async () => {
  const { repo } = withGlobalHooks();
  await repo.ok('init');
  const hook = '.git/troth-hooks/pre-commit';
  await repo.write({ [hook]: `${repo.read(hook)}echo mine\n` }).ok('uninstall');
  assert.equal(repo.tryCommit().output, 'shared pre-commit\nmine\n');
});

test('a hooks path of .git/hooks reaches linked work trees, and doctor names the shared hooks that it silences', async () => {
  const { home, repo, at } = withGlobalHooks();
  repo.git('config', 'core.hooksPath', '.git/hooks');
  await repo.ok('init');
  repo.commit('Start').git('worktree', 'add', home.path('second'));
  assertRefused(redefine(at(home.path('second'))).tryCommit());
  assert.deepEqual(
    (await troubles(repo)).map(({ fix }) => fix),
    ['git config --unset core.hooksPath && troth init'],
  );
  repo.git('config', '--unset', 'core.hooksPath');
  await repo.ok('init');
  assertRefused(at(home.path('second')).tryCommit(), BOTH);
});
