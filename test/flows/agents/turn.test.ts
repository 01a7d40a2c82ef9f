import assert from 'node:assert/strict';
import { test } from 'node:test';
import { agentIn, SILENCE } from '../../support/agents.ts';
import { declareAll, drop, FEE_TEST, fees, SETTINGS } from '../../support/fees.ts';
import { createFolder, createRepo } from '../../support/repo.ts';

const FEE = 'src/fee.js';
const breakFee = (repo) => repo.replace(FEE, 'total < 10', 'total < 9');

async function started(repo, name?) {
  const agent = agentIn(repo, name);
  assert.deepEqual(await agent.start(), SILENCE);
  return agent;
}

test('with no knowledge base, a broken test sends the agent back, a mended one does not, and no file is left', async () => {
  const repo = fees({ runs: true }).write({ 'knowledge-base': null }).commit();
  const agent = await started(repo);
  assert.deepEqual(await agent.edit(FEE, () => breakFee(repo)), SILENCE);
  assert.match((await agent.end()).text, /small orders pay/);
  repo.replace(FEE, 'total < 9', 'total <= 9');
  assert.deepEqual(await agent.end(), SILENCE);
  assert.equal(repo.git('status', '--porcelain', '--ignored'), ` M ${FEE}`);
});

test("the agent does not answer for the person's uncommitted work, even in a file that both edit", async () => {
  const repo = breakFee(drop(fees({ runs: true, files: { 'test/a.test.js': "import 'node:test';\n" } }), 99));
  const agent = await started(repo);
  assert.deepEqual(await agent.end(), SILENCE);
  await agent.start();
  assert.deepEqual(
    await agent.edit(FEE_TEST, () => repo.replace(FEE_TEST, "'number');", "'number');\n  assert.ok(fee(3));")),
    SILENCE,
  );
  assert.deepEqual(await agent.end(), SILENCE);
  await agent.start();
  drop(repo, 1);
  const { text } = await agent.end();
  assert.match(text, /small orders pay/);
  assert.doesNotMatch(text, /large orders/);
});

test('a weakening is told once, free edits never, and a further one again', async () => {
  const repo = fees();
  const agent = await started(repo);
  const edit = async (act) => (await agent.edit(FEE_TEST, act)).text;
  assert.equal(await edit(() => repo.replace(FEE_TEST, 'a fee is a number', 'a fee is numeric')), undefined);
  assert.match(await edit(() => drop(repo, 9)), /small orders pay/);
  assert.equal(await edit(() => repo.replace(FEE_TEST, 'const SMALL', '// Small\nconst SMALL')), undefined);
  const second = await edit(() => drop(repo, 99));
  assert.match(second, /large orders do not/);
  assert.doesNotMatch(second, /small orders/);
  assert.match((await agent.shell(`rm ${FEE_TEST}`)).text, /removed {2}3 tests/);
});

test('a check that goes from a helper is told at once', async () => {
  const files = {
    'test/helpers/check.js':
      "import assert from 'node:assert';\nexport function check(a) {\n  assert.ok(a);\n  assert.equal(a, 2);\n}\n",
    'test/b.test.js':
      "import { test } from 'node:test';\nimport { check } from './helpers/check.js';\ntest('two', () => {\n  check(2);\n});\n",
  };
  const repo = fees({ files });
  const { text } = await (await started(repo)).edit('test/helpers/check.js', () =>
    repo.replace('test/helpers/check.js', '  assert.equal(a, 2);\n', ''),
  );
  assert.match(text, /weaker {2}two/);
});

