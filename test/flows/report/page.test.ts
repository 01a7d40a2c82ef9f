import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { adoptedExample, redefineLogin, SPEC_FILE } from '../../support/projects.ts';
import { createRepo } from '../../support/repo.ts';
import { findProgram, needs } from '../../support/tools.ts';

const HOSTILE = '</script><img src=x onerror=alert(1)>';
const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

let browser: { newPage: (options: object) => unknown; close: () => void };

/** Opens a project's report with the network off. `problems` collects errors and requests for anything else. */
async function open(repo, ...args) {
  await repo.ok('report', '--out', 'report.html', ...args);
  const { chromium } = await import('playwright-core');
  browser ??= await chromium.launch({ executablePath: findProgram('chromium'), args: FLAGS });
  const page = await browser.newPage({ offline: true, colorScheme: 'dark' });
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('request', (request) => request.url().includes('report.html') || problems.push(request.url()));
  await page.goto(pathToFileURL(repo.path('report.html')).href);
  return { page, problems };
}

async function declaredChange() {
  const repo = redefineLogin(
    (await adoptedExample()).replace(SPEC_FILE, 'title: Unknown email', `title: ${HOSTILE} email`).commit(),
  );
  await repo.ok('intent', 'new', '--changed', '--rationale', `Staff only ${HOSTILE}`);
  return repo;
}

// In a suite, since an `after` at the top of a shared process may never run.
describe('the report in a browser', () => {
  after(() => browser?.close());

  test('the report is the same bytes each time, and holds no path of the machine', async () => {
    const repo = (await declaredChange()).write({ '.gitignore': '*.html' });
    for (const out of ['a.html', 'b.html']) await repo.ok('report', '--base', 'HEAD', '--out', out);
    assert.equal(repo.read('a.html'), repo.read('b.html'));
    assert.ok(!repo.read('a.html').includes(repo.root) && !repo.read('a.html').includes(HOSTILE));
  });

  test('by keyboard: search the trace, open a behavior, and follow it into the graph', needs('chromium'), async () => {
    const { page, problems } = await open(await declaredChange(), '--base', 'HEAD');
    assert.ok((await page.locator('blockquote').innerText()).includes(`Staff only ${HOSTILE}`));
    await page.getByRole('link', { name: 'Trace' }).press('Enter');
    await page.getByRole('searchbox').waitFor();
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
  });
});
