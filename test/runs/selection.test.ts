import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { rules } from '../support/projects.ts';
import { adoptAll, afterChange, NOTHING, runnerRepo, UNRELATED, usesOf } from '../support/runners.ts';

const HEAD = "import assert from 'node:assert';\nimport fs from 'node:fs';\nimport { test } from 'node:test';\n";
const testFile = (title, body, imports = '') => `${HEAD}${imports}\ntest('${title}', async (t) => { ${body} });\n`;

const repo = runnerRepo({
  '.gitignore': '.env\n',
  '.env': 'on',
  'package.json': { type: 'module', scripts: { test: 'node --import ./boot.js --test' } },
  'boot.js': 'globalThis.unit = 1;',
  'src/limits.js': 'export const MAX = 3;',
  'src/plugins/a.js': 'export default 1;',
  'data/real.txt': 'yes',
  'pages/home.html': '',
  'test/constants.test.js': testFile(
    'constants',
    'assert.equal(MAX * unit, 3);',
    "import { MAX } from '../src/limits.js';",
  ),
  'test/reads.test.js': testFile(
    'reads',
    `const cwd = t.mock.method(process, 'cwd', () => '/elsewhere');
    assert.equal(await fs.promises.readFile('link.txt', 'utf8'), 'yes');
    assert.equal(cwd.mock.callCount(), 0);
    cwd.mock.restore();
    assert.equal(fs.readFileSync('.env', 'utf8'), 'on');
    assert.deepEqual(fs.readdirSync('pages'), ['home.html']);
    assert.equal(fs.existsSync('override.conf'), false);
    assert.equal((await import(['..', 'src', 'plugins', 'a.js'].join('/'))).default, 1);
    const made = fs.mkdtempSync('scratch-');
    assert.equal(fs.existsSync(made + '/lock'), false);
    fs.rmdirSync(made);`,
  ),
});
symlinkSync('data/real.txt', repo.path('link.txt'));
await adoptAll(repo, 'test');

const CONSTANTS = { files: ['test/constants.test.js'], failed: ['constants'] };
const READS = { files: ['test/reads.test.js'], failed: ['reads'] };

test('the cache lists what a test used, less what git ignores and what the test made', () => {
  assert.deepEqual(usesOf(repo, 'node-test:test/reads.test.js'), [
    'boot.js',
    'data/real.txt',
    'link.txt',
    'override.conf',
    'pages/*',
    'src/plugins/a.js',
  ]);
});

const REGRESSIONS = {
  'a module of constants': [{ 'src/limits.js': 'export const MAX = 4;' }, CONSTANTS],
  'a deleted import': [{ 'src/limits.js': null }, CONSTANTS],
  'a data file behind a link': [{ 'data/real.txt': 'no' }, READS],
  'a new file in a folder that is listed': [{ 'pages/about.html': '' }, READS],
  'a new file that the test looks for': [{ 'override.conf': '' }, READS],
  'a computed import': [{ 'src/plugins/a.js': 'export default 2;' }, READS],
  'an unrelated edit': [{ ...UNRELATED, 'src/other.js': '', 'pages/home.html': 'Hi' }, NOTHING],
};

for (const [name, [changes, expected]] of Object.entries(REGRESSIONS)) {
  test(`${name} runs just the tests that it can break`, async () => {
    assert.deepEqual(await afterChange(repo, changes), expected);
  });
}

test('what the tests reach is worked out again once one of them imports more', async () => {
  repo.write({ 'src/later.js': 'export default 3;' }).commit();
  assert.deepEqual(await afterChange(repo, { 'src/later.js': '' }), NOTHING);
  repo.write({ 'src/limits.js': "export { default as MAX } from './later.js';" }).commit();
  assert.deepEqual(await afterChange(repo, { 'src/later.js': 'export default 4;' }), CONSTANTS);
  repo.git('reset', '--quiet', '--hard', 'HEAD~2');
});

test('on a machine with no cache, a change to data runs every test that could read it', async () => {
  rmSync(repo.path('.git/troth'), { recursive: true });
  const both = { files: [...CONSTANTS.files, ...READS.files], failed: READS.failed };
  assert.deepEqual(await afterChange(repo, { 'data/real.txt': 'no' }), both);
  await repo.ok('check', '--all');
});

