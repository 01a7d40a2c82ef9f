import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { parse as parseToml } from 'smol-toml';
import { parse } from 'yaml';
import { decode } from '../../../lib/base/text.ts';
import { readJson } from '../../../schemas/json.ts';
import { PROTOCOLS } from '../../support/agents.ts';
import { BUNDLE, createRepo } from '../../support/repo.ts';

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

const ALL = ['--for', 'claude', 'codex', 'gemini', 'copilot', 'cursor'];
const HOOK_FILES = {
  claude: '.claude/settings.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
  copilot: '.github/hooks/troth.json',
  cursor: '.cursor/hooks.json',
};

/** Every file and folder but git's and the knowledge base. */
const contents = (repo) =>
  Object.fromEntries(
    readdirSync(repo.root, { recursive: true })
      .filter((path) => !/^(\.git|knowledge-base)(\/|$)/.test(path))
      .map((path) => [path, statSync(repo.path(path)).isFile() ? readFileSync(repo.path(path), 'latin1') : null]),
  );

test('only the agents that a project uses get files, each where it reads them', async () => {
  const repo = createRepo({
    'CLAUDE.md': '# Ours\n',
    '.gemini/styleguide.md': '',
    '.codex/config.toml': 'model = "m"\n',
  });
  assert.deepEqual((await repo.json('init', '--agents', '--hooks', 'none')).agents, ['claude', 'codex', 'gemini']);
  for (const path of ['CLAUDE.md', 'GEMINI.md', 'AGENTS.md']) assert.match(repo.read(path), /Every test is a promise/);
  const server = { command: 'troth', args: ['mcp'] };
  assert.deepEqual(JSON.parse(repo.read('.gemini/settings.json')).mcpServers.troth, server);
  assert.deepEqual({ ...parseToml(repo.read('.codex/config.toml')).mcp_servers.troth }, server);
  assert.deepEqual([repo.exists('.cursor'), repo.exists('.github')], [false, false]);
  repo.write({ '.cursorrules': '' });
  assert.match((await repo.troth('doctor')).stdout, /hooks for Codex[\s\S]*Cursor is used here/);
});

