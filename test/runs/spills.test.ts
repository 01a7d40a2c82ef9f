import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const EXITS = { passes: 0, blocks: 1 };
const mochaShop = (more = {}) =>
  runnerRepo(
    {
      'package.json': { scripts: { test: 'mocha' } },
      'src/days.js': 'exports.days = () => 30;\n',
      'test/days.js': `const shop = require('../src/days.js');
        it('gives thirty days', () => require('node:assert').equal(shop.days(), 30));`,
      ...more,
    },
    ['mocha'],
  ).commit();
const patch = (days) => `require('../src/days.js').days = () => ${days};\nit('loads', () => {});`;
const exitOf = async (repo, ...args) => (await repo.troth('check', ...args)).exit;

test('a pass beside a file that patches the product is not reused without it', needs('mocha'), async () => {
  const repo = mochaShop({ 'test/zz.js': "const shop = require('../src/days.js');\nshop.days = () => 30;" });
  assert.equal(await exitOf(repo, '--all'), EXITS.passes);
  repo.write({ 'src/days.js': 'exports.days = () => 60;\n' });
  assert.equal(await exitOf(repo), EXITS.passes);
  assert.equal(await exitOf(repo.write({ 'test/zz.js': null })), EXITS.blocks);
});

test('a new file that patches the product runs the tests that it breaks', needs('mocha'), async () => {
  const repo = mochaShop();
  assert.equal(await exitOf(repo, '--all'), EXITS.passes);
  for (const text of [
    patch(60),
    `const shop = require('../src/days.js');\ndescribe('zz', () => { shop.days = () => 60; });`,
  ])
    assert.equal(await exitOf(repo.write({ 'test/zz.js': text })), EXITS.blocks);
});

test('a new root hook may not skip a guarded test', needs('mocha'), async () => {
  const repo = mochaShop();
  assert.equal(await exitOf(repo, '--all'), EXITS.passes);
  repo.write({ 'test/zz.js': 'beforeEach(function () { if (/thirty/.test(this.currentTest.title)) this.skip(); });' });
  assert.equal(await exitOf(repo), EXITS.blocks);
  assert.equal(await exitOf(repo.write({ 'test/zz.js': 'beforeEach(() => {});' })), EXITS.passes);
});

test('a root hook of a file that is not chosen still applies', needs('mocha'), async () => {
  const repo = mochaShop({
    'test/zz.js': "afterEach(() => require('node:assert').equal(globalThis.leak, undefined));\nit('loads', () => {});",
  });
  assert.equal(await exitOf(repo, '--all'), EXITS.passes);
  repo.write({ 'src/days.js': 'exports.days = () => (globalThis.leak = 30);\n' });
  assert.equal(await exitOf(repo), EXITS.blocks);
});

test('a new pytest module that patches the product runs the tests that it breaks', needs('pytest'), async () => {
  const repo = runnerRepo({
    'pytest.ini': '[pytest]\n',
    'shop.py': 'days = 30\n',
    'test_days.py': 'import shop\ndef test_days():\n    assert shop.days == 30\n',
  }).commit();
  assert.equal(await exitOf(repo, '--all'), EXITS.passes);
  for (const line of ['shop.days = 60', 'setattr(shop, "days", 60)', 'patch("shop.days", 60).start()']) {
    repo.write({
      'test_zz.py': `import shop\nfrom unittest.mock import patch\n${line}\ndef test_loads():\n    assert shop\n`,
    });
    assert.equal(await exitOf(repo), EXITS.blocks, line);
  }
});
