import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { saysWhy } from '../../../lib/records/rationale.ts';
import { answering, declareAll, drop, FEE_TEST, fees, SETTINGS, WHY } from '../../support/fees.ts';
import { assertRefused } from '../../support/hooked.ts';

const OUTDATED = /INTENT-001 was written for another version of it/;

test('a record shows each verdict with its diff, a removed test too', async () => {
  const repo = drop(fees(), 9).replace(FEE_TEST, /test\('a fee is[\s\S]*/, '');
  const text = repo.read((await declareAll(repo)).file);
  assert.match(text, new RegExp(`## Rationale\\n\\n${WHY}\\n\\n## Evidence\\n\\n### weaker: small orders pay\\n`));
  assert.ok(
    text.includes(
      "```diff\n  test('small orders pay', () => {\n    assert.equal(fee(SMALL), 2);\n-   assert.equal(fee(9), 2);\n",
    ),
    text,
  );
  assert.match(text, /### removed: a fee is a number\n[^#]*- {3}assert.equal\(typeof fee/);
  assert.equal((await repo.json('intent', 'list')).intents[0].rationale, WHY);
  await repo.ok('check');
});

test('a record does not cover what is done to the test after it was written', async () => {
  for (const worsen of [
    (repo) => drop(repo, 1),
    (repo) => repo.replace(FEE_TEST, 'SMALL = 5', 'SMALL = 6'),
    (repo) => repo.replace(FEE_TEST, "test('small", "test.skip('small"),
    (repo) => repo.replace(FEE_TEST, /test\('small[^}]*\}\);/, ''),
  ]) {
    const repo = drop(fees(), 9);
    await declareAll(repo);
    assertRefused(await worsen(repo).troth('check'), OUTDATED);
    assertRefused(await repo.commit().troth('check', '--base', 'HEAD~1'), OUTDATED);
  }
});

test('a record for a file does not cover another of its tests that is edited later', async () => {
  const repo = drop(fees(), 9);
  await repo.ok('intent', 'new', '--test', FEE_TEST, '--rationale', WHY);
  const { findings } = await drop(repo, 99).json('check');
  assert.deepEqual(
    findings.map(({ title }) => title),
    ['large orders do not'],
  );
});

test('a second record takes the place of one that is outdated, and says so', async () => {
  const repo = drop(fees(), 9);
  const { file } = await declareAll(repo);
  const { stderr } = await drop(repo, 1).ok('intent', 'new', '--changed', '--rationale', WHY);
  assert.ok(stderr.includes(`rm ${file}`), stderr);
  await repo.ok('check');
});

test('a record holds through a formatter, a squash, a rebase and a merge of the base', async () => {
  const repo = fees();
  repo.git('switch', '-qc', 'work');
  await declareAll(drop(repo, 9));
  repo.write({ [FEE_TEST]: repo.read(FEE_TEST).replaceAll("'", '"').replaceAll('\n', '\r\n') });
  await repo.ok('check');
  repo.write({ [FEE_TEST]: repo.read(FEE_TEST).replaceAll('"', "'").replaceAll('\r\n', '\n') }).commit();
  repo.git('branch', 'one');
  await declareAll(drop(repo, 1));
  repo.commit().git('branch', 'two');
  repo.git('reset', '--soft', 'main');
  await repo.commit('Squashed').ok('check', '--base', 'main');

  repo.git('switch', '-q', 'main');
  repo.replace(FEE_TEST, 'SMALL = 5', 'SMALL = 4').commit();
  repo.git('rebase', '-q', 'main', 'one');
  await repo.ok('check', '--base', 'main');
  repo.git('switch', '-q', 'two');
  repo.git('merge', '-q', '--no-edit', 'main');
  await repo.ok('check', '--base', 'main');
});

test('a record for a test that the branch renamed earlier covers its removal', async () => {
  const repo = fees();
  repo.git('switch', '-qc', 'work');
  repo.replace(FEE_TEST, 'a fee is a number', 'fees are numbers').commit();
  await declareAll(repo.replace(FEE_TEST, /test\('fees are[\s\S]*/, ''));
  await repo.commit().ok('check', '--base', 'main');
});

test('what is only partly staged is declared from the index', async () => {
  const repo = drop(fees(), 9);
  repo.git('add', '-A');
  repo.git('add', (await declareAll(drop(repo, 1))).file);
  assertRefused(await repo.troth('check', '--staged'), /intent new --test .* --staged --rationale/);
  repo.git('add', (await declareAll(repo, '--staged')).file);
  await repo.ok('check', '--staged');
});

test('a record for a harness or a setting is bound to that edit', async () => {
  const script = (line) => ({ 'package.json': { type: 'module', scripts: { test: line } } });
  const repo = fees({ runs: true }).write(script('node --test || true'));
  assert.match(repo.read((await declareAll(repo)).file), /### weaker: 3 tests: [\s\S]*\n\+ .*\|\| true/);
  await repo.ok('verify-intent');
  assertRefused(await drop(repo, 9).troth('verify-intent'), OUTDATED);
  repo.git('checkout', '--', 'test');
  assertRefused(await repo.write(script('node --test | cat')).troth('verify-intent'), OUTDATED);

  const other = fees().write({ [SETTINGS]: { gates: { behaviors: 'off', links: 'warn' } } });
  await declareAll(other);
  await other.ok('check');
  assertRefused(await other.replace(SETTINGS, 'warn', 'off').troth('check'), /loosens a gate/);
});

test('a secret in a removed line is not copied into the record', async () => {
  const token = `ghp_${'aB3dE6gH9'.repeat(4)}`;
  const repo = fees().replace(FEE_TEST, 'fee(9), 2', `fee(9, '${token}'), 2`).commit();
  const text = repo.read((await declareAll(repo.replace(FEE_TEST, /.*ghp_.*\n/, ''))).file);
  assert.match(text, /- +assert.equal\(fee\(9, '.*redacted/);
  assert.ok(!text.includes(token));
});

test('a record with no evidence, as an earlier troth wrote it, still counts', async () => {
  const record = `---\nid: INTENT-001\ntests: ['${FEE_TEST}']\n---\n\n## Rationale\n\nx\n`;
  await drop(fees(), 9).write({ 'knowledge-base/intents/INTENT-001.md': record }).ok('check');
});

test('a rationale must say why', async () => {
  for (const empty of [
    'x',
    '…',
    'fix tests',
    'Fixed the failing test.',
    'WIP',
    'asdf',
    'n/a',
    'x x x',
    'update tests to match the new code',
    'Make CI green again',
  ])
    assert.ok(!saysWhy(empty), empty);
  for (const reason of ['Prices went up', 'Staff only', 'See ADR-004', 'Die Frist entfällt', '退款不再有期限'])
    assert.ok(saysWhy(reason), reason);
  const repo = drop(fees(), 9);
  assertRefused(await repo.troth('intent', 'new', '--changed', '--rationale', 'fix tests'), /must say why/);
  assert.ok(!repo.exists('knowledge-base/intents'));
  assertRefused(await repo.replace((await declareAll(repo)).file, WHY, 'fix tests').troth('check'), /gives no reason/);
});

test('at a terminal, each change is declared, or shown with the command that restores it', async () => {
  const repo = drop(drop(fees(), 9), 99).replace(FEE_TEST, /test\('a fee is[\s\S]*/, '');
  const { output, exit } = await answering(repo, ['?', 'd', 'fix tests', WHY, 'r', 'd', ''], 'intent');
  assert.match(output, /1 of 3\n✗ weaker {2}small orders pay[\s\S]*That does not say why[\s\S]*2 of 3[\s\S]*3 of 3/);
  assert.deepEqual([exit, readdirSync(repo.path('knowledge-base/intents')).length], [1, 1], output);
  assert.deepEqual(
    (await repo.json('check')).findings.map(({ title }) => title),
    ['large orders do not'],
  );
  const [command] = /git restore .*/.exec(output);
  repo.run('sh', ['-c', command], { input: 'y\n' });
  assert.equal(repo.git('status', '--short', 'test'), '');
});

test('leaving the walk keeps the answers so far, and with nobody there it names the other command', async () => {
  const repo = drop(drop(fees(), 9), 99);
  assertRefused(await repo.troth('intent'), /troth intent new --changed/);
  assert.match(
    (await answering(repo, ['d', WHY, 'd'], 'intent')).output,
    /INTENT-001 declares[\s\S]*1 change still needs/,
  );
  assert.equal((await answering(repo, ['declare', WHY], 'intent')).exit, 0);
  assert.match((await answering(repo, [], 'intent')).output, /Nothing needs a record/);
});
