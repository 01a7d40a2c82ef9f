import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ARTIFACT, addRemote, anotherSpec, GENERATED, shop, subjects, traced, writeScript } from '../support/hooked.ts';

function commitUnhooked(repo, files) {
  repo.write(files).git('add', '--', ...Object.keys(files));
  repo.git('-c', 'core.hooksPath=none', 'commit', '-m', 'Unhooked', '--', ...Object.keys(files));
  return repo;
}

test("a user's edit to a generated file is kept: unstaged, staged, or ignored and untracked", async () => {
  const repo = (await shop()).write(anotherSpec(2));
  repo.git('add', '-A');
  const { exit, output } = traced(repo, () => repo.write({ [GENERATED]: 'mine' }).tryGit('commit', '-m', 'More'));
  assert.deepEqual([exit, subjects(repo, '-1'), repo.read(GENERATED)], [0, ['More'], 'mine']);
  assert.match(output, /\ntroth: generated files wait for "troth sync": .*behavior.json has changes[^\n]*\n$/);

  repo.git('add', GENERATED);
  repo.git('restore', '--source=HEAD', '--worktree', GENERATED);
  assert.deepEqual([(await repo.troth('sync')).exit, repo.git('show', `:${GENERATED}`)], [2, 'mine']);

  repo.git('rm', '--quiet', '--force', GENERATED);
  repo.git('-c', 'core.hooksPath=none', 'commit', '-m', 'Drop it');
  repo.write({ '.git/info/exclude': 'behavior.json\n', [GENERATED]: 'ignored' });
  assert.deepEqual([(await repo.troth('sync')).exit, repo.read(GENERATED)], [2, 'ignored']);
  await repo.write({ [GENERATED]: null }).ok('sync');
  assert.match(repo.read(GENERATED), /BEH-002/);
});

test('what `behavior-graph build` wrote does not hold the artifact commit up', async () => {
  const repo = (await shop()).write({ ...anotherSpec(2), ...anotherSpec(3) });
  await repo.ok('behavior-graph', 'build');
  repo.git('add', 'knowledge-base/specs/SPEC-002-more.md');
  repo.git('commit', '-m', 'Only one of them');
  assert.deepEqual(subjects(repo, '-1'), [ARTIFACT]);
  assert.equal(repo.git('status', '--short'), '?? knowledge-base/specs/SPEC-003-more.md');
});

test('what else is staged stays staged, and out of the artifact commit', async () => {
  const repo = (await shop()).write({ ...anotherSpec(2), 'later.txt': 'later' });
  repo.git('add', '-A');
  repo.git('commit', '--signoff', '-m', 'More', '--', 'knowledge-base');
  assert.equal(repo.git('status', '--short'), 'A  later.txt');
  assert.match(repo.git('log', '-1', '--format=%B'), /^chore.*\n\nArtifacts-For: \w+\nSigned-off-by: Test </);
});

test('when the branch cannot move, or git holds a lock, nothing is left half done', async () => {
  const repo = commitUnhooked(await shop(), anotherSpec(2));
  for (const lock of ['.git/refs/heads/main.lock', '.git/index.lock']) {
    assert.equal((await repo.write({ [lock]: '' }).troth('sync')).exit, 2);
    assert.equal(repo.write({ [lock]: null }).git('status', '--short'), '');
  }
  assert.equal((await repo.json('sync')).commit, repo.git('rev-parse', 'HEAD'));
  assert.equal((await repo.json('sync')).commit, null);
});

test('files that a crash left staged are replaced by the next artifact commit', async () => {
  const repo = commitUnhooked(await shop(), anotherSpec(2));
  await repo.ok('sync');
  repo.git('reset', '--soft', 'HEAD~1');
  await commitUnhooked(repo, anotherSpec(3)).ok('sync');
  assert.match(repo.git('show', `HEAD:${GENERATED}`), /BEH-003/);
  assert.equal(repo.git('status', '--short'), '');
});

test('signing is kept, and there is no commit rather than an unsigned one', async () => {
  const repo = await shop();
  const signature = '-----BEGIN PGP SIGNATURE-----\\n\\nx\\n-----END PGP SIGNATURE-----\\n';
  const signer = `#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\nprintf -- '${signature}'\n`;
  writeScript(repo, '.git/signer', signer).git('config', 'gpg.program', repo.path('.git/signer'));
  const isSigned = (commit) => /^gpgsig/m.test(repo.git('cat-file', 'commit', commit));
  repo.write(anotherSpec(2)).git('add', '-A');
  repo.git('commit', '-S', '-m', 'Signed');
  repo.git('commit', '-S', '--amend', '-m', 'Signed again');
  assert.deepEqual(
    [subjects(repo, '-2'), isSigned('HEAD'), isSigned('HEAD~1')],
    [[ARTIFACT, 'Signed again'], true, true],
  );

  commitUnhooked(repo, anotherSpec(3)).git('config', 'commit.gpgsign', 'true');
  repo.git('config', 'gpg.program', 'false');
  assert.match((await repo.troth('sync')).stderr, /failed to sign/);
  assert.deepEqual([subjects(repo, '-1'), repo.git('status', '--short')], [['Unhooked'], '']);
});

test('artifacts.commit "manual" leaves it to sync, which needs no identity but the committer', async () => {
  const repo = await shop();
  repo.write({ ...anotherSpec(2), 'knowledge-base/settings.json': { artifacts: { commit: 'manual' } } }).commit('More');
  assert.deepEqual(subjects(repo, '-1'), ['More']);
  Object.assign(repo.env, {
    GIT_CONFIG_GLOBAL: repo.path('none'),
    GIT_COMMITTER_NAME: 'CI',
    GIT_COMMITTER_EMAIL: 'ci@example.com',
  });
  await repo.ok('sync');
  assert.equal(repo.git('log', '-1', '--format=%an %s'), `CI ${ARTIFACT}`);
});

test('undo takes back the pair, and leaves only your own changes staged', async () => {
  const repo = (await shop()).write(anotherSpec(2)).commit('More').write({ 'src/price.js': '// unstaged\n' });
  assert.match((await repo.ok('undo', '--dry-run')).stdout, /Would take back \w+ "More" and its artifact commit/);
  await repo.ok('undo');
  assert.deepEqual(subjects(repo), [ARTIFACT, 'Start']);
  assert.equal(repo.git('status', '--short'), 'A  knowledge-base/specs/SPEC-002-more.md\n M src/price.js');
  assert.deepEqual(subjects(repo, '-1', 'ORIG_HEAD'), ['More']);

  assert.equal((await repo.json('undo')).head, null);
  assert.deepEqual([repo.exists(GENERATED), repo.read('src/price.js')], [false, '// unstaged\n']);
  assert.equal((await repo.troth('undo')).exit, 2);
});

test('undo leaves a pushed commit alone', async () => {
  const repo = await shop();
  addRemote(repo);
  repo.git('push', '--no-verify', 'origin', 'main');
  assert.match((await repo.troth('undo')).stderr, /already pushed\n {2}git revert/);
});
