import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { parse } from '../../schemas/junit.ts';
import { rules, specText } from '../support/projects.ts';
import { adoptAll, afterChange, runnerRepo } from '../support/runners.ts';

const SETTINGS = 'knowledge-base/settings.json';

function withCommand(runner, locators, files = {}, timeout = 60) {
  return runnerRepo({
    [SETTINGS]: { runners: { own: runner }, tests: { timeout } },
    'knowledge-base/specs/SPEC-001.md': specText(locators.map((locator) => ({ locator, adapter: 'own' }))),
    ...Object.fromEntries(locators.map((locator) => [locator.replace(/(::|#).*/, ''), ''])),
    ...files,
  });
}

const verdicts = async (repo) =>
  Object.values((await repo.json('behavior-runner', 'run')).fingerprints).map(({ verdict }) => verdict);

test('a real runner is driven through its JUnit report', async () => {
  const command = `'${process.execPath}' --test --test-reporter=junit --test-reporter-destination={report} {files}`;
  const repo = runnerRepo({
    [SETTINGS]: { runners: { command: { command } } },
    'rate.txt': '20',
    "it's a.test.js": `const { describe, it } = require('node:test');
      describe('shop', () => {
        it('reads the rate', () => require('assert').equal(require('fs').readFileSync('rate.txt'), '20'));
        it.skip('waits', () => {});
      });`,
  });
  assert.deepEqual(Object.values(await adoptAll(repo, '.', '--adapter', 'command')), ['accepted', 'proposed']);
  assert.deepEqual((await afterChange(repo, { 'rate.txt': '21' })).failed, ['reads the rate']);
  repo.write({ [SETTINGS]: { runners: { command: { command: 'true' } } } });
  assert.deepEqual(rules(await repo.json('verify-intent', '--base', 'HEAD')), ['test-changed BEH-001']);
});

const BY_CLASS = `<testsuite name="shop.CartTest">
  <testcase classname="shop.CartTest" name="adds"/>
  <testcase classname="shop.CartTest" name="doubles(int)[1]"/>
  <testcase classname="shop.CartTest" name="doubles(int)[2]"><failure message="expected 4"/></testcase>
  <testcase classname="shop.CartTest$Empty" name="isFree"/>
  <testcase classname="other.CartTest" name="adds"><error/></testcase>
</testsuite>`;

test('cases find their file by class, in a language with no outline, and an old report proves nothing', async () => {
  const file = 'src/test/java/shop/CartTest.java';
  const runner = { command: 'test {names} = CartTest && cp saved.txt out/TEST-cart.xml', report: 'out' };
  const locators = ['#adds', '#doubles', '::Empty.isFree', '#gone'].map((name) => file + name);
  const repo = withCommand(runner, locators, { 'saved.txt': BY_CLASS, 'out/other.txt': '' });
  assert.deepEqual(await verdicts(repo), ['passed', 'failed', 'passed', 'skipped']);
  repo.write({ 'saved.txt': null });
  assert.deepEqual(new Set(await verdicts(repo)), new Set(['unverified']));
});

test('tests in a language with no outline are adopted from the report', async () => {
  const repo = withCommand({ command: 'cp saved.txt {report}' }, [], {
    'saved.txt': BY_CLASS,
    'shop/CartTest.kt': '',
  });
  assert.deepEqual(await adoptAll(repo, 'shop', '--adapter', 'own'), {
    'shop/CartTest.kt::CartTest > adds': 'accepted',
    'shop/CartTest.kt::CartTest > doubles': 'proposed',
    'shop/CartTest.kt::Empty > isFree': 'accepted',
  });
});

test('cypress is started with its JUnit reporter, whose first suite names the file', async () => {
  const report = `<testsuites><testsuite name="Root Suite" file="a.cy.js"/>
    <testsuite name="shop"><testcase name="shop opens" classname="opens"/></testsuite></testsuites>`;
  // Cypress downloads its program apart from its package, so this stands in for it.
  const repo = runnerRepo({
    'cypress.config.js': '',
    'a.cy.js':
      "describe('shop', () => { it('opens', () => { cy.title().should('eq', 'Shop'); }); it('closes', () => {}); });",
    'node_modules/cypress/package.json': { bin: { cypress: 'bin.js' } },
    'node_modules/cypress/bin.js': `require('fs').writeFileSync(process.argv.at(-1).replace('mochaFile=', ''), \`${report}\`);`,
  });
  assert.deepEqual(Object.values(await adoptAll(repo, '.')), ['accepted', 'proposed']);
});

test('a hung run is stopped at the time limit, with all that it started', async () => {
  const command = '(while :; do echo >> beat.txt; sleep 0.05; done) & wait';
  const repo = withCommand({ command }, ['a_test.rb::x'], { 'beat.txt': '' }, 0.5);
  const { status, findings } = await repo.json('behavior-runner', 'run');
  assert.deepEqual([status, findings[0].message], ['unverified', 'the test command was stopped at the time limit']);
  const beats = repo.read('beat.txt');
  await setTimeout(300);
  assert.equal(repo.read('beat.txt'), beats);
});

test('a report that is not JUnit XML is named with its line', async () => {
  const repo = withCommand({ command: 'cp saved.txt {report}' }, ['a_test.rb::x'], {
    'saved.txt': '<testsuite>\n<testcase>',
  });
  const { status, findings } = await repo.json('behavior-runner', 'run');
  assert.equal(status, 'unverified');
  assert.match(findings[0].detail[0], /^line 2: Missing end tag/);
  assert.match(parse('<html/>').problems[0].message, /starts with <html>/);
});

test('colour codes, CDATA and a status in place of an element are all read', () => {
  const { value } = parse(`\r\n<?xml version="1.0"?>\r\n<testsuites><testsuite name="s">
    <testcase name="a &amp; b"><failure><![CDATA[\u001b[31m1 < 2]]>&#x1B;&#27;&#10;!</failure></testcase>
    <testcase name="c" status="notrun"/><testcase name="d"><system-out>FAILED</system-out></testcase>
  </testsuite></testsuites>`);
  assert.deepEqual(
    value.map(({ name, outcome, message }) => [name, outcome, message]),
    [
      ['a & b', 'failed', '[31m1 < 2\n!'],
      ['c', 'skipped', undefined],
      ['d', 'passed', undefined],
    ],
  );
});
