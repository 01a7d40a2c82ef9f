import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { linksGate } from '../../lib/gates/links.ts';
import { followedBehaviors } from '../../lib/guarantees/locators.ts';
import { readChange } from '../../lib/guarantees/read-change.ts';
import { changeBetween } from '../../lib/repo/change.ts';
import { EMPTY_SNAPSHOT } from '../../lib/repo/snapshot.ts';
import { overlay, projectAt } from '../support/overlay.ts';
import { specText } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';

const project = projectAt(createRepo().root);
const [A, B, SHARED, SPEC] = ['test/a.test.js', 'test/b.test.js', 'test/shared.js', 'knowledge-base/specs/SPEC-001.md'];
const PACKAGE = { 'package.json': '{ "scripts": { "test": "vitest" }, "devDependencies": { "vitest": "3" } }' };

function changeOf(files, edits) {
  const base = { ...PACKAGE, 'src/shop.js': 'export const price = (n) => n;\n', ...files };
  return changeBetween(overlay(EMPTY_SNAPSHOT, base), overlay(EMPTY_SNAPSHOT, { ...base, ...edits }));
}
const said = ({ verdict, behavior }) => `${verdict} ${behavior.id}`;
const blocked = async (files, edits) => (await readChange(project, changeOf(files, edits))).changes.map(said);
async function moves(files, edits) {
  const { changes, free } = await readChange(project, changeOf(files, edits));
  assert.deepEqual(
    changes.map((each) => `${said(each)}: ${each.evidence}`),
    [],
  );
  return free.map((each) => `${said(each)} -> ${each.successor.locator}`);
}

const file = (...lines) => ["import { price } from '../src/shop.js';", ...lines, ''].join('\n');
const checks = (n) => `expect(price(${n})).toBe(${n}); expect(price(-${n})).toBe(-${n});`;
const test = (title, n, body = checks(n)) => `it('${title}', () => { ${body} });`;
const gutted = (title, n) => test(title, n, `expect(price(${n})).toBe(${n});`);
const suite = (title, ...lines) => `describe('${title}', () => {\n${lines.join('\n')}\n});`;
const TWO = { [A]: file(test('one', 1), test('two', 2)) };

describe('a test that no spec names', () => {
  it('is guarded', async () =>
    assert.deepEqual(await blocked(TWO, { [A]: file(gutted('one', 1)) }), [`weaker ${A}::one`, `removed ${A}::two`]));

  it('is free once tests.guard leaves it out, but not in the change that does so', async () => {
    const narrowed = { 'knowledge-base/settings.json': '{ "tests.guard": [] }' };
    assert.deepEqual(await blocked({ ...TWO, ...narrowed }, { [A]: null }), []);
    assert.equal((await blocked(TWO, { ...narrowed, [A]: null })).length, 2);
  });

  for (const state of ['proposed', 'confirmed'])
    it(`may become ${state}, and is free from the next change on`, async () => {
      const [spec, without] = [{ [SPEC]: specText([{ locator: `${A}::one`, state }]) }, { [A]: file(test('two', 2)) }];
      assert.deepEqual(await blocked(TWO, spec), []);
      assert.deepEqual(await blocked({ ...TWO, ...spec }, without), []);
      const edited = { [A]: file(gutted('one', 1), test('two', 2)) };
      assert.deepEqual(await blocked(TWO, { ...spec, ...edited }), [`weaker ${A}::one`]);
    });

  for (const state of ['quarantined', 'deprecated'])
    it(`is free while ${state}, and removed by becoming so`, async () => {
      const spec = { [SPEC]: specText([{ locator: `${A}::one`, state }]) };
      assert.deepEqual(await blocked({ ...TWO, ...spec }, { [A]: file(test('two', 2)) }), []);
      assert.deepEqual(await blocked(TWO, spec), [`removed ${A}::one`]);
    });

  it('may be accepted', async () => assert.deepEqual(await blocked(TWO, { [SPEC]: specText([`${A}::one`]) }), []));

  it('is removed by taking the title that a proposed behavior waits for', async () => {
    const files = { ...TWO, [SPEC]: specText([{ locator: `${A}::later`, state: 'proposed' }]) };
    assert.deepEqual(await blocked(files, { [A]: file(test('later', 1), test('two', 2)) }), [`removed ${A}::one`]);
  });

  it('is removed when its runner no longer runs its file', async () => {
    const both = [`removed ${A}::one`, `removed ${A}::two`];
    assert.deepEqual(await blocked(TWO, { [A]: null, 'test/a.off.js': TWO[A] }), both);
    const config = "export default { test: { exclude: ['test/a.test.js'] } };";
    assert.deepEqual(await blocked(TWO, { 'vitest.config.js': config }), both);
  });

  it('is removed when it is left to another script, or to a package that the main command does not run', async () => {
    const both = [`removed ${A}::one`, `removed ${A}::two`];
    const manifest = (scripts) => JSON.stringify({ scripts, devDependencies: { vitest: '3' } });
    assert.deepEqual(await blocked(TWO, { 'package.json': manifest({ test: 'true', 'test:e2e': 'vitest' }) }), both);
    const narrow = { ...TWO, 'package.json': manifest({ test: 'vitest run --dir test' }), [B]: file(test('three', 3)) };
    const moved = { [A]: null, 'legacy/a.test.js': TWO[A], 'legacy/package.json': manifest({ test: 'vitest' }) };
    assert.deepEqual(await blocked(narrow, moved), both);
  });

  it('is not read for a change to product code, or for a new version', async () => {
    const bumped = PACKAGE['package.json'].replace('{', '{ "version": "2.0.0",\n');
    const edits = { 'src/shop.js': 'export const price = () => 0;', 'package.json': bumped };
    const change = changeOf({ [A]: file(test('never read', 77)) }, edits);
    const noParser = { ...project, parser: () => assert.fail('a parser was loaded') };
    assert.deepEqual(await readChange(noParser, change), { changes: [], free: [], notes: [] });
  });
});

