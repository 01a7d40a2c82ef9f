import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { test } from 'node:test';
import { shopFiles } from '../support/hooked.ts';
import { createFolder, createRepo } from '../support/repo.ts';

const origin = createRepo({ ...shopFiles('node-test'), '.gitignore': 'node_modules\n' }).commit();
origin.replace('src/price.js', '2', '1 + 1').commit();
let runs = 0;

/** A fresh clone with a fresh install, and the cache of an earlier job. Gives whether its test had to run. */
async function job(env, earlier, version = '1.0.0') {
  const clone = createFolder();
  clone.git('clone', '--quiet', origin.root, '.');
  clone.write({ 'node_modules/left/package.json': { version } });
  Object.assign(clone.env, { CI: 'true', GITHUB_RUN_ID: String(++runs), GITHUB_BASE_REF: '', ...env });
  if (earlier) cpSync(`${earlier.root}/.git/troth/cache`, clone.path('.git/troth/cache'), { recursive: true });
  const { behaviors } = await clone.json('check', '--base', 'HEAD~1');
  return { root: clone.root, ran: !behaviors[0].reused };
}

const MAIN = { GITHUB_REF: 'refs/heads/main' };
const request = (number) => ({ GITHUB_REF: `refs/pull/${number}/merge`, GITHUB_BASE_REF: 'main' });

test('a cache from the target branch serves a pull request on a new machine, for the same packages', async () => {
  const main = await job(MAIN);
  assert.deepEqual(
    [main.ran, (await job(request(1), main)).ran, (await job(request(1), main, '2.0.0')).ran],
    [true, false, true],
  );
});

test('a cache from a pull request vouches for nothing on another branch', async () => {
  const first = await job(request(1));
  const others = [await job(request(2), first), await job(MAIN, first), await job(request(1), first)];
  assert.deepEqual(
    others.map(({ ran }) => ran),
    [true, true, false],
  );
});
