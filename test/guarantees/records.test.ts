import assert from 'node:assert/strict';
import { test } from 'node:test';
import { rules, specText } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';

const T = 'test/a.test.js';
const OLD = 'knowledge-base/intents/INTENT-001.md';
const record = (behavior, rationale) => `---\nbehaviors: [${behavior}]\n---\n\n## Rationale\n\n${rationale}\n`;
const gap = '  //\n'.repeat(4);

function project() {
  return createRepo({
    [T]: `const LIMIT = 1;\n${gap}test('a', () => {\n  first(LIMIT);\n${gap}  second(2);\n});\ntest('b', () => LIMIT);\ntest('c', () => LIMIT);\n`,
    'knowledge-base/specs/SPEC-001.md': specText([`${T}::a`, `${T}::b`, `${T}::c`]),
    [OLD]: record('BEH-001', 'An earlier change.'),
  }).commit();
}

const verdict = async (repo, ...args) => rules(await repo.json('verify-intent', ...args));
const declare = (repo, rationale) => repo.ok('intent', 'new', '--changed', '--rationale', rationale);

test('only a new record with a rationale, for that behavior, declares a change', async () => {
  const repo = project().replace(T, 'second(2)', 'second(3)');
  const NEW = 'knowledge-base/intents/INTENT-002.md';
  const attempts = {
    'an edited record': { [OLD]: record('BEH-001', 'This change too.') },
    'a renamed record': { [OLD]: null, [NEW]: record('BEH-001', 'An earlier change.') },
    'a renamed and edited record': { [OLD]: null, 'knowledge-base/intents/INTENT-001-x.md': record('BEH-001', 'Now.') },
    'a copied record': { [NEW]: record('BEH-001', 'An earlier change.') },
    "another behavior's record": { [NEW]: record('BEH-002', 'Something else.') },
    'no rationale': { [NEW]: record('BEH-001', '<!-- Say why. -->') },
    'a placeholder': { [NEW]: record('BEH-001', '…') },
  };
  for (const [attempt, files] of Object.entries(attempts)) {
    assert.deepEqual(await verdict(repo.write(files)), ['test-changed BEH-001'], attempt);
    repo.write({ 'knowledge-base/intents': null }).write({ [OLD]: record('BEH-001', 'An earlier change.') });
  }
  assert.deepEqual(await verdict(repo.write({ [NEW]: record('beh-001', 'It is three now.') })), []);
});

test('a record counts for a commit only if it is staged with it', async () => {
  const repo = project().replace(T, 'second(2)', 'second(3)');
  repo.git('add', '-A');
  await declare(repo, 'Prices went up');
  assert.deepEqual(await verdict(repo, '--staged'), ['test-changed BEH-001']);
});

test('when many behaviors are blocked, the one command that declares them all is offered', async () => {
  const repo = project();
  const base = repo.git('rev-parse', 'HEAD').slice(0, 12);
  repo.replace(T, 'LIMIT = 1', 'LIMIT = 2');
  assert.match((await repo.troth('verify-intent')).stdout, /all 3: {2}troth intent new --changed --rationale/);
  repo.commit();
  assert.match((await repo.troth('verify-intent', '--base', base)).stdout, new RegExp(`--changed --base ${base} `));
  await repo.ok('intent', 'new', '--changed', '--base', base, '--rationale', 'Prices went up');
  assert.deepEqual(await verdict(repo, '--base', base), []);
});

/** Two branches, each with a declared change, and the merge of `side` into `main` not yet committed. */
async function merging(onMain, onSide) {
  const repo = project();
  repo.git('branch', 'fork');
  repo.git('switch', '-qc', 'side');
  await declare(repo.replace(T, ...onSide), 'On the side');
  repo.commit().git('switch', '-q', 'main');
  await declare(repo.replace(T, ...onMain), 'On main');
  repo.commit().git('merge', '--no-commit', 'side');
  return repo;
}

for (const [what, onMain] of [
  ['different parts of a guarantee', ['LIMIT = 1', 'LIMIT = 2']],
  ['different lines of one test', ['first(LIMIT)', 'first(LIMIT, 0)']],
])
  test(`a merge of declared changes to ${what} needs no record, but an edit slipped into it does`, async () => {
    const repo = await merging(onMain, ['second(2)', 'second(3)']);
    assert.deepEqual(await verdict(repo), []);
    assert.deepEqual(await verdict(repo.replace(T, 'second(3);', '')), ['test-changed BEH-001']);
    repo.git('checkout', T);
    repo.commit('Merge');
    for (const base of ['fork', 'side', 'HEAD^1']) assert.deepEqual(await verdict(repo, '--base', base), [], base);
    repo.replace(T, 'second(3);', '').commit();
    assert.deepEqual(await verdict(repo, '--base', 'fork'), ['test-changed BEH-001']);
  });

test('once a namesake has joined a test, both are guarded, and only verify-links insists on a longer locator', async () => {
  const repo = createRepo({
    [T]: "describe('x', () => { it('a', () => 1); });\n",
    'knowledge-base/specs/SPEC-001.md': specText([`${T}::a`]),
    'knowledge-base/settings.json': { gates: { behaviors: 'off' } },
  }).commit();
  repo.write({ [T]: `${repo.read(T)}describe('y', () => { it('a', () => 2); });\n` });
  assert.match((await repo.ok('check')).stdout, /linked to more than one test: BEH-001/);
  assert.deepEqual(rules(await repo.commit().json('verify-links')), ['locator-ambiguous BEH-001']);
  assert.deepEqual(await verdict(repo.replace(T, '=> 1', '=> 0')), ['test-changed BEH-001']);
});

test('a commit to the code under test reads no test once the cache is warm', async () => {
  const repo = project()
    .write({ 'knowledge-base/settings.json': { gates: { behaviors: 'off' } } })
    .commit();
  await repo.ok('check');
  const outlines = repo.run('sh', ['-c', 'find .git -name "outline-*" -print -delete']).stdout;
  assert.notEqual(outlines, '');
  await repo.write({ 'src/a.js': 'export {};', 'README.md': 'Hello' }).ok('check');
  assert.equal(repo.run('sh', ['-c', 'find .git -name "outline-*"']).stdout, '');
});
