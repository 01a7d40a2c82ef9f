import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { memoize } from '../../../lib/base/collections.ts';
import { ADR_FILE, adrText, logLines, PRINCIPLES, PRINCIPLES_FILE } from '../../skills/governance/records.ts';
import { adoptedExample, breakLogin } from '../../support/projects.ts';
import { CHECKOUT, createFolder, createRepo } from '../../support/repo.ts';

test('one behavior lives through all five states, and one finding is raised, refuted, auto-cleared and escalated', async () => {
  const repo = createRepo();
  const remote = createFolder();
  remote.git('init', '-q', '--bare');
  cpSync(join(CHECKOUT, 'docs', 'example'), repo.root, { recursive: true });
  await repo.ok('init', '--hooks', 'plain');
  await repo.ok('spec', 'adopt', 'test');
  repo.write({ [PRINCIPLES_FILE]: PRINCIPLES }).commit();
  const sound = repo.read('src/login.js');
  const moveTo = (...words) => repo.ok('spec', 'set-state', 'BEH-003', ...words);
  const listedIn = async (list) => JSON.stringify((await repo.json('status'))[list]).includes('BEH-003');
  const blocksABreak = async () => {
    const { exit } = await breakLogin(repo).troth('check');
    repo.write({ 'src/login.js': sound });
    return exit === 1;
  };

  // Proposed and confirmed promise nothing yet.
  assert.deepEqual([await listedIn('intent_worklist'), await blocksABreak()], [true, false]);
  await moveTo('confirmed');
  repo.commit();
  assert.deepEqual(
    [await listedIn('intent_worklist'), await listedIn('test_owed_worklist'), await blocksABreak()],
    [false, true, false],
  );

  await moveTo('accepted');
  repo.commit();
  assert.match(
    repo.git('show', 'HEAD:knowledge-base/.graph/behavior.json'),
    /"BEH-003"[\s\S]*"observed"[\s\S]*src\/login.js/,
  );
  assert.match(breakLogin(repo).tryCommit().stderr, /BEH-003[\s\S]*its test failed/);
  repo.write({ 'src/login.js': sound });

  const at = ['--principle', '2', '--paths', 'src/login.js', '--lines', '6'];
  const push = () => repo.tryGit('push', '-q', remote.root, 'main');
  await repo.ok('principles', 'raise', ...at, '--reason', 'An unknown user gets a 200');
  repo.commit();
  assert.deepEqual([(await repo.troth('wrap-up')).exit, push().exit], [1, 1]);
  await repo.ok('principles', 'resolve', ...at, '--verdict', 'refuted', '--reason', 'No link is sent');
  for (const greeting of ['Hi', 'Dear']) await repo.replace('src/login.js', /\w+(?= \$\{user)/, greeting).ok('wrap-up');
  assert.deepEqual(
    logLines(repo).map(({ verdict }) => verdict),
    ['raised', 'refuted', 'auto-cleared'],
  );
  assert.equal(push().exit, 0);
  const escalated = await repo.replace('src/login.js', '(!user)', '(!user?.name)').json('wrap-up');
  assert.deepEqual(
    escalated.findings.map(({ rule, line }) => [rule, line]),
    [['finding-escalated', 6]],
  );
  assert.equal(push().exit, 1);
  await repo.ok('principles', 'resolve', ...at, '--verdict', 'refuted', '--reason', 'Still no link is sent');
  await repo.ok('wrap-up');

  // Leaving accepted is itself a change of the guarantee.
  await moveTo('quarantined');
  assert.match(repo.tryCommit().stderr, /BEH-003[\s\S]*troth intent new/);
  await repo.ok('intent', 'new', '--behavior', 'BEH-003', '--rationale', 'The test is flaky');
  repo.commit().replace('src/login.js', 'name) return { status: 200', 'name) return { status: 404');
  await repo.ok('check');
  await moveTo('deprecated');
  repo.replace('test/login.test.js', /unknown email/i, 'Once, an unknown email').commit();
  assert.deepEqual((await repo.json('status')).behavior_counts, {
    proposed: 2,
    confirmed: 0,
    accepted: 0,
    quarantined: 0,
    deprecated: 1,
  });
});

const BASE = 'knowledge-base';

/** For each skill's artifact: commands that lean on it, with what they must say once it is gone. */
const WITHOUT = {
  [`${BASE}/.graph/behavior.json`]: [
    ['status', /Unknown coverage/],
    ['behavior-graph affected src/login.js', /coverage is unknown for BEH-001/],
  ],
  [`${BASE}/specs`]: [
    ['status', /^Guarded: 3 tests/],
    ['check', /✓ 1 of 1 test file affected; 3 ran and passed/],
    ['wrap-up --dry-run', /- specs +there are no specs/],
  ],
  [PRINCIPLES_FILE]: [['principles context', /there are no principles/]],
  [`${BASE}/decisions`]: [['drift context', /no decision is declared/]],
  [`${BASE}/security`]: [['wrap-up --dry-run', /- security +There is no scanned commit/]],
};

test("without one skill's artifact the others still run, narrower, and say so", async () => {
  const whole = await adoptedExample();
  whole.write({
    'README.md': '# Login\n\nSee `src/login.js`.\n',
    [PRINCIPLES_FILE]: PRINCIPLES,
    [ADR_FILE]: adrText('related_code: [src/login.js]'),
  });
  for (const command of ['security scan', 'code-graph build']) await whole.ok(...command.split(' '));
  whole.commit().write({ 'src/users.js': `${whole.read('src/users.js')}// Edited.\n` });

  const outputOfWhole = memoize(async (command) => (await whole.ok(...command.split(' '))).output);

  // A copy has no cache, so nothing remembers what the removed file said.
  const without = (changes) => {
    const copy = createFolder();
    cpSync(whole.root, copy.root, { recursive: true });
    return copy.write({ '.git/troth': null, ...changes });
  };
  for (const [artifact, expectations] of Object.entries(WITHOUT)) {
    const narrowed = without({ [artifact]: null });
    narrowed.git('commit', '-qm', 'Do without it', '--', artifact);
    for (const [command, saying] of expectations) {
      assert.doesNotMatch(await outputOfWhole(command), saying, `${command}, with ${artifact}`);
      assert.match((await narrowed.ok(...command.split(' '))).output, saying, `${command}, without ${artifact}`);
    }
  }

  // The graph is derived from the code, so its file is never missed. Only code that it does not cover narrows an answer.
  const drift = (repo) => repo.json('drift', 'context');
  assert.deepEqual(await drift(without({ [`${BASE}/.graph/graph.json`]: null })), await drift(whole));
  assert.equal((await drift(whole)).against[0].id, 'ADR-001');
  const blind = await drift(
    without({ [`${BASE}/settings.json`]: { directories: { src: 'exclude', test: 'exclude' } } }),
  );
  assert.deepEqual([blind.impact_source, blind.against], ['changed-only', []]);
  assert.match(blind.notes.join(), /changed files only/);
});
