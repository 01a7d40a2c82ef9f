import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createRepo } from '../../support/repo.ts';
import { validSarif } from '../../support/sarif.ts';
import { LEDGER, places } from '../../support/security.ts';

const block = (name) => `export function ${name}(text) {\n  return eval(text);\n}\n`;
const scan = async (repo, verb = 'scan') => places(await repo.json('security', verb));
const dismiss = (repo, id) =>
  repo.ok('security-resolver', 'resolve', id, '--false-positive', '--reason', 'Trusted text');

test('a finding keeps its id as lines shift and files move, closes, and comes back', async () => {
  const repo = createRepo({ 'a.js': block('one') + block('two') }).commit();
  assert.deepEqual(await scan(repo), ['SEC-001 open a.js:2', 'SEC-002 open a.js:5']);
  repo.write({ 'a.js': `// new\n${block('two')}${block('one')}`.replaceAll('  ', '\t') });
  assert.deepEqual(await scan(repo), ['SEC-001 open a.js:6', 'SEC-002 open a.js:3']);
  repo.write({ 'a.js': null, 'lib/b.js': block('one') + block('two') });
  assert.deepEqual(await scan(repo, 'update'), ['SEC-001 open lib/b.js:2', 'SEC-002 open lib/b.js:5']);
  repo.write({ 'lib/b.js': block('two') });
  assert.deepEqual(await scan(repo), ['SEC-001 resolved lib/b.js:2', 'SEC-002 open lib/b.js:2']);
  repo.write({ 'lib/b.js': block('two') + block('one'), 'c.js': 'eval(other)' });
  assert.deepEqual(await scan(repo), ['SEC-001 open lib/b.js:5', 'SEC-002 open lib/b.js:2', 'SEC-003 open c.js:1']);
  const before = repo.read(LEDGER);
  await scan(repo);
  assert.equal(repo.read(LEDGER), before);
});

test('a mended finding closes, and does not move to a copy of its code', async () => {
  const repo = createRepo({ 'a.js': block('one'), 'old.js': block('one') }).commit();
  await repo.ok('security', 'scan', 'a.js');
  repo.write({ 'a.js': '1', 'notes.md': block('one'), 'test/a.js': block('one') });
  assert.deepEqual(places(await repo.json('security', 'scan', 'a.js')), ['SEC-001 resolved a.js:2']);
});

test('only a scan that covered a finding closes it', async () => {
  const repo = createRepo({ 'a.js': block('one'), 'b.js': block('two'), 'c.js': block('three') }).commit();
  await scan(repo);
  await repo.ok('security', 'raise', '--file', 'a.js', '--line', '1', '--severity', 'low', '--title', 'Seen by eye');
  repo.write({ 'a.js': '1', 'b.js': null, 'knowledge-base/settings.json': { security: { exclude: 'c.js' } } });
  assert.deepEqual((await repo.json('security', 'scan', 'a.js')).closed, ['SEC-001']);
  const whole = await repo.json('security', 'scan');
  assert.deepEqual(whole.closed, ['SEC-002', 'SEC-003']);
  assert.deepEqual(whole.counts, { open: 1, intentional: 0, resolved: 3 });
  assert.match((await repo.troth('security', 'scan', 'absent')).stderr, /absent holds no file/);
  const beyond = await repo.troth(
    'security',
    'raise',
    '--file',
    'a.js',
    '--line',
    '9',
    '--severity',
    'low',
    '--title',
    'x',
  );
  assert.match(beyond.stderr, /cites line 9, and the file has 1/);
});

test('a dismissal lasts until its line changes, and a false "fixed" does not last', async () => {
  const repo = createRepo({ 'a.js': block('one'), 'b.js': block('two') }).commit();
  await scan(repo);
  await dismiss(repo, 'SEC-001');
  await repo.ok('security-resolver', 'resolve', 'sec-2', '--fixed', '--reason', 'So I say');
  assert.deepEqual(await scan(repo), ['SEC-001 resolved a.js:2', 'SEC-002 open b.js:2']);
  const upload = validSarif((await repo.ok('security-resolver', 'list', '--format', 'sarif')).stdout);
  assert.deepEqual(
    upload.results.map((result) => result.properties.id),
    ['SEC-002'],
  );
  const run = validSarif((await repo.ok('security-resolver', 'list', '--all', '--format', 'sarif')).stdout);
  assert.deepEqual(
    run.results.map((result) => result.suppressions[0]?.justification),
    ['False positive: Trusted text', undefined],
  );
  repo.replace('a.js', 'eval(text)', 'eval(text + more)');
  assert.deepEqual((await repo.json('security', 'scan')).reopened, ['SEC-001']);
  repo.replace('a.js', 'more', 'less');
  await assert.rejects(dismiss(repo, 'SEC-001'), /has changed since the last scan/);
  assert.match((await repo.ok('security-resolver', 'show', 'SEC-001')).stdout, /flagged line has changed/);
});

