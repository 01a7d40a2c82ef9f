import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { HOSTILE, PHONE, reportBrowser, textsOf } from '../../support/browser.ts';
import { adoptedExample, redefineLogin, SPEC_FILE } from '../../support/projects.ts';
import { createRepo } from '../../support/repo.ts';
import { needs } from '../../support/tools.ts';

const { open, visit, close } = reportBrowser();

async function declaredChange() {
  const repo = redefineLogin(
    (await adoptedExample()).replace(SPEC_FILE, 'title: Unknown email', `title: ${HOSTILE} email`).commit(),
  );
  await repo.ok('intent', 'new', '--changed', '--rationale', `Staff only ${HOSTILE}`);
  return repo;
}

describe('the report in a browser', () => {
  after(close);

  test('by keyboard: search the trace, open a behavior, and follow it into the graph', needs('chromium'), async () => {
    const { page, problems } = await open(await declaredChange(), '--base', 'HEAD');
    assert.ok((await page.locator('blockquote').innerText()).includes(`Staff only ${HOSTILE}`));
    await page.getByRole('link', { name: 'Trace' }).press('Enter');
    await page.getByRole('heading', { name: /SPEC-001/ }).waitFor();
    await page.keyboard.type('/users.js staff');
    assert.equal(await page.getByRole('status').innerText(), '1 behavior in 1 spec');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await page.getByText('INTENT-001').waitFor();
    await page.getByRole('link', { name: 'src/users.js' }).press('Enter');
    await page.getByText('Blast radius: 2 files').waitFor();
    await page.getByRole('link', { name: /BEH-001/ }).press('Enter');
    await page.getByRole('heading', { name: /BEH-001/ }).waitFor();
    assert.equal(await page.locator('.canvas').getAttribute('data-nodes'), '3');

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const dark = await background();
    await page.getByRole('button', { name: 'Light / dark' }).press('Enter');
    assert.notEqual(await background(), dark);
    assert.deepEqual([await page.locator('img').count(), problems], [0, []]);
  });

  test('5,000 files are drawn as their folders', needs('chromium'), async () => {
    const files = Array.from({ length: 5000 }, (_, n) => [
      `src/p${n % 10}/m${n % 100}/f${n}.js`,
      n > 0 ? "import '../../p0/m0/f0.js';" : '',
    ]);
    const { page, problems } = await open(createRepo(Object.fromEntries(files)));
    await page.getByRole('link', { name: 'Graph' }).click();
    assert.ok(Number(await page.locator('.canvas[data-nodes]').getAttribute('data-nodes')) <= 40);
    await page.getByRole('searchbox').fill('/f0.js');
    await page.getByRole('link', { name: 'src/p0/m0/f0.js' }).click();
    await page.getByText('Blast radius: 4999 files').waitFor();
    assert.ok((await page.locator('aside li').count()) <= 120);
    assert.deepEqual(problems, []);

    for (const viewport of [PHONE, { width: 900, height: 500 }]) {
      const small = (await visit(page.url(), viewport)).page;
      assert.ok(Number(await small.locator('.canvas[data-nodes]').getAttribute('data-label-size')) >= 11);
    }
  });

  test('Back from the graph returns to the search and the open behavior', needs('chromium'), async () => {
    const { page } = await open(await adoptedExample());
    await page.getByRole('link', { name: 'Trace' }).click();
    await page.getByRole('searchbox').fill('malformed');
    await page.getByText('A malformed address').click();
    await page.getByRole('link', { name: 'Show in the graph' }).click();
    await page.locator('.canvas[data-nodes]').waitFor();
    await page.goBack();
    await page.getByRole('link', { name: 'Show in the graph' }).waitFor();
    assert.equal(await page.getByRole('searchbox').inputValue(), 'malformed');
    const cutShort = await visit(`${page.url().split('#')[0]}#graph/file/src%2`);
    assert.deepEqual([await textsOf(cutShort.page, 'aside h2'), cutShort.problems], [['All files'], []]);
  });

  test('strengths and survivors show while they are current', needs('chromium'), async () => {
    const repo = await adoptedExample();
    await repo.ok('prove');
    const { page, problems } = await open(repo);
    await page.getByRole('link', { name: 'Trace' }).click();
    await page.getByText('A known user').click();
    assert.deepEqual(await textsOf(page, 'summary [data-word="proved"]'), ['proved', 'proved', 'proved']);
    await page
      .locator('li li li', { hasText: 'src/login.js' })
      .getByRole('link', { name: /survivor/ })
      .click();
    const card = page.locator('article', { hasText: 'src/login.js:8' }).first();
    assert.match(await card.innerText(), /No test notices this\.\n/);
    assert.deepEqual(await textsOf(card, '.removed code'), ['  return { status: 200 };']);
    assert.deepEqual(await textsOf(card, '.kept .number'), ['6', '7', '9']);
    assert.deepEqual(problems, []);

    const strengthView = async () => {
      const { page: now } = await open(repo);
      await now.getByRole('link', { name: 'Strength' }).click();
      await now.getByRole('heading', { name: 'Survivors', exact: true }).waitFor();
      return now.locator('main').innerText();
    };
    repo.replace('test/login.test.js', "  requestLoginLink('ada@", "  const { status } = requestLoginLink('ada@");
    repo.replace(
      'test/login.test.js',
      '  assert.deepEqual(sent',
      '  assert.equal(status, 200);\n  assert.deepEqual(sent',
    );
    assert.match(await strengthView(), /^2 tests proved[\s\S]*login.js:8 No test notices this. Tests have changed/);
    await repo.ok('prove');
    const mended = await strengthView();
    assert.doesNotMatch(mended, /login.js:8/);
    assert.match(mended, /login.js:7/);
    repo.replace('src/login.js', 'Hello', 'Dear');
    assert.doesNotMatch(await strengthView(), /login.js:/);
  });

  test('a security finding has its remedy', needs('chromium'), async () => {
    const repo = createRepo({ 'app.js': 'export const run = (req) => eval(req.query.code);\n' }).commit();
    await repo.troth('security', 'scan');
    const { page } = await open(repo);
    await page.getByRole('link', { name: 'Findings (1)' }).click();
    assert.match(await page.locator('.card').innerText(), /Remedy: Parse the data[\s\S]*security-resolver show SEC-/);
  });
});
