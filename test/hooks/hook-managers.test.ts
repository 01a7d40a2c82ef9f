import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { HOOKS } from '../../lib/base/vocabulary/hooks.ts';
import { addCall, removeBlocks } from '../../lib/flows/hooks/blocks.ts';
import {
  ARTIFACT,
  addRemote,
  anotherSpec,
  assertRefused,
  quick,
  redefine,
  shopFiles,
  subjects,
  writeScript,
} from '../support/hooked.ts';
import { BUNDLE, CHECKOUT, createFolder, createRepo } from '../support/repo.ts';
import { findProgram, needs } from '../support/tools.ts';

const project = (files = {}) => quick(createRepo({ ...shopFiles(), ...files }));

function contentsOf(repo, folder) {
  const paths = readdirSync(repo.path(folder), { recursive: true }).map((name) => repo.path(join(folder, name)));
  const files = paths.filter((path) => statSync(path).isFile()).sort();
  return files.map((path) => [path, statSync(path).mode, readFileSync(path, 'latin1')]);
}

function turnHuskyOn(repo) {
  repo.run(process.execPath, [join(CHECKOUT, 'node_modules/husky/bin.js')]);
  return repo;
}

const faults = async (repo) => (await repo.json('doctor')).checks.filter(({ status }) => status === 'fault');

/** Commits, amends and pushes through whatever manager is there. Gives what the first commit and the push printed. */
async function goThroughEveryHook(repo) {
  assert.deepEqual(await faults(repo), []);
  const first = repo.tryCommit('Start');
  repo.write(anotherSpec(2)).git('add', '-A');
  repo.git('commit', '--amend', '--no-edit');
  assert.deepEqual(subjects(repo), [ARTIFACT, 'Start'], first.output);
  addRemote(repo);
  const pushed = repo.tryGit('push', '-u', 'origin', 'main');
  assert.equal(pushed.exit, 0, pushed.output);
  repo.git('switch', '-c', 'sneaky');
  assertRefused(repo.write({ 'test/price.test.js': null }).tryCommit());
  repo.git('commit', '--no-verify', '-m', 'Sneak');
  repo.git('switch', 'main');
  assertRefused(repo.tryGit('push', 'origin', 'main', 'sneaky'));
  return first.output + pushed.output;
}

test('under husky, no earlier line can skip troth or eat its input, and uninstall restores every byte', async () => {
  const repo = project({
    '.husky/pre-commit': Buffer.from('# caf\xe9\necho lint ran\ntest ! -f fail\nexit 0', 'latin1'),
    '.husky/pre-push': '#!/bin/sh\nwhile read -r ref rest; do echo "saw $ref"; done\nexit 0\n',
    '.husky/commit-msg': '',
  });
  const before = contentsOf(turnHuskyOn(repo), '.husky');
  assert.equal((await repo.json('init')).hooks.manager, 'husky');
  await repo.ok('init');
  assert.match(
    await goThroughEveryHook(repo),
    /^lint ran\n!.*\n✓ troth[^\n]*\ntroth: committed[\s\S]*saw refs\/heads\/main\n/,
  );
  assertRefused(repo.write({ fail: '' }).tryCommit(), /^lint ran\nhusky - pre-commit script failed/);
  assert.match((await repo.troth('init', '--hooks', 'plain')).stderr, /husky is on here/);

  await repo.ok('uninstall');
  assert.deepEqual(contentsOf(repo, '.husky'), before);
  assert.deepEqual([repo.exists('knowledge-base/settings.json'), repo.exists('.git/troth')], [true, false]);
});

