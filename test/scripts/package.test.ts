import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { breakLogin } from '../support/projects.ts';
import { CHECKOUT, createFolder, createRepo } from '../support/repo.ts';

test('the packed tarball installs with no network and refuses a regression', () => {
  // Without its scripts, so that packing does not rebuild the bundle under the other tests.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));
  assert.equal(manifest.dependencies, undefined);
  const source = createFolder({ 'package.json': manifest });
  cpSync(join(CHECKOUT, 'dist'), source.path('dist'), { recursive: true });
  const tarball = source.path(source.run('npm', ['pack', '--silent']).stdout.trim());

  const repo = createRepo({ '.gitignore': 'node_modules\n' });
  cpSync(join(CHECKOUT, 'docs', 'example'), repo.root, { recursive: true });
  const installed = repo.run('npm', ['install', '--save-dev', '--offline', '--cache', source.path('cache'), tarball]);
  assert.equal(installed.exit, 0, installed.output);
  for (const args of [['init'], ['spec', 'adopt', 'test', '--accept']])
    assert.equal(repo.run(repo.path('node_modules/.bin/troth'), args).exit, 0);
  repo.commit();

  const refused = breakLogin(repo).tryCommit();
  assert.notEqual(refused.exit, 0);
  assert.match(refused.output, /BEH-003/);
  assert.match(repo.read('node_modules/troth/dist/LICENSES.txt'), /^yaml \d/m);
});

test('npm start shows each step, with no git identity', () => {
  const home = createFolder();
  const { exit, output } = home.run(process.execPath, ['--import', 'tsx', 'scripts/dev/demo.ts'], {
    cwd: CHECKOUT,
    env: { HOME: home.root, GIT_CONFIG_GLOBAL: undefined },
  });
  assert.equal(exit, 0, output);
  assert.match(output, /its test failed[\s\S]*no new intent record[\s\S]*Intent: INTENT-001[\s\S]*Artifacts-For: /);
});
