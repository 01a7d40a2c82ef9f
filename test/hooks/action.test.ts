import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { drop, FEE_TEST, fees } from '../support/fees.ts';
import { assertRefused, clone, quick } from '../support/hooked.ts';
import { BUNDLE, CHECKOUT, createFolder, createRepo } from '../support/repo.ts';
import { findProgram, needs } from '../support/tools.ts';

const read = (path) => readFileSync(join(CHECKOUT, path), 'utf8');
const action = parse(read('action.yml'));

/** Runs the action's steps as GitHub does, in a clone of one commit. */
function runAction(origin, { event = {}, inputs = {}, baseRef = '' }) {
  const [repo, temp] = [clone(origin, '--depth=1', '--branch=work'), createFolder({ summary: '' })];
  const context = {
    inputs: { project: action.inputs.project.default, ...inputs },
    github: { action_path: CHECKOUT, event: { repository: { default_branch: 'main' }, ...event } },
  };
  const lookUp = (path) => path.split('.').reduce((value, key) => value?.[key], context);
  const fill = (text) =>
    text.replace(/\$\{\{ (.*?) \}\}/g, (_, paths) => paths.split(' || ').map(lookUp).find(Boolean) ?? '');
  const results = action.runs.steps.map((step) =>
    repo.run('bash', ['-ec', step.run], {
      cwd: fill(step['working-directory'] ?? repo.root),
      env: {
        ...Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, fill(value)])),
        GITHUB_ACTION_PATH: CHECKOUT,
        GITHUB_BASE_REF: baseRef,
        GITHUB_STEP_SUMMARY: temp.path('summary'),
      },
    }),
  );
  assert.equal(repo.git('status', '--short'), '');
  return { ...results.at(-1), summary: temp.read('summary') };
}

test('the action finds the base of each kind of event from a shallow clone', () => {
  const origin = fees();
  origin.git('switch', '-qc', 'work');
  const [start, weakened] = [origin.git('rev-parse', 'HEAD'), drop(origin, 9).commit().git('rev-parse', 'HEAD')];
  origin.write({ 'note.txt': '' }).commit();
  for (const job of [
    { baseRef: 'main', event: { before: weakened } },
    { event: { before: start } },
    { event: { before: '0'.repeat(40) } },
    { event: { merge_group: { base_sha: start } } },
    { inputs: { base: 'main' }, event: { before: weakened } },
  ]) {
    const result = runAction(origin, job);
    assertRefused(result, /^::error file=test\/fee.test.js/m);
    assert.match(result.summary, /^## ❌[\s\S]*- +assert.equal\(fee\(9\)/);
  }
  const { exit, summary, output } = runAction(origin, { event: { before: weakened } });
  assert.deepEqual([exit, summary.slice(0, 4)], [0, '## ✅'], output);
  assert.equal(runAction(origin, { baseRef: 'gone' }).exit, 2);
});

test('the pre-commit framework installs troth, and judges a commit or a range', needs('pre-commit'), () => {
  // The bundle stands in for the build, which would need the network.
  const { name, version, bin } = JSON.parse(read('package.json'));
  const source = createRepo({
    'package.json': { name, version, bin },
    '.pre-commit-hooks.yaml': read('.pre-commit-hooks.yaml'),
  });
  cpSync(BUNDLE, source.path('dist'), { recursive: true, filter: (path) => !path.endsWith('.map') });
  const hooks = [{ id: 'troth', language_version: 'system' }];
  const config = { repos: [{ repo: source.root, rev: source.commit().git('rev-parse', 'HEAD'), hooks }] };
  const repo = quick(fees({ files: { '.pre-commit-config.yaml': config } }));
  Object.assign(repo.env, { PRE_COMMIT_HOME: createFolder().root, npm_config_audit: 'false' });
  const framework = (...args) => repo.run(findProgram('pre-commit'), args);
  framework('install');
  repo.replace(FEE_TEST, 'small orders', 'tiny orders').commit();
  assertRefused(drop(repo, 9).tryCommit(), /✗ weaker {2}tiny orders pay/);
  repo.git('commit', '--no-verify', '-qm', 'Weaken');
  assertRefused(framework('run', '--from-ref', 'HEAD~1', '--to-ref', 'HEAD'), /✗ weaker/);
});
