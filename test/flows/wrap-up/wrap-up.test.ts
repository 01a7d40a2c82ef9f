import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { test } from 'node:test';
import {
  ADR_FILE,
  adrText,
  logLines,
  PRINCIPLES,
  PRINCIPLES_FILE,
  PRINCIPLES_LOG,
  principledRepo,
  rulesKey,
} from '../../skills/governance/records.ts';
import { adoptedExample, redefineLogin, SPEC_FILE } from '../../support/projects.ts';
import { createRepo } from '../../support/repo.ts';
import { scriptedWorker } from '../../support/worker.ts';

const outcomes = ({ phases }) => Object.fromEntries(phases.map(({ phase, outcome }) => [phase, outcome]));
const filesOf = (repo, commit) => repo.git('show', '--name-only', '--format=', commit).split('\n');
const leak = (repo) => repo.replace('src/auth.js', '  return', '  console.log(user.password);\n  return');
const LEAK = {
  findings: [
    { against: 'principle:1', file: 'src/auth.js', quote: 'console.log(user.password)', reason: 'A password' },
  ],
};

test('with hooks, a piece of work becomes two commits, and a second run adds none', async () => {
  const repo = await adoptedExample({ hooks: true });
  await repo.ok('docs', 'init');
  await repo.ok('security', 'scan');
  const before = repo.commit().git('rev-parse', 'HEAD');
  repo.write({ 'src/mail.js': 'export const from = () => process.env.MAIL_FROM;\n', '.env': 'A=1\n' });
  repo.replace('src/login.js', 'import {', "import { from } from './mail.js';\nimport {");
  repo.replace('src/login.js', 'send(email', 'from();\n  send(email');

  const result = await repo.json('wrap-up', '--include-untracked', '--message', 'Send from a set address');
  assert.deepEqual(Object.keys(outcomes(result)), [
    'code',
    'graph',
    'docs',
    'specs',
    'facts',
    'surface',
    'review',
    'security',
    'artifacts',
  ]);
  assert.deepEqual(new Set(Object.values(outcomes(result))), new Set(['done']));
  assert.deepEqual(repo.git('rev-list', `${before}..`).split('\n'), [result.commits.artifacts, result.commits.code]);
  assert.deepEqual(filesOf(repo, 'HEAD~1'), ['src/login.js', 'src/mail.js']);
  for (const file of [
    '.graph/behavior.json',
    'specs/.spec-last-update',
    'security/.security-last-scan',
    'reference/ARCHITECTURE.md',
  ])
    assert.ok(filesOf(repo, 'HEAD').includes(`knowledge-base/${file}`), file);
  assert.match(repo.git('log', '-1', '--format=%B'), new RegExp(`Artifacts-For: ${result.commits.code}`));
  assert.equal(repo.git('status', '--short'), '?? .env');

  assert.deepEqual((await repo.json('wrap-up')).commits, { code: null, artifacts: null });
});

test('a fact blocks before any worker is paid, and the run resumes once the intent is declared', async (t) => {
  const repo = (await adoptedExample()).write({ [PRINCIPLES_FILE]: PRINCIPLES }).commit();
  const worker = await scriptedWorker(t, () => ({ findings: [] }));
  const blocked = await redefineLogin(repo).troth('wrap-up', ...worker.flags);
  assert.equal(blocked.exit, 1);
  assert.match(blocked.stdout, /✗ facts[\s\S]*BEH-003[\s\S]*resume: {2}troth wrap-up/);
  assert.equal(worker.prompts.length, 0);

  const { file } = await repo.json('intent', 'new', '--behavior', 'BEH-003', '--rationale', 'The threat model changed');
  const resumed = await repo.json('wrap-up', ...worker.flags);
  assert.deepEqual([resumed.status, resumed.commits.code], ['complete', null]);
  assert.match(worker.prompts[0], /\+.*status: 404/);
  assert.ok(filesOf(repo, 'HEAD').includes(file));
  assert.equal(repo.git('log', '-1', '--format=%s', 'HEAD~1'), 'Update login.js, login.test.js');
});

