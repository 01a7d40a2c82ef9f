import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { test } from 'node:test';
import { quick, shop, shopFiles } from '../support/hooked.ts';
import { createFolder, createRepo } from '../support/repo.ts';

async function assertFound(repo, exit, pattern) {
  const result = await repo.troth('doctor');
  assert.match(result.stdout, pattern);
  assert.equal(result.exit, exit, result.output);
}

test('a healthy project has its hooks fired and its runner run', async () => {
  const repo = await shop('node-test');
  await assertFound(
    repo,
    0,
    /✓ runtime +Node[\s\S]*✓ git[\s\S]*hooks .*troth[\s\S]*✓ backend[\s\S]*✓ runners +node-test/,
  );
  assert.equal(repo.git('status', '--short'), '');
});

test('each way in which hooks fail to fire is named, with its fix', async () => {
  const [repo, hook] = [await shop(), '.git/hooks/pre-commit'];
  const good = repo.read(hook);
  await assertFound(repo.write({ [hook]: good.replaceAll('\n', '\r\n') }), 1, /CRLF/);
  await assertFound(repo.write({ [hook]: good.replace('\n#', '\nexit 0\n#') }), 0, /may exit before/);
  await assertFound(repo.write({ [hook]: '#!/bin/sh\n' }), 1, /does not call troth\n +Fix: +troth init/);
  chmodSync(repo.write({ [hook]: good }).path(hook), 0o644);
  await assertFound(repo, 1, /chmod \+x/);
  await repo.ok('init');
  await assertFound(repo.write({ '.git/troth/location': null }), 1, /did not answer: .*cannot find troth/);
  repo.env.TROTH = '0';
  await assertFound(repo, 1, /unset TROTH/);
  repo.git('config', 'core.hooksPath', 'elsewhere');
  await assertFound(repo, 1, /no hook calls troth/);
});

test('a missing runner, bad settings and a missing repository are faults', async () => {
  const repo = quick(createRepo(shopFiles('vitest')));
  await repo.ok('init');
  repo.write({ 'knowledge-base/settings.json': { gates: { intent: 'off' } } });
  await assertFound(repo, 1, /! settings +the intent gate is off[\s\S]*✗ runners +vitest.*\n +Fix/);
  await assertFound(
    repo.write({ 'knowledge-base/settings.json': '{"gates": ' }),
    1,
    /✗ settings +knowledge-base\/settings.json:1/,
  );
  await assertFound(createFolder(), 1, /not in a git repository\n +Fix: +git init/);
});
