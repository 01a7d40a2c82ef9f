import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import MarkdownIt from 'markdown-it';
import { parse } from 'yaml';
import { adoptedExample, redefineLogin, SPEC_FILE } from '../../support/projects.ts';
import { CHECKOUT, createFolder } from '../../support/repo.ts';
import { validSarif } from '../../support/sarif.ts';
import { findProgram, needs } from '../../support/tools.ts';

const repo = await adoptedExample();
repo.replace(SPEC_FILE, 'title: Unknown email', 'title: 100%, ::<i>@team</i>|').commit();
redefineLogin(repo);

test('SARIF is valid, and points at the test', async () => {
  const { stdout, exit } = await repo.troth('check', '--format', 'sarif');
  const [{ ruleId, locations }] = validSarif(stdout).results;
  const { artifactLocation, region } = locations[0].physicalLocation;
  assert.deepEqual(
    [exit, ruleId, artifactLocation.uri, region.startLine],
    [1, 'intent/test-changed', 'test/login.test.js', 16],
  );
});

test('an annotation is one line, whatever its text holds', async () => {
  const { stdout } = await repo.troth('check', '--format', 'github');
  assert.match(
    stdout,
    /^::error file=test\/login\.test\.js,line=16,title=BEH-003 100%25%2C %3A%3A<i>[^:\n]*::its test changed.*%0A- assert.*\n$/,
  );
});

test("the summary gives each changed guarantee's rationale, the behaviors run and the blast radius, as text", async () => {
  assert.match(
    (await repo.troth('check', '--format', 'markdown')).stdout,
    /blocked[\s\S]*```diff\n- assert[\s\S]*Not declared/,
  );
  await repo.ok('intent', 'new', '--changed', '--approver', 'QA', '--rationale', 'Staff | only\n\n# </details> [x](y)');
  const html = new MarkdownIt({ html: true }).render((await repo.ok('check', '--format', 'markdown')).stdout);
  assert.ok(html.includes('<td>INTENT-001: Staff | only # &lt;/details&gt; [x](y) (approved by QA)</td>'), html);
  assert.match(html, /3 of 3 accepted behaviors affected; 3 passed[\s\S]*2 files changed/);
  assert.doesNotMatch(html, /<i>|@team/);
});

const jobs = [...readFileSync(join(CHECKOUT, 'docs/ci.md'), 'utf8').matchAll(/^```yaml\n([\s\S]*?)^```/gm)].map(
  (match) => match[1],
);

test('the documented GitHub Actions job passes actionlint', needs('actionlint'), () => {
  const { exit, output } = createFolder().run(findProgram('actionlint'), ['-'], { input: jobs[0] });
  assert.equal(exit, 0, output);
});

test('the documented GitLab job fetches the whole history and runs check', () => {
  const { variables, script } = parse(jobs[1]).troth;
  assert.equal(variables.GIT_DEPTH, '0');
  assert.match(script.at(-1), /troth check --base/);
});