test('taking the call out of any script gives that script back', () => {
  const line = fc.constantFrom('#!/bin/sh', '. "$(dirname "$0")/_/husky.sh"', 'exit 0', '', 'echo \xe9\r', '# note');
  const script = fc.option(
    fc.array(line).map((lines) => lines.join('\n')),
    { nil: undefined },
  );
  fc.assert(
    fc.property(script, fc.constantFrom(...HOOKS), (text, hook) => {
      const both = addCall(addCall(text, 'wéb/', hook), '.', hook);
      assert.equal(removeBlocks(removeBlocks(both, '.'), 'wéb/'), text);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('plain hooks in any language still run, under their own names, and come back as they were', async () => {
  const repo = writeScript(project(), '.git/hooks/pre-push', '#!/usr/bin/env node\nprocess.stdin.pipe(process.stderr)');
  writeScript(repo, '.git/hooks/any', '#!/bin/sh\necho "as $(basename "$0")"\nexit 0\n');
  symlinkSync('any', repo.path('.git/hooks/pre-commit'));
  repo.write({ '.git/hooks/post-commit': 'not executable', '.git/hooks/package.json': {} });
  const before = contentsOf(repo, '.git/hooks');
  await repo.ok('init');
  assert.match(await goThroughEveryHook(repo), /^as pre-commit\n!.*\n✓ troth[\s\S]*refs\/heads\/main \w{40} refs/);
  await repo.ok('uninstall');
  assert.deepEqual(contentsOf(repo, '.git/hooks'), before);
  assert.match((await repo.ok('uninstall')).stdout, /no hook calls troth/);
});

test('a hooks folder that other repositories share is never written to', async () => {
  const [repo, shared] = [project(), createFolder()];
  repo.git('config', 'core.hooksPath', shared.root);
  assert.match((await repo.troth('init')).stderr, /other repositories share/);
  assert.deepEqual(readdirSync(shared.root), []);
});

test('troth works as a lint-staged task', async () => {
  const repo = project({ '.lintstagedrc.json': { '*': `node ${join(BUNDLE, 'troth.mjs')} check --staged` } }).commit();
  redefine(repo).git('add', '-A');
  assertRefused(repo.run(process.execPath, [join(CHECKOUT, 'node_modules/lint-staged/bin/lint-staged.js')]));
  assert.equal((await repo.troth('check', 'src/price.js')).exit, 2);
});

const LINT = 'pre-commit:\n  commands:\n    zz-lint:\n      run: echo lint ran';

test('under lefthook, troth runs last, and also where lefthook sees no files', needs('lefthook'), async () => {
  const repo = project({ 'lefthook.yml': LINT });
  repo.env.PATH += delimiter + dirname(findProgram('lefthook'));
  assert.match((await repo.ok('init')).stderr, /lefthook install/);
  assert.equal((await faults(repo))[0].fix, 'lefthook install');
  repo.run('lefthook', ['install']);
  assert.match(await goThroughEveryHook(repo), /lint ran[\s\S]*✓ troth/);
  await repo.ok('uninstall');
  assert.deepEqual([repo.read('lefthook.yml'), repo.exists('.troth')], [LINT, false]);
});

test("lefthook's own `extends` list is added to, and a form that troth cannot edit is left to the user", async () => {
  const list = `extends:\n    - other.yml\n${LINT}\n`;
  const repo = project({ 'lefthook.yml': list });
  await repo.ok('init');
  assert.match(repo.read('lefthook.yml'), /^extends:\n#.*\n {4}- .troth\/lefthook.yml\n#.*\n {4}- other.yml/);
  await repo.ok('uninstall');
  assert.equal(repo.read('lefthook.yml'), list);
  const { stderr } = await repo.write({ 'lefthook.yml': null, 'lefthook.toml': '' }).ok('init');
  assert.match(stderr, /add .troth\/lefthook.yml to "extends" in lefthook.toml/);
});

test('under the pre-commit framework, troth runs and outlives a reinstall', needs('pre-commit'), async () => {
  const hook = { id: 'lint', name: 'lint ran', entry: 'true', language: 'system' };
  const repo = project({ '.pre-commit-config.yaml': { repos: [{ repo: 'local', hooks: [hook] }] } });
  repo.env.PRE_COMMIT_HOME = repo.path('.git/pre-commit-home');
  const install = (type) => assert.equal(repo.run(findProgram('pre-commit'), ['install', '-t', type]).exit, 0);
  install('pre-commit');
  const own = repo.read('.git/hooks/pre-commit');
  assert.equal((await repo.json('init')).hooks.manager, 'pre-commit');
  install('pre-push');
  assert.match(await goThroughEveryHook(repo), /✓ troth[\s\S]*lint ran/);
  await repo.ok('uninstall');
  assert.deepEqual(
    [readdirSync(repo.path('.git/hooks')), repo.read('.git/hooks/pre-commit')],
    [['pre-commit', 'pre-push'], own],
  );
});

test('doctor says so in a new work tree, where husky runs no hook', async () => {
  const repo = turnHuskyOn(project());
  await repo.ok('init');
  const home = createFolder();
  repo.commit().git('worktree', 'add', home.path('new'));
  assert.equal((await faults(quick(createFolder({}, home.path('new')))))[0].fix, 'npx husky');
});
