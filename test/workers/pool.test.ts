import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { test } from 'node:test';
import * as z from 'zod/mini';
import { agentWorker } from '../../lib/workers/agents.ts';
import { quoted } from '../../lib/workers/prompt.ts';
import { describeRecord } from '../../lib/workers/record.ts';
import { listOf, text } from '../../schemas/fields.ts';
import { openProject } from '../../scripts/support/open-project.ts';
import { runProgram } from '../../scripts/support/run-program.ts';
import { openPool } from '../../scripts/support/workers.ts';
import { createRepo } from '../support/repo.ts';
import { fakeToken } from '../support/security.ts';
import { httpReply, scriptedWorker } from '../support/worker.ts';

const schema = z.object({ words: listOf(text) });
const GOOD = { words: ['fine'] };
const questions = (amount) => Array.from({ length: amount }, (_, n) => ({ label: `q${n}`, prompt: `Question ${n}.` }));
const reasons = (answers) => answers.map((answer) => answer.reason ?? 'ok');

function open(input, { repo = createRepo(), env = {}, confirm = undefined } = {}) {
  const io = { cwd: repo.root, env: { ...repo.env, ...env }, terminal: {}, stdout() {}, stderr() {}, confirm };
  return openPool(openProject(io), { yes: true, fresh: false, 'dry-run': false, ...input }, io);
}

async function served(t, script, input = {}, world = {}) {
  const worker = await scriptedWorker(t, script);
  const again = (more = {}) => open({ endpoint: worker.endpoint, model: 'm', ...input, ...more }, world);
  return { worker, again, pool: await again() };
}

test('calls overlap up to the limit and no further', async (t) => {
  // Nobody is answered until three are waiting, so a pool that made one call at a time would time out.
  let waiting = [];
  const script = (prompt) =>
    new Promise((resolve) => {
      waiting.push(() => resolve({ words: [/Question \d/.exec(prompt)[0]] }));
      if (waiting.length < 3) return;
      for (const release of waiting.reverse()) release();
      waiting = [];
    });
  const { pool } = await served(t, script, { concurrency: 3, timeout: 20 });
  const answers = await pool.ask(questions(6), schema);
  assert.deepEqual(
    answers.map((answer) => answer.value.words[0]),
    [0, 1, 2, 3, 4, 5].map((n) => `Question ${n}`),
  );
  assert.match(describeRecord(pool.record()), /^6 calls to m at http:\S+; up to 3 at once; 60 tokens\.$/);
});

test('JSON is found behind reasoning, in a fence or in a sentence', async (t) => {
  const json = JSON.stringify(GOOD);
  const replies = [
    `<think>{"words": []}</think>${json}`,
    `See {this}:\r\n\`\`\`json\r\n${json}\r\n\`\`\``,
    `So: ${json}.`,
  ];
  const { pool } = await served(t, () => replies.shift());
  for (const answer of await pool.ask(questions(3), schema)) assert.deepEqual(answer, { ok: true, value: GOOD });
});

test('garbage is sent back once with the objection, and never becomes an empty answer', async (t) => {
  const replies = ['no idea', GOOD, { error: 'overloaded' }, { error: 'overloaded' }, { words: 3 }, { words: [4] }];
  const { pool, worker } = await served(t, () => replies.shift(), { concurrency: 1 });
  assert.deepEqual(reasons(await pool.ask(questions(3), schema)), [
    'ok',
    'the reply does not fit the schema: "words" is missing',
    'the reply does not fit the schema: "words" must be text',
  ]);
  assert.match(worker.prompts[1], /could not be used: the reply holds no JSON/);
  assert.match(worker.prompts[0], /"required":\["words"\]/);
});

test('a silent worker times out, twice', async (t) => {
  const { pool } = await served(t, () => new Promise(() => {}), { timeout: 0.05 });
  assert.deepEqual(reasons(await pool.ask(questions(1), schema)), ['no answer within 0.05 s']);
  assert.equal(pool.record().calls.length, 2);
});

