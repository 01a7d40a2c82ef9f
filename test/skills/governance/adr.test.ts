import assert from 'node:assert/strict';
import { test } from 'node:test';
import { relatedFiles } from '../../../lib/records/related-code.ts';
import { createFolder, createRepo } from '../../support/repo.ts';
import { ADR_FILE, adrText, PRINCIPLES, PRINCIPLES_FILE, places } from './records.ts';

const SECOND = 'knowledge-base/decisions/ADR-002-second.md';
const listed = async (repo) =>
  (await repo.json('adr', 'list')).adrs.map(({ id, status, title }) => `${id} ${status} ${title}`);

test('a new decision takes the next id, and its title stays text', async () => {
  const repo = createRepo({ 'docs/adr/0007-old.md': '# 7. Old\n' }).commit();
  const title = 'Use "a": b # c <i>';
  const made = await repo.json(
    'adr',
    'new',
    '--title',
    title,
    '--tag',
    'db',
    '--related-code',
    'src/**',
    '--decision',
    '# Yes',
  );
  assert.equal(made.file, 'knowledge-base/decisions/ADR-008-use-a-b-c-i.md');
  const [adr] = (await repo.json('adr', 'list', '--tag', 'DB', '--status', 'proposed')).adrs;
  assert.deepEqual([adr.title, adr.related_code, adr.decision], [title, ['src/**'], '\\# Yes']);
  await repo.ok('adr', 'verify', '--project', '.');
});

test('tags, ids and choices may be joined with commas, and a title keeps its own', async () => {
  const repo = createRepo({ [PRINCIPLES_FILE]: PRINCIPLES }).commit();
  await repo.ok('adr', 'new', '--title', 'One, two', '--tag', 'db, ui', '--tag', 'api');
  const [{ title, tags }] = (await repo.json('adr', 'list', '--tag', 'ui')).adrs;
  assert.deepEqual([title, tags], ['One, two', ['db', 'ui', 'api']]);
  const { checks } = await repo.json('review', '--only', 'drift,principles', '--dry-run');
  assert.deepEqual(
    checks.map(({ check }) => check),
    ['principles', 'drift'],
  );
});

test('an accepted successor retires the old decision and keeps its layout; a proposed one does not', async () => {
  const old = `\uFEFF${adrText('# kept\nsuperseded_by:')}`.replaceAll('\n', '\r\n');
  const repo = createFolder({ [ADR_FILE]: old });
  assert.match((await repo.ok('adr', 'new', '--title', 'Maybe', '--supersedes', '1')).stderr, /ADR-001 binds until/);
  await repo.ok('adr', 'new', '--title', 'Next', '--supersedes', 'adr-001', '--status', 'accepted');
  const expected = old.replace('superseded_by:\r\n', '').replace('accepted', 'superseded\r\nsuperseded_by: ADR-003');
  assert.equal(repo.read(ADR_FILE), expected);
  await repo.ok('adr', 'verify');
  for (const [id, message] of [
    ['ADR-001', /already superseded by ADR-003/],
    ['ADR-099', /no decision ADR-099/],
  ])
    assert.match((await repo.troth('adr', 'new', '--title', 'X', '--supersedes', id)).stderr, message);
});

const FAULTS = {
  [`duplicate-id ${SECOND}:1`]: adrText(),
  [`dangling-link ${SECOND}:5`]: adrText('supersedes: ADR-009', { id: 'ADR-002' }),
  [`circular-link ${ADR_FILE}:2`]: adrText('supersedes: ADR-001\nsuperseded_by: ADR-001', { id: 'ADR-002' }),
  [`adr-unreadable ${SECOND}:4`]: adrText('', { id: 'ADR-002', status: 'acepted' }),
  [`adr-unreadable ${SECOND}:1`]: '# No frontmatter\n',
};

test('each fault blocks both adr verify and check', async () => {
  const repo = createRepo({ [ADR_FILE]: adrText() }).commit();
  for (const [expected, text] of Object.entries(FAULTS)) {
    repo.write({ [SECOND]: text });
    assert.deepEqual(places(await repo.json('adr', 'verify')), [expected]);
    assert.equal((await repo.troth('check')).exit, 1, expected);
  }
});

