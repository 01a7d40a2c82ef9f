import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, quick, redefine, shop, shopFiles, writeScript } from '../support/hooked.ts';
import { createFolder, createRepo } from '../support/repo.ts';
import { findProgram, needs } from '../support/tools.ts';

const UNGATED = /no gate saw commit (\w+)[^\n]*\n {2}To check it: {2}troth (.*)\n.*troth init/;

test(
  'after `pre-commit install -f`, the next commit is named, and init brings the gate back',
  needs('pre-commit'),
  async () => {
    const repo = (await shop()).write({ '.pre-commit-config.yaml': { repos: [] } }).commit();
    repo.env.PRE_COMMIT_HOME = repo.path('.git/pre-commit-home');
    repo.env.GIT_AUTHOR_DATE = '2020-01-01T00:00:00Z';
    assertRefused(redefine(repo).tryCommit());
    repo.run(findProgram('pre-commit'), ['install', '-f']);
    const [, commit, check] = UNGATED.exec(repo.tryCommit('Unseen').output);
    assert.equal(repo.git('log', '-1', '--format=%s', commit), 'Unseen');
    assertRefused(await repo.troth(...check.split(' ')));
    await repo.ok('init');
    assertRefused(redefine(repo, 4).tryCommit());
  },
);

test('an amend, a detached commit and a merge are named when their gate is gone, and never while it is there', async () => {
  const repo = await shop();
  const outputs = (name) => {
    const said = [repo.write({ [`${name}.txt`]: '' }).tryCommit(), repo.tryGit('commit', '--amend', '-m', 'Again')];
    repo.git('switch', '--detach');
    said.push(repo.write({ [`${name}.md`]: '' }).tryCommit());
    const side = repo.git('rev-parse', 'HEAD');
    repo.git('switch', 'main');
    return [...said, repo.tryGit('merge', '--no-ff', '-m', 'Merge', side)].map(({ output }) => UNGATED.test(output));
  };
  assert.deepEqual(outputs('a'), [false, false, false, false]);
  for (const hook of ['pre-commit', 'pre-merge-commit']) writeScript(repo, `.git/hooks/${hook}`, '#!/bin/sh\n');
  assert.deepEqual(outputs('b'), [true, true, true, true]);
  assert.doesNotMatch(repo.tryGit('rebase', '--force-rebase', 'HEAD~2').output, UNGATED);
});

test('each project of a repository knows for itself whether its gate ran, also in a new work tree', async () => {
  const repo = quick(createRepo({ ...shopFiles('manual', 'apps/a/'), ...shopFiles('manual', 'apps/b/') }));
  for (const name of ['a', 'b']) await repo.ok('init', '--project', `apps/${name}`);
  assert.doesNotMatch(repo.tryCommit().output, UNGATED);
  const second = quick(createFolder());
  repo.git('worktree', 'add', second.root);
  assert.doesNotMatch(second.write({ 'apps/a/note.txt': '' }).tryCommit().output, UNGATED);
  repo.replace('.git/hooks/pre-commit', /.* apps\/b\/ pre-commit.*\n/, '');
  assert.deepEqual(repo.tryCommit().output.match(/troth init.*/g), ["troth init --project 'apps/b/'"]);
});
