import assert from 'node:assert/strict';
import { test } from 'node:test';
import { detailLines } from '../../../lib/base/output/findings.ts';
import { markdownCode, markdownFence, markdownText } from '../../../lib/base/output/markdown.ts';
import { withoutLogCommands } from '../../../lib/base/output/terminal.ts';
import { fileLine, sample, table } from '../../../lib/base/output/words.ts';
import { formatExact, readFrontmatter } from '../../../schemas/frontmatter.ts';
import { createRepo } from '../../support/repo.ts';
import { fakeToken } from '../../support/security.ts';

const CONTROL = /[^\P{Cc}\n]|\u202e/u;
const TITLE = 'Red \u001b[31m \u009b \u202e "a\\b"';

test('generated Markdown shows control characters as escapes', () => {
  for (const written of [markdownText(TITLE), markdownCode(TITLE), markdownFence([TITLE])]) {
    assert.doesNotMatch(written, CONTROL);
    assert.match(written, /u001b/);
  }
});

test('a title with escape bytes keeps its value, and reaches neither its spec nor the backlog raw', async () => {
  const repo = createRepo();
  const { file } = await repo.json('spec', 'new', '--title', 'A', '--behavior', TITLE);
  await repo.ok('status', 'write-backlog');
  for (const path of [file, 'knowledge-base/BACKLOG.md']) assert.doesNotMatch(repo.read(path), CONTROL);
  assert.equal(readFrontmatter(repo.read(file)).value.data.behaviors[0].title, TITLE);
});

test('a diff shows a space that is not the usual one', () => {
  assert.deepEqual(detailLines(['- "5:23 AM"', '+ "5:23\u202fAM"']), ['- "5:23 AM"', '+ "5:23\\u202fAM"']);
});

test('a path with a line break reads back from a record as it was', () => {
  const path = 'test/a\r\n::error::b "\\u0041".js';
  assert.equal(readFrontmatter(`---\nentry: ${formatExact(path)}\n---\n`).value.data.entry, path);
});

test('a name with a line break starts no line in a table, a list or a location', () => {
  const name = 'a\n✓ every gate passes';
  for (const shown of [table([[name]]), sample([name]), fileLine({ file: name })])
    assert.equal(shown, 'a\\n✓ every gate passes');
});

test("a CI server's log commands are spoilt, and other text is left alone", () => {
  for (const command of ['::error::x', 'a\n  ::stop-commands::x', '::error file=a::x', 'a ##[error]x', '##vso[task.x]'])
    assert.doesNotMatch(withoutLogCommands(command), /^\s*::|##/m);
  const harmless = 'test/a.py::Cart::test_b\n::before { }\n## [1.0]';
  assert.equal(withoutLogCommands(harmless), harmless);
  assert.equal(JSON.parse(withoutLogCommands(JSON.stringify('\\##[error]x'))), '\\##[error]x');
});

test('no command prints a log command that a file name or a title spells', async () => {
  const repo = createRepo({ 'knowledge-base/specs/a\n::error::b ##[error].md': '---\n' });
  for (const format of ['text', 'json']) {
    const { output } = await repo.troth('verify-links', '--format', format);
    assert.match(output, /error::b/);
    assert.doesNotMatch(output, /^\s*::error|##\[/m);
  }
});

test('an error that quotes a token is redacted', async () => {
  const token = fakeToken();
  const { exit, output } = await createRepo().troth('spec', 'show', 'SPEC-001', token, '--format', 'json');
  assert.equal(exit, 2);
  assert.match(output, /unexpected argument/);
  assert.ok(!output.includes(token));
});