test('Retry-After is waited for, unless it is longer than the timeout', async (t) => {
  const tomorrow = new Date(Date.now() + 86_400_000).toUTCString();
  const replies = [httpReply(429, '', { 'retry-after': '1' }), GOOD, httpReply(503, '', { 'retry-after': tomorrow })];
  const { pool } = await served(t, () => replies.shift(), { concurrency: 1 });
  const answers = reasons(await pool.ask(questions(3), schema));
  assert.equal(answers[0], 'ok');
  assert.match(answers[2], /answered 503; it asks for a wait of \d+ s/);
  const [first, second, ...rest] = pool.record().calls;
  assert.ok(second.started_ms - first.ended_ms >= 999);
  assert.equal(rest.length, 1);
});

test('a refused prompt fails alone; a refused key stops the run and is not shown', async (t) => {
  const cut = JSON.stringify({ choices: [{ finish_reason: 'length', message: { content: '{' } }] });
  const denied = JSON.stringify({ error: { message: 'bad key open-sesame' } });
  const replies = [httpReply(400, 'too long'), httpReply(200, cut), httpReply(401, denied)];
  const world = { env: { TROTH_API_KEY: 'open-sesame' } };
  const { pool, worker } = await served(t, () => replies.shift(), { concurrency: 1 }, world);
  assert.deepEqual(reasons(await pool.ask(questions(4), schema)), [
    'the endpoint answered 400: too long',
    "the answer was cut off at the model's length limit",
    'the endpoint answered 401: bad key [key]',
    'the endpoint answered 401: bad key [key]',
  ]);
  assert.equal(worker.requests.length, 3);
  assert.equal(worker.requests[0].headers.authorization, 'Bearer open-sesame');
});

test('a server that is down, or never works, is soon given up', async (t) => {
  const { pool, worker, again } = await served(t, () => httpReply(500), { concurrency: 8 });
  await pool.ask(questions(40), schema);
  assert.ok(worker.prompts.length < 16);
  worker.close();
  const later = await again({ concurrency: 1 });
  assert.match(reasons(await later.ask(questions(5), schema))[4], /ECONNREFUSED/);
});

test('the budget holds, and the next run pays only for what is missing', async (t) => {
  const { pool, worker, again } = await served(t, () => GOOD, { 'max-calls': 3 }, { repo: createRepo() });
  assert.equal(reasons(await pool.ask(questions(5), schema))[3], 'the budget of 3 calls is spent (--max-calls)');
  const resumed = await again();
  assert.ok((await resumed.ask(questions(5), schema)).every((answer) => answer.ok));
  assert.match(describeRecord(resumed.record()), /^2 calls .* 3 earlier answers reused/);
  await (await again({ fresh: true })).ask(questions(1), schema);
  assert.equal(worker.prompts.length, 6);
});

test('nothing is sent in a dry run or without consent, which is asked once', async (t) => {
  const asked = [];
  const { pool, worker, again } = await served(t, () => GOOD, { yes: false });
  assert.match(reasons(await pool.ask(questions(1), schema))[0], /nobody agreed .*--yes/);
  const dry = await again({ 'dry-run': true, yes: true });
  await dry.ask(questions(2), schema);
  assert.match(describeRecord(dry.record()), /would send 2 prompts \(1 kB\) .* within 200 calls\.\n {2}q0 {2}1 kB/);
  assert.equal(worker.prompts.length, 0);

  const confirm = async (question) => asked.push(question) > 0;
  const agreed = await open({ endpoint: worker.endpoint, model: 'm', yes: false }, { confirm });
  await Promise.all([agreed.ask(questions(1), schema), agreed.ask(questions(2), schema)]);
  assert.equal(asked.length, 1);
  assert.match(asked[0], /to m at http.*at most 200 calls/);
});

test('an address, a base URL and a whole URL all reach the same path', async (t) => {
  const worker = await scriptedWorker(t, () => GOOD);
  for (const endpoint of [worker.endpoint.slice(0, -3), `${worker.endpoint}/`, `${worker.endpoint}/chat/completions`])
    await (await open({ endpoint, model: 'm' })).ask(questions(1), schema);
  assert.deepEqual(
    worker.requests.map((request) => request.url),
    Array(3).fill('/v1/chat/completions'),
  );
});