test('adr-tools and MADR records are read in place', async () => {
  const repo = createFolder({
    '.adr-dir': './notes/choices/\r\n',
    'notes/choices/0001-use-files.md':
      '# 1. Use files\n\nDate: 2020-01-02\n\n## Status\n\nSuperceded by [2. Use SQL](0002-renamed.md)\n',
    'notes/choices/0002-use-sql.md':
      '# 2. Use SQL\r\n\r\n## Status\r\n\r\nAccepted\r\n\r\nSupercedes [1. Use files](0001-use-files.md)\r\n\r\n## Decision\r\n\r\nSQL.\r\n',
    'docs/decisions/0003-list.md':
      '# ADR-0003: Listed\n\n* **Status:** rejected <!-- optional -->\n\n## Decision Outcome\n\nNo.\n',
    'docs/decisions/0004-front.md': '---\nstatus: "superseded by ADR-0005"\nroles: [a]\n---\n# Front\n',
    'docs/decisions/0005-silent.md': 'Silent\n======\n\n## Context\n\n```\nstatus: rejected\n```\n',
    'docs/decisions/0006-odd.md': '# Odd\n\n| Status | mulling |\n',
    'docs/decisions/api/0001-own-count.md': '# Own count\n',
    'docs/decisions/20200101-dated.md': '# Dated\n',
    'packages/core/docs/adr/adr-001-half.md': '# Architecture Decision Record: Half\n\nStatus: Partly superseded\n',
    'docs/decisions/0000-template.md': '# Title\n',
    'test/fixtures/docs/adr/0001-not-ours.md': '# Not ours\n',
  });
  assert.deepEqual(await listed(repo), [
    'ADR-001 superseded Use files',
    'ADR-002 accepted Use SQL',
    'ADR-003 rejected Listed',
    'ADR-004 superseded Front',
    'ADR-005 accepted Silent',
    'ADR-006 proposed Odd',
    '20200101-dated accepted Dated',
    'api/ADR-001 accepted Own count',
    'packages/core/ADR-001 accepted Half',
  ]);
  const [first, second] = (await repo.json('adr', 'list')).adrs;
  assert.deepEqual(
    [first.superseded_by, first.created, second.supersedes, second.decision],
    [['ADR-002'], '2020-01-02', ['ADR-001'], 'SQL.'],
  );
  assert.match((await repo.ok('adr', 'verify')).stdout, /0006-odd.md:3 {2}its status "mulling" is read as proposed/);
});

test("a fault that another tool's records already had blocks no commit, and their rules bind", async () => {
  const ruled = '---\nrules:\n  - files: src\n    forbid_text: eval\n---\n# B\n';
  const repo = createRepo({ 'doc/adr/0001-a.md': '# A\n', 'doc/adr/0001-b.md': ruled }).commit();
  assert.match((await repo.write({ 'src/a.js': '' }).ok('check')).stdout, /1 older fault/);
  assert.equal((await repo.troth('adr', 'verify')).exit, 1);
  repo.write({ 'doc/adr/0001-c.md': '# C\n', 'src/a.js': 'eval' });
  assert.deepEqual(places(await repo.json('check')), ['duplicate-id doc/adr/0001-c.md:1', 'forbid-text src/a.js:1']);
});

test('principles are read however the list is typed', async () => {
  const repo = createFolder();
  const read = async (text) => await repo.write({ [PRINCIPLES_FILE]: text }).json('principles', 'list');
  const titles = async (text) => (await read(text)).principles.map(({ number, title }) => `${number} ${title}`);
  assert.equal(
    (await read(PRINCIPLES)).principles[0].text,
    'Tokens and passwords are never logged. _Why: logs are read by many._',
  );
  for (const text of [
    `\uFEFF${PRINCIPLES.replaceAll('\n', '\r\n')}`,
    PRINCIPLES.replace('2.', '1.'),
    PRINCIPLES.replace('## Principles\n', ''),
    `1. Read this first.\n${PRINCIPLES}   1. A detail.\n<!--\n3. **Draft.**\n-->\n\n## Notes\n\n1. Not one.\n`,
    '## Principles\n### 1. No secrets in logs\n1. Step\n### 2) Fail closed\n',
    '**1. No secrets in logs.** Never.\n\n**2. Fail closed**: always.\n',
  ])
    assert.deepEqual(await titles(text), ['1 No secrets in logs', '2 Fail closed'], text);
  assert.match((await read(`${PRINCIPLES}2. **Again.**\n`)).problems[0].message, /two principles have the number 2/);
  assert.match((await read('## Principles\n\n- Be kind.\n')).problems[0].message, /needs a number/);
});

test('related_code may name files, folders and patterns', () => {
  const files = ['src/a.ts', 'src/db/b.sql', 'src/db2/c.ts', 'app/[id]/page.tsx'];
  for (const [entries, expected] of [
    [
      ['src/a.ts:12', 'app/[id]'],
      ['src/a.ts', 'app/[id]/page.tsx'],
    ],
    [['app/[id]/*.tsx'], ['app/[id]/page.tsx']],
    [['src/db'], ['src/db/b.sql']],
    [['*.sql'], ['src/db/b.sql']],
    [['src/*.{ts,js}'], ['src/a.ts']],
    [['src/db*', '!*.sql'], ['src/db2/c.ts']],
    [[], []],
  ])
    assert.deepEqual(relatedFiles(entries, files), expected);
});
