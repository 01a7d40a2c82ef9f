import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addRemote, quick } from '../support/hooked.ts';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const HEAD = `const assert = require('node:assert');
const { after, it } = require('node:test');
const p = require('../src/p.js');
`;
const THIRTY = "it('gives thirty', () => assert.equal(p.days(), 30));\n";
const RED = "it('gives none', () => assert.equal(p.days(), 0));\n";
const CODE = 'exports.days = () => 30;\n';
const TOUCHED = { 'src/p.js': 'exports.days = () => 15 * 2;\n' };
const BROKEN = { 'src/p.js': 'exports.days = () => 60;\n' };

const project = (tests = THIRTY, files = {}, packages = []) =>
  runnerRepo({ 'src/p.js': CODE, 'test/p.test.js': HEAD + tests, ...files }, packages).commit();
const told = (report) => report.findings.map(({ rule, test }) => `${rule} ${test}`);
const chosen = async (repo) => (await repo.json('check')).files.map(({ file }) => file);
const runsIn = ({ stderr }) => stderr.match(/troth: running/g)?.length ?? 0;

test('a test that no spec names blocks the change that breaks it, with a command that runs it', async () => {
  const repo = project().write(BROKEN);
  const { findings } = await repo.json('check');
  assert.deepEqual(
    findings.map(({ test, title, file, line, behavior }) => [test, title, file, line, behavior]),
    [['test/p.test.js::gives thirty', 'gives thirty', 'test/p.test.js', 4, undefined]],
  );
  assert.match(findings[0].fix, /behavior-runner run --only 'test\/p\.test\.js::gives thirty'/);
  assert.equal((await repo.troth('behavior-runner', 'run', '--only', findings[0].test)).exit, 1);
  assert.match((await repo.write(TOUCHED).ok('check')).stdout, /1 of 1 test file affected; 1 ran and passed/);
  await repo.ok('behavior-runner', 'run', '--only', findings[0].test);
  assert.equal(repo.git('status', '--porcelain').trim(), 'M src/p.js');
});

test('files that could not be loaded at the base are a note, unless no test is left to run', async () => {
  const unloadable = `require('../src/p.js');\nrequire('left-pad');\n`;
  const files = { 'test/a.test.js': HEAD + unloadable + THIRTY, 'test/b.test.js': HEAD + unloadable + THIRTY };
  const repo = project(THIRTY, files).write(TOUCHED);
  assert.match(
    (await repo.ok('check')).stdout,
    /did not pass at the base either: the test file in test\/a.*Cannot find module 'left-pad'/,
  );
  const { status, findings } = await repo.write({ 'test/p.test.js': null }).commit().write(BROKEN).json('check');
  assert.equal(status, 'unverified');
  assert.match(findings[0].message, /no test ran, since 2 test files could not be loaded/);
});

test('a test that was red at the base is a note, costs one run, and hides no other', async () => {
  const repo = project(THIRTY + RED).write(TOUCHED);
  assert.match((await repo.ok('check')).stdout, /did not pass at the base either: test\/p\.test\.js::gives none/);
  assert.equal(
    runsIn(
      await repo
        .commit()
        .write({ 'src/p.js': `${CODE}exports.a = 1;\n` })
        .ok('check'),
    ),
    1,
  );
  assert.deepEqual(told(await repo.write(BROKEN).json('check')), ['test-failed test/p.test.js::gives thirty']);
});

test('an old red test is not new under another title or in another file', async () => {
  const repo = project(THIRTY + RED);
  assert.deepEqual(told(await repo.replace('test/p.test.js', 'gives none', 'gives nothing').json('check')), []);
  repo.commit().git('mv', 'test/p.test.js', 'test/q.test.js');
  assert.deepEqual(told(await repo.json('check')), []);
});

test('an old red row excuses no other row', needs('pytest'), async () => {
  const text =
    "import pytest\nimport p\n\n@pytest.mark.parametrize('n', [1, 20, 40])\ndef test_days(n):\n    assert p.DAYS > n\n";
  const repo = runnerRepo({ 'p.py': 'DAYS = 30\n', 'test_p.py': text, 'pytest.ini': '' }).commit();
  assert.deepEqual(told(await repo.write({ 'p.py': 'DAYS = 15 * 2\n' }).json('check')), []);
  assert.deepEqual(told(await repo.write({ 'p.py': 'DAYS = 10\n' }).json('check')), [
    'test-failed test_p.py::test_days',
  ]);
});