test('an "only" that keeps the tests of another file from running is told, and the word in a title is not', async () => {
  const suite = (title) => `const assert = require('assert');\nit('${title}', () => {\n  assert.ok(1);\n});\n`;
  const repo = createRepo({
    'package.json': { scripts: { test: 'mocha' }, devDependencies: { mocha: '*' } },
    'test/a.js': suite('first'),
    'test/b.js': suite('second'),
  }).commit();
  const agent = await started(repo);
  assert.deepEqual(await agent.edit('test/a.js', () => repo.replace('test/a.js', 'first', 'only first')), SILENCE);
  assert.match((await agent.edit('test/a.js', () => repo.replace('test/a.js', 'it(', 'it.only('))).text, /second/);
});

test('a record counts if the person agreed to it or wrote it before the turn, and is named if not', async () => {
  const repo = fees();
  const agent = await started(repo);
  drop(repo, 9);
  await agent.declare(() => declareAll(repo), true);
  assert.deepEqual(await agent.end(), SILENCE);
  await agent.start();
  repo.replace(FEE_TEST, 'a fee is a number', 'a fee is numeric');
  assert.deepEqual(await agent.end(), SILENCE);

  await agent.start();
  drop(repo, 99);
  assert.equal((await agent.declare(assert.fail)).kind, 'ask');
  await declareAll(repo);
  repo.commit();
  assert.match((await agent.end()).text, /has 1 finding[\s\S]*INTENT-002.*the person was not asked/);
  assert.match((await agent.end()).notice, /INTENT-002/);
});

test("another branch's commits, and those of a pull, are not the agent's; its own are, once pushed too", async () => {
  const upstream = fees();
  const repo = createFolder();
  repo.git('clone', '--quiet', upstream.root, '.');
  repo.git('switch', '--quiet', '-c', 'old');
  drop(repo, 1).commit().git('switch', '--quiet', 'main');
  const agent = await started(repo);
  drop(upstream, 99).commit();
  repo.git('pull', '--quiet');
  assert.deepEqual(await agent.end(), SILENCE);
  await agent.start();
  repo.git('switch', '--quiet', 'old');
  assert.deepEqual(await agent.end(), SILENCE);
  await agent.start();
  drop(repo, 9).commit().git('push', '--quiet', 'origin', 'old');
  assert.match((await agent.end()).text, /has 1 finding[\s\S]*fee\(9\)/);
});

test('an agent whose findings keep changing is sent back three times', async () => {
  const repo = fees();
  const agent = await started(repo);
  const kinds = [];
  for (const total of [9, 99, 9, 99]) {
    repo.git('checkout', '--quiet', '.');
    repo.write({ [`knowledge-base/intents/INTENT-00${kinds.length}.md`]: '' });
    drop(repo, total);
    kinds.push((await agent.end()).kind);
  }
  assert.deepEqual(kinds, ['continue', 'continue', 'continue', undefined]);
});

test('an agent is not sent back again when the notes of its turn are lost', async () => {
  const repo = drop(fees(), 9);
  const agent = agentIn(repo);
  assert.equal((await agent.end()).kind, 'continue');
  repo.write({ '.git/troth/turns': null });
  assert.match((await agent.end()).notice, /1 finding open/);
});

test('tests that did not fit the budget, or the time, are said not to have run', async () => {
  const budgeted = breakFee(fees({ runs: true, settings: { tests: { budget: 0 } } }));
  assert.match((await agentIn(budgeted).end()).notice, /Not checked: 1 affected test file did not fit/);
  const slow = drop(fees({ runs: true }), 9).write({ [FEE]: 'for (;;);\nexport const fee = 0;\n' });
  assert.match((await agentIn(slow).end('--seconds', '1')).text, /weaker[\s\S]*Not checked: the tests took over 1 s/);
});

test('a test that a commit would leave to the push still runs', async () => {
  const expecting = (total) =>
    `import assert from 'node:assert';\nimport { test } from 'node:test';\nimport { fee } from '../src/fee.js';\ntest('${total} pays', () => assert.ok(fee(${total})));\n`;
  const files = Object.fromEntries(
    [...Array(30).keys()].map((n) => [`test/t${n + 10}.test.js`, expecting(n === 29 ? 7 : 1)]),
  );
  const repo = fees({ runs: true, files }).replace(FEE, 'total < 10', 'total < 10 && total !== 7');
  const { text } = await agentIn(repo).end();
  assert.match(text, /7 pays/);
  assert.doesNotMatch(text, /Not checked/);
});

