import assert from 'node:assert/strict';
import { realpathSync, symlinkSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { test } from 'node:test';
import { splitLocator } from '../../lib/languages/locator.ts';
import { globFor } from '../../lib/runners/shared/javascript/glob-for.ts';
import { BUNDLE, createFolder } from '../support/repo.ts';
import { reportOf } from '../support/reports.ts';
import { adoptAll, afterChange, runnerRepo } from '../support/runners.ts';
import { findProgram, needs } from '../support/tools.ts';

const PRICE = { 'src/p.js': 'exports.days = () => 30;\n' };
const BREAK = { 'src/p.js': 'exports.days = () => 60;\n' };
const daysTest = (title, up) => `const { test } = require('node:test');
  test('${title}', () => require('node:assert').equal(require('${up}/src/p.js').days(), 30));`;

test("a # ends a locator's path only where it is no part of it", () => {
  for (const [locator, path, rest] of [
    ['test/C#/q.test.js::a > #1', 'test/C#/q.test.js', 'a > #1'],
    ['test/C#/q.test.js', 'test/C#/q.test.js', ''],
    ['App.C#/bug#12.test.js#a', 'App.C#/bug#12.test.js', 'a'],
    ['features/C#/a.feature#sign-in', 'features/C#/a.feature', 'sign-in'],
    ['a.test.js#reads a.json with std::io', 'a.test.js', 'reads a.json with std::io'],
    ['test_a.py::A::b', 'test_a.py', 'A::b'],
    ['tests/smoke#boots', 'tests/smoke', 'boots'],
  ])
    assert.deepEqual(splitLocator(locator), [path, rest]);
});

test('on Windows a glob has forward slashes', () => {
  assert.equal(globFor('C:\\app\\[id]\\a.test.js', win32.sep), 'C:/app/[[]id]/a.test.js');
});

for (const [title, tool] of [['this Node'], ['a current Node', 'node-current']])
  test(`tests in oddly named folders are adopted and run under ${title}`, tool ? needs(tool) : {}, async () => {
    const repo = runnerRepo({
      ...PRICE,
      'knowledge-base/settings.json': tool ? { runners: { 'node-test': { program: [findProgram(tool)] } } } : {},
      '-a.test.js': daysTest('dash', '.'),
      'test/C#/q.test.js': daysTest('sharp', '../..'),
      'test/[id]/a.test.js': daysTest('route', '../..'),
    });
    assert.deepEqual(Object.values(await adoptAll(repo, '.')), ['accepted', 'accepted', 'accepted']);
    await repo.ok('verify-links');
    assert.deepEqual((await afterChange(repo, BREAK)).failed, ['dash', 'sharp', 'route']);
  });

test(
  'a list of files that is too long for one command line runs in parts, each file once',
  needs('mocha'),
  async () => {
    const deep = `test/${`${'long'.repeat(50)}/`.repeat(3)}`;
    const paths = Array.from({ length: 70 }, (_, at) => `${deep}${at}.js`);
    const files = Object.fromEntries(paths.map((path, at) => [path, `it('${at}', () => {});`]));
    const folder = createFolder({ ...files, '.mocharc.json': { spec: 'test/**/*.js' } }).install('mocha');
    const { lines, runs } = await reportOf('mocha', folder, paths);
    assert.ok(runs > 1);
    assert.deepEqual(lines.sort(), paths.map((_, at) => `${at}: passed`).sort());
  },
);

for (const [tool, flags] of Object.entries({ bun: [], deno: ['run', '--allow-all'] }))
  test(`node:test files run on a machine that has only ${tool}`, needs(tool), async () => {
    const repo = runnerRepo({ ...PRICE, 'package.json': {}, 'test/a.test.js': daysTest('days', '..') });
    await adoptAll(repo, 'test');
    const bin = createFolder();
    const found = realpathSync(findProgram(tool));
    symlinkSync(tool === 'deno' ? join(found, '..', 'deno') : found, bin.path(tool));
    symlinkSync(bin.run('sh', ['-c', 'command -v git']).stdout.trim(), bin.path('git'));
    const env = { PATH: bin.root, DENO_DIR: createFolder().root };
    const check = () => repo.run(bin.path(tool), [...flags, join(BUNDLE, 'troth.cjs'), 'check'], { env });
    repo.write({ 'src/p.js': 'exports.days = () => 15 * 2;\n' });
    assert.match(check().output, /1 ran and passed/);
    repo.write(BREAK);
    const { exit, output } = check();
    assert.equal(exit, 1, output);
    assert.match(output, /60/);
  });