test('a pass is reused on the same inputs, but not once an ignored file that it read has changed', async () => {
  const outcomes = async (...args) =>
    (await repo.json('check', ...args)).behaviors.map((each) => [each.verdict, each.reused]);
  repo.write({ 'src/plugins/a.js': 'export default 0 + 1;' }).git('add', '-A');
  assert.deepEqual(await outcomes('--staged'), [['passed', false]]);
  repo.commit();
  assert.deepEqual(await outcomes('--base', 'HEAD~1', '--head', 'HEAD'), [['passed', true]]);
  repo.write({ '.env': 'off' });
  assert.deepEqual(await outcomes('--base', 'HEAD~1'), [['failed', false]]);
  repo.write({ '.env': 'on' }).git('reset', '--quiet', '--hard', 'HEAD~1');
});

test('--explain gives the reason for each behavior, and --shard deals out whole files', async () => {
  await repo.ok('check', '--all');
  repo.write({ 'src/limits.js': 'export const MAX = 1 + 2;' });
  const { stdout } = await repo.ok('check', '--explain');
  assert.match(stdout, /BEH-001 +passed +src\/limits.js changed, which its test loads/);
  assert.match(stdout, /BEH-002 +not run +nothing that its test loads or reads changed/);
  const { behaviors, not_run } = await repo.json('check', '--all', '--shard', '2/2', '--explain');
  assert.deepEqual(
    [behaviors.map(({ id }) => id), not_run],
    [['BEH-002'], [{ id: 'BEH-001', reason: 'it is in another shard' }]],
  );
  for (const shard of ['0/2', '3/2', 'half']) assert.equal((await repo.troth('check', '--shard', shard)).exit, 2);
  repo.git('checkout', '--quiet', '.');
});

test('a runner that cannot start is "could not check", and erases nothing', async () => {
  repo.write({ 'knowledge-base/settings.json': { runners: { 'node-test': { program: 'no-such-node' } } } });
  const report = await repo.json('check');
  assert.deepEqual([report.status, report.findings[0].message], ['unverified', 'node --test could not be started']);
  assert.equal((await repo.json('behavior-graph', 'build')).changed, false);
  repo.write({ 'knowledge-base/settings.json': null });
});

test('a test that starts a child process runs on any change that tests.ignore leaves, and the result says so', async () => {
  const body = "assert.equal(String(execSync('sh tool.sh')), 'ok');";
  const spawning = runnerRepo({
    'knowledge-base/settings.json': { tests: { ignore: ['*.md', 'docs/'] } },
    'tool.sh': 'printf ok',
    'a.test.mjs': testFile('spawns', body, "import { execSync } from 'node:child_process';"),
  });
  await adoptAll(spawning, 'a.test.mjs');
  assert.deepEqual(await afterChange(spawning, UNRELATED), NOTHING);
  const report = await spawning.write({ 'tool.sh': 'printf no' }).json('check');
  assert.deepEqual(rules(report), ['test-failed BEH-001']);
  assert.match(report.notes.join(), /every change, since a test there starts a child process: a.test.mjs/);
});

test("a sibling package's manifest can re-point an import, so it is an input", async () => {
  const workspace = runnerRepo({
    'lib/package.json': { main: 'old.js' },
    'lib/old.js': 'module.exports = 1;',
    'lib/new.js': 'module.exports = 2;',
    'app/package.json': {},
    'app/a.test.js': `const { test } = require('node:test');
      test('one', () => require('assert').equal(require('../lib'), 1));`,
  });
  await adoptAll(workspace, 'app');
  assert.deepEqual((await afterChange(workspace, { 'lib/package.json': { main: 'new.js' } })).failed, ['one']);
});

test('a test that a shared helper registers is adopted from the report, and guarded', async () => {
  const helped = runnerRepo({
    'add.mjs': 'export const add = (a, b) => a + b;',
    'test/contract.mjs': `${HEAD}export function contract(add) { test('adds', () => assert.equal(add(1, 2), 3)); }`,
    'test/add.test.mjs':
      "import { add } from '../add.mjs';\nimport { contract } from './contract.mjs';\ncontract(add);",
  });
  assert.deepEqual(await adoptAll(helped, 'test/add.test.mjs'), { 'test/add.test.mjs::adds': 'accepted' });
  await helped.ok('verify-links');
  helped.replace('add.mjs', 'a + b', 'a * b').replace('test/contract.mjs', ', 3)', ', 2)');
  assert.deepEqual(rules(await helped.json('check')), ['test-changed BEH-001']);
});
