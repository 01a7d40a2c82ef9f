import assert from 'node:assert/strict';
import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { COMMANDS } from '../../scripts/support/cli/commands.ts';
import { BUNDLE, createFolder, createRepo } from '../support/repo.ts';

const KILOBYTES = { 'start.cjs': 8, 'agent.cjs': 30, 'core.cjs': 2000, all: 9000 };

function withOwnTemp() {
  const temp = createFolder();
  const env = { TMPDIR: temp.root };
  const home = temp.path(`troth-${process.getuid()}`);
  return {
    temp,
    home,
    compiled: () => readdirSync(join(home, 'code')).map((name) => join(home, 'code', name)),
    help: () => temp.run(process.execPath, [join(BUNDLE, 'check.mjs'), '--help'], { env }),
  };
}

test('the bundle stays within its size budget, with one script for each command', () => {
  const files = readdirSync(BUNDLE, { recursive: true }).filter((name) => !name.endsWith('.map'));
  const sizes = Object.fromEntries(files.map((name) => [name, statSync(join(BUNDLE, name)).size / 1000]));
  sizes.all = Object.values(sizes).reduce((sum, size) => sum + size);
  for (const [name, limit] of Object.entries(KILOBYTES)) assert.ok(sizes[name] <= limit, `${name}: ${sizes[name]} kB`);
  for (const name of Object.keys(COMMANDS)) assert.ok(files.includes(`${name}.mjs`), name);
});

test('every import() of the bundle goes through the loader, and none has become a require', () => {
  const core = readFileSync(join(BUNDLE, 'core.cjs'), 'utf8');
  assert.match(core, /__outer\("node:readline"\)/);
  assert.doesNotMatch(core, /\.then\(\(\) ?=> ?__toESM\(require\(/);
});

test('the bundle reads a JUnit report, which takes a default export of Node', () => {
  const repo = createRepo({
    'CartTest.java': 'package shop; class CartTest { @Test void adds() {} }',
    'r.xml': '<testsuite><testcase classname="shop.CartTest" name="adds"/></testsuite>',
    'knowledge-base/settings.json': { runners: { java: { command: 'cp r.xml {report}' } } },
  });
  const args = ['spec', 'adopt', 'CartTest.java', '--adapter', 'java', '--accept'];
  assert.match(repo.run(process.execPath, [join(BUNDLE, 'troth.cjs'), ...args]).output, /1 behavior accepted/);
});

test('compiled code is reused, and replaced when it is damaged', () => {
  const { compiled, help } = withOwnTemp();
  const first = help();
  const [file] = compiled();
  const { ino } = statSync(file);
  assert.match(first.stdout, /troth check/);
  assert.deepEqual(help(), first);
  assert.equal(statSync(file).ino, ino);

  const damaged = readFileSync(file).fill(7, 2000, 9000);
  writeFileSync(file, damaged);
  assert.deepEqual(help(), first);
  assert.notDeepEqual(readFileSync(file), damaged);
});

test('compiled code grows once when a command first takes a path that needs a package', () => {
  const { temp, compiled, help } = withOwnTemp();
  help();
  const [file] = compiled();
  const small = statSync(file).size;
  const repo = createRepo({ 'knowledge-base/settings.json': { gates: { behaviors: 'off' } } }).commit();
  const check = () => repo.run(process.execPath, [join(BUNDLE, 'check.mjs')], { env: { TMPDIR: temp.root } });
  assert.equal(check().exit, 0);
  const { ino, size } = statSync(file);
  assert.ok(size > small);
  assert.deepEqual([check().exit, help().exit, statSync(file).ino], [0, 0, ino]);
});

test('compiled code also grows for a new path that needs no new package', () => {
  const { temp, compiled } = withOwnTemp();
  const text = (...lines) => `import { it } from 'node:test';\n${lines.join('\n')}\n`;
  const repo = createRepo({
    'a.test.js': text("it('a', () => { assert.ok(f()); });"),
    'knowledge-base/settings.json': { gates: { behaviors: 'off' } },
  }).commit();
  const sizeAfter = (...lines) => {
    repo.write({ 'a.test.js': text(...lines) });
    const { exit } = repo.run(process.execPath, [join(BUNDLE, 'verify-intent.mjs')], { env: { TMPDIR: temp.root } });
    assert.equal(exit, 0);
    return statSync(compiled().find((path) => /verify-intent-[^/]*$/.test(path))).size;
  };
  const added = sizeAfter("it('a', () => { assert.ok(f()); });", "it('b', () => {});");
  assert.ok(sizeAfter("it('a', () => { assert.ok(f()); assert.equal(f(), 1); });") > added);
});

test('no compiled code is kept in a folder that others can write to', () => {
  const { temp, home, compiled, help } = withOwnTemp();
  temp.write({ [`troth-${process.getuid()}/code/other`]: '' });
  chmodSync(home, 0o777);
  assert.equal(help().exit, 0);
  assert.equal(compiled().length, 1);
});
