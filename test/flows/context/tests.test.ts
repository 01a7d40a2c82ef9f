import assert from 'node:assert/strict';
import { test } from 'node:test';
import { once } from '../../../lib/base/collections.ts';
import { specText } from '../../support/projects.ts';
import { createRepo } from '../../support/repo.ts';

const SHOP = `export function tax(total) {
  return total / 10;
}

export class Cart {
  ship(total) {
    return total > 50 ? 0 : 5;
  }
}
`;
const suite = (body) =>
  `import assert from 'node:assert';\nimport { describe, it } from 'node:test';\nimport * as shop from '../src/index.js';\n${body}\n`;

/** Every test imports the index, and none names the function that it reaches. */
const shop = () =>
  createRepo({
    'package.json': { type: 'module', scripts: { test: 'node --test' } },
    'src/shop.js': SHOP,
    'src/index.js':
      "import { Cart, tax } from './shop.js';\nexport const bill = (n) => tax(n);\nexport const post = (n) => new Cart().ship(n);\n",
    'test/a.test.js': suite(
      "describe('bills', () => {\n  it('add up', () => assert.equal(shop.bill(10), 1));\n  it('are red', () => assert.equal(shop.bill(10), 2));\n});",
    ),
    'test/b.test.js': suite(
      "describe('parcels', () => {\n  it('cost five', () => assert.equal(shop.post(1), 5));\n});",
    ),
  }).commit();

const watched = once(async () => {
  const repo = shop();
  await repo.troth('check', '--all');
  return repo;
});

const testsFor = async (repo, ...args) =>
  (await repo.json('context', ...args)).items
    .filter(({ section }) => section === 'tests')
    .map(({ id, why }) => `${id} ${why}`);

test('a line or a name finds the tests that really run that function', async () => {
  const repo = await watched();
  const CLEAR = 'loads it, and ran none of what changes';
  for (const word of [
    'src/shop.js:7',
    'src/shop.js:7:3',
    'src/shop.js#L6-L8',
    'ship',
    'Cart',
    'Cart.ship()',
    'src/shop.js:ship',
  ])
    assert.deepEqual(await testsFor(repo, word), ['test/b.test.js runs Cart.ship', `test/a.test.js ${CLEAR}`], word);
  assert.deepEqual(await testsFor(repo, 'tax'), ['test/a.test.js runs tax', `test/b.test.js ${CLEAR}`]);
  assert.match((await repo.troth('context', 'src/shop.js:99')).stderr, /has 10 lines/);
  assert.match((await repo.troth('context', 'src/shop.js:nope')).stderr, /no function or class named nope/);
  assert.match((await repo.troth('context', 'taxRate')).stderr, /no file, function or class is named taxRate/);
  assert.match((await repo.ok('context', 'nope')).stdout, /no file or function/);
});

test('a change is taken by its lines, and an old run still guides after the file has changed all over', async () => {
  const repo = shop();
  await repo.troth('check', '--all');
  repo.write({ 'src/shop.js': `export const FREE = 50;\nexport function first() {}\n${SHOP}` }).commit();
  assert.equal((await testsFor(repo.replace('src/shop.js', '50 ?', 'FREE ?')))[0], 'test/b.test.js runs Cart.ship');
});

test('with no run, a test that names the function comes first, with its suite', async () => {
  const repo = shop().write({
    'test/c.test.js': suite(
      "describe('rates', () => {\n  it('are flat', () => assert.ok(shop.tax));\n  it('other', () => {});\n});",
    ),
  });
  const { stdout } = await repo.ok('context', 'tax');
  assert.match(stdout, /first\n- test\/c.test.js 2 tests \[names tax\]\n {2}Named in: "rates > are flat"\n/);
  assert.match(stdout, /ranked by imports and names/);
});

test('it says what is red or hollow, and why a promise last changed', async () => {
  assert.match(
    (await (await watched()).ok('context', 'tax')).stdout,
    /2 tests, 1 red .*\n {2}Red when it last ran: "bills > are red"/,
  );
  const repo = shop().replace('test/b.test.js', 'assert.equal(shop.post(1), 5)', 'void shop.post(1)');
  await repo.ok('intent', 'new', '--changed', '--rationale', 'Postage is set elsewhere', '--date', '2026-03-04');
  await repo.commit().ok('prove', 'test/b.test.js');
  const { stdout } = await repo.ok('context', 'ship');
  assert.match(
    stdout,
    /1 hollow.*\n {2}Hollow: "parcels > cost five"\n {2}Last changed on 2026-03-04 \(INTENT-001, .*\): Postage is set elsewhere/,
  );
});

test('thousands of accepted tests fit the default, and no budget is too small for them', async () => {
  const range = (length) => Array.from({ length }, (_, at) => at);
  const repo = shop().write(
    Object.fromEntries(
      range(60).flatMap((file) => [
        [
          `test/t${file}.test.js`,
          suite(
            range(50)
              .map((at) => `it('case ${at}', () => {});`)
              .join('\n'),
          ),
        ],
        [
          `knowledge-base/specs/SPEC-${100 + file}-a.md`,
          specText(
            range(50).map((at) => `test/t${file}.test.js::case ${at}`),
            { id: `SPEC-${100 + file}`, first: file * 50 + 1 },
          ),
        ],
      ]),
    ),
  );
  const { stdout } = await repo.ok('context', 'src/shop.js');
  assert.ok(stdout.length <= 8000, String(stdout.length));
  assert.ok(stdout.match(/^- test\/t\d+.test.js 50 tests, 50 accepted/gm).length >= 8, stdout);
  for (const budget of [10, 60, 150, 400]) {
    const tight = (await repo.ok('context', 'src/shop.js', '--budget', String(budget))).stdout;
    assert.ok(tight.length <= budget * 4 && (budget < 150 || tight.includes('- test/')), tight);
  }
});

test('of the docs, only a section that names the function is given, and a long constitution by its titles', async () => {
  const repo = shop().write({
    'README.md': '# Shop\n\n## Tax\n\nCall `tax()`.\n\n## Post\n\nCall `Cart.ship()`.\n',
    '.specify/memory/constitution.md': `# C\n\n## Core Principles\n\n### I. Be exact\n\n${'Always. '.repeat(2000)}\n`,
  });
  const { stdout } = await repo.commit().ok('context', 'src/shop.js:2');
  assert.match(
    stdout,
    /principle:101 .*Be exact.*constitution.md[\s\S]*afterwards\n- README.md:3 Tax \[names tax\]\n\n/,
  );
});

test('among many files that all import the index, one that is named for the function comes first', async () => {
  const names = [...Array.from({ length: 60 }, (_, at) => `cart.item${at}`), 'cart.ship'];
  const repo = shop().write(
    Object.fromEntries(names.map((name) => [`test/${name}.js`, suite("it('works', () => {});")])),
  );
  assert.match((await testsFor(repo, 'src/shop.js:7'))[0], /^test\/cart.ship.js/);
});
