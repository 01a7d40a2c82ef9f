import assert from 'node:assert/strict';
import { test } from 'node:test';
import { adoptAll, afterChange, exercisedBy, NOTHING, runnerRepo, UNRELATED, usesOf } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const SOURCES = {
  'src/price.js': 'exports.total = (a, b) => a + b;\n',
  'src/tax.js': "exports.rate = () => Number(require('node:fs').readFileSync('data/rate.txt', 'utf8'));\n",
  'src/name.js': "exports.name = () => 'shop';\n",
  'data/rate.txt': '20\n',
};

function shop(head, skip = 'it.skip') {
  return {
    ...SOURCES,
    'test/cart.spec.js': `${head}
      const assert = require('node:assert');
      const { total } = require('../src/price.js');
      const { rate } = require('../src/tax.js');
      describe('cart (a+b) #1', () => {
        it('adds [two] items?', () => assert.equal(total(1, 2), 3));
        it('knows the rate', () => assert.equal(rate(), 20));
        for (const n of [1, 2]) it(\`doubles \${n}\`, () => assert.equal(total(n, n), 2 * n));
        ${skip}('waits', () => {});
        it('is broken', () => assert.equal(total(1, 1), 3));
      });`,
    'test/name.spec.js': `${head}
      const { name } = require('../src/name.js');
      it('has a name', () => require('node:assert').equal(name(), 'shop'));`,
  };
}

const STATES = {
  'test/cart.spec.js::cart (a+b) #1 > adds [two] items?': 'accepted',
  'test/cart.spec.js::cart (a+b) #1 > knows the rate': 'accepted',
  'test/cart.spec.js::cart (a+b) #1 > doubles ${n}': 'accepted',
  'test/cart.spec.js::cart (a+b) #1 > waits': 'proposed',
  'test/cart.spec.js::cart (a+b) #1 > is broken': 'proposed',
  'test/name.spec.js::has a name': 'accepted',
};

const WATCHED = {
  'node-test': { files: shop("const { describe, it } = require('node:test');") },
  vitest: {
    packages: ['vitest'],
    files: { ...shop(''), 'vitest.config.mjs': 'export default { test: { globals: true } };' },
  },
  jest: { packages: ['jest'], files: { ...shop(''), 'package.json': { jest: { transform: {} } } } },
  mocha: { packages: ['mocha'], files: { ...shop(''), '.mocharc.json': { spec: 'test/*.spec.js' } } },
  jasmine: { packages: ['jasmine'], files: { ...shop('', 'xit'), 'package.json': { scripts: { test: 'jasmine' } } } },
};

for (const [name, { files, packages = [] }] of Object.entries(WATCHED)) {
  const aside = packages.filter((each) => each !== 'vitest');
  test(`${name} gives each test's verdict, what it exercises and what it reads`, needs(...aside), async () => {
    const repo = runnerRepo(files, packages);
    assert.deepEqual(await adoptAll(repo, 'test'), STATES);
    assert.match(repo.read(repo.adopted[0].spec_file), new RegExp(`adapter: ${name}`));
    assert.deepEqual(exercisedBy(repo, 'adds [two] items?'), ['src/price.js']);
    assert.deepEqual(exercisedBy(repo, 'knows the rate'), ['src/tax.js']);
    assert.deepEqual(await afterChange(repo, { ...UNRELATED, 'src/other.js': '' }), NOTHING);
    assert.deepEqual(await afterChange(repo, { 'data/rate.txt': '21' }), {
      files: ['test/cart.spec.js'],
      failed: ['knows the rate'],
    });
    assert.deepEqual(await afterChange(repo, { 'src/name.js': "throw new Error('no');" }), {
      files: ['test/name.spec.js'],
      failed: ['has a name'],
    });
  });
}

test("vitest's setup files, aliases and global setup are inputs", async () => {
  const repo = runnerRepo(
    {
      'vitest.config.mjs': `export default {
        resolve: { alias: { limits: '/src/max.js' } },
        test: { setupFiles: ['./boot.js'], globalSetup: ['./global.js'] },
      };`,
      'boot.js': 'globalThis.unit = 1;',
      'global.js': `import { readFileSync } from 'node:fs';
        export default ({ provide }) => provide('port', readFileSync('port.txt', 'utf8'));`,
      'port.txt': '80',
      'src/max.js': 'export const MAX = 3;',
      'a.test.js': `import { expect, inject, test } from 'vitest';
        import { MAX } from 'limits';
        test('limit', () => expect([MAX * unit, inject('port')]).toEqual([3, '80']));`,
    },
    ['vitest'],
  );
  await adoptAll(repo, 'a.test.js');
  assert.deepEqual(usesOf(repo, 'vitest:a.test.js'), ['boot.js', 'global.js', 'port.txt', 'src/max.js']);
});

