import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createRepo } from '../../support/repo.ts';
import { scriptedWorker } from '../../support/worker.ts';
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

const adr = (number, more, options) => ({
  [`knowledge-base/decisions/ADR-00${number}.md`]: adrText(more, { id: `ADR-00${number}`, ...options }),
});
const spec = (number, more) => ({ [`knowledge-base/specs/SPEC-00${number}.md`]: specWith(`SPEC-00${number}`, more) });
const DECIDES = 'intentional_decisions: [No passwords]';
const ids = (packet) => packet.against.map(({ id }) => id);
const leak = (repo) => repo.replace('src/auth.js', '  return', '  console.log(user.password);\n  return');
const LEAK = {
  against: 'principle:1',
  file: 'b/src/auth.js',
  quote: '+  console.log(user.password);',
  reason: 'Logs a password',
};

test('the principles packet holds every principle and the diff, and says what it left out', async () => {
  const repo = leak(principledRepo({ 'old.txt': 'gone\n', 'from.txt': 'moved\n' }));
  repo.write({
    'new.js': 'fresh\n',
    '.env': 'KEY=hunter2\n',
    'a.png': '\0',
    'old.txt': null,
    'from.txt': null,
    'to.txt': 'moved\n',
  });
  const { stdout, stderr } = await repo.ok('principles', 'context');
  for (const part of [
    'Tokens and passwords',
    'An error denies',
    '+  console.log(user.password);',
    '+fresh',
    '-gone',
    'moved, with no edit',
  ])
    assert.ok(stdout.includes(part), part);
  assert.doesNotMatch(stdout, /hunter2/);
  assert.match(stderr, /may hold secrets\): \.env\n.*not text\): a\.png/);
  assert.equal(
    (await repo.write({ [PRINCIPLES_FILE]: null }).json('principles', 'context')).skipped,
    'there are no principles',
  );
});

test('a spec is held against principles, all accepted ADRs and its own category; an ADR against its peers', async () => {
  const repo = principledRepo({
    ...adr(1, 'tags: [unrelated]'),
    ...adr(2, '', { status: 'proposed' }),
    ...adr(3, '', { status: 'superseded' }),
    ...adr(4, '', { status: 'broken' }),
    ...spec(1, 'category: auth'),
    ...spec(2, `category: Auth\n${DECIDES}`),
    ...spec(3, `category: data\n${DECIDES}`),
    ...spec(4, `category: auth\nstatus: deprecated\n${DECIDES}`),
  });
  const packet = await repo.json('contradictions', 'context', '--spec', 'SPEC-001');
  assert.deepEqual(ids(packet), ['principle:1', 'principle:2', 'ADR-001', 'SPEC-002']);
  assert.match(packet.subject.text, /The body of SPEC-001/);
  assert.match(packet.notes.join(), /ADR-004.md:4 {2}"status" is "broken"/);
  assert.deepEqual(ids(await repo.json('contradictions', 'adr-context', '--adr', '2')), [
    'principle:1',
    'principle:2',
    'ADR-001',
  ]);
  assert.match(
    (await repo.ok('contradictions', 'context', '--spec', 'SPEC-001')).stdout,
    /A principle outranks an ADR/,
  );
});

test('only a change of intent is checked for contradictions', async () => {
  const repo = principledRepo({
    ...spec(1, 'updated: 2026-01-01'),
    ...spec(2, 'tags: [a]'),
    ...adr(1, '', { status: 'proposed' }),
  });
  repo.write({ ...spec(1, 'updated: 2026-02-02'), ...spec(2, DECIDES), ...adr(1, '') });
  const { checks } = await repo.json('review', '--only', 'contradictions');
  assert.deepEqual(
    checks.map(({ subject }) => subject),
    ['ADR-001', 'SPEC-002'],
  );
});

test('drift takes the decisions in the blast radius, with the changes that reach them', async () => {
  const repo = principledRepo({
    ...adr(1, 'related_code: [src/auth.js]'),
    ...adr(2, 'related_code: [ops]'),
    ...adr(3, ''),
    ...adr(4, 'related_code: [src]', { status: 'proposed' }),
    ...spec(1, `related_code: ['src/d*.js', gone.js]\n${DECIDES}`),
    ...spec(2, 'related_code: [src]'),
    'ops/deploy.yml': 'a: 1\n',
  });
  repo.write({ 'src/db.js': 'export const query = () => null;\n', 'other.js': '' }).commit();
  const packet = await repo.json('drift', 'context', '--base', 'HEAD~1', '--project', '.');
  assert.deepEqual(
    [packet.impact_source, ids(packet), packet.diff.map(({ file }) => file)],
    ['code-graph', ['ADR-001', 'SPEC-001'], ['src/db.js']],
  );
  assert.match(packet.notes.join(), /having no related_code: ADR-003/);
  assert.equal((await repo.json('drift', 'context')).impact_source, 'empty');

  const narrowed = await repo.write({ 'ops/deploy.yml': 'a: 2\n' }).json('drift', 'context');
  assert.deepEqual([narrowed.impact_source, ids(narrowed)], ['changed-only', ['ADR-002']]);
  assert.match(narrowed.notes.join(), /changed files only.*ops\/deploy.yml/);
  assert.deepEqual(
    (await repo.json('drift', 'gaps')).gaps.map(({ id, unmatched }) => [id, unmatched]),
    [
      ['ADR-003', []],
      ['SPEC-001', ['gone.js']],
    ],
  );
});

