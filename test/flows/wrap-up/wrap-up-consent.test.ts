import assert from 'node:assert/strict';
import { test } from 'node:test';
import { main } from '../../../scripts/troth.ts';
import { principledRepo } from '../../skills/governance/records.ts';
import { writeScript } from '../../support/hooked.ts';
import { scriptedWorker } from '../../support/worker.ts';

const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;
const SECRET = `export const token = '${TOKEN}';\n`;
const untracked = (repo) => repo.git('ls-files', '--others', '--exclude-standard').split('\n');
const edit = (repo) => repo.write({ 'src/auth.js': `${repo.read('src/auth.js')}// edited\n` });
const history = (repo) => repo.git('log', '--patch');

test('untracked files are listed and left, in the knowledge base too, until the flag is given', async () => {
  const files = ['knowledge-base/dump.sql', 'notes.txt'];
  const repo = edit(principledRepo()).write(Object.fromEntries(files.map((path) => [path, 'mine'])));
  const { stdout } = await repo.ok('wrap-up');
  assert.match(
    stdout,
    /committed 1 file[^\n]*\n +left uncommitted: knowledge-base\/dump.sql, notes.txt\n.*--include-untracked/,
  );
  assert.deepEqual(untracked(repo), files);
  await repo.ok('wrap-up', '--yes');
  assert.deepEqual(untracked(repo), files);
  await repo.ok('wrap-up', '--include-untracked');
  assert.equal(repo.git('status', '--short'), '');
});

test('at a terminal the files are shown, and the answer decides', async () => {
  const repo = principledRepo().write({ 'new.js': '', 'deploy.js': SECRET });
  for (const [answer, left] of [
    [false, ['deploy.js', 'new.js']],
    [true, ['deploy.js']],
  ]) {
    const asked = [];
    const confirm = async (question) => asked.push(question) && answer;
    const io = { cwd: repo.root, env: repo.env, terminal: {}, stdout() {}, stderr() {}, confirm };
    assert.equal(await main(['wrap-up'], io), 0);
    assert.deepEqual([asked, untracked(repo)], [['Git does not track 1 file:\n  new.js\nCommit these too?'], left]);
  }
});

test('consent does not reach a file that holds a secret, or is named as one', async () => {
  const repo = principledRepo().write({ 'new.js': '', 'deploy.js': SECRET, 'credentials.json': {}, '.env': 'A=1' });
  const { output } = await repo.ok('wrap-up', '--include-untracked');
  assert.deepEqual(untracked(repo), ['.env', 'credentials.json', 'deploy.js']);
  assert.match(output, /deploy.js holds a secret/);
});

test('a secret in an edit, in the index or in a record stops the run, with no hooks and the gate off', async () => {
  for (const add of [
    (repo) => repo.write({ 'src/auth.js': SECRET }),
    (repo) => repo.write({ 'a.js': SECRET }).git('add', 'a.js') || repo.write({ 'a.js': '' }),
    (repo) => repo.write({ 'knowledge-base/reference/API.md': SECRET }),
  ]) {
    const repo = principledRepo({ 'knowledge-base/settings.json': { gates: { secrets: 'off' } } });
    add(repo);
    const { exit, output } = await repo.troth('wrap-up');
    assert.deepEqual([exit, history(repo).includes(TOKEN), output.includes(TOKEN)], [1, false, false], output);
    assert.match(output, /adds a secret/);
  }
});

test('code is not committed without an untracked file that it imports', async () => {
  const repo = principledRepo().write({ 'src/auth.js': "import './new.js';\n", 'src/new.js': '' });
  const head = repo.git('rev-parse', 'HEAD');
  assert.match((await repo.troth('wrap-up')).stdout, /src\/new.js +is untracked, and src\/auth.js imports it/);
  assert.equal(repo.git('rev-parse', 'HEAD'), head);
  await repo.ok('wrap-up', '--include-untracked');
  assert.equal(repo.git('status', '--short'), '');
});

test('a refused commit of many files leaves the index as it was, with a git that reads no paths from a file', async () => {
  const repo = principledRepo().write(Object.fromEntries(Array.from({ length: 120 }, (_, at) => [`f${at}.txt`, ''])));
  const real = repo.run('sh', ['-c', 'command -v git']).stdout.trim();
  writeScript(repo, '.git/bin/git', `#!/bin/sh\ncase "$*" in *--pathspec-f*) exit 129 ;; esac\nexec '${real}' "$@"\n`);
  writeScript(repo, '.git/hooks/pre-commit', '#!/bin/sh\nexit 1\n').env.PATH =
    `${repo.path('.git/bin')}:${repo.env.PATH}`;
  const before = repo.git('status', '--short');
  assert.match((await repo.troth('wrap-up', '--include-untracked')).stdout, /git refused the commit/);
  assert.equal(repo.git('status', '--short'), before);
});

test('with a worker command, the output says what the worker did in each phase', async () => {
  const repo = principledRepo({ 'judge.cjs': 'console.log(JSON.stringify({ findings: [] }));\n' });
  await repo.ok('security', 'scan');
  const { output } = await edit(repo.commit()).ok('wrap-up', '--worker-command', 'node judge.cjs', '--yes');
  assert.match(output, /principles +judged: 0 findings/);
  assert.match(output, /security .*judged \d of 1 source file/);
  assert.doesNotMatch(output, /no worker is set/);
});

test('a file that stays untracked is not sent to the worker', async (t) => {
  const worker = await scriptedWorker(t, () => ({ findings: [] }));
  await edit(principledRepo())
    .write({ 'diary.js': '// private' })
    .ok('wrap-up', ...worker.flags);
  assert.deepEqual(
    worker.prompts.map((prompt) => /diary|private/.test(prompt)),
    [false],
  );
});