test('an agent that is given AGENTS.md already gets no second copy, and a new CLAUDE.md hides none of it', async () => {
  const files = { 'CLAUDE.md': 'See @AGENTS.md\n', '.gemini/settings.json': { context: { fileName: ['AGENTS.md'] } } };
  const repo = createRepo(files);
  await init(repo);
  assert.deepEqual([repo.read('CLAUDE.md'), repo.exists('GEMINI.md')], [files['CLAUDE.md'], false]);
  const bare = createRepo({ '.claude/commands/a.md': '' });
  await init(bare);
  assert.match(bare.read('CLAUDE.md'), /^@AGENTS.md$/m);
  const linked = createRepo({ 'AGENTS.md': '# Ours\n' });
  symlinkSync('AGENTS.md', linked.path('CLAUDE.md'));
  await init(linked);
  assert.match(linked.read('CLAUDE.md'), /^# Ours[\s\S]*Every test is a promise/);
});

const OTHER = '{ "matcher": "Edit", "hooks": [{ "type": "command", "command": "fmt" }] }';
const SAVED_AS = {
  'no file': undefined,
  'an empty file': '',
  'an empty object': '{}',
  'empty sections': '{\n  "hooks": { "Stop": [], "stop": [ ] },\n  "mcpServers": {\n  }\n}\n',
  'one line': `{"version":1,"hooks":{"PreToolUse":[${OTHER}]}}`,
  'tabs, CRLF and a byte order mark': `\uFEFF{\r\n\t"hooks": {\r\n\t\t"PreToolUse": [\r\n\t\t\t${OTHER}\r\n\t\t]\r\n\t}\r\n}\r\n`,
  'comments and trailing commas': `// Ours\n{\n    "hooks": {\n        "Stop": [\n            // none yet\n        ], /* a, b */\n    },\n    "a": 1 // é, last \n}`,
  'UTF-16': Buffer.from('\uFEFF{\r\n  "a": 1\r\n}\r\n', 'utf16le'),
};

for (const [title, text] of Object.entries(SAVED_AS))
  test(`settings are joined, a second run changes nothing, and uninstall restores the bytes: ${title}`, async () => {
    const paths = [...Object.values(HOOK_FILES), '.mcp.json', '.cursor/mcp.json'];
    const others = {
      'CLAUDE.md': '# Ours\r\n\r\nNo end',
      'AGENTS.md': '',
      '.codex/config.toml': '# Ours\r\n[mcp_servers.a]\r\ncommand = "a"',
    };
    const repo = createRepo(
      text === undefined ? {} : { ...others, ...Object.fromEntries(paths.map((path) => [path, text])) },
    );
    const before = contents(repo);
    await repo.ok('init', '--hooks', 'none', ...ALL);
    for (const [name, path] of Object.entries(HOOK_FILES)) {
      const { value } = readJson(decode(readFileSync(repo.path(path))));
      assert.equal(
        JSON.stringify(value.data.hooks).match(new RegExp(`"(command|bash)":"troth agent-hook ${name}`, 'g')).length,
        4,
      );
    }
    assert.deepEqual((await repo.json('init', '--hooks', 'none', ...ALL)).agent_files, []);
    await repo.ok('uninstall');
    assert.deepEqual(contents(repo), before);
  });

test('in another clone, uninstall keeps what was there and what was added since', async () => {
  const settings = `{\n  // Ours\n  "hooks": {\n    "PreToolUse": [\n      ${OTHER} // fast\n    ]\n  }\n}\n`;
  const repo = createRepo({ '.claude/settings.json': settings, 'AGENTS.md': '# Ours\n' });
  await init(repo);
  repo.write({
    '.git/troth': null,
    'AGENTS.md': `${repo.read('AGENTS.md')}\nLater\n`,
    '.agents/skills/troth-review/SKILL.md': 'Ours',
  });
  repo.replace('.claude/settings.json', '// Ours', '"model": "m", // Ours');
  assert.match((await repo.ok('uninstall')).stderr, /troth-review\/SKILL.md stays/);
  assert.equal(repo.read('.claude/settings.json'), settings.replace('// Ours', '"model": "m", // Ours'));
  assert.equal(repo.read('AGENTS.md'), '# Ours\n\nLater\n');
});

test('each command that is written reaches troth, and none stops an agent where troth is missing', async () => {
  const repo = createRepo({ 'node_modules/troth/package.json': {}, 'src/a.js': '' });
  symlinkSync(BUNDLE, repo.path('node_modules/troth/dist'));
  await repo.ok('init', '--hooks', 'none', ...ALL);
  const runAll = () =>
    Object.entries(HOOK_FILES).map(([name, path]) => {
      const { hooks } = JSON.parse(repo.read(path));
      const [entry] = hooks.PreToolUse ?? hooks.BeforeTool ?? hooks.preToolUse;
      const call = PROTOCOLS[name].tools.shell('git commit -n');
      assert.match(call[0], new RegExp(entry.matcher));
      const { command, bash } = entry.hooks?.[0] ?? entry;
      // The event comes from a file, since a troth that is missing would not read a pipe.
      repo.write({ '.git/event': PROTOCOLS[name].before(repo.root, call) });
      const cwd = repo.path(['claude', 'codex'].includes(name) ? 'src' : '');
      return repo.run('sh', ['-c', `exec <"$0"; ${command ?? bash}`, repo.path('.git/event')], {
        cwd,
        env: { CLAUDE_PROJECT_DIR: repo.root },
      });
    });
  for (const { stdout } of runAll()) assert.match(stdout, /"deny"/);
  repo.write({ node_modules: null });
  const outcomes = runAll();
  assert.deepEqual(
    outcomes.map(({ exit }) => exit),
    [0, 0, 0, 0, 1],
  );
  assert.deepEqual(
    outcomes.map(({ stdout }) => /nothing was checked/.test(stdout)),
    [true, true, false, true, false],
  );
});
