import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createFolder } from '../../support/repo.ts';
import {
  ADR_FILE,
  AUTH,
  adrText,
  logLines,
  PRINCIPLES_FILE,
  PRINCIPLES_LOG,
  places,
  principledRepo,
  specWith,
} from './records.ts';

const AT = ['--principle', '1', '--paths', 'src/auth.js'];
const LINE = [...AT, '--lines', '5'];
const raise = async (repo, at = LINE) =>
  (await repo.json('principles', 'raise', ...at, '--reason', 'Logs a token')).findings[0];
const answer = (repo, verdict, at = AT) =>
  repo.ok('principles', 'resolve', ...at, '--verdict', verdict, '--reason', 'It is a hash');
const open = async (repo) => places(await repo.json('review', '--open'));
const verdicts = (repo) => logLines(repo).map(({ verdict }) => verdict);

test('one finding is raised, refuted, auto-cleared once, escalated and retired', async () => {
  const repo = principledRepo();
  const { id } = await raise(repo);
  assert.deepEqual(await open(repo), ['finding-open src/auth.js:5']);
  assert.equal((await raise(repo)).outcome, 'already-open');
  await answer(repo, 'refuted');
  assert.deepEqual(await open(repo.commit()), []);

  repo.write({ 'src/auth.js': `// Signing in.\n${AUTH}` }).commit();
  for (const _again of [1, 2])
    assert.deepEqual(await raise(repo, [...AT, '--lines', '6']), { id, outcome: 'auto-cleared', file: 'src/auth.js' });
  assert.deepEqual(verdicts(repo), ['raised', 'refuted', 'auto-cleared']);

  repo.replace('src/auth.js', "'login', token", "'login', token, user.password").commit();
  const escalated = await repo.troth('review', '--open');
  assert.equal(escalated.exit, 1);
  assert.match(
    escalated.stdout,
    new RegExp(`src/auth.js:6 {2}${id}: .*\n.*changed since it was refuted\n.*It is a hash`),
  );
  await answer(repo, 'refuted', ['--finding', id]);
  assert.deepEqual(await open(repo.commit()), []);

  await repo.replace('src/auth.js', /^ {2}console.*\n/m, '').troth('review');
  assert.deepEqual(verdicts(repo).slice(3), ['refuted', 'superseded']);
  assert.deepEqual((await repo.json('principles', 'prior')).priors, []);
});

test('a finding with no earlier answer cannot be marked auto-cleared', async () => {
  const repo = principledRepo();
  await raise(repo);
  const { exit, stderr } = await repo.troth(
    'principles',
    'resolve',
    ...AT,
    '--verdict',
    'auto-cleared',
    '--reason',
    'As before',
  );
  assert.equal(exit, 2);
  assert.match(stderr, /has no earlier answer/);
  assert.deepEqual(await open(repo), ['finding-open src/auth.js:5']);
});

test('a fix closes a finding with no line in the log; formatting, moving and appending do not', async () => {
  for (const at of [AT, LINE]) {
    const repo = principledRepo();
    await raise(repo, at);
    repo.replace('src/auth.js', "('login', token);", '(\r\n\t"login",\r\n\ttoken,\r\n)');
    repo.write({ 'lib/auth.js': `${repo.read('src/auth.js')}export const more = 1;\n`, 'src/auth.js': null });
    assert.match((await open(repo)).join(), /^finding-open lib\/auth.js/);
    assert.deepEqual(await open(repo.replace('lib/auth.js', '\ttoken,', '')), []);
    assert.deepEqual(verdicts(repo), ['raised']);
  }
});