test('a program gets the prompt on stdin and its arguments as typed', async () => {
  const repo = createRepo({ 'my worker.sh': 'read -r line\nprintf \'{"words": ["%s", "%s"]}\' "$line" "$1"\n' });
  const ask = async (command, more = {}) =>
    (await (await open({ 'worker-command': command, ...more }, { repo })).ask(questions(1), schema))[0];
  assert.deepEqual((await ask('sh "my worker.sh" $HOME')).value.words, ['Question 0.', '$HOME']);
  assert.equal((await ask('sh -c "echo logged out >&2; exit 3"')).reason, 'the worker exited with 3: logged out');
  assert.equal((await ask('sleep 30', { timeout: 0.05 })).reason, 'no answer within 0.05 s');
  assert.match((await ask('./absent')).reason, /could not start/);
});

test('an agent runs read-only in an empty folder', async () => {
  const result = { type: 'result', is_error: false, result: JSON.stringify(GOOD), total_cost_usd: 0.25 };
  const outputs = { claude: [{ type: 'system' }, result], codex: GOOD, copilot: GOOD };
  const expected = {
    claude: /--tools {2}--strict-mcp-config/,
    codex: /--sandbox read-only/,
    copilot: /=write .*=shell/,
  };
  const repo = createRepo();
  // Only the stand-ins are on this PATH, and git, so that no real agent can start.
  const git = repo.run('sh', ['-c', 'command -v git']).stdout.trim();
  const standIn = (name, body) => {
    repo.write({ [`bin/${name}`]: `#!/bin/sh\n${body}\n` });
    chmodSync(repo.path(`bin/${name}`), 0o755);
  };
  standIn('git', `exec '${git}' "$@"`);
  const world = { repo, env: { PATH: repo.path('bin') } };
  for (const [agent, output] of Object.entries(outputs)) {
    standIn(agent, `echo "$@" in * > '${repo.path('seen')}'\nprintf %s '${JSON.stringify(output)}'`);
    const pool = await open({ agent, model: 'm' }, world);
    assert.deepEqual(await pool.ask(questions(1), schema), [{ ok: true, value: GOOD }]);
    assert.match(repo.read('seen'), expected[agent]);
    assert.match(repo.read('seen'), /--model=m in \*\n$/);
    assert.equal(describeRecord(pool.record()).endsWith('$0.25.'), agent === 'claude');
  }
  standIn('claude', `printf %s '${JSON.stringify({ ...result, is_error: true, result: 'Not logged in' })}'`);
  const pool = await open({ agent: 'claude' }, world);
  assert.deepEqual(reasons(await pool.ask(questions(1), schema)), ['claude failed: Not logged in']);
});

test('an agent gets the packet and nothing else', async () => {
  const repo = createRepo({
    'home/.codex/auth.json': '{}',
    'home/.codex/AGENTS.md': 'Mine',
    'home/.copilot/config.json': '{}',
    'home/.copilot/mcp-config.json': '{}',
    'home/.copilot/hooks/mine.json': '{}',
  });
  const prompt = 'import "@scope/pkg"; // @/etc/hosts @~/notes @"../../a b" @a/../../b';
  const standIn = `#!${process.execPath}
    const fs = require('node:fs');
    const [input, { env }] = [fs.readFileSync(0, 'utf8'), process];
    const home = env.CODEX_HOME ?? env.COPILOT_HOME;
    const seen = { input, env, args: process.argv.slice(2).join(' '), home: home && fs.readdirSync(home).sort() };
    fs.writeFileSync(${JSON.stringify(repo.path('seen'))}, JSON.stringify(seen));
    console.log(input);`;
  const seenBy = async (agent) => {
    chmodSync(repo.write({ [`bin/${agent}`]: standIn }).path(`bin/${agent}`), 0o755);
    // Only the stand-ins are on this PATH, so that no real agent can start.
    const project = { env: { PATH: repo.path('bin'), HOME: repo.path('home') }, runProgram };
    assert.equal((await agentWorker(project, agent).call(prompt, 60)).text.trim(), prompt);
    const seen = JSON.parse(repo.read('seen'));
    assert.deepEqual(seen.input.match(/@(?!\u2060)[\w/]*/g), ['@scope/pkg']);
    return seen;
  };
  const claude = await seenBy('claude');
  assert.match(claude.args, /--strict-mcp-config.* --safe-mode/);
  for (const name of ['ATTACHMENTS', 'CLAUDE_MDS', 'AUTO_MEMORY'])
    assert.equal(claude.env[`CLAUDE_CODE_DISABLE_${name}`], '1');
  const codex = await seenBy('codex');
  assert.match(codex.args, /--ignore-user-config -c features.shell_tool=false -c features.hooks=false/);
  assert.deepEqual(codex.home, ['auth.json']);
  const copilot = await seenBy('copilot');
  assert.match(copilot.args, /--available-tools=none/);
  assert.deepEqual(copilot.home, ['config.json', 'settings.json']);
  assert.ok(repo.exists('home/.codex/auth.json'));
});