test('undo takes back both commits of a wrap-up, and keeps its records but not its markers', async () => {
  const repo = await adoptedExample();
  const before = repo.git('rev-parse', 'HEAD');
  await redefineLogin(repo).troth('wrap-up');
  const { file } = await repo.json('intent', 'new', '--behavior', 'BEH-003', '--rationale', 'The threat model changed');
  await repo.ok('wrap-up');
  const marker = 'knowledge-base/specs/.spec-last-update';
  assert.ok([file, marker].every((path) => filesOf(repo, 'HEAD').includes(path)));

  assert.match((await repo.ok('undo')).stdout, /"Update login.js, login.test.js" and its artifact commit/);
  assert.equal(repo.git('rev-parse', 'HEAD'), before);
  const staged = repo.git('diff', '--cached', '--name-only').split('\n');
  assert.ok([file, 'src/login.js', 'test/login.test.js'].every((path) => staged.includes(path)));
  assert.deepEqual([staged.includes(marker), repo.git('diff', '--name-only')], [false, '']);
  assert.equal((await repo.json('wrap-up')).status, 'complete');
});

test('an amend after a wrap-up goes into the code commit, and the records stay on top', async () => {
  const repo = await adoptedExample({ hooks: true });
  repo.write({ 'a.js': '', 'knowledge-base/reference/NOTES.md': '# Notes\n' });
  await repo.ok('wrap-up', '--include-untracked', '--message', 'Add files');
  const records = filesOf(repo, 'HEAD');
  repo.write({ 'b.js': '' }).git('add', 'b.js');
  repo.git('commit', '--amend', '--no-edit');
  assert.equal(repo.git('log', '-1', '--format=%s', 'HEAD~1'), 'Add files');
  assert.deepEqual([filesOf(repo, 'HEAD~1'), filesOf(repo, 'HEAD')], [['a.js', 'b.js'], records]);
});

test('a finding stops the run until it is answered, and the answer costs no second call', async (t) => {
  const repo = leak(principledRepo());
  const worker = await scriptedWorker(t, () => LEAK);
  for (const _again of [1, 2]) assert.equal(outcomes(await repo.json('wrap-up', ...worker.flags)).review, 'blocked');
  assert.equal((await repo.troth('wrap-up', '--agent', 'none')).exit, 1);
  await repo.ok('principles', 'resolve', '--principle', '1', '--verdict', 'refuted', '--reason', 'A test account');
  await repo.ok('wrap-up', ...worker.flags);
  assert.deepEqual(
    logLines(repo).map(({ verdict }) => verdict),
    ['raised', 'refuted', 'auto-cleared'],
  );
  assert.ok(filesOf(repo, 'HEAD').includes(PRINCIPLES_LOG));
  assert.equal(worker.prompts.length, 1);
});

test('nothing is spent without consent, and what was not judged is said', async (t) => {
  const repo = leak(principledRepo());
  const worker = await scriptedWorker(t, () => LEAK);
  assert.equal((await repo.json('wrap-up', ...worker.choice)).status, 'unverified');
  assert.deepEqual(worker.prompts, []);
  const { stdout } = await repo.ok('wrap-up');
  assert.match(stdout, /\? review +1 check not judged[\s\S]*troth review --base \w+/);
  assert.match(stdout, /- security +There is no scanned commit/);
  assert.equal(repo.exists('knowledge-base/security'), false);
});

test('what was not judged is said again, until a worker has judged it', async (t) => {
  const repo = leak(principledRepo());
  const reviewIn = async (...flags) =>
    (await repo.json('wrap-up', ...flags)).phases.find(({ phase }) => phase === 'review');
  const first = await reviewIn();
  assert.equal(first.outcome, 'not-judged');
  const head = repo.git('rev-parse', 'HEAD');
  for (const _again of [1, 2]) assert.deepEqual(await reviewIn(), first);
  assert.equal(repo.git('rev-parse', 'HEAD'), head);
  const worker = await scriptedWorker(t, () => ({ findings: [] }));
  assert.equal((await reviewIn(...worker.choice)).outcome, 'unverified');
  assert.equal((await reviewIn(...worker.flags)).outcome, 'done');
  assert.equal(worker.prompts.length, 1);
  assert.equal((await reviewIn()).summary, 'no finding is open');
});

