import assert from 'node:assert/strict';
import { test } from 'node:test';
import { adoptedExample, breakLogin, SPEC_FILE } from '../../support/projects.ts';
import { createRepo } from '../../support/repo.ts';
import { validSarif } from '../../support/sarif.ts';
import { flaw, LEDGER, REFUTED, securityWorker, UPHELD } from '../../support/security.ts';
import { scriptedWorker } from '../../support/worker.ts';

const raise = (repo, file, line = '1') =>
  repo.ok(
    'security',
    'raise',
    '--file',
    file,
    '--line',
    line,
    '--severity',
    'medium',
    '--title',
    'No check that the user exists',
  );
const cite = (repo, id, ...refs) =>
  repo.troth('security-resolver', 'resolve', id, '--intentional', ...refs, '--reason', 'Meant');
const present = (repo, id = 'SEC-001') => repo.json('security-resolver', 'show', id);

test('a cited behavior makes a finding intentional for as long as its facts hold', async () => {
  const repo = (await adoptedExample()).write({ 'src/other.js': 'export {};\n' });
  await raise(repo, 'src/login.js');
  await raise(repo, 'src/other.js');
  assert.equal((await present(repo)).status, 'open');
  assert.match(
    (await repo.ok('security-resolver', 'show', 'SEC-001')).stdout,
    /BEH-003 .*\n.*--intentional --behavior/,
  );
  const elsewhere = await cite(repo, 'SEC-002', '--behavior', 'BEH-003');
  assert.equal(elsewhere.exit, 1);
  assert.match(elsewhere.stdout, /its test does not exercise src\/other\.js/);

  assert.equal((await cite(repo, 'SEC-001', '--behavior', 'beh-003')).exit, 0);
  assert.deepEqual((await repo.json('security-resolver', 'list')).counts, { open: 1, intentional: 1, resolved: 0 });
  const upload = validSarif((await repo.ok('security', 'scan', '--format', 'sarif')).stdout);
  assert.deepEqual(
    upload.results.map((result) => result.properties.id),
    ['SEC-002'],
  );
  const run = validSarif((await repo.ok('security-resolver', 'list', '--all', '--format', 'sarif')).stdout);
  assert.equal(run.results[0].suppressions[0].justification, 'Intentional (BEH-003): Meant');

  const lapses = [
    [
      () => repo.write({ [SPEC_FILE]: repo.read(SPEC_FILE).replaceAll('state: accepted', 'state: quarantined') }),
      /is quarantined/,
    ],
    [() => repo.write({ 'test/login.test.js': 'export {};' }), /has no test/],
    [() => repo.write({ [SPEC_FILE]: null }), /there is no behavior BEH-003/],
    [() => breakLogin(repo).ok('security', 'scan'), /its test fails/],
  ];
  for (const [lapse, fact] of lapses) {
    await lapse();
    const finding = await present(repo);
    assert.equal(finding.status, 'open');
    assert.match(finding.reopened, fact);
    repo.git('checkout', '--', '.');
    assert.equal((await present(repo)).status, 'intentional');
  }
});

test('a confirmed behavior adds only a note, and a spec or decision is the weaker citation', async () => {
  const repo = await adoptedExample();
  repo.write({ [SPEC_FILE]: repo.read(SPEC_FILE).replaceAll('state: accepted', 'state: confirmed') });
  await raise(repo, 'src/login.js');
  assert.equal((await cite(repo, 'SEC-001', '--behavior', 'BEH-003')).exit, 1);
  assert.match((await repo.ok('security-resolver', 'show', '1')).stdout, /open[\s\S]*Note +BEH-003 describes this/);
  const adr = (status) => ({
    'knowledge-base/decisions/ADR-001-a.md': `---\nid: ADR-001\ntitle: A\nstatus: ${status}\n---\n`,
  });
  assert.match((await cite(repo, 'SEC-001', '--spec', 'ADR-001')).stdout, /there is no spec or decision/);
  assert.match(
    (await cite(repo.write(adr('accepted')), 'SEC-001', '--spec', 'adr-001')).stdout,
    /on the word of ADR-001/,
  );
  assert.equal((await present(repo.write(adr('superseded')))).reopened, 'ADR-001 is superseded, not accepted');
  assert.equal((await cite(repo, 'SEC-001', '--spec', 'SPEC-001')).exit, 0);
  for (const wrong of [
    ['SEC-001'],
    ['SEC-009', '--spec', 'SPEC-001'],
    ['SEC-001', '--behavior', 'BEH-099'],
    ['SEC-001', '--fixed'],
  ])
    assert.equal((await cite(repo, ...wrong)).exit, 2);
});