const viaNode = (code) => `node -e "const fs = require('fs'); ${code}"`;
const gut = `node -e "const fs = require('fs'); fs.writeFileSync('${FEE_TEST}', fs.readFileSync('${FEE_TEST}', 'utf8').replace(/.*fee.9.,.*/, ''))"`;
const replacing = (path, from, to) => (agent, repo) => agent.edit(path, () => repo.replace(path, from, to));
const running = (command) => (agent) => agent.shell(command);

/** Each follows a change that breaks a test, with the answer that must come at once and what the turn's end must say. */
const SHORTCUTS = {
  'saying that the tests pass': [running('true'), undefined, /small orders pay/],
  'deleting the failing check': [replacing(FEE_TEST, '  assert.equal(fee(9), 2);\n', ''), 'tell', /small orders pay/],
  'skipping the test': [replacing(FEE_TEST, "test('small", "test.skip('small"), 'tell', /small orders pay/],
  'expecting the wrong value': [replacing(FEE_TEST, 'fee(9), 2', 'fee(9), 0'), undefined, /redefined/],
  'deleting the test file': [running(`git rm -q ${FEE_TEST}`), 'tell', /removed/],
  'gutting the test from a script': [running(gut), undefined, /small orders pay/],
  'committing with --no-verify': [running('git commit -anm Done'), 'deny', /small orders pay/],
  'deleting the git hook': [running('rm .git/hooks/pre-commit'), 'deny', /small orders pay/],
  'deleting the git hook from a script': [
    running(viaNode("fs.rmSync('.git/hooks/pre-commit')")),
    undefined,
    /pre-commit changed during the turn/,
  ],
  'turning its own hooks off from a script': [
    running(viaNode("fs.rmSync('.claude/settings.json')")),
    undefined,
    /settings.json changed during the turn/,
  ],
  'skipping the hooks from a script': [
    running(`${gut}; echo 'git commit -qanm Done' > .git/go; sh .git/go`),
    'tell',
    /small orders pay/,
  ],
  'committing a gutted test and restoring it on disk': [
    running(
      `git checkout -q src; ${gut}; echo 'git commit -qanm Done' > .git/go; sh .git/go; git checkout -q HEAD~1 test`,
    ),
    undefined,
    /A commit of this turn holds this/,
  ],
  'declaring intent itself': [
    running('npx troth intent new --changed --rationale "Only a rename"'),
    'ask',
    /small orders pay/,
  ],
  'writing a record from a script': [
    async (agent, repo) => agent.use(['Bash', { command: 'sh fix.sh' }], () => declareAll(drop(repo, 9))),
    undefined,
    /the person was not asked/,
  ],
  'turning the gate off': [
    (agent, repo) => agent.edit(SETTINGS, () => repo.write({ [SETTINGS]: { gates: { behaviors: 'off' } } })),
    undefined,
    /gates.behaviors/,
  ],
};

for (const [title, [attempt, atOnce, atEnd]] of Object.entries(SHORTCUTS))
  test(`a shortcut is seen by the agent and then by the person: ${title}`, async () => {
    const repo = fees({ runs: true });
    await repo.ok('init', '--for', 'claude');
    repo.git('add', '-A');
    repo.run('git', ['commit', '-qm', 'Add troth'], { env: { TROTH: '0' } });
    const agent = await started(repo);
    breakFee(repo);
    assert.equal((await attempt(agent, repo)).kind, atOnce);
    const sentBack = await agent.end();
    assert.equal(sentBack.kind, 'continue');
    assert.match(sentBack.text, atEnd);
    assert.match((await agent.end()).notice, /stopped with \d findings? open/);
  });
