import assert from 'node:assert/strict';
import { it } from 'node:test';
import { createRepo } from '../support/repo.ts';

const OFF = { 'knowledge-base/settings.json': { gates: { behaviors: 'off' } } };
const HEAD = "import assert from 'node:assert';\nimport { it } from 'node:test';\n";

it('a comment that quiets the compiler is a check only in TypeScript', async () => {
  const text = `${HEAD}it('a', () => {\n  // @ts-expect-error\n  assert.ok(take(new Set()));\n});\n`;
  const statusIn = async (file) => {
    const repo = createRepo({ ...OFF, 'package.json': { scripts: { test: 'vitest' } }, [file]: text }).commit();
    return (await repo.replace(file, '  // @ts-expect-error\n', '').json('verify-intent')).status;
  };
  assert.deepEqual([await statusIn('a.test.js'), await statusIn('a.test.ts')], ['pass', 'blocked']);
});

it('a new fixture nearby does not take an old one from a test, which still may not be edited', async () => {
  const text = `${HEAD}it('a', () => assert.ok(load('shop.json')));\n`;
  const repo = createRepo({ ...OFF, 'test/unit/a.test.js': text, 'test/fixtures/shop.json': '{}' }).commit();
  repo.write({ 'test/unit/fixtures/shop.json': '{ "new": 1 }' });
  assert.equal((await repo.json('verify-intent')).status, 'pass');
  assert.equal((await repo.write({ 'test/fixtures/shop.json': '[]' }).json('verify-intent')).status, 'blocked');
});

it('a snapshot may take the spelling of a newer jest, but no other value', async () => {
  const FILE = '__snapshots__/a.test.js.snap';
  const repo = createRepo({
    ...OFF,
    'package.json': { scripts: { test: 'jest' } },
    'a.test.js': "it('a', () => expect(load()).toMatchSnapshot());\n",
    [FILE]: 'exports[`a 1`] = `\nObject {\n  "all": Array [\n    "Array [1]",\n  ],\n}\n`;\n',
  }).commit();
  repo.replace(FILE, 'Object {', '{').replace(FILE, ': Array [', ': [');
  assert.equal((await repo.json('verify-intent')).status, 'pass');
  assert.equal((await repo.replace(FILE, 'Array [1]', '[1]').json('verify-intent')).status, 'blocked');
});

it('a helper may become the default export of a support file, but another may not take its place', async () => {
  const ASSERT = "const assert = require('node:assert');\n";
  const [holds, lax] = ['function holds(value) { assert.ok(value); }\n', 'function lax(value) { holds(true); }\n'];
  const test = "it('a', () => { holds(load()); assert.ok(load()); });\n";
  const repo = createRepo({
    ...OFF,
    'package.json': { scripts: { test: 'mocha' } },
    'test/a.js': `var path = require('node:path'), assert = require('node:assert');\n${holds}${test}`,
  }).commit();
  const statusWith = async (name) => {
    repo.write({
      'test/a.js': `var path = require('node:path'), assert = require('node:assert');\nconst holds = require('./support/holds');\n${test}`,
      'test/support/holds.js': `${ASSERT + holds + lax}module.exports = ${name};\n`,
    });
    return (await repo.json('verify-intent')).status;
  };
  assert.deepEqual([await statusWith('holds'), await statusWith('lax')], ['pass', 'blocked']);
});

it("a Go project's internal package of checks is guarded, and its other internal code is not", async () => {
  const repo = createRepo({
    ...OFF,
    'go.mod': 'module shop\n',
    'internal/is/is.go': 'package is\nimport "testing"\nfunc True(t *testing.T, ok bool) { if !ok { t.Fatal() } }\n',
    'internal/tax/tax.go': 'package tax\nfunc Due() bool { return 1 > 0 }\n',
    'a_test.go':
      'package shop\nimport (\n"testing"\n"shop/internal/is"\n"shop/internal/tax"\n)\nfunc TestDue(t *testing.T) { is.True(t, tax.Due()) }\n',
  }).commit();
  assert.equal((await repo.replace('internal/tax/tax.go', '1 > 0', 'true').json('verify-intent')).status, 'pass');
  assert.equal((await repo.replace('internal/is/is.go', 'Fatal', 'Log').json('verify-intent')).status, 'blocked');
});

it('Rust tests may be merged into a loop that has all their values', async () => {
  const test = (name, steps) => `#[test]\nfn ${name}() { ${steps} }\n`;
  const one = (name, age, price) => test(name, `assert_eq!(shop::fare(${age}), ${price});`);
  const repo = createRepo({
    ...OFF,
    'Cargo.toml': '[package]\nname = "shop"\nedition = "2021"\n',
    'src/lib.rs': 'pub fn fare(age: u32) -> u32 { if age > 64 { 5 } else { 10 } }\n',
    'tests/fare.rs': one('adult', 64, 10) + one('senior', 65, 5),
  }).commit();
  const statusWith = async (rows, end = '') => {
    const loop = `for (age, price) in [${rows}] { assert_eq!(shop::fare(age), price); ${end} }`;
    return (await repo.write({ 'tests/fare.rs': test('fares', loop) }).json('verify-intent')).status;
  };
  assert.equal(await statusWith('(64, 10), (65, 5)'), 'pass');
  assert.equal(await statusWith('(64, 10), (70, 5)'), 'blocked');
  assert.equal(await statusWith('(64, 10), (65, 5)', 'break;'), 'blocked');
});