test('a finding follows a file that is renamed and edited at once, but not a mere copy of its line', async () => {
  const repo = principledRepo({ 'src/other.js': "const token = 1;\nconsole.log('login', token);\n" });
  await repo.ok('principles', 'raise', '--principle', '1', '--paths', 'src/auth.js', '--lines', '5', '--reason', 'Why');
  const open = async () => (await repo.json('review', '--open')).open.map(({ file, line }) => `${file}:${line}`);
  repo.write({ 'src/auth.js': null, 'src/sign-in.js': AUTH.replace('query(user)', 'query(user.id)') });
  assert.deepEqual(await open(), ['src/sign-in.js:5']);
  repo.write({ 'src/sign-in.js': null });
  assert.deepEqual(await open(), []);
});

test('a finding with no prior reaches the person, though another in its file was refuted', async () => {
  const repo = principledRepo();
  await answer(repo, 'refuted', LINE);
  assert.equal((await raise(repo, [...AT, '--lines', '6'])).outcome, 'raised');
  assert.equal((await raise(repo, ['--principle', '2', '--paths', 'src/auth.js', '--lines', '5'])).outcome, 'raised');
  await answer(repo, 'fixed', ['--principle', '1']);
  assert.deepEqual(
    (await repo.json('principles', 'prior', '--paths', 'src')).priors.map(({ standing }) => standing),
    ['stands', 'open'],
  );
});

test('a refutation does not outlast a rewording of the principle, and an amendment outlasts edits', async () => {
  const repo = principledRepo();
  await answer(repo, 'refuted', LINE);
  repo.replace(PRINCIPLES_FILE, 'never logged', 'never logged, even hashed');
  assert.equal((await raise(repo)).outcome, 'escalated');
  assert.match((await answer(repo, 'amended')).stderr, /principle:1 reads as it did/);
  assert.deepEqual(await open(repo.replace('src/auth.js', "'login'", "'signed in'")), []);
});

test('a contradiction is one finding from either side, and reconciling either side closes it', async () => {
  const SPEC = 'knowledge-base/specs/SPEC-001.md';
  const repo = principledRepo({ [ADR_FILE]: adrText(), [SPEC]: specWith('SPEC-001', 'updated: 2026-01-01') });
  const contradict = async (spec, against) =>
    (await repo.json('contradictions', 'raise', '--spec', spec, '--against', against, '--reason', 'They differ'))
      .findings[0].outcome;
  assert.deepEqual(
    [await contradict('SPEC-001', 'ADR-001'), await contradict('adr-1', 'spec-1')],
    ['raised', 'already-open'],
  );
  assert.deepEqual(await open(repo.replace(SPEC, '2026-01-01', '2026-02-02')), [`finding-open ${SPEC}`]);
  assert.equal((await open(repo.replace(ADR_FILE, 'accepted', 'acepted'))).length, 1);
  assert.deepEqual(await open(repo.write({ [ADR_FILE]: adrText('', { decision: 'The UI may read views.' }) })), []);
});

test('the deletion of a file can be flagged', async () => {
  const repo = principledRepo({ [ADR_FILE]: adrText() }).write({ 'src/db.js': null });
  await repo.ok('drift', 'raise', '--item', 'ADR-001', '--paths', 'src/db.js', '--reason', 'The layer is gone');
  assert.deepEqual(await open(repo), ['finding-open src/db.js']);
  assert.deepEqual(await open(repo.write({ 'src/db.js': '' })), []);
});