test('a new red test blocks until a spec has it as proposed', async () => {
  const repo = project().write({ 'test/p.test.js': HEAD + THIRTY + RED });
  const { findings } = await repo.json('check');
  assert.deepEqual(told({ findings }), ['test-failed test/p.test.js::gives none']);
  assert.match(findings[0].fix, /spec set-state 'test\/p\.test\.js::gives none' proposed/);
  await repo.ok('spec', 'set-state', findings[0].test, 'proposed');
  await repo.ok('check');
});

test('adopting needs no record, but proposing a test does not excuse the change that breaks it', async () => {
  const repo = project(THIRTY + RED);
  await repo.ok('spec', 'adopt', 'test');
  await repo.ok('check');
  assert.deepEqual(told(await repo.write(BROKEN).json('check')), ['test-failed test/p.test.js::gives thirty']);
});

test('a source edit that skips a test, or takes it out of the report, blocks', async () => {
  const tests = `it('waits', { skip: p.off }, () => {});\nif (!p.off) it('is there', () => {});\nit.skip('never', () => {});\n`;
  const repo = project(THIRTY + tests).write({ 'src/p.js': `${CODE}exports.off = true;\n` });
  assert.deepEqual(told(await repo.json('check')), [
    'test-not-run test/p.test.js::waits',
    'test-not-run test/p.test.js::is there',
  ]);
  await repo
    .commit()
    .write({ 'src/p.js': `${CODE}exports.off = 1;\n` })
    .ok('check');
});

test('a test that is marked as skipped costs no run of the base', async () => {
  assert.equal(runsIn(await project(`${THIRTY}it.skip('never', () => {});\n`).write(TOUCHED).ok('check')), 1);
});

test('a test that passes on a second try is a note, and can be set aside by its locator', async () => {
  const flips = `it('flips', () => {
  const fs = require('node:fs');
  if (p.days.length === 0 || fs.existsSync(process.env.COIN)) return;
  fs.writeFileSync(process.env.COIN, '');
  assert.fail();
});\n`;
  const repo = project(THIRTY + flips).write({ 'src/p.js': 'exports.days = (_) => 30;\n' });
  repo.env.COIN = runnerRepo({}).path('coin');
  assert.match((await repo.ok('check')).stdout, /flaky: .*test\/p\.test\.js::flips/);
  await repo.ok('spec', 'set-state', 'test/p.test.js::flips', 'quarantined', '--rationale', 'It needs a clock');
  await repo.ok('check');
});

test('a test that fails only beside another file is not taken for flaky', needs('mocha'), async () => {
  const file = (body) => `const p = require('../src/p.js');\nit('works', () => require('node:assert').ok(${body}));\n`;
  const repo = runnerRepo(
    {
      'package.json': { scripts: { test: 'mocha' } },
      'src/p.js': 'exports.next = () => 1;\n',
      'test/a.test.js': file('p.next()'),
      'test/b.test.js': file('p.next() === 1'),
    },
    ['mocha'],
  ).commit();
  repo.write({ 'src/p.js': 'let n = 0;\nexports.next = () => ++n;\n' });
  for (const _ of ['first', 'again'])
    assert.deepEqual(told(await repo.json('check')), ['test-failed test/b.test.js::works']);
});

test('a failure around tests is one finding, and a note if the base has it', async () => {
  const repo = project(`after(() => assert.ok(!p.open));\n${THIRTY}it('is there', () => {});\n`);
  const report = await repo.write({ 'src/p.js': `${CODE}exports.open = true;\n` }).json('check');
  assert.deepEqual(told(report), ['test-failed test/p.test.js']);
  await repo
    .commit()
    .write({ 'src/p.js': `${CODE}exports.open = 1;\n` })
    .ok('check');
  assert.deepEqual(told(await repo.write({ 'src/p.js': 'exports.days = (;\n' }).json('check')), told(report));
});

