import assert from 'node:assert/strict';
import { test } from 'node:test';
import { specText } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';

const [A, B, SPEC] = ['test/a.test.js', 'test/b.test.js', 'knowledge-base/specs/SPEC-001.md'];
const [FIRST, SECOND] = ['assert.equal(price(1), 1);', 'assert.equal(price(2), 2);'];
const text = (title, ...checks) =>
  `import assert from 'node:assert';\nimport { it } from 'node:test';\nimport { price } from '../src/shop.js';\nit('${title}', () => {\n${checks.join('\n\n\n')}\n});\n`;

function project(files = {}, gates = { behaviors: 'off' }) {
  return createRepo({
    'package.json': { type: 'module', scripts: { test: 'node --test' } },
    'knowledge-base/settings.json': { gates },
    'src/shop.js': 'export const price = (n) => n;\n',
    [A]: text('costs', FIRST, SECOND),
    ...files,
  }).commit();
}
function branched(files) {
  const repo = project(files);
  repo.git('switch', '-qc', 'topic');
  return repo;
}
const found = async (repo, ...args) => (await repo.json('check', ...args)).findings.map(({ rule }) => rule);
const inRange = (repo) => found(repo, '--base', 'main');
const declare = (repo) => repo.ok('intent', 'new', '--changed', '--rationale', 'Prices went up');
const SPECIFIED = { [SPEC]: `${specText([`${A}::costs`])}\nWhy it matters.\n` };

test('a range blocks a test that one commit adds and the next guts, until that is declared', async () => {
  const repo = branched()
    .write({ [B]: text('new', 'assert.ok(price);', 'assert.ok(price(7));') })
    .commit();
  repo.replace(B, 'assert.ok(price(7));', '');
  assert.deepEqual(await inRange(repo), ['test-changed']);
  await declare(repo);
  assert.deepEqual(await inRange(repo.commit()), []);
  assert.deepEqual(await inRange(repo.write({ [B]: null }).commit()), ['test-removed']);
});

test('with nothing set up, a branch may rework a test that it added', async () => {
  const repo = createRepo({
    'package.json': { type: 'module' },
    'src/shop.js': 'export const price = (n) => n;\n',
  }).commit();
  repo.git('switch', '-qc', 'topic');
  repo
    .write({ [A]: text('costs', FIRST, SECOND) })
    .commit()
    .replace(A, SECOND, '')
    .commit();
  assert.deepEqual(await inRange(repo), []);
});

test('a record covers its test whatever the test is called before and after', async () => {
  const repo = branched().replace(A, 'costs', 'has a price').commit().replace(A, SECOND, '');
  await declare(repo);
  repo.commit().replace(A, 'has a price', 'is priced').commit();
  assert.deepEqual(await inRange(repo), []);
  assert.equal((await inRange(repo.replace(A, FIRST, '').commit())).length, 1);
});

test('a merge needs no second record, but may not drop a test that only one side has', async () => {
  const repo = branched().replace(A, SECOND, '');
  await declare(repo);
  repo.commit().git('switch', '-q', 'main');
  repo
    .write({ [B]: text('new', 'assert.ok(price);') })
    .commit()
    .git('merge', '-q', '--no-commit', 'topic');
  assert.deepEqual(await found(repo, '--staged'), []);
  repo.git('rm', '-q', B);
  assert.deepEqual(await found(repo, '--staged'), ['test-removed']);
});

test('the artifact commit mends the locator of a renamed test, and no other line', async () => {
  const repo = project(SPECIFIED, {});
  await repo.ok('init');
  repo
    .commit()
    .write({ [A]: null, [B]: text('has a price', FIRST, SECOND) })
    .commit('Rename');
  assert.match(repo.git('log', '-1', '--format=%s'), /generated files/);
  assert.equal(repo.read(SPEC), SPECIFIED[SPEC].replace(`"${A}::costs"`, `${B}::has a price`));
  assert.equal(repo.git('status', '--porcelain'), '');
});

test('a stale locator keeps guarding its test, and sync mends it once the spec is not being edited', async () => {
  const repo = project(SPECIFIED, {}).replace(A, 'costs', 'has a price').commit();
  const edited = `${SPECIFIED[SPEC]}More to come.\n`;
  await repo.write({ [SPEC]: edited }).ok('sync');
  assert.equal(repo.read(SPEC), edited);
  assert.match(repo.git('show', `HEAD:${SPEC}`), /::costs/);

  repo
    .commit()
    .write({ [A]: null, [B]: text('is priced', FIRST, SECOND) })
    .commit();
  await repo.ok('verify-links');
  assert.deepEqual(await found(repo.replace('src/shop.js', '=> n', '=> +n')), []);
  const broken = await repo.replace('src/shop.js', '+n', '-n').json('check');
  assert.deepEqual(
    broken.findings.map(({ gate, behavior }) => [gate, behavior]),
    [['behaviors', 'BEH-001']],
  );
  repo.git('checkout', '.');
  const gutted = await repo.replace(B, SECOND, '').json('check');
  assert.deepEqual(
    gutted.findings.map(({ verdict, behavior }) => [verdict, behavior]),
    [['weaker', 'BEH-001']],
  );
  repo.git('checkout', '.');

  await repo.ok('sync');
  assert.equal(repo.read(SPEC), edited.replace(`"${A}::costs"`, `${B}::is priced`));
});