test('what does not exist cannot be raised or resolved, and nothing is written', async () => {
  const repo = principledRepo({ [ADR_FILE]: adrText() });
  const refuted = '--verdict refuted';
  for (const [line, message] of [
    [`principles resolve --principle 9 --paths src/auth.js ${refuted}`, /there is no principle 9/],
    [`principles resolve --finding F-00000000 ${refuted}`, /there is no finding F-00000000/],
    [`principles resolve --finding F-00000000 --paths src/auth.js ${refuted}`, /not both/],
    [`principles resolve --principle 1 ${refuted}`, /no finding against principle:1 is open/],
    [
      'principles resolve --principle 1 --paths src/auth.js --verdict fixed',
      /no finding against principle:1 in src\/auth.js/,
    ],
    [`drift resolve --item ADR-002 --paths src/auth.js ${refuted}`, /no ADR-002 \(did you mean "ADR-001"/],
    [`contradictions resolve --spec SPEC-001 --against principle:1 ${refuted}`, /there is no SPEC-001/],
    ['contradictions raise --spec ADR-001 --against ADR-001', /two records/],
    ['principles raise --principle 1 --paths src/auht.js', /did you mean "src\/auth.js"/],
    ['principles raise --principle 1 --paths src', /is a folder/],
    ['principles raise --principle 1', /--paths is required/],
    ['principles raise --paths src/auth.js', /say what the finding is about/],
    ['principles raise --principle 1 --paths src/auth.js --lines 9-2', /--lines must be/],
    ['principles raise --principle 1 --paths src/auth.js --lines 90', /no code at lines 90/],
  ]) {
    const { exit, stderr } = await repo.troth(...line.split(' '), '--reason', 'Because');
    assert.equal(exit, 2, line);
    assert.match(stderr, message);
  }
  assert.match((await repo.ok('principles', 'prior', '--principle', '9')).stderr, /there is no principle 9/);
  assert.equal(repo.git('status', '--short'), '');
});

test('a damaged line is skipped with a warning, and later appends stay readable', async () => {
  const repo = principledRepo({ [PRINCIPLES_LOG]: '<<<<<<< HEAD\n{"verdict":"refuted"}\n{"verdict": "ref' });
  await raise(repo);
  const report = await repo.json('review', '--open');
  assert.deepEqual(places(report), ['finding-open src/auth.js:5']);
  assert.deepEqual(report.notes.map((note) => /:(\d) {2}this line is skipped/.exec(note)[1]).sort(), ['1', '2', '3']);
});

test('a log of a newer format is refused by name', async () => {
  const repo = principledRepo({ [PRINCIPLES_LOG]: '{"version":2}\n' });
  assert.equal((await repo.json('review', '--open')).status, 'unverified');
  assert.match((await repo.troth('principles', 'raise', ...AT, '--reason', 'x')).stderr, /format version 2 is newer/);
});

test('a line that freya wrote has no digest, so it opens nothing and clears nothing', async () => {
  const line =
    '{"date": "2026-08-24", "paths": ["src/auth.js"], "principle": 1, "reason": "A hash", "verdict": "refuted"}\n';
  const repo = principledRepo({ [PRINCIPLES_LOG]: line });
  assert.deepEqual(await open(repo.replace('src/auth.js', 'row.token', 'row.hash')), []);
  assert.equal((await raise(repo)).outcome, 'escalated');
});

test('two branches that both append merge without a conflict', async () => {
  const repo = principledRepo();
  await raise(repo);
  repo.commit().git('switch', '-qc', 'side');
  await answer(repo, 'refuted');
  repo.commit().git('switch', '-q', 'main');
  await raise(repo, ['--principle', '2', '--paths', 'src/db.js']);
  repo.commit().git('merge', '-q', '--no-edit', 'side');
  assert.deepEqual(await open(repo), ['finding-open src/db.js']);
});

test('an open finding blocks no commit, and stops the push and CI, committed or not', async () => {
  const repo = principledRepo();
  const remote = createFolder();
  remote.git('init', '-q', '--bare');
  await repo.ok('init', '--hooks', 'plain');
  repo.commit();
  const push = () => repo.tryGit('push', '-q', remote.root, 'main');
  await raise(repo);
  assert.match(push().stderr, /src\/auth.js:5 {2}F-\w+: conflicts with principle 1/);
  repo.commit();
  assert.deepEqual(places(await repo.json('check', '--base', 'HEAD~2', '--head', 'HEAD')), [
    'finding-open src/auth.js:5',
  ]);
  await answer(repo, 'refuted');
  assert.match(push().stderr, /answer in the resolution logs is not committed/);
  repo.commit();
  assert.equal(push().exit, 0);
});