test('review records what a worker finds in all three checks, and pays for no answer twice', async (t) => {
  const repo = leak(principledRepo({ [ADR_FILE]: adrText('related_code: [src]') })).write(spec(1, DECIDES));
  const worker = await scriptedWorker(t, (prompt) => {
    if (prompt.includes('Check: principles')) return { findings: [LEAK] };
    return { findings: [{ against: 'ADR-001', quote: 'not in the file', reason: 'Goes around it' }] };
  });
  const first = await repo.json('review', ...worker.flags);
  assert.deepEqual(places(first), [
    'finding-open knowledge-base/specs/SPEC-001.md',
    'finding-open src/auth.js:6',
    'finding-open src/auth.js',
  ]);
  await repo.ok(
    'drift',
    'resolve',
    '--finding',
    ...first.open.map(({ id }) => id),
    '--verdict',
    'refuted',
    '--reason',
    'No',
  );
  assert.match((await repo.ok('review', ...worker.flags)).stdout, /auto-cleared/);
  await repo.ok('review', ...worker.flags);
  assert.deepEqual(
    logLines(repo).map(({ verdict }) => verdict),
    ['raised', 'refuted', 'auto-cleared'],
  );
  assert.equal(worker.prompts.length, 3);
  assert.match(
    (await repo.ok('principles', 'context')).stdout,
    /Raised before\n\nF-\w+ +principle:1 +src\/auth.js:6 +auto-cleared/,
  );
});

test('with no worker the packets are printed, and nothing passes as judged', async () => {
  const { exit, stdout } = await leak(principledRepo()).troth('review');
  assert.equal(exit, 2);
  assert.match(
    stdout,
    /\+ {2}console.log\(user.password\)[\s\S]*troth principles raise[\s\S]*\? principles +not judged: no worker/,
  );
  await createRepo({ 'a.js': '' }).ok('review');
});

test('a worker that gives no usable answer leaves the check not judged', async (t) => {
  const repo = leak(principledRepo());
  for (const reply of [
    'Looks fine!',
    { findings: [{ ...LEAK, against: 'principle:7' }] },
    { findings: [{ ...LEAK, file: 'x.js' }] },
  ]) {
    const worker = await scriptedWorker(t, () => reply);
    const report = await repo.json('review', ...worker.flags, '--max-calls', '1');
    assert.deepEqual([report.status, report.checks[0].outcome], ['unverified', 'not-judged']);
  }
  assert.equal(repo.exists(PRINCIPLES_LOG), false);
});

test('records that cannot be read leave their check not judged', async () => {
  const repo = leak(principledRepo()).write({
    [PRINCIPLES_FILE]: '## Principles\n\n- Be kind.\n',
    [ADR_FILE]: 'No frontmatter',
  });
  const { status, checks } = await repo.json('review');
  assert.deepEqual(
    [status, ...checks.map(({ outcome }) => outcome)],
    ['unverified', 'not-judged', 'not-judged', 'skipped'],
  );
});

test('neither a dry run nor a run without consent calls the worker', async (t) => {
  const repo = leak(principledRepo());
  const worker = await scriptedWorker(t, () => ({ findings: [LEAK] }));
  assert.match((await repo.ok('review', ...worker.flags, '--dry-run')).stdout, /would send 1 prompt/);
  assert.equal((await repo.troth('review', ...worker.choice)).exit, 2);
  assert.deepEqual(worker.prompts, []);
});

test('a large diff is judged whole, in parts', async (t) => {
  const lines = Array.from({ length: 3000 }, (_, index) => `export const value${index} = ${index};`);
  const repo = principledRepo().write({ 'src/auth.js': `${AUTH}${lines.join('\n')}\n` });
  const worker = await scriptedWorker(t, () => ({ findings: [] }));
  await repo.ok('review', ...worker.flags);
  assert.ok(
    worker.prompts.length > 1 &&
      worker.prompts.every((prompt) => prompt.length < 50_000 && prompt.includes('Fail closed')),
  );
  assert.equal(worker.prompts.join('\n').match(/^\+export const value/gm).length, lines.length);
});