test(
  "jest's setup files and mapped modules are inputs, and so is a mock that is added later",
  needs('jest'),
  async () => {
    const repo = runnerRepo(
      {
        'package.json': {
          jest: { transform: {}, setupFiles: ['./boot.js'], moduleNameMapper: { '^limits$': '<rootDir>/src/max.js' } },
        },
        'boot.js': "globalThis.unit = Number(require('fs').readFileSync('unit.txt'));",
        'unit.txt': '1',
        'src/max.js': 'exports.MAX = 3;',
        'src/mail.js': 'exports.send = () => 1;',
        'a.test.js': `jest.mock('./src/mail');
        test('limit', () => expect([require('limits').MAX * unit, require('./src/mail').send()]).toEqual([3, undefined]));`,
      },
      ['jest'],
    );
    await adoptAll(repo, 'a.test.js');
    assert.deepEqual(usesOf(repo, 'jest:a.test.js'), ['boot.js', 'src/max.js', 'unit.txt']);
    assert.deepEqual((await afterChange(repo, { 'src/__mocks__/mail.js': 'exports.send = () => 2;' })).failed, [
      'limit',
    ]);
  },
);

test('under mocha, what a shared module remembers counts for every file that uses it', needs('mocha'), async () => {
  const check = (title) => `it('${title}', () => require('assert').equal(require('../rate.js')(), '20'));`;
  const repo = runnerRepo(
    {
      'package.json': { scripts: { test: 'SHOP=open mocha --require ./boot.js' } },
      'boot.js': "if (process.env.SHOP !== 'open') throw new Error('closed');",
      'rate.js': "let rate; module.exports = () => (rate ??= require('fs').readFileSync('rate.txt', 'utf8'));",
      'rate.txt': '20',
      'test/a.js': check('first'),
      'test/b.js': check('second'),
      'test/c.js': "it('third', () => require('assert').ok(true));",
    },
    ['mocha'],
  );
  await adoptAll(repo, 'test', '--adapter', 'mocha');
  assert.deepEqual(usesOf(repo, 'mocha:test/b.js'), ['boot.js', 'rate.txt']);
  assert.deepEqual(usesOf(repo, 'mocha:test/c.js'), ['boot.js']);
});

const MODULES = { 'src/price.ts': 'export const total = (a: number, b: number) => a + b;\n', 'rate.txt': '20' };

const UNWATCHED = {
  bun: {
    'price.test.ts': `import { describe, expect, test } from 'bun:test';
      import { total } from './src/price.ts';
      describe('a > b', () => {
        test('adds <two>', () => expect(total(1, 2)).toBe(3));
        test.skip('waits', () => {});
      });`,
    'rate.test.ts': `import { expect, test } from 'bun:test';
      test('reads', async () => expect(await Bun.file('rate.txt').text()).toBe('20'));`,
  },
  deno: {
    'deno.json': { tasks: { test: 'deno test --allow-read --no-check' } },
    'price.test.ts': `import assert from 'node:assert';
      import { total } from './src/price.ts';
      Deno.test('a > b', async (t) => {
        await t.step('adds <two>', () => assert.equal(total(1, 2), 3));
      });
      Deno.test.ignore('waits', () => {});`,
    'rate.test.ts': `import assert from 'node:assert';
      Deno.test('reads', () => assert.equal(Deno.readTextFileSync('rate.txt'), '20'));`,
  },
};

for (const [name, files] of Object.entries(UNWATCHED)) {
  test(
    `${name} gives each test's verdict, and only a test that could read files runs on any change`,
    needs(name),
    async () => {
      const repo = runnerRepo({ ...MODULES, ...files });
      assert.deepEqual(Object.values(await adoptAll(repo, '.')), ['accepted', 'proposed', 'accepted']);
      assert.equal(exercisedBy(repo, repo.adopted[0].title), 'static');
      assert.deepEqual(await afterChange(repo, { 'rate.txt': '21' }), { files: ['rate.test.ts'], failed: ['reads'] });
      for (const source of ['export const total = (a, b) => a - b;', "throw new Error('no'); export const total = 1;"])
        assert.deepEqual((await afterChange(repo, { 'src/price.ts': source })).failed, [repo.adopted[0].title]);
    },
  );
}

test("Playwright gives each test's verdict in every project", needs('@playwright/test'), async () => {
  const repo = runnerRepo(
    {
      'playwright.config.js': "module.exports = { workers: 1, projects: [{ name: 'wide' }] };",
      'rate.txt': '20',
      'e2e/(shop)+.spec.js': `const { expect, test } = require('@playwright/test');
        test.describe('shop', () => {
          test('reads', () => expect(require('fs').readFileSync('rate.txt', 'utf8')).toBe('20'));
          test.fixme('waits', () => {});
        });`,
    },
    ['@playwright/test'],
  );
  assert.deepEqual(Object.values(await adoptAll(repo, 'e2e')), ['accepted', 'proposed']);
  assert.deepEqual((await afterChange(repo, { 'rate.txt': '21' })).failed, ['reads']);
});

test('a project that a vitest config lists runs from the folder of that config', async () => {
  const repo = runnerRepo(
    {
      'package.json': { type: 'module', scripts: { test: 'vitest run' } },
      'vitest.config.js':
        "export default { test: { projects: ['./parts/*/vitest.config.js', { test: { include: ['src/*'] } }] } };",
      'parts/tax/vitest.config.js': 'export default {};',
      'parts/tax/rate.txt': '20',
      'parts/tax/rate.test.js': `import { readFileSync } from 'node:fs';
        import { expect, test } from 'vitest';
        test('reads', () => expect(readFileSync('parts/tax/rate.txt', 'utf8')).toBe('20'));`,
    },
    ['vitest'],
  ).commit();
  assert.equal((await repo.write({ 'parts/tax/rate.txt': '21' }).json('check')).status, 'blocked');
});
