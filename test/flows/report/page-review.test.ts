import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { HOSTILE, PHONE, reportBrowser, textsOf } from '../../support/browser.ts';
import { FARES } from '../../support/fares.ts';
import { declareAll, drop, FEE_TEST, fees, SETTINGS, WHY } from '../../support/fees.ts';
import { adoptedExample, redefineLogin, SPEC_FILE } from '../../support/projects.ts';
import { createFolder, createRepo } from '../../support/repo.ts';
import { needs } from '../../support/tools.ts';

const { open, visit, close } = reportBrowser();
const read = (repo) => open(repo, '--base', 'HEAD', '--no-run');

describe('the review page', needs('chromium'), () => {
  after(close);

  test('it opens on a redefined test, side by side, and in one column on a phone', async () => {
    const repo = redefineLogin(await adoptedExample());
    await repo.ok('intent', 'new', '--changed', '--rationale', 'Only staff use this form', '--approver', 'Tech Lead');
    const { page, problems } = await open(repo, '--base', 'HEAD');
    const text = await page.locator('main').innerText();
    assert.match(
      text,
      /^1 changed test, declared[\s\S]*Only staff use this form\s+claimed .*Tech Lead, which is not verified/,
    );
    assert.match(await page.locator('.edit').innerText(), /^redefined[\s\S]*The old test fails on the new code.*404/);
    assert.deepEqual(await textsOf(page, '.edit :is(del, ins)'), ['200', '404']);
    assert.deepEqual(await textsOf(page, '.edit :is(.removed, .added) .number'), ['18', '18']);
    assert.deepEqual(await textsOf(page, '.edit [data-token="keyword"]'), ['const', 'const']);
    assert.deepEqual(await textsOf(page, '.file .added code'), ['  if (!user) return { status: 404 };']);

    const boxes = (on) => Promise.all(['.removed', '.added'].map((kind) => on.locator(`.edit ${kind}`).boundingBox()));
    const [before, now] = await boxes(page);
    assert.ok(before.y === now.y && before.x < now.x);
    const phone = (await visit(page.url(), PHONE)).page;
    const [above, below] = await boxes(phone);
    assert.ok(above.x === below.x && above.y < below.y);
    assert.deepEqual([await phone.evaluate(() => document.documentElement.scrollWidth), problems], [PHONE.width, []]);
  });

  test('undeclared edits lead, a record is told once, and free edits are folded', async () => {
    const repo = drop(drop(fees(), 9), 99).write({ [SETTINGS]: { gates: { behaviors: 'off', links: 'warn' } } });
    await declareAll(repo);
    repo.replace(FEE_TEST, "test('a fee", "test.skip('a fee").replace('package.json', '--test', '--test test/');
    const { page } = await read(repo);
    const text = await page.locator('main').innerText();
    assert.match(
      text,
      /No test was run[\s\S]*Not declared[\s\S]*troth intent new --test [\s\S]*INTENT-001 · 2 tests[\s\S]*loosened[\s\S]*Harness changed[\s\S]*--test test\//,
    );
    assert.equal(text.split(WHY).length, 2);

    const free = (await read(fees().replace(FEE_TEST, 'small orders', 'tiny orders'))).page;
    assert.equal(await free.locator('.edit').count(), 0);
    await free.getByText('1 edit needs no record: 1 same').press('Enter');
    assert.equal(await free.locator('.edit ins').innerText(), 'tiny');
  });

  test('a removed test is shown with the new tests of its file', async () => {
    const repo = fees().replace(
      FEE_TEST,
      /test\('a fee[\s\S]*/,
      "test('nothing is free', () => assert.throws(() => fee(1n, 2).x.y));\n",
    );
    const { page } = await read(repo);
    assert.equal(await page.locator('.edit .removed').count(), 3);
    assert.match((await textsOf(page, '.entry .file .added code')).join('\n'), /^test\('nothing is free'.*$/);
  });

  test('a helper, a deleted file, a retired behavior and the harness each show their own lines', async () => {
    const shared = (
      await read(
        fees().replace(FEE_TEST, 'fee(10)', 'fee(SMALL + 5)').commit().replace(FEE_TEST, 'SMALL = 5', 'SMALL = 6'),
      )
    ).page;
    assert.match(await shared.locator('.edit').innerText(), /2 tests, by one edit[\s\S]*large orders do not/);
    assert.deepEqual(await textsOf(shared, '.edit .added code'), ['const SMALL = 6;']);

    const gone = (await read(fees().write({ [FEE_TEST]: null }))).page;
    assert.deepEqual((await textsOf(gone, '.edit .number')).map(Number), [7, 8, 9, 10, 11, 13, 14, 15, 16, 18, 19, 20]);

    const retired = (await read((await adoptedExample()).replace(SPEC_FILE, 'state: accepted', 'state: deprecated')))
      .page;
    assert.deepEqual(await textsOf(retired, '.edit ins'), ['deprecated']);

    const lenient = (
      await open(fees({ runs: true }).replace('package.json', '--test', '--test || true'), '--base', 'HEAD')
    ).page;
    assert.match(
      await lenient.locator('.edit').innerText(),
      /^weaker[\s\S]*harness lets a failure through[\s\S]*\|\| true/,
    );
  });

  test('only a signature is shown as one', needs('ssh-keygen'), async () => {
    const keys = createFolder();
    keys.run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', 'ada']);
    const repo = drop(
      fees({ settings: { intent: { signers: [`ada@example.com ${keys.read('ada.pub').trim()}`] } } }),
      9,
    );
    await declareAll(repo, '--approver', 'signed by ada@example.com');
    assert.deepEqual(await textsOf((await read(repo)).page, '.entry-head .badge'), ['unsigned']);
    await repo.ok('intent', 'approve', 'INTENT-001', '--key', keys.path('ada'));
    assert.deepEqual(await textsOf((await read(repo)).page, '.entry-head p'), [
      'signed It is signed by ada@example.com.',
    ]);
  });

  test('Python and Go are highlighted', async () => {
    for (const [{ files }, file, from, keyword] of [
      [FARES.pytest, 'tests/test_fare.py', '== 5', 'def'],
      [FARES.go, 'fare_test.go', '!= 5', 'func'],
    ]) {
      const { page } = await read(createRepo(files).commit().replace(file, from, from.replace('5', '6')));
      assert.equal((await textsOf(page, '.edit [data-token="keyword"]'))[0], keyword);
      assert.deepEqual(await textsOf(page, '.edit :is(del, ins)'), ['5', '6']);
    }
  });

  test('titles, code, paths and rationales stay text, and a hidden character shows', async () => {
    const file = 'test/<img src=x>.test.js';
    const code = (value) =>
      `import assert from 'node:assert';\nimport { test } from 'node:test';\ntest('${HOSTILE}', () => {\n  assert.equal(String(1), '${value}');\n});\n`;
    const repo = fees({ files: { [file]: code(HOSTILE) } }).write({ [file]: code(`${HOSTILE}\u202e`) });
    await repo.ok('intent', 'new', '--changed', '--rationale', `Staff may now see ${HOSTILE}`);
    const { page, problems } = await read(repo);
    const text = await page.locator('main').innerText();
    for (const part of [`see ${HOSTILE}`, `${file}:3`, `test('${HOSTILE}'`, '‹U+202E›'])
      assert.ok(text.includes(part), part);
    assert.deepEqual([await page.locator('img').count(), problems], [0, []]);
  });

  test('among 2,000 changed tests, reload, Back and a link keep the search, the folds and the place', async () => {
    const suite = (file, expected) =>
      `import assert from 'node:assert';\nimport { test } from 'node:test';\n${Array.from({ length: 100 }, (_, n) => `test('case ${file}-${n}', () => {\n  assert.equal(Math.abs(${file * 100 + n}), ${expected});\n});\n`).join('')}`;
    const files = (expected) =>
      Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`test/t${n}.test.js`, suite(n, expected)]));
    const { page, problems } = await read(fees({ files: files(1) }).write(files(2)));
    assert.equal(await page.locator('.edit').count(), 20);
    await page.getByRole('button', { name: 'Light / dark' }).click();
    await page.keyboard.type('/t7.test');
    await page.getByRole('button', { name: 'Show more (80 left)' }).click();
    const card = (on, at) => on.locator('.edit').nth(at);
    await card(page, 31).locator('summary').click();
    await card(page, 30).evaluate((item) => item.parentElement.scrollIntoView());
    await page.waitForURL(/at=undeclared\.30(&|$)/);

    async function assertKept(on) {
      await on.getByText('100 of 2000 changed tests').waitFor();
      assert.deepEqual([await on.locator('.edit').count(), await card(on, 31).locator('.diff').count()], [40, 0]);
      assert.ok(Math.abs((await card(on, 30).boundingBox()).y) < 20);
      assert.equal(await on.locator('html').getAttribute('data-theme'), 'light');
    }
    await page.reload();
    await assertKept(page);
    await assertKept((await visit(page.url(), PHONE)).page);
    await page.getByRole('link', { name: 'Overview' }).dispatchEvent('click');
    await page.locator('.figures').waitFor();
    await page.goBack();
    await assertKept(page);
    assert.deepEqual(problems, []);
  });
});
