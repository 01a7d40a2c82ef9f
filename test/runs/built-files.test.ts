import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RUNNERS } from '../../lib/runners/runners.ts';
import { stepsAround } from '../../lib/runs/script-steps.ts';
import { createFolder } from '../support/repo.ts';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const BUILD = `const fs = require('node:fs');
fs.mkdirSync('dist', { recursive: true });
fs.writeFileSync('dist/shop.js', fs.readFileSync('src/p.js'));`;
const HEAD = "const assert = require('node:assert');\nconst { test } = require('node:test');\n";
const days = (value) => ({ 'src/p.js': `exports.days = () => ${value};\n` });
const TEST = `${HEAD}const { days } = require('../dist/shop.js');\ntest('days', () => assert.equal(days(), 30));`;

async function shop(scripts, files = {}, { built = true } = {}) {
  const repo = runnerRepo({
    '.gitignore': 'dist\n',
    'package.json': { scripts },
    'build.js': BUILD,
    ...days(30),
    'test/p.test.js': TEST,
    ...files,
  });
  if (built) build(repo);
  await repo.ok('spec', 'adopt', 'test', '--accept');
  await repo.ok('behavior-graph', 'build');
  return repo.commit();
}

function build(repo) {
  assert.equal(repo.run(process.execPath, ['build.js']).exit, 0);
  return repo;
}

function cloneOf(repo) {
  const clone = createFolder();
  clone.git('clone', '--quiet', repo.root, '.');
  return clone;
}

const verdicts = async (repo, ...args) => (await repo.json('check', ...args)).behaviors.map(({ verdict }) => verdict);

test('a test of an ignored bundle runs when a source changes, also in a fresh clone', async () => {
  const repo = await shop({ test: 'node --test' });
  assert.deepEqual(await verdicts(build(repo.write(days('15 + 15')))), ['passed']);
  assert.deepEqual(await verdicts(build(repo.write(days(60)))), ['failed']);
  assert.deepEqual(await verdicts(build(cloneOf(repo.commit())), '--base', 'HEAD~1'), ['failed']);
});

const spawning = `${HEAD}const { execFileSync } = require('node:child_process');
test('days', () => assert.equal(String(execFileSync(process.execPath, ['-r', './dist/shop.js', '-p', 'require("./dist/shop.js").days()'])), '30\\n'));`;
const underBun = `import { expect, test } from 'bun:test';\nimport { days } from '../dist/shop.js';
test('days', () => expect(days()).toBe(30));`;

for (const [how, options, text] of [
  ['imports', {}, TEST],
  ['starts', {}, spawning],
  ['imports under Bun', needs('bun'), underBun],
]) {
  test(`with no known build, a stale file that a test ${how} is "could not check"`, options, async () => {
    const repo = await shop({}, { 'test/p.test.js': text });
    assert.deepEqual(await verdicts(repo.write({ 'tools/release.js': '' })), ['passed']);
    const report = await repo.write(days(60)).json('check');
    assert.equal(report.status, 'unverified');
    assert.match(report.findings[0].message, /dist\/shop.js, which git ignores and which is older than src\/p.js/);
  });
}

test('a file that was built from unstaged code proves nothing of the staged code', async () => {
  const repo = await shop({ test: 'node --test' });
  repo.write(days(60)).git('add', '-A');
  assert.deepEqual(await verdicts(build(repo.write(days(30))), '--staged'), ['unverified']);
});

test('an ignored file that is made from no source is never stale', async () => {
  const repo = await shop(
    { test: 'node --test' },
    {
      '.gitignore': 'dist\nlocal.js\n',
      'local.js': 'exports.port = 1;',
      'test/p.test.js': `${HEAD}test('port', () => assert.equal(require('../local.js').port, 1));`,
    },
  );
  assert.deepEqual(await verdicts(repo.write(days(60))), ['passed']);
});

for (const [name, scripts] of Object.entries({
  'the test script': { test: 'no-such-linter; node build.js && node --test' },
  'a pretest script': { pretest: 'npm run -s build', build: 'node build.js', test: 'eslint . && node --test' },
})) {
  test(`the build in ${name} runs on what is checked, outside the work tree`, async () => {
    const repo = await shop(scripts);
    assert.deepEqual(await verdicts(repo.write(days(60))), ['failed']);
    repo.git('add', '-A');
    assert.deepEqual(await verdicts(repo.write(days('15 + 15')), '--staged'), ['failed']);
    assert.deepEqual(await verdicts(repo), ['passed']);
    assert.equal(repo.read('dist/shop.js'), days(30)['src/p.js']);
  });
}