test('a hook that failed at the base excuses none in another suite', async () => {
  const suite = (name) =>
    `describe('${name}', () => { after(() => assert.notEqual(p.open, '${name}')); it('is there', () => {}); });\n`;
  const tests = `const { describe } = require('node:test');\n${suite('a')}${suite('b')}`;
  const repo = project(tests, { 'src/p.js': "exports.open = 'a';\n" }).write({ 'src/p.js': "exports.open = 'b';\n" });
  assert.deepEqual(told(await repo.json('check')), ['test-failed test/p.test.js']);
});

test('with no record, a file runs for what it might read, and a record holds only for its code', async () => {
  const reads = (path) => `${HEAD}it('reads', () => assert.ok(require('node:fs').readFileSync('${path}').length));\n`;
  const repo = project(THIRTY, { 'test/r.test.js': reads('a.json'), 'a.json': '1', 'b.json': '1', 'src/q.js': '' });
  await repo.ok('init', '--hooks', 'none');
  assert.deepEqual(await chosen(repo.write({ 'README.md': 'Hello\n' })), []);
  assert.deepEqual(await chosen(repo.commit().write({ 'src/q.js': '1;' })), ['test/r.test.js']);
  assert.deepEqual(await chosen(repo.commit().write({ 'src/q.js': '2;' })), []);
  assert.deepEqual(await chosen(repo.commit().write({ 'a.json': '2' })), ['test/p.test.js', 'test/r.test.js']);
  repo.write({ 'test/r.test.js': reads('b.json') }).commit();
  assert.deepEqual(told(await repo.write({ 'b.json': '' }).json('check')), ['test-failed test/r.test.js::reads']);
  repo.write({ 'test/r.test.js': reads('README.md') }).commit();
  assert.deepEqual(told(await repo.write({ 'README.md': '' }).json('check')), ['test-failed test/r.test.js::reads']);
});

test('--all, --shard and --explain count the files whose tests no spec names', async () => {
  const repo = project(THIRTY, { 'test/q.test.js': HEAD + THIRTY + RED });
  assert.match((await repo.ok('check', '--all')).stdout, /2 of 2 test files affected; 2 ran and passed; but 1 /);
  const { stdout } = await repo.ok('check', '--all', '--shard', '1/2', '--explain');
  assert.match(stdout, /test\/p\.test\.js +passed .*\ntest\/q\.test\.js +not run +it is in another shard/);
});

test('a missing runner could not check, and is a note at commit', async () => {
  const repo = quick(
    runnerRepo({ 'src/p.js': CODE, 'p.test.js': "import { it } from 'vitest';\nit('a', () => {});\n" }),
  );
  await repo.commit().ok('init');
  repo.replace('p.test.js', "it('a'", "it('b', () => {});\nit('a'");
  assert.equal((await repo.troth('check')).exit, 2);
  repo.git('add', '-A');
  assert.match(repo.tryGit('commit', '-m', 'More').output, /! not checked: vitest is not installed[\s\S]*✓/);
});

test('the hooks gate a commit and a first push with no spec, and forgive what was red before troth', async () => {
  const repo = quick(project(THIRTY + RED));
  await repo.ok('init');
  addRemote(repo);
  assert.match(repo.write(BROKEN).tryGit('commit', '-am', 'Break').output, /gives thirty[\s\S]*Blocked: 1 finding/);
  repo.git('add', '-A');
  repo.git('commit', '--no-verify', '-m', 'Break');
  assert.match(repo.tryGit('push', 'origin', 'HEAD').output, /gives thirty[\s\S]*Blocked: 1 finding/);
  repo.write(TOUCHED).commit('Mend').git('push', 'origin', 'HEAD');
});

test('a push is gated before the knowledge base is committed', async () => {
  const repo = quick(project());
  addRemote(repo);
  repo.git('push', 'origin', 'HEAD');
  await repo.write(BROKEN).commit().ok('init');
  assert.match(repo.tryGit('push', 'origin', 'HEAD').output, /gives thirty[\s\S]*Blocked: 1 finding/);
});
