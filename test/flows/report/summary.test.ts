import assert from 'node:assert/strict';
import { test } from 'node:test';
import MarkdownIt from 'markdown-it';
import { declareAll, drop, FEE_TEST, fees, SETTINGS, WHY } from '../../support/fees.ts';

const summaryOf = async (repo) => (await repo.troth('check', '--format', 'markdown')).stdout;

function assertInOrder(text, ...parts) {
  let rest = text;
  for (const part of parts) {
    assert.ok(rest.includes(part), `${part} is not next in\n${text}`);
    rest = rest.slice(rest.indexOf(part) + part.length);
  }
}

test('a declared change leads, with its diff beside the rationale, and a typed approver is only a claim', async () => {
  const repo = drop(drop(fees(), 9), 99);
  const { file } = await declareAll(repo, '--approver', 'Tech Lead');
  repo.replace(file, '-   assert.equal(fee(9), 2);', '+   // only a comment');
  repo.replace(FEE_TEST, "'number');", "'number');\n  assert.ok(fee(3) >= 0);");
  repo
    .write({ [SETTINGS]: { gates: { behaviors: 'off', links: 'warn' } } })
    .replace('package.json', '--test', '--test test/');
  await repo.ok('intent', 'new', '--setting', 'gates.links', '--rationale', 'Specs are being moved');
  const summary = await summaryOf(repo);
  assertInOrder(
    summary,
    '## ⚠️ troth: passes, and changes what 2 tests promise and loosens a gate',
    `#### INTENT-001: 2 tests\n\n> ${WHY}`,
    'claims the approval of Tech Lead, which is not verified',
    '**weaker** small orders pay',
    '-   assert.equal(fee(9), 2);',
    '-   assert.equal(fee(99), 0);',
    '### Gates loosened',
    'Specs are being moved',
    '### Harness changed',
    '--test test/',
    '<details><summary>1 edit needs no record: 1 stronger</summary>',
  );
  assert.equal(summary.split(WHY).length, 2);
  assert.doesNotMatch(summary, /✅|approved by|only a comment/);
});

test('only a change that needs no record gets the tick', async () => {
  assert.match(await summaryOf(fees().replace(FEE_TEST, 'small orders', 'tiny orders')), /^## ✅/);
  assertInOrder(
    await summaryOf(drop(fees(), 9)),
    '## ❌',
    'Not declared: 1 test',
    '-   assert.equal(fee(9), 2);',
    'troth intent',
  );
});

test('a removed test is followed by the new tests of its file, and by none that only moved', async () => {
  const repo = fees().replace(
    FEE_TEST,
    /test\('a fee is[\s\S]*/,
    "test('is whole', () => assert.ok(Number.isInteger(1)));\n",
  );
  const summary = await summaryOf(repo.replace(FEE_TEST, 'small orders', 'tiny orders'));
  assertInOrder(summary, '**removed** a fee is a number', 'The new tests of', "```diff\n+ test('is whole'", '));\n```');
  assert.doesNotMatch(summary, /\+ test\('tiny/);
});

test("users' text stays text", async () => {
  const repo = fees()
    .replace(FEE_TEST, 'fee(9), 2', "fee(9), 2, '``` </details> <i>'")
    .replace(FEE_TEST, 'small orders', '<i>@team</i>');
  repo.commit().replace(FEE_TEST, /.*```.*\n/, '');
  await repo.ok(
    'intent',
    'new',
    '--changed',
    '--approver',
    '<b>QA',
    '--rationale',
    'Staff | only\n\n# </details> [x](y)',
  );
  const html = new MarkdownIt({ html: true }).render(await summaryOf(repo));
  assert.ok(html.includes('<p>Staff | only # &lt;/details&gt; [x](y)</p>'), html);
  assert.doesNotMatch(html.replace(/<pre>[\s\S]*<\/pre>/, ''), /@team/);
  assert.doesNotMatch(html, /<i>|<b>/);
});

test('a summary that is too long loses its least important parts first, and fits a comment', async () => {
  const suite = (name, count, checks) =>
    `import assert from 'node:assert';\nimport { test } from 'node:test';\nimport { fee } from '../src/fee.js';\n${Array.from(
      { length: count },
      (_, at) =>
        `test('${name} ${at}', () => {\n${Array.from({ length: checks }, (_, n) => `  assert.equal(fee(${at * 100 + n}), 'é${name}');\n`).join('')}});\n`,
    ).join('')}`;
  const repo = fees({ files: { 'test/a.test.js': suite('cut', 60, 40), 'test/b.test.js': suite('grown', 40, 1) } });
  repo.write({ 'test/a.test.js': suite('cut', 60, 1), 'test/b.test.js': suite('grown', 40, 2) });
  const summary = await summaryOf(repo);
  assert.ok(Buffer.byteLength(summary) < 65_536, String(summary.length));
  assert.equal(summary.match(/^\*\*weaker\*\* cut.*\n\n```diff/gm).length, 60);
  assert.doesNotMatch(summary, /<details>/);
  assertInOrder(summary, 'more lines', '40 edits need no record: 40 stronger.', 'shortened to fit');
});