test('update covers the blast radius, never the whole project, and rests when nothing changed', async () => {
  const repo = createRepo({ 'a.js': 'export const a = 1;', 'b.js': 'import "./a.js";', 'c.js': '' }).commit();
  const first = await repo.troth('security', 'update');
  assert.deepEqual([first.exit, repo.exists('knowledge-base')], [2, false]);
  assert.match(first.stdout, /Run: troth security scan/);
  await scan(repo);
  repo.commit('Artifacts');
  assert.match((await repo.ok('security', 'update')).stdout, /Nothing has changed/);
  assert.equal(repo.git('status', '--porcelain'), '');

  repo.write({ 'a.js': 'eval(a);' });
  assert.equal((await repo.json('security', 'update')).files, 2);
  repo.git('add', 'knowledge-base');
  repo.git('commit', '-m', 'Artifacts');
  assert.deepEqual((await repo.json('security', 'update')).written, []);
  repo.git('checkout', 'a.js');
  assert.deepEqual(await scan(repo, 'update'), ['SEC-001 resolved a.js:1']);
});

test('a scanned commit that is lost is reported, with the commit used instead', async () => {
  const tracking = 'knowledge-base/security/.security-last-scan';
  const repo = createRepo({ 'a.js': 'eval(a)', [tracking]: 'commit: 1234567 # squashed\n' });
  assert.equal((await repo.json('security', 'update')).status, 'skipped');
  repo.commit().write({ 'b.js': 'eval(b)' }).commit();
  const update = await repo.json('security', 'update');
  assert.match(update.notes[0], /1234567, is not in this repository; comparing with \w{7}/);
  assert.deepEqual(places(update), ['SEC-001 open b.js:1']);
});

test("another tool's ledger is kept whole, and a damaged one is never replaced", async () => {
  const foreign = {
    id: 'SEC-019',
    title: '<b>x</b> [a](b)',
    severity: 'Low',
    status: 'mitigated',
    file: '.\\a.js',
    cwe: 95,
  };
  const repo = createRepo({ 'a.js': 'eval(a)', [LEDGER]: { version: 1, owner: 'team', findings: [foreign] } }).commit();
  const { findings, written } = await repo.json('security', 'scan');
  assert.deepEqual(places({ findings }), ['SEC-019 open a.js:undefined', 'SEC-020 open a.js:1']);
  assert.match(repo.read(LEDGER), /"cwe": 95[\s\S]*"owner": "team"/);
  assert.ok(repo.read(written[1]).includes('\\<b\\>x\\</b\\> \\[a\\](b)'));

  const damaged = [
    ['{\n"findings": [', /findings\.json:2 {2}this is not valid JSON/],
    [{ version: 2, findings: [] }, /format version 2 is newer/],
    [{ findings: [foreign, foreign] }, /SEC-019 is used twice/],
  ];
  for (const [content, message] of damaged) {
    const before = repo.write({ [LEDGER]: content }).read(LEDGER);
    for (const command of ['security scan', 'security-resolver list'])
      assert.match((await repo.troth(...command.split(' '))).stderr, message);
    assert.equal(repo.read(LEDGER), before);
  }
});

test('a ledger that git ignores is refused, and no ledger is not an empty list', async () => {
  const repo = createRepo({ 'a.js': 'eval(a)', '.gitignore': 'findings.json' });
  assert.match((await repo.troth('security-resolver', 'list')).stderr, /has not been scanned/);
  await scan(repo);
  assert.match((await repo.troth('security', 'scan')).stderr, /is ignored by git/);
});

test('the list is by severity, then by blast radius', async () => {
  const repo = createRepo({ 'a.js': 'eval(a)', 'b.js': 'eval(b)', 'c.js': 'import "./b.js"; eval(req.body.c)' });
  await scan(repo);
  const { findings } = await repo.json('security-resolver', 'list');
  assert.deepEqual(
    findings.map((each) => `${each.file} ${each.blast_radius}`),
    ['c.js 0', 'b.js 1', 'a.js 0'],
  );
  assert.equal((await repo.json('security-resolver', 'list', '--severity', 'high')).findings.length, 1);
});