test("an endpoint's content may be a list of chunks, whose reasoning is left out", async (t) => {
  const text = JSON.stringify(GOOD);
  const content = [
    { type: 'thinking', text: '{"wrong": 1}', thinking: [{ type: 'text', text: '{}' }] },
    { type: 'text', text: text.slice(0, 4) },
    { type: 'text', text: text.slice(4) },
  ];
  const { pool } = await served(t, () => httpReply(200, JSON.stringify({ choices: [{ message: { content } }] })));
  assert.deepEqual(await pool.ask(questions(1), schema), [{ ok: true, value: GOOD }]);
});

test('a prompt that the server cut to its context window is not judged', async (t) => {
  const reply = { choices: [{ message: { content: JSON.stringify(GOOD) } }], usage: { prompt_tokens: 4096 } };
  const { pool } = await served(t, () => httpReply(200, JSON.stringify(reply)));
  const [whole, cut] = await pool.ask(
    [1000, 6000].map((lines) => ({ label: 'code', prompt: 'total += price;\n'.repeat(lines) })),
    schema,
  );
  assert.equal(whole.ok, true);
  assert.match(cut.reason, /read only 4096 tokens/);
});

test('flags come before the environment, and that before the user config', async () => {
  const repo = createRepo({ 'home/troth/workers.json': '\ufeff{ "agent": "Codex", "model": "big", "max_calls": 7, }' });
  const home = { XDG_CONFIG_HOME: repo.path('home') };
  const chosen = async (input, env) => (await open(input, { repo, env }))?.record();
  assert.equal(await chosen({}, {}), undefined);
  assert.equal((await chosen({}, home)).worker, 'codex (big)');
  assert.equal((await chosen({}, home)).max_calls, 7);
  assert.equal((await chosen({}, { ...home, TROTH_AGENT: 'claude' })).worker, 'claude');
  assert.equal((await chosen({ agent: 'codex' }, { ...home, TROTH_AGENT: 'claude' })).worker, 'codex (big)');
  assert.equal(await chosen({ agent: 'none' }, home), undefined);
  repo.write({ 'home/troth/workers.json': '{\n"agnet": "codex" }' });
  await assert.rejects(chosen({}, home), /workers\.json:2 {2}unknown key "agnet"/);
  repo.write({ 'home/troth/workers.json': { version: 2 } });
  await assert.rejects(chosen({}, home), /format version 2 is newer/);
});

test('a choice that cannot work is refused with its cause', async () => {
  await assert.rejects(open({ agent: 'claude', 'worker-command': 'x' }), /names two workers/);
  await assert.rejects(open({ endpoint: 'http://localhost' }), /needs a model/);
  await assert.rejects(open({ endpoint: 'localhost:11434', model: 'm' }), /must be a URL/);
  await assert.rejects(open({ 'worker-command': 'a "b' }), /cannot be split/);
  await assert.rejects(open({ 'worker-command': 'a', concurrency: 0 }), /concurrency must be a whole number above 0/);
  await assert.rejects(open({}, { env: { TROTH_AGENT: 'clod' } }), /TROTH_AGENT cannot be/);
});

test('a secret in any prompt is not sent', async (t) => {
  const { pool, worker } = await served(t, () => GOOD);
  await pool.ask([{ label: 'diff', prompt: `+ token = "${fakeToken()}"` }], schema);
  assert.match(worker.prompts[0], /^\+ token = "\[redacted\]"/);
});

test('quoted material cannot close its fence', () => {
  assert.equal(quoted('a.md', 'x\n```\ny'), '### a.md\n\n````\nx\n```\ny\n````');
});
