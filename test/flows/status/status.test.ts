import assert from 'node:assert/strict';
import { test } from 'node:test';
import { adoptedExample, breakLogin, specText } from '../../support/projects.ts';

const BACKLOG = 'knowledge-base/BACKLOG.md';
const ids = (items) => items.map((item) => item.behavior_id);

async function busyProject() {
  const repo = await adoptedExample();
  const unlinked = { adapter: undefined };
  repo.write({
    'knowledge-base/specs/SPEC-002.md': specText(
      [
        { ...unlinked, state: 'proposed' },
        { ...unlinked, state: 'confirmed' },
      ],
      { id: 'SPEC-002', first: 4 },
    ),
    'knowledge-base/specs/SPEC-003.md': specText([{ ...unlinked, state: 'proposed', title: '<b>bold</b> | [x](y)' }], {
      id: 'SPEC-003',
      first: 6,
    }).replace('status:', 'certainty: 30\nrelated_code: [src/deep.js]\nstatus:'),
    'knowledge-base/decisions/ADR-001.md':
      '---\nid: ADR-001\ntitle: No fs\nstatus: accepted\nrules:\n  - files: src\n    forbid_imports: external:node:fs\n---\n',
    'knowledge-base/security/codebase-security/findings.json': {
      findings: [{ id: 'SEC-001', title: 'Leak', severity: 'high', status: 'open', file: 'src/login.js' }],
    },
    'README.md': '# Login\n\nSee `src/login.js`.\n',
    'src/deep.js': "import 'node:fs';",
    'src/middle.js': "import './deep.js';",
    'src/a.js': "import './middle.js';",
    'src/b.js': "import './middle.js';",
  });
  await breakLogin(repo.commit()).ok('behavior-graph', 'build');
  return repo.commit();
}

test('status lists what is red, owed, uncovered, stale and open, and writes nothing', async () => {
  const repo = await busyProject();
  const status = await repo.json('status');
  assert.deepEqual(status.behavior_counts, { proposed: 2, confirmed: 1, accepted: 3, quarantined: 0, deprecated: 0 });
  assert.deepEqual(
    [ids(status.red), ids(status.intent_worklist), ids(status.test_owed_worklist)],
    [['BEH-003'], ['BEH-006', 'BEH-004'], ['BEH-005']],
  );
  assert.deepEqual(status.gaps.sample.slice(0, 2), [
    { file: 'src/deep.js', blast_radius: 3 },
    { file: 'src/middle.js', blast_radius: 2 },
  ]);
  assert.deepEqual(
    [status.stale_docs[0].title, status.rule_violations[0].file, status.open_security_findings[0].id],
    ['Login', 'src/deep.js', 'SEC-001'],
  );
  assert.match(
    (await repo.ok('status', '--limit', '1')).stdout,
    /✗ Red: 1[\s\S]*Intent to confirm: 2 .*\n {2}BEH-006 .*\n {2}and 1 more/,
  );
  assert.equal(repo.git('status', '--short'), '');

  await repo.ok('sync');
  assert.match(
    repo.read(BACKLOG),
    /- BEH-006 \\<b\\>bold\\<\/b\\> \\\| \\\[x\\\]\(y\)[\s\S]*- `src\/deep\.js` \(SPEC-003\)[\s\S]*- SEC-001 high: Leak/,
  );
  await repo.ok('status', '--write-backlog');
  assert.equal(repo.git('status', '--short'), '');
});

test('a second status sees an edit, and a test run that left no file changed', async () => {
  const repo = await busyProject();
  const seen = async () => {
    const { red, rule_violations, broken_links } = await repo.json('status');
    return [ids(red), rule_violations.map(({ file }) => file), broken_links.length];
  };
  assert.deepEqual(await seen(), [['BEH-003'], ['src/deep.js'], 0]);
  repo.write({
    'src/deep.js': '',
    'src/a.js': "import 'node:fs';",
    'src/login.js': `${(await adoptedExample()).read('src/login.js')}export const extra = 1;\n`,
  });
  assert.deepEqual(await seen(), [['BEH-003'], ['src/a.js'], 0]);
  await repo.ok('behavior-runner', 'run');
  assert.deepEqual(await seen(), [[], ['src/a.js'], 0]);
  repo.replace('test/login.test.js', 'A malformed address', 'A bad address');
  assert.equal((await seen())[2], 0, 'a renamed test is followed');
  repo.write({ 'test/login.test.js': '' });
  assert.equal((await seen())[2], 3);
});

test('a source that cannot be read is named, and the rest is still shown', async () => {
  const repo = (await adoptedExample()).write({
    'knowledge-base/specs/SPEC-009.md': '---\nid: [\n---\n',
    'knowledge-base/security/codebase-security/findings.json': '{',
  });
  const { stdout } = await repo.ok('status');
  assert.match(stdout, /^Behaviors: 3 accepted[\s\S]*SPEC-009\.md:2 [\s\S]*findings\.json:1 /);
  assert.match(
    (await repo.write({ 'knowledge-base/settings.json': '{' }).ok('status')).stdout,
    /settings\.json:1 {2}this is not valid JSON/,
  );
});

test('an ordinary commit leaves the backlog as it is', async () => {
  const repo = (await adoptedExample())
    .write({ 'src/new.js': "import './users.js';" })
    .replace('src/login.js', 'Hello', 'Hi')
    .commit();
  assert.equal((await repo.json('sync')).commit, null);
});
