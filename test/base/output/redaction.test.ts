import assert from 'node:assert/strict';
import { test } from 'node:test';
import { redacted } from '../../../lib/base/output/redaction.ts';
import { schemas } from '../../../schemas/index.ts';
import { COMMANDS } from '../../../scripts/support/cli/commands.ts';
import { callTool } from '../../../scripts/support/mcp/calls.ts';
import { adoptedExample, SPEC_FILE } from '../../support/projects.ts';
import { fakeKey, fakeText, fakeToken } from '../../support/security.ts';

const token = fakeToken();
const shows = (output) => output.includes(token.slice(4, 14));

test('a token in a test line, a failure, a title or a rationale reaches no format', async () => {
  const repo = await adoptedExample();
  repo.replace(SPEC_FILE, 'title: Unknown email', `title: Unknown ${token} email`).commit();
  const file = 'test/login.test.js';
  const added = `assert.equal('${token}', 'x'); assert.ok('${'y'.repeat(110)} ${token}');`;
  repo.write({ [file]: repo.read(file).replaceAll('  assert.', `  ${added} if (false) assert.`) });
  for (const isDeclared of [false, true]) {
    if (isDeclared)
      assert.ok(!shows((await repo.ok('intent', 'new', '--changed', '--rationale', `For ${token}`)).output));
    const outputs = { mcp: (await callTool(COMMANDS, repo.root, repo.env, 'check', {})).text };
    for (const format of ['text', 'json', 'github', 'sarif', 'markdown'])
      outputs[format] = (await repo.troth('check', '--format', format)).output;
    await repo.ok('report', '--base', 'HEAD', '--out', '.git-report.html');
    outputs.html = repo.read('.git-report.html');
    repo.write({ '.git-report.html': null });
    for (const [format, output] of Object.entries(outputs))
      assert.deepEqual([shows(output), output.includes('redacted')], [false, true], format);
  }
});

test('a token that is cut short, a password in a URL and the lines of a key in a diff are redacted', async () => {
  const [, line] = fakeKey().split('\n');
  const url = (password) => ['postgres://app:', password, '@db.shop.io/shop'].join('');
  assert.deepEqual(await redacted(schemas, [`got '${token.slice(0, 20)}…'`, `+ ${line}`, url(fakeText('p', 9))]), [
    "got '[redacted]…'",
    '+ [redacted]',
    url('[redacted]'),
  ]);
});

test('ordinary output loads no scanner', async () => {
  const notes = [`knowledge-base/specs/auth/SPEC-001-magic-link-login.md at ${fakeText('commit', 40)}`];
  const report = { status: 'pass', findings: [], notes };
  assert.equal(await redacted({ secrets: () => assert.fail('loaded') }, report), report);
});