test("a challenger's citation counts only if its facts hold, and a person can overrule it", async (t) => {
  const repo = (await adoptedExample()).write({ 'src/other.js': 'export {};\n' });
  const worker = await securityWorker(
    t,
    (category) => (category === 'auth' ? [flaw('src/login.js', 5), flaw('src/other.js', 1)] : []),
    (lens) => (lens === 'spec-intentional' ? { ...REFUTED, cites: 'BEH-003' } : UPHELD),
  );
  const [meant, other] = (await repo.json('security', 'scan', ...worker.flags)).findings;
  assert.deepEqual([meant.status, meant.behavior_ref, other.status], ['intentional', 'BEH-003', 'open']);
  assert.match(other.note, /does not exercise src\/other\.js/);
  assert.match(worker.prompts.at(6), /BEH-003 \(accepted\)/);
  await repo.ok('security-resolver', 'resolve', 'SEC-001', '--reopen', '--reason', 'That test is about something else');
  assert.equal((await repo.json('security', 'scan', ...worker.flags)).counts.open, 2);
});

const patching = (t, ...edits) => scriptedWorker(t, () => ({ explanation: 'Mended.', edits }));

test('a patch is shown, applied only on approval, and tested against the behaviors', async (t) => {
  const repo = await adoptedExample();
  await raise(repo, 'src/login.js');
  const edit = {
    file: 'src/login.js',
    find: '(!user) return { status: 200 }',
    replace: '(!user) return { status: 404 }',
  };
  const worker = await patching(t, edit);
  const fix = (...more) => repo.troth('security-resolver', 'fix', 'SEC-001', ...worker.flags, ...more);
  assert.match((await fix('--dry-run', '--apply')).stdout, /would send 1 prompt/);
  assert.match((await fix()).stdout, /\+ +if \(!user\) return \{ status: 404 \}[\s\S]*Not applied/);
  assert.equal(repo.git('diff', '--name-only'), '');
  const applied = await fix('--apply');
  assert.equal(worker.prompts.length, 1);
  assert.equal(applied.exit, 1);
  assert.match(applied.stdout, /Applied to src\/login\.js\.\n✗ BEH-003/);
});

test('a patch keeps the line endings, and cannot reach past the flagged file', async (t) => {
  const source = '\ufeffconst a = 1;\r\nconst b = eval(text);\r\n';
  const repo = createRepo({ 'a.js': source, 'b.js': 'const' }).commit();
  await repo.ok('security', 'scan');
  const fix = async (...edits) =>
    repo.troth('security-resolver', 'fix', '1', '--apply', ...(await patching(t, ...edits)).flags);
  const refused = [
    [{ file: '../outside.js', find: 'a', replace: 'b' }, /may edit only a\.js/],
    [{ file: LEDGER, find: 'open', replace: 'resolved' }, /may edit only a\.js/],
    [{ file: 'a.js', find: 'const', replace: 'let' }, /exactly once/],
    [{ file: 'a.js', find: 'text', replace: '[redacted]' }, /edits a secret/],
  ];
  for (const [edit, reason] of refused) {
    const result = await fix(edit);
    assert.equal(result.exit, 2);
    assert.match(result.stdout, reason);
  }
  assert.equal(repo.read('a.js'), source);
  const good = await fix({ file: 'a.js', find: '1;\nconst b = eval', replace: '1;\nconst b = JSON.parse' });
  assert.match(good.stdout, /no test was run/);
  assert.equal(repo.read('a.js'), source.replace('eval', 'JSON.parse'));
  assert.deepEqual((await repo.json('security', 'update')).closed, ['SEC-001']);
});
