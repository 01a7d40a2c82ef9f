import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fees } from '../../support/fees.ts';
import { createRepo } from '../../support/repo.ts';

const testsOf = (name, ...titles) =>
  [
    "import assert from 'node:assert';",
    "import { test } from 'node:test';",
    `import { ${name} } from '../src/${name}.js';`,
    ...titles.map((title) => `test('${title}', () => assert.equal(${name}(), 1));`),
  ].join('\n');

const project = () =>
  createRepo({
    'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
    'src/a.js': 'export const a = () => 1;\n',
    'src/b.js': 'export const b = () => 1;\n',
    'src/c.js': 'export const c = () => 1;\n',
    'test/a.test.js': testsOf('a', 'one', 'two'),
    'test/b.test.js': testsOf('b', 'three'),
  }).commit();

const json = async (repo, ...args) => JSON.parse((await repo.troth(...args, '--format', 'json')).stdout);

test('status counts the tests that no spec names, and takes what they import as covered', async () => {
  const repo = project();
  const { guarded_tests, gaps } = await json(repo, 'status');
  assert.deepEqual(guarded_tests, { tests: 3, files: 2, files_not_run: 0, red: [], flaky: [] });
  assert.deepEqual(
    gaps.sample.map(({ file }) => file),
    ['src/c.js'],
  );
  await repo.ok('spec', 'adopt', 'test/a.test.js', '--accept');
  assert.match((await repo.ok('status')).stdout, /^Behaviors: 2 accepted\nGuarded with no spec: 1 test in 1 file\n/);
});

test('status, context, doctor and the report name a test that was red when it last ran', async () => {
  const repo = project().write({ 'src/b.js': 'export const b = () => 2;\n' });
  assert.deepEqual((await json(repo, 'status')).guarded_tests.red, []);
  assert.equal((await repo.troth('check')).exit, 1);
  assert.deepEqual((await json(repo, 'status')).guarded_tests.red, ['test/b.test.js::three']);
  assert.match((await repo.ok('context')).stdout, /^- test\/b.test.js 1 test, 1 red \[/m);
  assert.match((await repo.troth('doctor')).stdout, /node-test, guarded with no spec: 3 tests in 2 files; 1 red/);
  await repo.ok('report', '--out', 'report.html');
  assert.match(repo.read('report.html'), /"kind":"red","message":"test\/b.test.js::three"/);
});

test('context has a line for each test file that guards a file', async () => {
  const { stdout } = await project().ok('context', 'src/a.js');
  assert.match(stdout, /## Tests, the likeliest to break first\n- test\/a.test.js 2 tests \[imports src\/a.js\]\n\n/);
});

test('a new test with no spec changes no generated file', async () => {
  const repo = project();
  assert.match((await repo.ok('init', '--hooks', 'none')).stdout, /Every test is guarded from now on/);
  await repo.ok('spec', 'adopt', 'test/a.test.js', '--accept');
  await repo.commit().ok('sync');
  const head = repo
    .write({ 'test/c.test.js': testsOf('c', 'four') })
    .commit()
    .git('rev-parse', 'HEAD');
  await repo.ok('check', '--all');
  await repo.ok('sync');
  assert.deepEqual([repo.git('rev-parse', 'HEAD'), repo.git('status', '--porcelain')], [head, '']);
});

test('a check with nothing set up writes nothing, and speaks of no other skill', async () => {
  const repo = project();
  repo.git('checkout', '-qb', 'work');
  repo.write({ 'src/a.js': 'export const a = () => 2 - 1;\n' }).commit();
  const { output } = await repo.ok('check', '--base', 'main');
  assert.doesNotMatch(output, /knowledge|doctrine|decision|security|spec|init/i);
  assert.equal(repo.git('status', '--porcelain', '--ignored'), '');
});

test('adopting prints a line for each of a few specs, and none for a test', async () => {
  const { stdout } = await project().ok('spec', 'adopt', 'test');
  assert.match(
    stdout,
    /SPEC-001-a.md +BEH-001 … BEH-002 +2 proposed\n.*BEH-003 +proposed\n0 behaviors accepted, 3 proposed/,
  );
});

test('a project with only tests is told of nothing that it does not use, and owes its tooling no test', async () => {
  const repo = fees({
    files: { 'examples/a.js': 'export const a = 1;\n', 'eslint.config.js': 'export default [];\n' },
  });
  assert.equal((await repo.ok('status')).stdout, 'Guarded: 3 tests in 1 file\n\nNothing to act on.\n');
});
