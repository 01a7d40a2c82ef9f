import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { agentIn, hook, PROTOCOLS, SILENCE } from '../../support/agents.ts';
import { drop, FEE_TEST, fees } from '../../support/fees.ts';
import { BUNDLE, createFolder } from '../../support/repo.ts';

const WAYS_OUT = /mend the code.*tell (the person|you)/s;

for (const [name, protocol] of Object.entries(PROTOCOLS)) {
  test(`${name} is refused, told, sent back and then let go, each in its own words`, async () => {
    const repo = fees();
    const agent = agentIn(repo, name);
    assert.deepEqual([await agent.start(), await agent.shell('git status')], [SILENCE, SILENCE]);
    const heard = [
      await agent.shell('git commit --no-verify -m x'),
      await agent.edit('.git/hooks/pre-commit', assert.fail),
      await agent.declare(assert.fail),
      await agent.edit('knowledge-base/intents/INTENT-001.md', assert.fail),
      await agent.edit(FEE_TEST, () => drop(repo, 9)),
      await agent.end(),
    ];
    const asking = ['codex', 'cursor'].includes(name) ? 'deny' : 'ask';
    assert.deepEqual(
      heard.map(({ kind }) => kind),
      ['deny', 'deny', asking, asking, 'tell', 'continue'],
    );
    for (const { text } of heard) assert.match(text, WAYS_OUT);
    if (asking === 'deny') assert.match(heard[2].text, /cannot ask them here/);
    for (const { text } of heard.slice(4))
      assert.match(text, /weaker {2}small orders pay[\s\S]*- +assert.equal\(fee\(9\), 2\)/);

    // Some agents announce the text that sends them back as a new prompt.
    await agent.start();
    const { kind, notice } = await agent.end();
    assert.equal(kind, undefined);
    assert.match(notice, /stopped with 1 finding open[\s\S]*small orders pay/);
  });

  test(`${name} goes on after a malformed event or an error, and the person is told`, async () => {
    const repo = fees().write({ 'knowledge-base/settings.json': '{ "gates": ' });
    const noCommand = protocol.before(repo.root, [protocol.tools.shell('')[0], {}]);
    for (const input of [
      '',
      '{"hook',
      '[]',
      '{}',
      { hook_event_name: 'Dusk' },
      noCommand,
      protocol.end(repo.root, 0),
    ]) {
      const { reply, stderr } = await hook(repo, input, name);
      const { kind, notice } = protocol.hears(reply, 'end', stderr);
      assert.equal(kind, undefined);
      assert.match(notice, /troth checked nothing: \S/);
    }
  });

  test(`the bundle answers ${name} as the source does, also behind a byte order mark`, async () => {
    const repo = fees();
    for (const command of ['ls', 'git commit -n']) {
      const event = protocol.before(repo.root, protocol.tools.shell(command));
      const input = `\uFEFF${JSON.stringify(event)}\r\n`;
      const { exit, stdout } = repo.run(process.execPath, [join(BUNDLE, 'troth.cjs'), 'agent-hook', name], { input });
      assert.deepEqual([exit, JSON.parse(stdout || '{}')], [0, (await hook(repo, event, name)).reply]);
    }
  });
}

test('bad usage, and a folder with no repository, exit 0 and say that nothing was checked', async () => {
  const folder = createFolder();
  const end = PROTOCOLS.claude.end(folder.root, 0);
  for (const [args, cause] of [
    [['clod'], /clod/],
    [[], /AGENT/],
    [['claude', '--fast'], /--fast/],
    [['claude'], /not in a git repository/],
  ])
    assert.match((await hook(folder, end, ...args)).reply.systemMessage, cause);
});

test("Cursor and Copilot get their own words from Claude Code's hook, unless they have a hook of their own", async () => {
  const repo = fees();
  const call = ['Bash', { command: 'git commit -n' }];
  const copilot = {
    hook_event_name: 'PreToolUse',
    session_id: 's',
    timestamp: '2026',
    cwd: repo.root,
    tool_name: call[0],
    tool_input: call[1],
  };
  const answers = async () => [
    (await hook(repo, PROTOCOLS.cursor.before(repo.root, call), 'claude')).reply.permission,
    (await hook(repo, copilot, 'claude')).reply.permissionDecision,
  ];
  assert.deepEqual(await answers(), ['deny', 'deny']);
  await repo.ok('init', '--hooks', 'none', '--for', 'cursor', 'copilot');
  assert.deepEqual(await answers(), ['allow', undefined]);
});

test('where Claude Code shows no prompts, declaring is denied', async () => {
  const repo = fees();
  const event = {
    ...PROTOCOLS.claude.before(repo.root, PROTOCOLS.claude.tools.declare()),
    permission_mode: 'bypassPermissions',
  };
  assert.equal((await hook(repo, event, 'claude')).reply.hookSpecificOutput.permissionDecision, 'deny');
});

test('a turn that the person has aborted is not sent back', async () => {
  const repo = drop(fees(), 9);
  assert.deepEqual(
    (await hook(repo, { ...PROTOCOLS.cursor.end(repo.root, 0), status: 'aborted' }, 'cursor')).reply,
    {},
  );
});
