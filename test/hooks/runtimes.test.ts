// The bare bundle, with no node_modules, and a PATH that holds only git, sh, two small tools and one runtime.
import assert from 'node:assert/strict';
import { readdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  ARTIFACT,
  anotherSpec,
  assertRefused,
  clone,
  priceText,
  quick,
  redefine,
  shopFiles,
  subjects,
} from '../support/hooked.ts';
import { BUNDLE, CHECKOUT, createFolder, createRepo } from '../support/repo.ts';
import { findProgram, needs } from '../support/tools.ts';

const RUNTIMES = {
  'this Node': { name: 'node', program: process.execPath, adapter: 'node-test' },
  'a current Node': { name: 'node', tool: 'node-current', adapter: 'node-test' },
  Deno: { name: 'deno', tool: 'deno', adapter: 'deno', flags: ['run', '--allow-all'] },
  Bun: { name: 'bun', tool: 'bun', adapter: 'bun' },
};

function barePath(name, program) {
  const bin = createFolder();
  for (const tool of ['git', 'sh', 'cat', 'dirname'])
    symlinkSync(bin.run('sh', ['-c', `command -v ${tool}`]).stdout.trim(), bin.path(tool));
  symlinkSync(program, bin.path(name));
  return bin.root;
}

async function vendored(adapter) {
  const origin = quick(createRepo({ ...shopFiles(adapter), '.gitignore': 'dist\n' }));
  await origin.ok('init', '--vendor', '--hooks', 'none');
  return origin.commit('Start');
}

/** npm's packages start with a script that needs Node. */
function binaryOf({ program, tool }) {
  if (program) return program;
  const found = realpathSync(findProgram(tool));
  return tool === 'deno' ? join(found, '..', 'deno') : found;
}

for (const [title, runtime] of Object.entries(RUNTIMES))
  test(
    `a teammate with a clone and ${title} turns the gates on with one command`,
    runtime.tool ? needs(runtime.tool) : {},
    async () => {
      const repo = clone(await vendored(runtime.adapter), '--config', 'core.autocrlf=true');
      Object.assign(repo.env, { PATH: barePath(runtime.name, binaryOf(runtime)), DENO_DIR: createFolder().root });
      const run = (command, ...args) => {
        const { exit, output } = repo.run(command, args);
        assert.equal(exit, 0, output);
        return output;
      };
      const troth = (...args) => run('sh', '.troth/troth', ...args);
      troth('init');

      assertRefused(repo.write({ 'src/price.js': priceText(7) }).tryCommit(), /its test failed/);
      assertRefused(redefine(repo).tryCommit(), /no new intent record/);
      troth('intent', 'new', '--behavior', 'BEH-001', '--rationale', 'Prices went up');
      repo.git('add', '-A');
      repo.write({ 'src/price.js': priceText(9) }).git('commit', '-m', 'Raise');
      repo.write(anotherSpec(2)).git('add', 'knowledge-base');
      repo.git('commit', '--amend', '--no-edit');
      assert.deepEqual(subjects(repo), [ARTIFACT, 'Raise', 'Start']);
      assert.match(repo.git('log', '-1', '--format=%B', 'HEAD~1'), /Intent: INTENT-001/);
      assert.match(run('git', 'push', 'origin', 'main:topic'), /✓ troth, refs\/heads\/topic/);
      assert.match(run(runtime.name, ...(runtime.flags ?? []), '.troth/bundle/spec.mjs', 'list'), /SPEC-002/);
      assert.equal(repo.git('status', '--short'), ' M src/price.js');

      repo.git('switch', '--force', '-c', 'side', 'origin/main');
      repo.write({ 'note.txt': '' }).git('add', '-A');
      repo.git('-c', 'core.hooksPath=none', 'commit', '-m', 'Note');
      assert.match(run('git', 'merge', 'main'), /✓ troth/);
    },
  );

test('the committed hook scripts work by themselves, and vendoring again leaves no old file', async () => {
  const repo = clone(await vendored('manual'));
  repo.git('config', 'core.hooksPath', '.troth/hooks');
  assertRefused(redefine(repo).tryCommit());
  repo.git('reset', '--hard');
  await repo.write({ '.troth/bundle/old.mjs': '' }).ok('init', '--vendor');
  assert.deepEqual([repo.exists('.troth/bundle/old.mjs'), repo.git('status', '--short')], [false, '']);
  assert.ok(!readdirSync(repo.path('.troth/bundle')).some((name) => name.endsWith('.map')));
});

test('a script runs under zx, with its arguments and exit code', () => {
  const repo = quick(createRepo(shopFiles('node-test')))
    .commit()
    .write({ 'src/price.js': priceText(7) });
  const zx = join(CHECKOUT, 'node_modules/zx/build/cli.js');
  const { exit, stdout } = repo.run(process.execPath, [zx, join(BUNDLE, 'check.mjs'), '--format', 'json']);
  assert.deepEqual([exit, JSON.parse(stdout).findings[0].rule], [1, 'test-failed']);
});

test('Deno needs only the permissions that the manual lists', needs('deno'), () => {
  const repo = redefine(quick(createRepo(shopFiles())).commit());
  const permissions = [
    '--allow-read',
    `--allow-write=.,${process.env.TMPDIR}`,
    '--allow-env',
    '--allow-sys=uid',
    '--allow-run=git',
  ];
  const args = ['run', '--no-prompt', ...permissions, join(BUNDLE, 'troth.mjs'), 'check'];
  assertRefused(repo.run(findProgram('deno'), args, { env: { DENO_DIR: createFolder().root } }));
});
