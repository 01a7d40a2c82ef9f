import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { relative, win32 } from 'node:path';
import { test } from 'node:test';
import { inParts } from '../../lib/runners/shared/command-line.ts';
import { ownersOf } from '../../lib/runners/shared/junit-owners.ts';
import { parse } from '../../schemas/junit.ts';
import { taskkillArguments } from '../../scripts/support/run-program.ts';
import { lineOf, runAdapter } from '../support/adapter-report.ts';
import { runnerRepo } from '../support/runners.ts';

const one = (classname, name, inner = '') => `<testcase classname="${classname}" name="${name}">${inner}</testcase>`;
const suite = (name, ...inner) => `<testsuite name="${name}">${inner.join('')}</testsuite>`;
const linesOf = (repo, report) =>
  report.failure ?? report.map((each) => `${relative(repo.root, each.file)}: ${lineOf(each)}`);

async function read(files, suites, exit = 0) {
  const repo = runnerRepo({ ...files, 'saved.txt': `<testsuites>${suites.join('')}</testsuites>` });
  const command = `cp saved.txt {report}; exit ${exit}`;
  return linesOf(repo, await runAdapter(repo, 'own', Object.keys(files), { command }));
}

const JAVA = { 'shop/CartTest.java': 'package shop;', 'shop/TaxTest.java': 'package shop;' };

test("a suite's own error, and a case that stands for a hook, fail around that class alone", async () => {
  const tax = suite('shop.TaxTest', one('shop.TaxTest', 'rounds'));
  for (const [problem, words] of [
    ['<error message="leak"/>', 'the suite shop.CartTest'],
    [one('shop.CartTest', '', '<error/>'), 'the setup or teardown of shop.CartTest'],
    [one('shop.CartTest', 'executionError', '<failure/>'), 'the setup or teardown of shop.CartTest'],
  ])
    assert.deepEqual(await read(JAVA, [suite('shop.CartTest', one('shop.CartTest', 'adds'), problem), tax]), [
      'shop/CartTest.java: CartTest adds passed',
      `shop/CartTest.java: [${words}] failed`,
      'shop/TaxTest.java: TaxTest rounds passed',
    ]);
  const counted = parse(`<testsuite name="rspec" errors="1" failures="0">${one('a', 'b')}</testsuite>`);
  assert.equal(counted.value.at(-1).around, 'the suite rspec');
});

test('a failed test of a file that was not asked for accounts for the exit code', async () => {
  const cases = [one('shop.CartTest', 'adds'), one('shop.OtherTest', 'red', '<failure/>')];
  const lines = await read({ 'shop/CartTest.java': '' }, [suite('all', ...cases)], 1);
  assert.deepEqual(
    lines.filter((line) => line.startsWith('shop/')),
    ['shop/CartTest.java: CartTest adds passed', 'shop/CartTest.java: elsewhere failed'],
  );
});

test('a pass on a rerun says so, and an expected failure has not passed', () => {
  const inners = ['<flakyFailure/>', '<flakyError/>', '<failure/><rerunFailure/>', '<skipped type="pytest.xfail"/>'];
  const { value } = parse(suite('s', ...inners.map((inner) => one('c', 'n', inner))));
  assert.deepEqual(
    value.map((each) => lineOf({ ...each, titles: [] })),
    ['passed retried', 'passed retried', 'failed', 'expected-failure'],
  );
});

test('the classes of dotnet and nextest each find their own file', async () => {
  const dotnet = {
    'tests/Shop.Tests/CartTests.cs': '',
    'tests/TaxTests.cs': '',
    'tests/MoreTests.cs': 'namespace Shop.Tests;\npublic class Rates {}',
  };
  const cases = [
    one('Shop.Tests.CartTests', 'Shop.Tests.CartTests.Adds'),
    one('Shop.Tests.TaxTests+Empty', 'Rounds(n: 1)'),
    one('Shop.Tests.Rates', 'Loads'),
  ];
  assert.deepEqual(await read(dotnet, [suite('Shop.Tests.dll', ...cases)]), [
    'tests/Shop.Tests/CartTests.cs: CartTests Adds passed',
    'tests/TaxTests.cs: Empty Rounds passed',
    'tests/MoreTests.cs: Rates Loads passed',
  ]);
  const rust = { 'shop/tests/cart.rs': '', 'shop/src/tax/mod.rs': '', 'shop/src/lib.rs': 'fn starts() {}' };
  const names = [
    one('shop::cart', 'adds'),
    one('inn::cart', 'books'),
    one('shop', 'tax::tests::rounds'),
    one('shop', 'tests::starts'),
  ];
  assert.deepEqual(await read(rust, [suite('run', ...names)]), [
    'shop/tests/cart.rs: adds passed',
    'shop/src/tax/mod.rs: tax::tests::rounds passed',
    'shop/src/lib.rs: tests::starts passed',
  ]);
});

test('a class that may or may not be a file is refused by name', async () => {
  const rivals = suite('s', one('A.CartTests', 'Adds'), one('B.CartTests', 'Adds'));
  assert.match(
    await read({ 'tests/CartTests.cs': '' }, [rivals]),
    /A\.CartTests and B\.CartTests both fit tests\/CartTests\.cs/,
  );
  assert.match(
    await read({ 'shop/CartTest.java': 'package shop;' }, [suite('s', one('other.CartTest', 'adds'))]),
    /"other\.CartTest"/,
  );
});

