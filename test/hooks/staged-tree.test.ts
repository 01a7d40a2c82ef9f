import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { privateFolder } from '../../lib/repo/private-folder.ts';
import {
  assertRefused,
  declare,
  priceText,
  quick,
  redefine,
  shop,
  shopFiles,
  TEST_TEXT,
  traced,
} from '../support/hooked.ts';
import { createRepo } from '../support/repo.ts';

const stateOf = (repo) => [readFileSync(repo.path('.git/index')), repo.read('src/price.js'), repo.git('stash', 'list')];

test('`commit -a`, `commit <path>` and `commit -p` are judged by what they commit', async () => {
  const repo = redefine(await shop());
  assertRefused(repo.tryGit('commit', '-am', 'All'));
  assertRefused(repo.tryGit('commit', '-m', 'Path', 'test'));
  assertRefused(repo.run('git', ['commit', '-pm', 'Patch'], { input: 'n\ny\n' }));
  assert.equal(repo.run('git', ['commit', '-pm', 'Patch'], { input: 'y\nn\n' }).exit, 0);
  repo.write({ 'note.txt': '' }).git('add', '-A');
  repo.git('commit', '-m', 'Path', 'note.txt');
  assert.equal(repo.git('status', '--short'), 'M  test/price.test.js');
});

test('an intent record that is not staged declares nothing', async () => {
  const repo = redefine(await shop());
  await declare(repo);
  repo.git('add', '--intent-to-add', 'knowledge-base');
  repo.git('add', 'test');
  assertRefused(repo.tryGit('commit', '-m', 'Half'));
});

test('a partly staged file is tested as staged, in one copy, and nothing of the user is touched', async () => {
  const repo = await shop('node-test');
  const copies = () => readdirSync(privateFolder('copies'));
  const others = copies();
  repo.write({ 'src/price.js': priceText(0) }).git('stash');
  for (const [staged, onDisk, exit] of [
    [7, 2, 1],
    ['1 + 1', 7, 0],
  ]) {
    repo.write({ 'src/price.js': priceText(staged) }).git('add', '-A');
    const before = stateOf(repo.write({ 'src/price.js': priceText(onDisk) }));
    assert.equal((await repo.troth('check', '--staged')).exit, exit);
    assert.deepEqual(stateOf(repo), before);
  }
  assert.equal(copies().filter((name) => !others.includes(name)).length, 1);
});

test('a change that git was told to overlook is not tested in place of the staged file', async () => {
  const repo = await shop('node-test');
  repo.write({ 'src/price.js': priceText(7) }).git('add', '-A');
  repo.git('update-index', '--assume-unchanged', 'src/price.js');
  assertRefused(await repo.write({ 'src/price.js': priceText(2) }).troth('check', '--staged'));
});

/** Stages a version of the code that runs `statement` when the test loads it. */
function stageSideEffect(repo, statement, price = '1 + 1') {
  const imports = "import { execSync } from 'node:child_process';\nimport { writeFileSync } from 'node:fs';";
  repo.write({ 'src/price.js': `${imports}\n${statement};\n${priceText(price)}` }).git('add', '-A');
  return repo;
}

test('a file that is saved while the tests run in place cannot pass for the staged one', async () => {
  const repo = await shop('node-test');
  const save = `writeFileSync(${JSON.stringify(repo.path('src/two.js'))}, 'export default 2')`;
  stageSideEffect(
    repo.write({ 'src/two.js': 'export default 7' }),
    `${save};\nconst two = await import('./two.js')`,
    'two.default',
  );
  assertRefused(await repo.troth('check', '--staged'));
});

test('what is staged while the tests run does not slip into the commit', async () => {
  const repo = await shop('node-test');
  stageSideEffect(repo, `execSync('echo late > late.txt && git add late.txt', { cwd: ${JSON.stringify(repo.root)} })`);
  assertRefused(
    traced(repo, () => repo.tryGit('commit', '-m', 'Race')),
    /staged files changed/,
  );
});

test("a test's own `git init` does not reach the repository", async () => {
  const repo = await shop('node-test');
  stageSideEffect(repo, `execSync('git init --bare "$TMPDIR/inner-$$" && test -z "$GIT_DIR$GIT_INDEX_FILE"')`);
  const { exit, output } = repo.run('git', ['commit', '-am', 'Nested'], { env: { GIT_DIR: repo.path('.git') } });
  assert.deepEqual([exit, repo.git('config', 'core.bare')], [0, 'false'], output);
});

test('Ctrl-C ends the tests and leaves everything as it was', async () => {
  const repo = await shop('node-test');
  stageSideEffect(
    repo,
    `writeFileSync(${JSON.stringify(repo.path('.git/pid'))}, String(process.pid));\nexecSync('sleep 60')`,
  );
  const before = [repo.write({ 'src/price.js': priceText(2) }).git('diff'), repo.git('diff', '--cached')];
  const commit = spawn('git', ['commit', '-m', 'Slow'], { cwd: repo.root, env: repo.env, detached: true });
  while (!repo.exists('.git/pid') && commit.exitCode === null) await setTimeout(20);
  process.kill(-commit.pid, 'SIGINT');
  await once(commit, 'close');
  assert.deepEqual([repo.git('diff'), repo.git('diff', '--cached')], before);
  const state = () => repo.run('ps', ['-o', 'stat=', '-p', repo.read('.git/pid')]).stdout.trim();
  for (let tries = 0; /^[^Z]/.test(state()); tries++)
    assert.ok(tries < (await setTimeout(20, 250)), 'the test still runs');
});

test('odd file names, 5,000 staged files and autocrlf all work', async () => {
  const repo = await shop('node-test');
  repo.git('config', 'core.autocrlf', 'true');
  const odd = '-päth [1] (ü).js';
  const many = Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [`data/${index} é.txt`, 'a\r\n']));
  repo.write({ ...many, [odd]: priceText(2), 'test/price.test.js': TEST_TEXT.replaceAll('\n', '\r\n') });
  repo.write({ 'src/price.js': `export { price } from '../${odd}';\r\n` }).commit('Many');
  assert.match(repo.git('show', 'HEAD:knowledge-base/.graph/behavior.json'), /-päth \[1\]/);
  assert.equal(repo.git('status', '--short'), '');
  assertRefused(repo.write({ [odd]: priceText(7) }).tryCommit());
});

test('with its runner missing a commit is refused, with the way out', async () => {
  const repo = quick(createRepo(shopFiles('vitest')));
  await repo.ok('init');
  assertRefused(repo.tryCommit(), /Could not check[\s\S]*gates.unverified/);
  const { exit, output } = repo
    .write({ 'knowledge-base/settings.json': { gates: { unverified: 'warn' } } })
    .tryCommit();
  assert.equal(exit, 0, output);
  assert.match(output, /! BEH-001.*vitest/);
});