test('a dry run shows the plan and leaves no trace', async (t) => {
  const repo = leak(principledRepo());
  const worker = await scriptedWorker(t, () => LEAK);
  const state = () => repo.git('status', '--short', '--ignored') + repo.git('rev-parse', 'HEAD');
  const before = state();
  const { stdout } = await repo.ok('wrap-up', '--dry-run', '--no-docs', '--no-specs', '--no-security', ...worker.flags);
  assert.match(stdout, /would commit 1 file: src\/auth.js[\s\S]*- docs +--no-docs[\s\S]*would send 1 prompt/);
  assert.deepEqual([state(), worker.prompts], [before, []]);
});

test('what the user staged is the code commit, and a refused commit leaves the index as it was', async () => {
  const repo = principledRepo({ '.git/hooks/pre-commit': '#!/bin/sh\necho "lint says no" >&2\n[ -e .git/allow ]\n' });
  repo.write({ 'a.js': '', 'b.js': '', 'src/db.js': null });
  chmodSync(repo.path('.git/hooks/pre-commit'), 0o755);
  const before = repo.git('status', '--short');
  assert.match(
    (await repo.troth('wrap-up', '--include-untracked')).stdout,
    /✗ code +git refused the commit\n +lint says no/,
  );
  assert.equal(repo.git('status', '--short'), before);
  repo.write({ '.git/allow': '' }).git('add', 'a.js');
  const { commits, phases } = await repo.json('wrap-up', '--no-graph');
  assert.deepEqual([filesOf(repo, commits.code), phases[0].detail], [['a.js'], ['left uncommitted: b.js, src/db.js']]);
});

test('the work begins at the last wrap-up, else at the trunk, else at the last commit', async () => {
  const repo = principledRepo({ [ADR_FILE]: adrText(rulesKey({ files: '*.js', forbid_text: 'eval' })) });
  const trunk = repo.write({ 'a.js': '' }).commit().git('rev-parse', 'HEAD');
  assert.equal((await repo.json('wrap-up', '--dry-run')).base, repo.git('rev-parse', 'HEAD~1'));
  repo.git('switch', '-qc', 'feature');
  repo.write({ 'a.js': 'eval' }).commit().write({ 'b.js': '' }).commit();
  const first = await repo.json('wrap-up');
  assert.deepEqual([first.base, first.status], [trunk, 'blocked']);
  await repo.write({ 'a.js': '' }).ok('wrap-up');
  assert.equal((await repo.json('wrap-up', '--dry-run')).since, 'the last wrap-up');
  assert.equal((await repo.json('wrap-up', '--dry-run', '--base', 'main')).base, trunk);
});

test('a project in a sub-folder commits only its own files, a change of mode among them', async () => {
  const repo = createRepo({ [`app/${PRINCIPLES_FILE}`]: PRINCIPLES, 'app/run.sh': '', 'other.txt': '' }).commit();
  chmodSync(repo.write({ 'other.txt': 'Edited' }).path('app/run.sh'), 0o755);
  const { commits } = await repo.json('wrap-up', '--project', 'app');
  assert.deepEqual(filesOf(repo, commits.code), ['app/run.sh']);
  assert.deepEqual(filesOf(repo, commits.artifacts), ['app/knowledge-base/.graph/.gitignore']);
  assert.equal(repo.git('status', '--short'), ' M other.txt');
});

test('a first commit can be wrapped up, but not a project with no knowledge base or a detached HEAD', async () => {
  const repo = createRepo({ 'a.js': '' });
  assert.match((await repo.troth('wrap-up')).stderr, /troth init/);
  assert.equal((await repo.write({ [PRINCIPLES_FILE]: '' }).json('wrap-up')).status, 'complete');
  repo.git('switch', '-q', '--detach');
  assert.match((await repo.troth('wrap-up')).stderr, /HEAD is detached/);
});

test('a spec follows a renamed file, and a marker that the project keeps is advanced', async () => {
  const MARKER = 'knowledge-base/intents/.intent-last-verified';
  const repo = await adoptedExample();
  await repo.ok('verify-intent', '--advance');
  repo.commit().git('mv', 'test/login.test.js', 'test/signin.test.js');
  const { commits } = await repo.json('wrap-up');
  assert.match(repo.git('show', `HEAD:${SPEC_FILE}`), /locator: .*test\/signin.test.js/);
  assert.match(repo.git('show', `HEAD:${MARKER}`), new RegExp(commits.code));
});