describe('following a test', () => {
  it('goes through a new title, suite and file at once', async () =>
    assert.deepEqual(await moves(TWO, { [A]: file(test('two', 2)), [B]: file(suite('prices', test('first', 1))) }), [
      `same ${A}::one -> ${B}::prices > first`,
    ]));

  it('finds the one damaged test in a file of 32 that was split', async () => {
    const all = Array.from({ length: 32 }, (_, n) => test(`case ${n}`, n));
    const damaged = all.with(20, gutted('case 20', 20));
    const edits = { [A]: null, [B]: file(...damaged.slice(0, 16)), 'test/c.test.js': file(...damaged.slice(16)) };
    assert.deepEqual(await blocked({ [A]: file(...all) }, edits), [`weaker ${A}::case 20`]);
  });

  it('goes through a merge of files', async () =>
    assert.deepEqual(await moves({ [A]: file(test('one', 1)), [B]: file(test('two', 2)) }, { ...TWO, [B]: null }), [
      `same ${B}::two -> ${A}::two`,
    ]));

  it('judges a renamed test by the nearest new body', async () => {
    const grown = test('first', 1, `${checks(1)} expect(price(0)).toBe(0);`);
    assert.deepEqual(await moves(TWO, { [A]: file(test('nine', 9), grown, test('two', 2)) }), [
      `stronger ${A}::one -> ${A}::first`,
    ]);
    assert.deepEqual(await blocked(TWO, { [A]: file(gutted('first', 1), test('two', 2)) }), [`weaker ${A}::one`]);
  });

  it('does not take an unrelated new test for a successor', async () => {
    const other = test('sorts', 0, 'const list = [3, 1].sort(); assert.deepEqual(list, [1, 3]);');
    assert.deepEqual(await blocked(TWO, { [A]: file(other, test('two', 2)) }), [`removed ${A}::one`]);
  });

  it('lets two tests swap titles', async () =>
    assert.deepEqual(await moves(TWO, { [A]: file(test('two', 1), test('one', 2)) }), [
      `same ${A}::one -> ${A}::two`,
      `same ${A}::two -> ${A}::one`,
    ]));

  it('lets a copy answer for a gutted test only if the copy runs, and no spec names the title', async () => {
    const beside = (copy) => ({ [A]: file(gutted('one', 1), copy, test('two', 2)) });
    assert.deepEqual(await moves(TWO, beside(test('copy', 1))), [`same ${A}::one -> ${A}::copy`]);
    assert.deepEqual(await blocked(TWO, beside(`describe.skip('old', () => { ${test('copy', 1)} });`)), [
      `weaker ${A}::one`,
    ]);
    const specified = { ...TWO, [SPEC]: specText([{ locator: `${A}::one`, adapter: 'vitest' }]) };
    assert.deepEqual(await blocked(specified, beside(test('copy', 1))), ['weaker BEH-001']);
  });

  it('gives one successor to two tests only if they were duplicates, set-up and all', async () => {
    assert.deepEqual(await blocked({ [A]: file(test('one', 1), test('again', 1)) }, { [A]: file(test('one', 1)) }), []);
    const inEuros = suite('euros', "beforeEach(() => { process.env.CURRENCY = 'EUR'; });", test('one', 1));
    assert.deepEqual(await blocked({ [A]: file(test('one', 1), inEuros) }, { [A]: file(test('one', 1)) }), [
      `removed ${A}::euros > one`,
    ]);
    assert.equal((await blocked(TWO, { [A]: file(test('both', 0, checks(1) + checks(2))) })).length, 1);
  });

  it('may go if another test does all that it did, and not if that one is skipped or does less', async () => {
    const wider = test('wider', 1, `${checks(1)} expect(price(7)).toBe(7);`);
    const without = (other) => blocked({ [A]: file(test('one', 1), other) }, { [A]: file(other) });
    assert.deepEqual(await without(wider), []);
    assert.deepEqual(await without(wider.replace('it(', 'it.skip(')), [`removed ${A}::one`]);
    assert.deepEqual(await without(wider.replace('toBe(-1)', 'toBeDefined()')), [`removed ${A}::one`]);
  });

  it('gains a check from a helper whose file imports a name that the test uses too', async () => {
    const body = (more) =>
      `import assert from 'node:assert';\nimport { isWhole } from './shared.js';\nit('one', () => { assert.equal(price(1), 1); ${more} });`;
    const shared = "import assert from 'node:assert/strict';\nexport function isWhole(n) { assert.equal(n % 1, 0); }\n";
    assert.deepEqual(
      await blocked({ [A]: file(body('')), [SHARED]: shared }, { [A]: file(body('isWhole(price(1));')) }),
      [],
    );
  });

  it('lets one of two namesakes get a title of its own, but not go', async () => {
    const files = { [A]: file(test('one', 1), test('one', 2)) };
    assert.deepEqual(await blocked(files, TWO), []);
    assert.deepEqual(await blocked(files, { [A]: file(test('one', 1)) }), [`weaker ${A}::one`]);
  });

  it('takes its stored snapshots along', async () => {
    const stored = (title, value) => ({
      [A]: file(test(title, 1, 'expect(price(1)).toMatchSnapshot();')),
      'test/__snapshots__/a.test.js.snap': `exports[\`${title} 1\`] = \`${value}\`;\n`,
    });
    assert.deepEqual(await blocked(stored('one', 1), stored('first', 1)), []);
    assert.equal((await blocked(stored('one', 1), stored('first', 2))).length, 1);
  });

  it('gives an accepted behavior the locator of its successor, in every gate', async () => {
    const files = { ...TWO, [SPEC]: specText([{ locator: `${A}::one`, adapter: 'vitest' }]) };
    const edits = { [A]: null, [B]: file(test('first', 1), test('two', 2)) };
    assert.deepEqual(await moves(files, edits), [`same BEH-001 -> ${B}::first`, `same ${A}::two -> ${B}::two`]);
    assert.deepEqual((await linksGate(project, changeOf(files, edits))).findings, []);
  });

  it('keeps the row, the short form or the whole file that a locator names', async () => {
    const python = (name) =>
      `import pytest\n@pytest.mark.parametrize('n', [1, 2])\ndef ${name}(n):\n    assert n > 0\n`;
    const table = (name) =>
      file(suite(name, "it.each([1, 2])('costs %d', (n) => { expect(price(n)).toBe(n); });", test('one', 1)));
    const locators = ['test_a.py::test_old[2]', `${A}::old > costs 2`, `${A}::one`, B];
    const files = {
      'test_a.py': python('test_old'),
      [A]: table('old'),
      [B]: file(test('two', 2)),
      [SPEC]: specText(locators),
    };
    const edits = { 'test_a.py': python('test_new'), [A]: table('new'), [B]: null, 'test/c.test.js': files[B] };
    assert.deepEqual(await blocked(files, edits), []);
    assert.deepEqual(
      (await followedBehaviors(project, changeOf(files, edits))).map(({ locator }) => locator),
      ['test_a.py::test_new[2]', `${A}::new > costs 2`, `${A}::one`, 'test/c.test.js'],
    );
  });
});

