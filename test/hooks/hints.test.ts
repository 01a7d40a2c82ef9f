import assert from 'node:assert/strict';
import { chmodSync, cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { COMMANDS } from '../../scripts/support/cli/commands.ts';
import { COMMAND_NAMES } from '../../scripts/support/cli/hints.ts';
import { quick, redefine, shopFiles } from '../support/hooked.ts';
import { BUNDLE, createRepo } from '../support/repo.ts';

const project = () => quick(createRepo({ ...shopFiles(), '.gitignore': 'node_modules\n' }));

async function vendored() {
  const repo = project();
  await repo.ok('init', '--vendor');
  return repo.commit('Start');
}

async function installed() {
  const repo = project().write({ 'node_modules/troth/package.json': { name: 'troth', version: '1.0.0' } });
  cpSync(BUNDLE, repo.path('node_modules/troth/dist'), { recursive: true });
  chmodSync(repo.path('node_modules/troth/dist/troth.cjs'), 0o755);
  mkdirSync(repo.path('node_modules/.bin'));
  symlinkSync('../troth/dist/troth.cjs', repo.path('node_modules/.bin/troth'));
  repo.env.npm_config_offline = 'true';
  await repo.ok('init');
  return repo.commit('Start');
}

for (const [make, launcher, fromBelow] of [
  [vendored, 'sh .troth/troth', 'sh ../.troth/troth'],
  [installed, 'npx troth', 'npx troth'],
])
  test(`where troth is ${make.name}, the hints of hooks, errors and JSON run as printed`, async () => {
    const repo = redefine(await make());
    const inSource = (script) => repo.run('sh', ['-c', script], { cwd: repo.path('src') });
    assert.ok((await repo.json('check')).findings[0].fix.includes(`  ${launcher} intent new`));
    assert.ok((await repo.troth('spec', 'show', 'SPEC-099')).stderr.includes(`\n  ${launcher} spec list`));
    const hint = /If you meant it: {2}(.*)/.exec(inSource('git commit -am Raise').output)[1];
    assert.ok(hint.startsWith(`${fromBelow} intent new`), hint);
    assert.equal(inSource(hint.replace('…', 'Prices went up')).exit, 0);
    const unseen = inSource('git add -A .. && git commit --no-verify -m Raise').output;
    assert.match(inSource(/To check it: (.*)/.exec(unseen)[1]).output, /1 changed guarantee declared/);
  });

test("the user's own text is not rewritten, in titles or in diffs", async () => {
  const repo = await vendored();
  const title = 'troth check exits with 0';
  repo.replace('knowledge-base/specs/SPEC-001-price.md', /(?<=\n +title: ).*/, title).commit();
  repo.replace('test/price.test.js', 'price(), 2', 'price(), `run:  troth init`');
  for (const format of ['text', 'json', 'markdown', 'github']) {
    const { stdout } = await repo.troth('check', '--format', format);
    assert.deepEqual([...new Set(stdout.match(/\.troth\/troth \w+/g))], ['.troth/troth intent'], stdout);
  }
  const { output } = repo.tryCommit();
  assert.ok(output.includes(`✗ unknown  ${title}`) && output.includes('`run:  troth init`'), output);
  assert.doesNotMatch(output, /\.troth\/troth check/);
  assert.ok((await repo.ok('spec', 'show', 'SPEC-001')).stdout.includes(title));
  assert.doesNotMatch((await repo.ok('spec', 'show', 'SPEC-001')).stdout, /\.troth\/troth check/);
  assert.doesNotMatch((await repo.ok('completions', 'bash')).stdout, /\.troth/);
});

test('init --vendor finds no tests in its own bundle', async () => {
  const repo = quick(createRepo({ 'package.json': { scripts: { test: 'node --test' } }, 'pytest.ini': '' }));
  assert.match(
    (await repo.ok('init', '--vendor')).stdout,
    /Test runners +none found\n\nNext: {2}sh .troth\/troth spec new/,
  );
});

test('hints know every command', () => assert.deepEqual(COMMAND_NAMES.toSorted(), Object.keys(COMMANDS).sort()));
