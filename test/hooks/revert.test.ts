import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ARTIFACT, anotherSpec, assertRefused, shop, subjects } from '../support/hooked.ts';

async function withFeature() {
  const repo = (await shop()).write({ ...anotherSpec(2), 'feature.js': '' }).commit('Feature');
  assert.equal(subjects(repo)[0], ARTIFACT);
  return repo;
}

for (const command of ['revert --no-edit HEAD', 'revert --edit HEAD', '-c revert.reference=true revert --edit HEAD'])
  test(`git ${command} on an artifact commit is stopped, and the command that it names takes the feature out`, async () => {
    const repo = (await withFeature()).write({ 'package.json': '{ "type": "module" }\n' });
    const [head, code] = ['HEAD', 'HEAD~1'].map((name) => repo.git('rev-parse', '--short=7', name));
    assertRefused(repo.tryGit(...command.split(' ')), new RegExp(`To revert that: {2}git revert ${code}\n`));
    assert.deepEqual(
      [repo.git('rev-parse', '--short=7', 'HEAD'), repo.git('status', '--short')],
      [head, ' M package.json'],
    );
    repo.git('revert', '--no-edit', code);
    assert.equal(repo.exists('feature.js'), false);
  });

test('a revert of both commits goes through, in either order and with one command or two', async () => {
  for (const script of [
    'git revert --no-edit HEAD~2..HEAD',
    'git revert --no-edit HEAD~1 HEAD',
    'git revert --no-edit HEAD~1 && git revert --no-edit HEAD~1',
    'git revert -n HEAD~1 HEAD && git commit --no-edit --no-verify',
  ]) {
    const repo = await withFeature();
    const { exit, output } = repo.run('sh', ['-c', script]);
    assert.deepEqual([exit, repo.exists('feature.js')], [0, false], `${script}\n${output}`);
  }
});

test('a series of reverts that holds only the artifact commit is stopped with a way out that runs', async () => {
  const repo = (await withFeature()).write({ 'later.js': '' }).commit('Later');
  const refused = repo.tryGit('revert', '--no-edit', 'HEAD~2..HEAD');
  assertRefused(refused, /is an artifact commit/);
  assert.equal(repo.run('sh', ['-c', /To revert that: (.*)/.exec(refused.output)[1]]).exit, 0);
  assert.equal(repo.exists('feature.js'), false);
});
