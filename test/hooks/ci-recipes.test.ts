import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import ignore from 'ignore';
import { parse } from 'yaml';
import { assertRefused, clone, quick, redefine, shopFiles, writeScript } from '../support/hooked.ts';
import { BUNDLE, CHECKOUT, createFolder, createRepo } from '../support/repo.ts';

const page = readFileSync(join(CHECKOUT, 'docs/ci.md'), 'utf8');
const [, github, gitlab] = [...page.matchAll(/^```yaml\n([\s\S]*?)^```/gm)].map(([, text]) => parse(text));
const NPM = { npm_config_offline: 'true', npm_config_audit: 'false', npm_config_update_notifier: 'false' };
const PASSES = '#!/bin/sh\nexit 0\n';

const JOBS = {
  GitHub(repo) {
    const temp = createFolder({ env: '' });
    const job = { BASE: 'origin/main', RUNNER_TEMP: temp.root, GITHUB_ENV: temp.path('env') };
    const results = github.jobs.troth.steps
      .filter(({ run }) => run)
      .map(({ run }) => {
        const exported = Object.fromEntries([...temp.read('env').matchAll(/^(\w+)=(.*)/gm)].map(([, ...pair]) => pair));
        const env = { ...NPM, ...job, ...exported, GITHUB_STEP_SUMMARY: temp.path('summary') };
        return repo.run('sh', ['-ec', run], { env });
      });
    return results.find(({ exit }) => exit !== 0) ?? results.at(-1);
  },
  GitLab(repo) {
    const env = { ...NPM, CI_MERGE_REQUEST_DIFF_BASE_SHA: repo.git('rev-parse', 'origin/main') };
    return repo.run('sh', ['-ec', gitlab.troth.script.join('\n')], { env });
  },
};

function lock(repo, devDependencies) {
  repo.write({ 'package.json': { type: 'module', devDependencies } });
  const { exit, output } = repo.run('npm', ['install', '--package-lock-only'], { env: NPM });
  assert.equal(exit, 0, output);
  return repo;
}

function dependOn(repo, folder) {
  repo.write({ [`${folder}/package.json`]: { name: 'troth', version: '1.0.0', bin: { troth: 'bundle/troth.cjs' } } });
  return lock(repo, { troth: `file:${folder}` });
}

const SOURCES = {
  vendored: {
    install: (repo) => lock(repo, {}).ok('init', '--vendor', '--hooks', 'none'),
    replace: (repo) => writeScript(repo, '.troth/troth', PASSES),
  },
  'from npm': {
    install(repo) {
      cpSync(BUNDLE, repo.path('vendor/troth/bundle'), { recursive: true, filter: (path) => !path.endsWith('.map') });
      dependOn(repo, 'vendor/troth');
    },
    replace: (repo) => dependOn(writeScript(repo, 'other/bundle/troth.cjs', PASSES), 'other'),
  },
};

for (const [source, { install, replace }] of Object.entries(SOURCES))
  for (const [service, runJob] of Object.entries(JOBS))
    test(`the ${service} job passes an honest branch, and blocks one that replaces a troth that is ${source}`, async () => {
      const origin = quick(createRepo({ ...shopFiles(), '.gitignore': 'node_modules\n' }));
      await install(origin);
      origin.commit('Start');
      const honest = runJob(clone(origin).write({ 'note.txt': '' }).commit());
      assert.equal(honest.exit, 0, honest.output);
      assertRefused(runJob(replace(redefine(clone(origin))).commit()), /BEH-001/);
    });

test('the code owners cover whatever decides which troth runs, the jobs and their own list', () => {
  const patterns = [...page.matchAll(/^(\S+) +@your-org/gm)].map(([, pattern]) => pattern);
  const paths =
    `.troth/troth .troth/bundle/core.cjs package.json package-lock.json .npmrc .gitlab-ci.yml .gitlab/ci/a.yml
    .github/workflows/troth.yml CODEOWNERS docs/CODEOWNERS src/price.js`.split(/\s+/);
  assert.deepEqual(ignore().add(patterns).filter(paths), ['src/price.js']);
});