describe('a test inside a helper that registers it', () => {
  const helper = (...lines) => `export function priceTests(price) {\n${lines.join('\n')}\n}\n`;
  const caller = (...lines) => file("import { priceTests } from './shared.js';", suite('shop', ...lines));
  const FILES = { [SHARED]: helper(test('one', 1), test('two', 2)), [A]: caller('priceTests(price);') };

  it('may gain a sibling', async () =>
    assert.deepEqual(await blocked(FILES, { [SHARED]: helper(test('zero', 0), test('one', 1), test('two', 2)) }), []));

  it('may not be gutted or dropped', async () =>
    assert.deepEqual(await blocked(FILES, { [SHARED]: helper(gutted('one', 1)) }), [
      `weaker ${A}::shop > one`,
      `removed ${A}::shop > two`,
    ]));

  for (const [name, edits] of Object.entries({
    'the call is dropped': { [A]: caller() },
    'the call is made conditional': { [A]: caller('if (process.env.SLOW) priceTests(price);') },
    'the call gets another argument': { [A]: caller('priceTests((n) => n);') },
    'the helper returns early': { [SHARED]: helper('return;', test('one', 1), test('two', 2)) },
    'a sibling is focused': { [SHARED]: helper(test('one', 1), test('two', 2), "it.only('x', () => {});") },
  }))
    it(`blocks when ${name}`, async () => assert.equal((await blocked(FILES, edits)).length, 2));

  it('is followed into the helper and out of it', async () => {
    const inline = { [SHARED]: null, [A]: file(suite('shop', test('one', 1), test('two', 2))) };
    assert.deepEqual(await blocked(inline, FILES), []);
    assert.deepEqual(await blocked(FILES, inline), []);
    assert.equal((await blocked(inline, { ...FILES, [A]: caller('priceTests((n) => n);') })).length, 2);
  });

  it('counts once for each call, even under one title', async () => {
    const calls = (...rows) => ({
      [A]: file(
        'function costs(n) { it(`costs ${n}`, () => { expect(price(n)).toBe(n); }); }',
        ...rows.map((n) => `costs(${n});`),
      ),
    });
    assert.deepEqual(await blocked(calls(1, 2), calls(1, 2, 3)), []);
    assert.equal((await blocked(calls(1, 2), calls(1))).length, 1);
  });

  it('is guarded for each Python class that inherits it from another file', async () => {
    const base = (...methods) => ({
      'tests/base.py': `class Checks:\n${methods.map((each) => `    def ${each}\n`).join('')}`,
    });
    const [one, two] = [
      'test_one(self):\n        assert self.size == 1',
      'test_two(self):\n        assert self.size < 2',
    ];
    const heir = (rest) => ({ 'tests/test_a.py': `from .base import Checks\n\nclass TestBox${rest}\n` });
    const files = {
      'pytest.ini': '[pytest]\n',
      'tests/__init__.py': '',
      ...base(one),
      ...heir('(Checks):\n    size = 1'),
    };
    const id = 'tests/test_a.py::TestBox::test_one';
    assert.deepEqual(await blocked(files, base(one, two)), []);
    assert.deepEqual(await blocked(files, base('test_one(self):\n        pass')), [`weaker ${id}`]);
    assert.deepEqual(await blocked(files, heir(':\n    size = 1')), [`removed ${id}`]);
    assert.equal((await blocked(files, heir('(Checks):\n    size = 2'))).length, 1);
  });
});
