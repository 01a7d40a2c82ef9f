import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { git } from '../../lib/repo/git/git.ts';
import { asWriter } from '../../lib/repo/writers.ts';
import { COMMANDS } from '../../scripts/support/cli/commands.ts';
import { callTool } from '../../scripts/support/mcp/calls.ts';
import { openProject } from '../../scripts/support/open-project.ts';
import { BUNDLE, createFolder, createRepo } from '../support/repo.ts';

const TROTH = join(BUNDLE, 'troth.cjs');
const start = (repo, ...args) =>
  promisify(execFile)(process.execPath, [TROTH, ...args], { cwd: repo.root, env: repo.env });
const specNames = (repo) => readdirSync(repo.path('knowledge-base/specs/features')).sort();
const specIds = (repo) => specNames(repo).map((name) => name.slice(0, 8));
const FOUR = ['1', '2', '3', '4'];

test('edits to one spec from several processes at once all land', async () => {
  const repo = createRepo();
  await repo.ok('spec', 'new', '--title', 'A', '--behavior', ...FOUR);
  await Promise.all(FOUR.map((n) => start(repo, 'spec', 'set-state', `BEH-00${n}`, 'confirmed')));
  assert.equal(repo.read('knowledge-base/specs/features/SPEC-001-a.md').match(/state: confirmed/g).length, 4);
  assert.deepEqual(
    readdirSync(repo.path('.git')).filter((name) => name.startsWith('troth-writer')),
    [],
  );
});

test('new records made at once get ids of their own, with git or without', async () => {
  for (const repo of [createRepo(), createFolder()]) {
    await Promise.all(FOUR.map((n) => repo.ok('spec', 'new', '--title', `T${n}`)));
    assert.deepEqual(
      specIds(repo),
      FOUR.map((n) => `SPEC-00${n}`),
    );
  }
});

test('MCP tools take the same lock', async () => {
  const repo = createRepo();
  await repo.ok('spec', 'new', '--title', 'A', '--behavior', 'B');
  const declare = (n) =>
    callTool(COMMANDS, repo.root, repo.env, 'declare_intent', {
      behavior: ['BEH-001'],
      rationale: `Prices went up by ${n}`,
      approver: 'A',
    });
  for (const { isError, text } of await Promise.all(FOUR.map(declare))) assert.equal(isError, false, text);
  assert.equal(new Set(readdirSync(repo.path('knowledge-base/intents')).map((name) => name.slice(0, 10))).size, 4);
});

test('a dead holder does not keep the lock, even when its id has gone to another process', async () => {
  const repo = createRepo();
  const dead = repo.run(process.execPath, ['-p', 'process.pid']).stdout.trim();
  repo.write({ [`.git/troth-writer.${dead}`]: '' });
  if (process.platform === 'linux') repo.write({ [`.git/troth-writer.${process.ppid}`]: '-1' });
  assert.equal((await repo.ok('spec', 'new', '--title', 'A')).stderr, '');
});

test("a hook that a writer's git starts may write too", async () => {
  const repo = createRepo({ a: '' });
  repo.write({ '.git/hooks/pre-commit': `#!/bin/sh\n"${process.execPath}" "${TROTH}" spec new --title Hook\n` });
  chmodSync(repo.path('.git/hooks/pre-commit'), 0o755);
  await asWriter(openProject({ cwd: repo.root, env: repo.env }), { rereads: false }, async ({ repository }) =>
    git(repository, ['commit', '--allow-empty', '-m', 'A']),
  );
  assert.deepEqual(specNames(repo), ['SPEC-001-hook.md']);
});

test('a test run keeps no writer waiting, and its command reads again what that writer changed', async () => {
  const signals = createFolder();
  const [running, done] = ['running', 'done'].map((name) => JSON.stringify(signals.path(name)));
  const repo = createRepo({
    'package.json': { type: 'module', scripts: { test: 'node --test' } },
    'test/slow.test.js': `import fs from 'node:fs';
import { test } from 'node:test';
test('waits', async () => {
  fs.writeFileSync(${running}, '');
  if (!fs.existsSync(${running})) throw new Error('lost');
  while (!fs.existsSync(${done})) await new Promise((resolve) => setTimeout(resolve, 20));
});
`,
  }).commit();
  let hasEnded = false;
  const adopting = repo.ok('spec', 'adopt', 'test', '--accept').finally(() => (hasEnded = true));
  while (!signals.exists('running') && !hasEnded) await sleep(20);
  await repo.ok('spec', 'new', '--title', 'Meanwhile', '--behavior', 'B').finally(() => signals.write({ done: '' }));
  assert.match((await adopting).stdout, /BEH-002 +accepted/);
  assert.deepEqual(specIds(repo), ['SPEC-001', 'SPEC-002']);
});

test('--out replaces an earlier report or an empty file, and nothing else', async () => {
  const mine = {
    'src/p.js': 'export const days = () => 30;\n',
    'index.html': '<!doctype html>\n<title>Shop</title>\n',
  };
  const repo = createRepo({ ...mine, 'empty.html': '' }).commit();
  for (const [path, text] of Object.entries(mine)) {
    const { exit, stderr } = await repo.troth('report', '--out', path);
    assert.deepEqual([exit, repo.read(path)], [2, text]);
    assert.match(stderr, /will not replace .*: it is not a report/);
  }
  for (const path of ['empty.html', 'new.html', 'new.html']) await repo.ok('report', '--out', path);
});

test('--force does not let a doctrine graph replace a file of another kind', async () => {
  const repo = createRepo({ 'compose.yaml': 'services: {}\n' });
  const { stderr } = await repo.troth('doctrine', 'extract', '--out', 'compose.yaml', '--force');
  assert.match(stderr, /it is not a doctrine graph/);
  assert.equal(repo.read('compose.yaml'), 'services: {}\n');
});
