import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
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

test('the summary gives the tests that ran and the blast radius, and can go to a file beside another format', async () => {
  const summary = createFolder({ 'summary.md': 'Earlier\n' });
  const { stdout } = await repo.troth('check', '--format', 'github', '--summary', summary.path('summary.md'));
  assert.match(stdout, /^::error/);
  assert.match(
    summary.read('summary.md'),
    /^Earlier\n## ❌[\s\S]*\*\*redefined\*\* BEH-003[\s\S]*3 of 3 accepted behaviors affected[\s\S]*2 files changed/,
  );
});

const jobs = [...readFileSync(join(CHECKOUT, 'docs/ci.md'), 'utf8').matchAll(/^```yaml\n([\s\S]*?)^```/gm)].map(
  (match) => match[1],
);

test('the documented GitHub Actions jobs pass actionlint', needs('actionlint'), () => {
  for (const input of jobs.slice(0, 2)) {
    const { exit, output } = createFolder().run(findProgram('actionlint'), ['-'], { input });
    assert.equal(exit, 0, output);
  }
});

test('the documented GitLab job fetches the whole history and runs check', () => {
  const { variables, script } = parse(jobs[2]).troth;
  assert.equal(variables.GIT_DEPTH, '0');
  assert.match(script.at(-1), /troth check --base/);
});