test('a project that was never built is built, and a build that fails blocks', async () => {
  const repo = await shop({ test: 'node build.js && node --test' }, {}, { built: false });
  assert.deepEqual(await verdicts(cloneOf(repo), '--all'), ['passed']);
  const report = await repo.write({ 'build.js': 'throw new Error("no such entry");' }).json('check');
  assert.equal(report.findings[0].rule, 'test-failed');
  assert.match(`${report.findings[0].message} ${report.findings[0].detail}`, /node build.js.*no such entry/);
  assert.equal(repo.exists('dist'), false);
});

test('a build does not write to a large output folder of the work tree', async () => {
  const chunks = Object.fromEntries(Array.from({ length: 600 }, (_, at) => [`dist/${at}.js`, '']));
  const repo = await shop({ test: 'node build.js && node --test' }, chunks);
  assert.deepEqual(await verdicts(repo.write(days(60))), ['failed']);
  assert.equal(repo.read('dist/shop.js'), days(30)['src/p.js']);
});

test('output that is committed is built again too', async () => {
  const repo = await shop({ test: 'node build.js && node --test' }, { '.gitignore': '' });
  assert.deepEqual(await verdicts(repo.write(days(60))), ['failed']);
});

test('no step of the script runs for tests that use no built file', async () => {
  const direct = { 'test/p.test.js': TEST.replace('dist/shop', 'src/p') };
  const repo = await shop({ test: 'tsc --noEmit && node build.js && node --test' }, direct, { built: false });
  const { stderr, stdout } = await repo.write(days('15 + 15')).ok('check');
  assert.match(stdout, /1 ran and passed/);
  assert.doesNotMatch(stderr, /building/);
});

const manifest = (scripts) => ({
  files: new Map([['package.json', 'id']]),
  read: () => [Buffer.from(JSON.stringify({ scripts }))],
});

test('the steps that may build are told from checks, runners and what follows', () => {
  const vitest = RUNNERS.find(({ name }) => name === 'vitest');
  for (const [scripts, expected] of [
    [{ test: 'tsc --noEmit && npx eslint . && vitest run && node after.js' }, []],
    [{ test: 'run-s lint build:* unit', lint: 'node l.js', 'build:a': 'tsc', unit: 'vitest' }, ['tsc']],
    [{ test: 'cross-env TZ=UTC npm run lint && env A=1 eslint . && tsc && vitest', lint: 'node l.js' }, ['tsc']],
    [{ test: 'cd web && npm run build && vitest' }, ['cd web && npm run build']],
    [{ test: 'node -e "a && b; c" && vitest' }, ['node -e "a && b; c"']],
    [{ pretest: 'docker compose up -d && make', test: 'node tools/all.js' }, ['make']],
    [{ test: 'jest', 'pretest:ui': 'vite build', 'test:ui': 'vitest' }, ['vite build']],
  ])
    assert.deepEqual(
      stepsAround(manifest(scripts), '', vitest).preparing.map(({ line }) => line),
      expected,
    );
});

test('tsc is no build where its config says that it writes nothing', () => {
  const files = {
    'package.json': { scripts: { test: 'tsc && tsc -p spec.json && tsc -p out.json && node --test' } },
    'tsconfig.json': { compilerOptions: { noEmit: true } },
    'spec.json': { extends: './tsconfig.json' },
    'out.json': { extends: './tsconfig.json', compilerOptions: { noEmit: false } },
  };
  const read = (paths) => paths.map((path) => Buffer.from(JSON.stringify(files[path])));
  const adapter = RUNNERS.find(({ name }) => name === 'node-test');
  const { preparing } = stepsAround({ files: new Map(Object.entries(files)), read }, '', adapter);
  assert.deepEqual(
    preparing.map(({ line }) => line),
    ['tsc -p out.json'],
  );
});

test('a test that asks git about the project passes in the copy, and cannot harm the repository', async () => {
  const body = `const git = (line) => String(require('node:child_process').execSync('git ' + line)).trim();
    assert.match(git('ls-files'), /^src\\/new.js$/m);
    assert.deepEqual([git('branch --show-current'), git('describe --tags'), git('remote')], ['main', 'v1', '']);
    git('commit -qm wrecked'); git('tag -d v1'); git('reflog expire --expire=now --all'); git('gc -q --prune=now');`;
  const repo = await shop(
    {},
    { 'test/p.test.js': `${HEAD}test('git', () => { if (!process.env.ASK) return; ${body} });` },
  );
  repo.git('tag', 'v1');
  repo.git('remote', 'add', 'origin', repo.root);
  repo.write({ 'src/new.js': '' }).git('add', '-A');
  repo.write({ 'untracked.txt': '' }).env.ASK = '1';
  const state = () => [repo.git('show-ref'), repo.git('status', '--porcelain'), repo.git('fsck', '--no-dangling')];
  const before = state();
  for (const _ of ['new', 'reused']) assert.deepEqual(await verdicts(repo, '--staged', '--all'), ['passed']);
  assert.deepEqual(state(), before);
});
