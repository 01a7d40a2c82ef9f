import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AUTH, logLines, PRINCIPLES, PRINCIPLES_FILE, specWith } from '../skills/governance/records.ts';
import { createRepo } from '../support/repo.ts';
import { scriptedWorker } from '../support/worker.ts';

const HOME = 'knowledge-base/doctrine';
const DIRECTIVE = `${HOME}/directives/logs.yaml`;
const INDEX = `${HOME}/missions/dev/actions/review/index.yaml`;
const SPEC = 'knowledge-base/specs/SPEC-001.md';
const ID = 'directive:DIRECTIVE_007';
const LEAK = {
  against: 'DIRECTIVE_007',
  file: 'src/auth.js',
  quote: "console.log('login', token);",
  reason: 'Logs it',
};

/** A project with no principles, whose uncommitted change logs a token. */
async function project() {
  const repo = createRepo({
    [DIRECTIVE]: 'id: DIRECTIVE_007\ntitle: Quiet logs\nintent: Logs hold no secret.\nintegrity_rules: [No tokens]\n',
    [`${HOME}/directives/plan.yaml`]: 'id: DIRECTIVE_008\ntitle: Only for planning\n',
    [INDEX]: 'directives: [7]\n',
  });
  await repo.ok('doctrine', 'extract');
  return repo.commit().write({ 'src/auth.js': AUTH });
}

const outcomes = ({ outcomes }) => outcomes.map(({ outcome }) => outcome);
const refute = (repo) =>
  repo.ok('principles', 'resolve', '--principle', 'directive 7', '--verdict', 'refuted', '--reason', 'It is a hash');

test("a finding against one of the review's directives is raised, answered and retired like any other", async (t) => {
  const worker = await scriptedWorker(t, (prompt) => ({ findings: prompt.includes(ID) ? [LEAK] : [] }));
  const repo = await project();
  const review = () => repo.json('review', ...worker.flags);
  assert.deepEqual(
    (await review()).findings.map(({ decision, line }) => [decision, line]),
    [[ID, 5]],
  );
  assert.match(worker.prompts[0], /Quiet logs\n\nLogs hold no secret\.\n- No tokens/);
  assert.doesNotMatch(worker.prompts[0], /Only for planning/);
  assert.equal(logLines(repo)[0].item, ID);
  assert.equal((await repo.troth('check', '--all')).exit, 1);

  await refute(repo);
  assert.deepEqual(outcomes(await review()), ['auto-cleared']);
  repo.replace(DIRECTIVE, 'no secret', 'no secret and no hash');
  assert.deepEqual(outcomes(await review()), ['escalated']);
  await refute(repo);
  await repo.write({ [INDEX]: 'directives: [8]\n' }).ok('doctrine', 'extract');
  assert.deepEqual(outcomes(await review()), ['superseded']);
});

test('a changed spec is held against the directives, and its finding stays open until the spec changes', async () => {
  const repo = (await project()).write({ [SPEC]: specWith('SPEC-001', 'intentional_decisions: [Tokens are logged]') });
  assert.deepEqual(
    (await repo.json('contradictions', 'context', '--spec', '1')).against.map(({ id }) => id),
    [ID],
  );
  await repo.ok('contradictions', 'raise', '--spec', 'SPEC-001', '--against', 'DIRECTIVE_007', '--reason', 'It logs');
  assert.equal((await repo.json('review', '--open')).open.length, 1);
  await repo.replace(SPEC, 'are logged', 'are hidden').ok('review', '--open');
});

test('a directive that the review is not held to cannot be raised', async () => {
  const args = ['--principle', 'DIRECTIVE_008', '--paths', 'src/auth.js', '--reason', 'No'];
  const { error } = await (await project()).json('principles', 'raise', ...args);
  assert.equal(error.message, 'no review is held to directive DIRECTIVE_008');
});

test('a doctrine that cannot be read is not judged, and the principles still are', async (t) => {
  const worker = await scriptedWorker(t, () => ({ findings: [] }));
  const repo = (await project()).write({ [`${HOME}/graph.yaml`]: null, [PRINCIPLES_FILE]: PRINCIPLES });
  const { status, checks } = await repo.json('review', '--only', 'principles', ...worker.flags);
  assert.deepEqual([status, checks.map(({ outcome }) => outcome)], ['unverified', ['judged', 'not-judged']]);
  assert.match(checks[1].reason, /directives could not be read: there is no graph\.yaml/);
});

test("wrap-up's review is given the directives", async (t) => {
  const worker = await scriptedWorker(t, () => ({ findings: [] }));
  const repo = await project();
  repo.git('add', '-A');
  const { stdout, stderr } = await repo.troth('wrap-up', ...worker.flags);
  assert.ok(
    worker.prompts.some((prompt) => prompt.includes(`### ${ID}`)),
    stdout + stderr,
  );
});
