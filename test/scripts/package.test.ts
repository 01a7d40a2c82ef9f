import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { once } from '../../lib/base/collections.ts';
import { assertRefused, clone } from '../support/hooked.ts';
import { breakLogin, specText } from '../support/projects.ts';
import { CHECKOUT, createFolder, createRepo } from '../support/repo.ts';

const packed = once(() => {
  // Without its scripts, so that packing does not rebuild the bundle under the other tests.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));
  assert.equal(manifest.dependencies, undefined);
  const source = createFolder({ 'package.json': manifest });
  cpSync(join(CHECKOUT, 'dist'), source.path('dist'), { recursive: true });
  const tarball = source.path(source.run('npm', ['pack', '--silent']).stdout.trim());
  return { source, tarball };
});

test('the packed tarball installs with no network and refuses a regression', () => {
  const { source, tarball } = packed();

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

/** A test in each language whose parser is bundled. They are guarded and never run, so no runner is needed. */
const GUARDED = {
  'price.test.js': "test('costs', () => expect(price()).toBe(2));\n",
  'test_price.py': 'def test_costs():\n    assert price() == 2\n',
  'price_test.go':
    'package shop\n\nimport "testing"\n\nfunc TestCosts(t *testing.T) {\n\tif Price() != 2 {\n\t\tt.Fail()\n\t}\n}\n',
};
const LOCATORS = ['price.test.js::costs', 'test_price.py::test_costs', 'price_test.go::TestCosts'];

/** Only a parser can tell the harmless edit from the other. */
function assertParsersGuard(repo) {
  for (const file of Object.keys(GUARDED)) repo.replace(file, /rice\(\)/, 'rice( )');
  repo.commit('Reformat');
  for (const file of Object.keys(GUARDED)) repo.replace(file, '2', '3');
  const refused = repo.tryCommit();
  assert.notEqual(refused.exit, 0);
  assert.match(refused.output, /BEH-001[\s\S]*BEH-002[\s\S]*BEH-003/);
  repo.git('reset', '--hard');
}

test('the tarball, unpacked with tar, guards a project with no npm, and is vendored intact under any line ends', () => {
  const stick = createFolder({ 'bin/.keep': '' });
  assert.equal(stick.run('tar', ['xzf', packed().tarball]).exit, 0);
  for (const tool of ['git', 'sh', 'cat', 'dirname'])
    symlinkSync(stick.run('sh', ['-c', `command -v ${tool}`]).stdout.trim(), stick.path(`bin/${tool}`));
  symlinkSync(process.execPath, stick.path('bin/node'));
  stick.write({
    'offline.cjs': "require('node:net').Socket.prototype.connect = () => process.abort();\n",
  });
  const bare = { PATH: stick.path('bin'), NODE_OPTIONS: `--require ${JSON.stringify(stick.path('offline.cjs'))}` };

  const repo = createRepo({
    ...GUARDED,
    '.gitattributes': '* text eol=crlf\n*.wasm text eol=crlf\n',
    'knowledge-base/specs/SPEC-001-price.md': specText(LOCATORS.map((locator) => ({ adapter: 'manual', locator }))),
  });
  Object.assign(repo.env, bare);
  const troth = (...args) => {
    const { exit, output } = repo.run('node', [stick.path('package/dist/troth.cjs'), ...args]);
    assert.equal(exit, 0, output);
  };
  troth('init');
  assertParsersGuard(repo.commit('Start'));

  troth('init', '--vendor');
  const teammate = clone(repo.commit('Vendor troth'), '--config', 'core.autocrlf=true');
  const grammars = readdirSync(stick.path('package/dist/grammars'));
  assert.ok(grammars.length > 0);
  for (const name of grammars) {
    const original = readFileSync(stick.path(`package/dist/grammars/${name}`));
    assert.ok(original.equals(readFileSync(teammate.path(`.troth/bundle/grammars/${name}`))), name);
  }
  Object.assign(teammate.env, bare);
  assert.equal(teammate.run('sh', ['.troth/troth', 'init']).exit, 0);
  assertRefused(teammate.replace('test_price.py', '2', '3').tryCommit(), /price\( \) == 3[\s\S]*BEH-002/);
});

test('npm start shows each step, with no git identity', () => {
  const home = createFolder();
  const { exit, output } = home.run(process.execPath, ['--import', 'tsx', 'scripts/dev/demo.ts'], {
    cwd: CHECKOUT,
    env: { HOME: home.root, GIT_CONFIG_GLOBAL: undefined },
  });
  assert.equal(exit, 0, output);
  assert.match(
    output,
    /1 stronger[\s\S]*it fails, and did not at the base[\s\S]*no new intent record[\s\S]*Intent: INTENT-001[\s\S]*Artifacts-For: /,
  );
});
