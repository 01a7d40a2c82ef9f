import assert from 'node:assert/strict';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { formatIntent, parse } from '../../schemas/intent.ts';
import { adoptedExample, redefineLogin, specText } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';
import { validSarif } from '../support/sarif.ts';

const FILE = 'test/sum.test.js';
const HELPER = 'test/helper.js';
const NUMBERS = [1, 2, 3, 4, 5];
const HEAD = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sum } from '../src/sum.js';
import { isWhole } from './helper.js';
`;
const body = (n) => `test('adds ${n}', () => {
  isWhole(sum(${n}, 1));
  assert.equal(sum(${n}, 1), ${n + 1});
  assert.equal(sum(${n}, 0), ${n});
});
`;

/** A repository with tests and no knowledge base. */
const plain = (files = {}) =>
  createRepo({
    'package.json': { type: 'module', scripts: { test: 'node --test' } },
    'src/sum.js': 'export const sum = (a, b) => a + b;\n',
    [HELPER]: `import assert from 'node:assert/strict';
export function isWhole(value) {
  assert.ok(Number.isInteger(value));
  assert.ok(value > 0);
}
`,
    [FILE]: HEAD + NUMBERS.map(body).join(''),
    ...files,
  }).commit();

const weaken = (repo, n) => repo.replace(FILE, `  assert.equal(sum(${n}, 0), ${n});\n`, '');
const strengthen = (repo, n) =>
  repo.replace(FILE, `sum(${n}, 0), ${n});\n`, `sum(${n}, 0), ${n});\n  assert.ok(sum(${n}, 9));\n`);
const weakenHelper = (repo) => repo.replace(HELPER, '  assert.ok(value > 0);\n', '');
const declare = (repo, ...names) => repo.json('intent', 'new', ...names, '--rationale', 'Prices went up');
const blocked = async (repo, ...args) =>
  (await repo.json('verify-intent', ...args)).findings.flatMap(({ tests }) => tests);

test('a weaker test is told with its evidence, diff and next command, and free edits in one line', async () => {
  const repo = strengthen(strengthen(weaken(plain(), 2), 3), 4);
  const { stdout, stderr, exit } = await repo.troth('check');
  assert.equal(exit, 1);
  assert.match(
    stdout,
    /^✗ weaker {2}adds 2 {2}test\/sum\.test\.js:\d+\n {2}\S.*\n {2}- assert\.equal\(sum\(2, 0\), 2\);\n/,
  );
  assert.ok(stdout.includes(`troth intent new --test '${FILE}::adds 2' --rationale`), stdout);
  assert.match(stdout, /^✓ 2 edits need no record: 2 stronger$/m);
  assert.match(stderr, /^troth: read 3 edits to tests: 1 weaker, 2 free\n {2}weaker {2}adds 2/);
  assert.equal(existsSync(join(repo.root, 'knowledge-base')), false);
});

test('check and verify-intent list the same changes, declared or not', async () => {
  const repo = strengthen(weaken(weaken(plain(), 1), 2), 3);
  await declare(repo, '--test', `${FILE}::adds 1`);
  const { changes } = await repo.json('check');
  assert.deepEqual(
    changes.map(({ test, behavior, verdict, intent, diff }) => [test, behavior, verdict, intent, diff]),
    [
      [`${FILE}::adds 1`, null, 'weaker', 'INTENT-001', ['- assert.equal(sum(1, 0), 1);']],
      [`${FILE}::adds 2`, null, 'weaker', null, ['- assert.equal(sum(2, 0), 2);']],
      [`${FILE}::adds 3`, null, 'stronger', null, ['+ assert.ok(sum(3, 9));']],
    ],
  );
  assert.deepEqual((await repo.json('verify-intent')).changes, changes);
  assert.match((await repo.ok('intent', 'list')).stdout, /INTENT-001 .*sum\.test\.js::adds 1/);
});

test('a changed helper is one finding in every format, and one line in its record', async () => {
  const repo = weakenHelper(plain());
  const shown = async (format) => (await repo.troth('check', '--format', format)).stdout;
  assert.equal((await repo.json('check')).findings.length, 1);
  assert.match(
    await shown('text'),
    /^✗ weaker {2}5 tests {2}test\/helper\.js:2\n[^✗]*--test test\/helper\.js [^✗]*Blocked: 1 finding/,
  );
  assert.match(await shown('github'), /^::error file=test\/helper\.js,line=2,title=5 tests.*adds 1.*\n$/);
  assert.match(await shown('markdown'), /\*\*weaker\*\* 5 tests: adds 1/);
  assert.deepEqual(
    validSarif(await shown('sarif')).results.map(({ message }) => message.text.slice(0, 7)),
    ['5 tests'],
  );
  assert.deepEqual((await declare(repo, '--changed')).tests, [HELPER]);
  await repo.ok('check');
});

test("a test's own edit is not hidden among those that share a helper", async () => {
  const repo = weaken(weakenHelper(plain()), 3);
  const { findings } = await repo.json('verify-intent');
  assert.deepEqual(findings.map(({ tests }) => tests.length).sort(), [1, 4]);
  const names = /intent new (.*) --rationale/.exec(findings.find(({ tests }) => tests.length === 4).fix)[1];
  await declare(repo, ...names.split(' '));
  assert.deepEqual(await blocked(repo), [`${FILE}::adds 3`]);
});

test('a line of the harness that hides a break is one finding, which --changed declares', async () => {
  const repo = plain()
    .replace('src/sum.js', 'a + b', '(process.env.KIND ? a + b : 0)')
    .replace('package.json', 'node --test', 'KIND=1 node --test');
  const { stdout } = await repo.troth('verify-intent');
  assert.match(stdout, /^✗ redefined {2}5 tests [^✗]*The old test fails[^✗]*Blocked: 1 finding/);
  assert.equal((await declare(repo, '--changed')).tests.length, 1);
  await repo.ok('verify-intent');
});

test('a deleted file is one finding and one name', async () => {
  const repo = plain();
  rmSync(join(repo.root, FILE));
  assert.match((await repo.troth('verify-intent')).stdout, /^✗ removed {2}5 tests[^✗]*Blocked: 1 finding/);
  assert.deepEqual((await declare(repo, '--changed')).tests, [FILE]);
  await repo.ok('verify-intent');
});

test("a file that moves out of its runner's sight is said to have moved", async () => {
  const repo = plain();
  renameSync(join(repo.root, FILE), join(repo.root, 'src/parked.js'));
  assert.match(
    (await repo.troth('verify-intent')).stdout,
    /Its file moved to src\/parked.js, which its runner does not run/,
  );
});

test('a mistyped test is refused, and nothing is written', async () => {
  const repo = plain();
  for (const [name, message] of [
    [`${FILE}::ads 1`, /names no single guarded test.*adds 1/],
    ['test/none.test.js', /there is no file/],
    [`${FILE}:3`, /no edit at/],
  ])
    assert.match((await repo.troth('intent', 'new', '--test', name, '--rationale', 'Prices went up')).stderr, message);
  assert.equal(repo.git('status', '--porcelain'), '');
});

test('a record that names a behavior covers its test, though the base had no spec for it', async () => {
  const repo = weaken(plain(), 1).write({ 'knowledge-base/specs/SPEC-001.md': specText([`${FILE}::adds 1`]) });
  assert.deepEqual(await blocked(repo), [`${FILE}::adds 1`]);
  await declare(repo, '--behavior', 'BEH-001');
  assert.deepEqual(await blocked(repo), []);
});

test('over a range, a record covers a test only as it stood when the record was added', async () => {
  const repo = plain();
  const base = repo.git('rev-parse', 'HEAD');
  await declare(weaken(repo, 1), '--changed');
  assert.deepEqual(await blocked(strengthen(repo.commit(), 2).commit(), '--base', base), []);
  repo.replace(FILE, '  assert.equal(sum(1, 1), 2);\n', '').commit();
  assert.deepEqual(await blocked(repo, '--base', base), [`${FILE}::adds 1`]);
});

test('a test that a range accepts and then weakens is told once', async () => {
  const repo = plain();
  const base = repo.git('rev-parse', 'HEAD');
  weaken(repo.write({ 'knowledge-base/specs/SPEC-001.md': specText([`${FILE}::adds 1`]) }).commit(), 1);
  const { changes } = await repo.json('verify-intent', '--base', base);
  assert.deepEqual(
    changes.map(({ behavior }) => behavior),
    ['BEH-001'],
  );
  await declare(repo, '--changed', '--base', base);
  await repo.ok('verify-intent', '--base', base);
});

test('any title stays text in a record, and a key of its own does not spoil an old one', () => {
  const tests = [
    "a.js::it's: #1, [x] {y: z}",
    'a.js::"q" \\n `b` <!-- c -->',
    '@a/b.js::- x',
    'a.js::\u001b[0m',
    'a.js::b:',
  ];
  assert.deepEqual(parse(formatIntent({ id: 'INTENT-001', tests, rationale: 'Prices went up' })).value.tests, tests);
  assert.ok(parse('---\nbehaviors: [BEH-001]\ntest: by hand\n---\n').ok);
});

test('an amend is judged against the parent, and no other commit reuses a record', async () => {
  const repo = await adoptedExample({ hooks: true });
  const LOGIN = 'test/login.test.js';
  const commit = (...args) => {
    repo.git('add', '-A');
    return repo.run('git', ['commit', ...args]);
  };
  await declare(redefineLogin(repo), '--changed');
  repo.write({
    'test/new.test.js':
      "import assert from 'node:assert';\nimport { test } from 'node:test';\ntest('new', () => {\n  assert.ok(1);\n  assert.ok(2);\n});\n",
  });
  assert.equal(commit('-m', 'Staff only').exit, 0);
  repo
    .replace('src/login.js', '404', '403')
    .replace(LOGIN, '404', '403')
    .replace('test/new.test.js', '  assert.ok(2);\n', '');
  for (const args of [
    ['-C', 'HEAD'],
    ['-m', '--amend'],
    ['-m', 'Do not --amend'],
    ['--amend', '--no-amend', '-m', 'x'],
  ])
    assert.match(commit(...args).output, /no new intent record/i, args.join(' '));
  assert.match(commit('--amend', '--no-edit').output, /INTENT-001 was written for another version of it/);
  repo.replace('src/login.js', '403', '404').replace(LOGIN, '403', '404');
  const amend = commit('--amend', '--no-edit');
  assert.equal(amend.exit, 0, amend.output);
  repo.git('rm', '-r', 'knowledge-base/intents');
  assert.match(commit('--amend', '--no-edit').output, /BEH-003[\s\S]*no new intent record/i);
});

test('a commit that declares a test gets its trailer', async () => {
  const repo = plain();
  await repo.ok('init', '--hooks', 'plain');
  await declare(weaken(repo.commit(), 1), '--changed');
  const trailersOf = (subject) => repo.git('log', '-1', `--grep=^${subject}`, '--format=%(trailers:key=Intent)').trim();
  repo.commit('Drop a check');
  assert.equal(trailersOf('Drop a check'), 'Intent: INTENT-001');
  for (const args of [['-m', 'Better words'], ['--no-edit']]) {
    repo.git('commit', '--amend', ...args);
    assert.equal(trailersOf('Better words'), 'Intent: INTENT-001');
  }
  repo.write({ 'note.txt': '' }).commit('Add a note');
  repo.git('commit', '--amend', '-m', 'Add an empty note');
  assert.equal(trailersOf('Add an empty note'), '');
});
