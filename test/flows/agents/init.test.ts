import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { parse } from 'yaml';
import { createRepo } from '../../support/repo.ts';

const init = (repo) => repo.troth('init', '--agents', '--hooks', 'none');

test('the block is added and refreshed with every other byte kept', async () => {
  const before = Buffer.from([0xef, 0xbb, 0xbf, ...Buffer.from('# Ours\r\n\r\nCaf'), 0xe9, 13, 10]);
  const repo = createRepo({ 'AGENTS.md': before });
  await init(repo);
  const written = readFileSync(repo.path('AGENTS.md'));
  assert.deepEqual(written.subarray(0, before.length), before);
  assert.match(String(written), /troth context <files>[\s\S]*ask a person[\s\S]*troth:end -->\r\n$/);

  const edited = Buffer.concat([written, Buffer.from('After')]);
  repo.write({ 'AGENTS.md': Buffer.from(edited.toString('latin1').replace('ask a person', 'go on'), 'latin1') });
  await init(repo);
  assert.deepEqual(readFileSync(repo.path('AGENTS.md')), edited);
});

test('the MCP entry joins the servers that are there, and uses the copy that the project has', async () => {
  const repo = createRepo({
    '.mcp.json': '{\n\t"mcpServers": {\n\t\t"other": { "command": "x" }\n\t}\n}\n',
    'node_modules/troth/package.json': {},
  });
  await init(repo);
  assert.deepEqual(JSON.parse(repo.read('.mcp.json')).mcpServers, {
    other: { command: 'x' },
    troth: { command: 'npx', args: ['--no', 'troth', 'mcp'] },
  });
});

test('each skill follows the Agent Skills format, and an edited one is kept', async () => {
  const repo = createRepo({ '.agents/skills/troth-review/SKILL.md': 'Ours', 'CLAUDE.md': '' });
  await init(repo);
  assert.equal(repo.read('.agents/skills/troth-review/SKILL.md'), 'Ours');
  const names = readdirSync(repo.path('.claude/skills'));
  assert.equal(names.length, 4);
  for (const name of names) {
    const head = parse(repo.read(`.claude/skills/${name}/SKILL.md`).split('---\n')[1]);
    assert.equal(head.name, name);
    assert.match(head.description, /^.{1,1024}$/);
  }
});

test('a broken marker or config stops it before any of its files is written', async () => {
  for (const [files, message] of [
    [{ 'AGENTS.md': '<!-- troth:begin -->\nOurs\n' }, /do not make one pair/],
    [{ '.mcp.json': '{\n"mcpServers": [] }' }, /\.mcp\.json:2 /],
  ]) {
    const repo = createRepo(files);
    const { exit, stderr } = await init(repo);
    assert.deepEqual([exit, repo.exists('.agents')], [2, false]);
    assert.match(stderr, message);
  }
});

test('a block at the top is still found after an editor adds a byte order mark', async () => {
  const repo = createRepo();
  await init(repo);
  const saved = `\uFEFF${repo.read('AGENTS.md')}`;
  const { exit } = await init(repo.write({ 'AGENTS.md': saved }));
  assert.deepEqual([exit, repo.read('AGENTS.md')], [0, saved]);
});
