import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checksOnlyTypes } from '../../../lib/syntax/test-body.ts';
import { outline } from '../../support/outlines.ts';
import { adoptAll, afterChange, runnerRepo } from '../../support/runners.ts';
import { needs } from '../../support/tools.ts';

const HEAD = "const { it } = require('node:test');\nconst assert = require('node:assert');\n";
const rulesOf = async (repo) => (await repo.json('check')).findings.map(({ rule }) => rule);

test('two tests with one title are both guarded, and both must pass', async () => {
  const [first, second] = ['low', 'high'].map((name) => `it('limit', () => assert.ok(require('./p.js').${name}));\n`);
  const repo = runnerRepo({ 'p.js': 'module.exports = { low: 1, high: 2 };', 'a.test.js': HEAD + first + second });
  assert.deepEqual(await adoptAll(repo, 'a.test.js'), { 'a.test.js::limit': 'accepted' });
  await repo.ok('verify-links');
  assert.equal((await repo.json('spec', 'adopt', 'a.test.js')).adopted.length, 0);
  for (const kept of ['low', 'high'])
    assert.deepEqual((await afterChange(repo, { 'p.js': `module.exports = { ${kept}: 1 };` })).failed, ['limit']);
  const gutted = "it('limit', () => {});\n";
  for (const body of [first, second, first + gutted, gutted + second, first + first])
    assert.deepEqual(await rulesOf(repo.write({ 'a.test.js': HEAD + body })), ['test-changed'], body);
});

test(
  'a Python test that a later one hides is guarded, and adopt says that it never runs',
  needs('pytest'),
  async () => {
    const repo = runnerRepo({ 'test_a.py': 'def test_a():\n    assert 1\n\n\ndef test_a():\n    assert 2\n' });
    assert.match((await repo.ok('spec', 'adopt', 'test_a.py', '--accept')).stderr, /lines 1, 5.*runs only the last/);
    repo.commit();
    assert.deepEqual(await rulesOf(repo.replace('test_a.py', 'assert 1', 'pass')), ['test-changed']);
  },
);

test('--adapter applies to tests that were already proposed', async () => {
  const repo = runnerRepo({ 'a.test.js': `${HEAD}it('a', () => require('node:assert').ok(1));` });
  await repo.ok('spec', 'adopt', 'a.test.js', '--adapter', 'jest');
  const { adopted } = await repo.json('spec', 'adopt', 'a.test.js', '--adapter', 'node-test', '--accept');
  assert.equal(adopted[0].state, 'accepted');
  assert.match(repo.read(adopted[0].spec_file), /adapter: node-test/);
  const { stderr } = await repo.ok('spec', 'adopt', 'a.test.js', '--adapter', 'jest');
  assert.match(stderr, /does not apply to what is already accepted \(BEH-001\)/);
});

const PYTHON = 'import unittest\nimport shop\n\nclass TestA(unittest.TestCase):\n    def test_a(self):\n        pass\n';
for (const [adapter, file, source, tool] of [
  ['node-test', 'a.test.js', `${HEAD}require('./shop.js');\nit('a', () => {});`],
  ['jest', 'a.test.js', "require('./shop.js');\nit('a', () => {});", 'jest'],
  ['mocha', 'a.test.js', "require('./shop.js');\nit('a', () => {});", 'mocha'],
  ['pytest', 'test_a.py', PYTHON, 'pytest'],
  ['unittest', 'test_a.py', PYTHON, 'pytest'],
])
  test(`adopt shows why a file does not load under ${adapter}`, tool ? needs(tool) : {}, async () => {
    const shop = { 'shop.js': "throw new RangeError('no ' + 'stock');", 'shop.py': "raise KeyError('no ' + 'stock')" };
    const repo = runnerRepo({ ...shop, 'package.json': {}, [file]: source }, /jest|mocha/.test(adapter) ? [tool] : []);
    assert.match((await repo.troth('spec', 'adopt', file, '--adapter', adapter, '--accept')).stderr, /no stock/);
  });

test("Playwright's grep sees tags", needs('@playwright/test'), async () => {
  const config = (grep) => ({ 'playwright.config.js': `module.exports = { ${grep} };` });
  const repo = runnerRepo(
    {
      ...config(''),
      'a.spec.js': `const { expect, test } = require('@playwright/test');
        const SMOKE = '@smoke';
        test('own', { tag: '@smoke' }, () => expect(1).toBe(1));
        test('named', { tag: SMOKE }, () => expect(1).toBe(1));
        test.describe('suite', { tag: ['@slow', '@smoke'] }, () => { test('inner', () => expect(1).toBe(1)); });`,
    },
    ['@playwright/test'],
  );
  await adoptAll(repo, 'a.spec.js');
  assert.deepEqual(await rulesOf(repo.write(config('grep: /@smoke/'))), []);
  const { findings } = await repo.write(config('grepInvert: /@slow/')).json('verify-intent');
  assert.deepEqual(
    findings.map(({ behavior }) => behavior),
    ['BEH-003'],
  );
});

test("under vitest's typecheck, a changed type fails its test", async () => {
  const repo = runnerRepo(
    {
      'package.json': { type: 'module', scripts: { test: 'vitest run --typecheck' } },
      'tsconfig.json': { compilerOptions: { strict: true, module: 'nodenext', skipLibCheck: true, types: [] } },
      'days.ts': 'export type Days = number;\n',
      'days.test-d.ts': `import { expectTypeOf, test } from 'vitest';
        import type { Days } from './days.js';
        test('is a number', () => { expectTypeOf<Days>().toEqualTypeOf<number>(); });`,
    },
    ['vitest', 'typescript', '.bin'],
  );
  assert.deepEqual(Object.values(await adoptAll(repo, '.')), ['accepted']);
  assert.deepEqual((await afterChange(repo, { 'days.ts': 'export type Days = string;\n' })).failed, ['is a number']);
});

test('a test that checks only types is told from one that also checks values', () => {
  for (const [body, expected] of [
    ['expectTypeOf(days).returns.toEqualTypeOf<number>();', true],
    ['assertType<number>(days());', true],
    ["// @ts-expect-error\ndays('x');", true],
    ["// @ts-expect-error\nexpect(() => days('x')).toThrow();", false],
    ['expectTypeOf(days).toBeFunction();\nassert.equal(days(), 30);', false],
    ['expectTypeOf(days).toBeFunction();\nt.deepEqual(days(), 30);', false],
    ["log('expectTypeOf');", false],
  ]) {
    const text = `it('other', () => expect(1).toBe(1));\nit('a', () => {\n${body}\n});`;
    assert.equal(checksOnlyTypes(outline('.ts', text).units[1]), expected, body);
  }
});
