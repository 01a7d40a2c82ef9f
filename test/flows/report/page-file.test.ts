import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { drop, FEE_TEST, fees } from '../../support/fees.ts';
import { adoptedExample, redefineLogin } from '../../support/projects.ts';
import { createFolder } from '../../support/repo.ts';
import { fakeKey, fakeToken } from '../../support/security.ts';

const pageOf = async (repo, ...args) =>
  readFileSync((await repo.json('report', '--base', 'HEAD', ...args)).file, 'utf8');
const changeIn = (html) => JSON.parse(/id="data">(.*?)<\/script>/s.exec(html)[1]).change;
const editsIn = (html) => changeIn(html).entries.flatMap(({ edits }) => edits);

test('with no --out the page goes where git does not see it, and the command says where', async () => {
  const repo = fees();
  assert.match((await repo.ok('report')).stdout, /^\.git\/troth\/report\.html: /);
  assert.match(repo.read('.git/troth/report.html'), /^<!doctype html>/);
  assert.equal(repo.git('status', '--porcelain', '--ignored').trim(), '');
});

test('outside a repository the default replaces only a report', async () => {
  const folder = createFolder().write({ 'a.js': '' });
  for (const _time of [1, 2]) assert.match((await folder.ok('report')).stdout, /^troth-report\.html: /);
  const { exit } = await folder.write({ 'troth-report.html': 'mine' }).troth('report');
  assert.deepEqual([exit, folder.read('troth-report.html')], [2, 'mine']);
});

test('the page is the same bytes from a cold cache and a warm one, and holds no path of the machine', async () => {
  const repo = redefineLogin(await adoptedExample());
  const cold = await pageOf(repo);
  assert.equal(await pageOf(repo), cold);
  assert.ok(!cold.includes(repo.root));
});

test('its verdicts and evidence are those of check, and with --no-run those of reading', async () => {
  const repo = fees({ runs: true })
    .replace('src/fee.js', ': 0', ': 1')
    .replace(FEE_TEST, 'fee(10), 0', 'fee(10), 1')
    .replace(FEE_TEST, 'fee(99), 0', 'fee(99), 1');
  assert.deepEqual(
    editsIn(await pageOf(repo, '--no-run')).map(({ verdict }) => verdict),
    ['unknown'],
  );
  const [{ verdict, evidence }] = editsIn(await pageOf(repo));
  const [checked] = JSON.parse((await repo.troth('check', '--format', 'json')).stdout).changes;
  assert.deepEqual([verdict, evidence], ['redefined', checked.evidence]);
});

test('an edit that mutants free is not shown as undeclared', async () => {
  const repo = fees({ runs: true }).replace(
    FEE_TEST,
    'assert.equal(fee(10), 0);',
    'for (const total of [4]) assert.equal(fee(total + 6), 0);',
  );
  const { entries, free } = changeIn(await pageOf(repo));
  assert.deepEqual([entries, free.map(({ verdict }) => verdict)], [[], ['equivalent']]);
});

test('--no-run starts no test', async () => {
  const repo = fees({ runs: true }).replace('src/fee.js', '? 2', '? 3').replace(FEE_TEST, 'fee(9), 2', 'fee(9), 3');
  assert.doesNotMatch((await repo.ok('report', '--base', 'HEAD', '--no-run')).stderr, /running/);
  assert.match((await repo.ok('report', '--base', 'HEAD')).stderr, /running/);
});

test('it holds no source that it does not show, and no part of a secret that an excerpt cuts', async () => {
  const [key, token] = [fakeKey().trim().split('\n'), fakeToken()];
  const code = (last) =>
    `// far from the change\n\n\n\nexport const key = \`${key.join('\n')}\`;\nexport const fee = ${last};\n// ${'.'.repeat(480)} ${token}\n`;
  const repo = fees({ files: { 'src/fee.js': code('() => 2'), 'src/other.js': '// never changed\n' } });
  const html = await pageOf(drop(repo, 9).write({ 'src/fee.js': code('() => 3') }), '--no-run');
  for (const text of ['far from the change', 'never changed', ...key.slice(1, -1), token.slice(0, 12)])
    assert.ok(!html.includes(text), text);
  assert.deepEqual(
    changeIn(html).code[0].rows.find(([mark]) => mark === '+'),
    ['+', 0, 10, 'export const fee = () => 3;'],
  );
});

test('a long diff is cut, and counts what it leaves out', async () => {
  const repo = fees().replace(FEE_TEST, '  assert.equal(fee(9), 2);\n', '  assert.equal(fee(9), 2);\n'.repeat(496));
  const [{ diffs }] = editsIn(
    await pageOf(repo.commit().replace(FEE_TEST, /test\('small[\s\S]*?\n}\);/, ''), '--no-run'),
  );
  assert.deepEqual([diffs[0].rows.length, diffs[0].omitted], [400, 100]);
});