test('rows of two methods that share a name prove nothing', async () => {
  const rows = ['[1] x', '[2] y', '[1] x', 'halves(int) [1] x'].map((name) => one('shop.CartTest', name));
  assert.deepEqual(await read({ 'shop/CartTest.java': '' }, [suite('s', ...rows)]), [
    'shop/CartTest.java: [1] x not-run',
    'shop/CartTest.java: [2] y passed',
    'shop/CartTest.java: [1] x not-run',
    'shop/CartTest.java: CartTest halves (1) passed',
  ]);
});

test('where a report names no file, each file runs alone', async () => {
  const repo = runnerRepo({ a_test: one('', 'same'), b_test: one('', 'same', '<failure/>') });
  const command = '{ echo "<testsuite>"; cat {files}; echo "</testsuite>"; } > {report}';
  assert.deepEqual(linesOf(repo, await runAdapter(repo, 'own', ['a_test', 'b_test'], { command })), [
    'a_test: same passed',
    'b_test: same failed',
  ]);
});

test('a name stays text in any quotes, and is refused where a second shell would read it', async () => {
  const name = 'A$(touch X)`touch X`\'" *;Test';
  const repo = runnerRepo({ [`${name}.java`]: '' });
  const run = (command) =>
    runAdapter(repo, 'own', [`${name}.java`], { command: `${command} > out; echo '<testsuite/>' > "{report}"` });
  for (const word of ['-D={names}', '"-D={names}"', "'-D={names}'", '"$(printf %s -D={names})"', '"-D"\'=\'{names}']) {
    assert.deepEqual(await run(`printf '<%s>' ${word}`), []);
    assert.equal(repo.read('out'), `<-D=${name}>`, word);
  }
  await run('sh -c \'printf %s "$@"\' sh {files}');
  assert.equal(repo.read('out'), `${name}.java`);
  for (const command of ['sh -c "echo {names}"', "bash -ec 'echo {names}'", 'eval echo {names}'])
    assert.match((await run(command)).failure, /second shell/);
  assert.ok(!repo.exists('X'));
});

test('cypress runs component specs too, whatever their names', async () => {
  const repo = runnerRepo({
    'cypress.config.js': 'module.exports = { e2e: {}, component: {} };',
    'cypress/e2e/a.cy.js': '',
    'src/[id],b.cy.js': '',
    'node_modules/cypress/package.json': { bin: { cypress: 'bin.js' } },
    // As Cypress does, it runs the specs that match both `--spec` and the pattern of the testing type.
    'node_modules/cypress/bin.js': `const { argv } = process;
      const file = argv.includes('--component') ? 'src/[id],b.cy.js' : 'cypress/e2e/a.cy.js';
      const globs = argv[argv.indexOf('--spec') + 1].split(',');
      if (!globs.some((glob) => new RegExp('^' + glob.replaceAll('?', '.') + '$').test(file))) process.exit(1);
      require('fs').writeFileSync(argv.at(-1).replace('mochaFile=', ''),
        '<testsuites><testsuite name="Root Suite" file="' + file + '"/>${suite('s', one('', 'it opens'))}</testsuites>');`,
  });
  assert.deepEqual(linesOf(repo, await runAdapter(repo, 'cypress', ['cypress/e2e/a.cy.js', 'src/[id],b.cy.js'])), [
    'cypress/e2e/a.cy.js: it opens passed',
    'src/[id],b.cy.js: it opens passed',
  ]);
});

test('on Windows a case finds its file, by path or by class', () => {
  const files = [
    'C:\\p\\src\\com\\shop\\CartTest.java',
    'C:\\p\\src\\com\\inn\\CartTest.java',
    'C:\\p\\spec\\a_spec.rb',
  ];
  const report = suite(
    's',
    one('com.shop.CartTest', 'a'),
    one('com.inn.CartTest', 'a'),
    '<testcase name="b" file="./spec/a_spec.rb"/>',
  );
  assert.deepEqual(ownersOf(parse(report).value, 'C:\\p', files, win32), { files, doubt: undefined });
});

test('a long list is split so that no command line passes its limit', async () => {
  const files = Array.from({ length: 240 }, (_, at) => `${'folder/'.repeat(30)}T${at}Test.java`);
  const parts = inParts(files, String, 'win32');
  assert.deepEqual(parts.flat(), files);
  assert.ok(parts.every((part) => part.join('" "').length < 8191 - 2000));
  const repo = runnerRepo(Object.fromEntries(files.map((file) => [file, `<testcase name="a" file="${file}"/>`])));
  const command = 'echo >> runs; { echo "<testsuite>"; cat {files}; echo "</testsuite>"; } > {report}';
  assert.equal((await runAdapter(repo, 'own', files, { command })).length, files.length);
  assert.equal(repo.read('runs'), '\n\n');
});

test('taskkill is never given the id of a process that has exited', async () => {
  const child = spawn(process.execPath, ['-e', '']);
  assert.deepEqual(taskkillArguments(child), ['/pid', String(child.pid), '/t', '/f']);
  await once(child, 'exit');
  assert.equal(taskkillArguments(child), undefined);
});
