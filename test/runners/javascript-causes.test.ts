// Each run here also has a test that is simply red, so that the exit code gives nothing away.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createFolder } from '../support/repo.ts';
import { reportOf } from '../support/reports.ts';
import { findProgram, needs } from '../support/tools.ts';

const NODE = "const { describe, it, before: beforeAll, after: afterAll } = require('node:test');";
const RUNNERS = {
  'node-test': { head: NODE },
  'node-test on a current Node': { head: NODE, adapter: 'node-test', tool: 'node-current' },
  vitest: { package: 'vitest', files: { 'vitest.config.mjs': 'export default { test: { globals: true } };' } },
  jest: { package: 'jest', files: { 'package.json': { jest: { transform: {} } } } },
  mocha: { package: 'mocha', head: 'const [beforeAll, afterAll] = [before, after];' },
  jasmine: { package: 'jasmine', files: { 'spec/support/jasmine.json': { env: { random: false } } } },
  playwright: {
    package: '@playwright/test',
    head: "const { test: it } = require('@playwright/test'); const { describe, beforeAll, afterAll } = it;",
  },
};

const RED = "it('red', () => { throw new Error('plain'); });";
const WAIT = 'new Promise((done) => setTimeout(done, 100))';

const needsOf = ({ tool, package: name }) => needs(...[tool, name].filter((each) => each && each !== 'vitest'));

function run(title, source, more = {}, path = 'a.spec.js') {
  const { adapter = title, head = '', files, tool, package: name } = RUNNERS[title];
  const folder = createFolder({ 'package.json': {}, ...files, ...more, [path]: `${head}\n${source}\n` });
  return reportOf(adapter, name ? folder.install(name) : folder, [path], tool && findProgram(tool));
}

function assertSays({ lines }, ...expected) {
  for (const line of expected)
    assert.ok(
      lines.some((each) => (typeof line === 'string' ? each === line : line.test(each))),
      `${line} is not among\n${lines.join('\n')}`,
    );
}

for (const [title, runner] of Object.entries(RUNNERS))
  describe(title, needsOf(runner), () => {
    test('a failed hook is named, and a skipped test keeps its titles, in a file whose name is no pattern', async () => {
      const skip = title === 'jasmine' ? 'xdescribe' : 'describe.skip';
      const source = `${RED}
        describe('torn', () => { afterAll(() => { throw new Error('leak'); }); it('a', () => {}); it('b', () => {}); });
        describe('unset', () => { beforeAll(() => { throw new Error('cold'); }); it('c', () => {}); });
        ${skip}('off', () => { it('d', () => {}); });`;
      // vitest itself cannot load a file with a # in its path.
      const said = await run(title, source, {}, `-x/[id]/${title === 'vitest' ? 'C' : 'C#'} (a+b)/{c,d}!$.spec.js`);
      assertSays(said, 'red: failed', 'torn > a: passed', 'off > d: skipped');
      assertSays(said, /spec\.js( > torn)?: .*after.* hook.* failed: .*leak/s, /^unset > c: (not-run|failed)$/);
    });

    if (/^(jest|mocha|jasmine)$/.test(title))
      test("a test that reads the command line meets nothing of troth's", async () => {
        const source = `${RED}
          const words = [...process.argv.slice(2), ...process.execArgv];
          it('bare', () => { if (words.length > 0) throw new Error(words.join(' ')); });`;
        assertSays(await run(title, source), 'bare: passed');
      });

    for (const [fault, code] of Object.entries({
      'an error in a timer': "setTimeout(() => { throw new Error('late'); }, 300)",
      // A plain run of mocha 12 passes with one.
      ...(title !== 'mocha' && {
        'an unhandled rejection': "setTimeout(() => Promise.reject(new Error('late')), 300)",
      }),
    }))
      test(`${fault} is named`, async () => {
        // These runners miss it in a plain run too, unless a hook keeps them waiting.
        const wait = /vitest|jasmine|playwright/.test(title)
          ? 'afterAll(() => new Promise((done) => setTimeout(done, 600)));'
          : '';
        assertSays(await run(title, `${RED} it('a', () => { ${code}; }); ${wait}`), / failed: .*late/s);
      });

    // mocha's own case is below.
    if (title !== 'mocha')
      test('an error in a timer is not left to the test that it interrupts', async () => {
        const source = `it('a', () => { setTimeout(() => { throw new Error('late'); }, 300); });
          it('b', () => new Promise((done) => setTimeout(done, 900)));`;
        assertSays(await run(title, source), /^a\.spec\.js: .* failed: .*late/s);
      });

    test('a process that is killed is named, and what it did not reach has not passed', async () => {
      const source = `${RED} it('a', async () => { await ${WAIT}; process.kill(process.pid, 'SIGKILL'); }); it('b', () => {});`;
      const said = await run(title, source);
      // Playwright goes on in a new worker.
      if (title === 'playwright') assertSays(said, 'a: failed', 'b: passed');
      else assertSays(said, / failed: /, 'b: not-run');
    });

    if (!/vitest|playwright/.test(title))
      test('the tests after process.exit(0) did not run', async () => {
        const source = `it('a', async () => { await ${WAIT}; process.exit(0); }); it('b', () => {});`;
        assertSays(await run(title, source), 'a: not-run', 'b: not-run');
      });

    test('a file that does not load gives the cause', async () => {
      const { report } = await run(title, "require('./gone.js'); it('a', () => {});");
      assert.match(report.find(({ outcome }) => outcome === 'failed').message, /Cannot find module '.\/gone/);
    });
  });

const FLAKY =
  "const fs = require('node:fs'); if (!fs.existsSync('seen')) { fs.writeFileSync('seen', ''); throw new Error('once'); }";
const THROWS = "() => { throw new Error('known'); }";
const TEARDOWN = "() => { throw new Error('undone'); }";

const OWN_CASES = [
  [
    'node-test on a current Node',
    'expected failures, and a test whose subtests are all skipped, have not passed',
    `it('a', { expectFailure: true }, ${THROWS}); it('b', { todo: true }, ${THROWS});
     it('c', (t) => t.test('row', { skip: true }, () => {})); afterAll(${TEARDOWN});`,
    {},
    ['a: expected-failure', 'b: expected-failure', 'c: skipped', 'a.spec.js: the after hook failed: undone'],
  ],
  [
    'node-test on a current Node',
    "a failed global teardown from the project's script is told",
    '',
    {
      'package.json': { scripts: { test: 'node --test --test-global-setup=./global.mjs' } },
      'global.mjs': `export const globalTeardown = ${TEARDOWN};`,
    },
    [/^\*: .*undone/s],
  ],
  [
    'node-test',
    'a hook that a helper adds belongs to the test file',
    "require('./shared.js');",
    { 'shared.js': `${NODE} it('a', () => {}); afterAll(${TEARDOWN});` },
    ['a: passed', 'a.spec.js: the after hook failed: undone'],
  ],
  [
    'vitest',
    'an expected failure, a retry and a failed global teardown are told',
    `it.fails('a', ${THROWS}); it('b', { retry: 1 }, () => { ${FLAKY} });`,
    {
      'vitest.config.mjs': "export default { test: { globals: true, globalSetup: ['./global.mjs'] } };",
      'global.mjs': `export const teardown = ${TEARDOWN};`,
    },
    ['a: expected-failure', 'b: passed on a retry', /^\*: .*undone/s],
  ],
  [
    'jest',
    'an expected failure, a retry and a failed global teardown are told',
    `jest.retryTimes(1); it.failing('a', ${THROWS}); it('b', () => { ${FLAKY} });`,
    {
      'package.json': { jest: { transform: {}, globalTeardown: './global.js' } },
      'global.js': `module.exports = ${TEARDOWN};`,
    },
    ['a: expected-failure', 'b: passed on a retry', /^\*: .*undone/s],
  ],
  [
    'mocha',
    "a retry and a failed global teardown are told, and an error in another test's time is its owner's",
    `it('a', function () { this.retries(1); ${FLAKY} });
     it('b', () => { setTimeout(${THROWS}, 20); }); it('c', (_never) => {});`,
    { '.mocharc.json': { require: './global.js' }, 'global.js': `exports.mochaGlobalTeardown = ${TEARDOWN};` },
    ['a: passed on a retry', 'b: failed', /^\*: .*undone/s],
  ],
  ['jasmine', 'a focused run is incomplete', "fit('a', () => {});", {}, ['a: passed', /the run failed: .*incomplete/]],
  [
    'jasmine',
    'a failed global teardown is told',
    '',
    { 'spec/support/jasmine.mjs': `export default { globalTeardown: ${TEARDOWN} };` },
    [/^\*: .*undone/s],
  ],
  [
    'playwright',
    'an expected failure, a retry and a failed teardown project are told',
    `it.fail('a', ${THROWS}); it('b', () => { ${FLAKY} }); it.fail('c', () => {});`,
    {
      'playwright.config.js': `module.exports = { retries: 1, projects: [
        { name: 'main', teardown: 'end' }, { name: 'end', testMatch: 'end.js' }] };`,
      'end.js': `require('@playwright/test').test('clean', ${TEARDOWN});`,
    },
    ['a: expected-failure', 'b: passed on a retry', 'c: failed', /^\*: .*undone/s],
  ],
  [
    'playwright',
    'a retry fails under failOnFlakyTests',
    `it('a', () => { ${FLAKY} });`,
    { 'playwright.config.js': 'module.exports = { retries: 1, failOnFlakyTests: true };' },
    ['a: failed'],
  ],
];

for (const [runner, title, source, files, expected] of OWN_CASES)
  test(`${runner}: ${title}`, needsOf(RUNNERS[runner]), async () => {
    assertSays(await run(runner, `${RED}\n${source}`, files), ...expected);
  });

const OBSOLETE = (head) => ({ '__snapshots__/a.spec.js.snap': `${head}\n\nexports[\`gone 1\`] = \`1\`;\n` });

test('vitest: an obsolete snapshot fails only where it does in a plain run', async () => {
  const files = OBSOLETE('// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html');
  const { lines, exit } = await run('vitest', "it('a', () => {});", files);
  assert.deepEqual([lines, exit], [['a: passed'], 0]);
});

test('jest: an obsolete snapshot is named if it fails the run', needs('jest'), async () => {
  const files = OBSOLETE('// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing');
  const { lines, exit } = await run('jest', "it('a', () => {});", files);
  assert.deepEqual([lines, exit], [['a: passed', 'a.spec.js: the check for obsolete snapshots failed: gone 1'], 1]);
});

test('mocha: a handle that stays open does not hold the run', needs('mocha'), async () => {
  const { lines, exit } = await run('mocha', "it('a', () => { setInterval(() => {}, 100); });");
  assert.deepEqual([lines, exit], [['a: passed'], 0]);
});

describe('cucumber', needs('@cucumber/cucumber'), () => {
  const path = 'features/[id] (x)/a.feature';
  const scenarios = ['red', 'a', 'b'].map((name) => `  Scenario: ${name}\n    Given ${name}\n`).join('');
  const cucumber = (step, more = '') => {
    const folder = createFolder({
      'cucumber.json': { default: { retry: 1 } },
      [path]: `Feature: f\n${scenarios}`,
      'features/steps.js': `const { Given, AfterAll } = require('@cucumber/cucumber');
        Given('red', ${THROWS}); Given('a', () => { ${step} }); Given('b', () => {}); ${more}`,
    });
    return reportOf('cucumber', folder.install('@cucumber/cucumber'), [path]);
  };

  test('a retry and a failed hook are told', async () => {
    const said = await cucumber(FLAKY, `AfterAll(${TEARDOWN});`);
    assertSays(said, 'red: failed', 'a: passed on a retry', /^\*: .*AfterAll hook failed: .*undone/s);
  });

  test('an error in a timer is named', async () => {
    assertSays(await cucumber(`setTimeout(${TEARDOWN}, 300);`), /^\*: .*undone/s);
  });

  test('the scenarios after process.exit(0) did not run', async () => {
    assertSays(await cucumber('process.exit(0);'), 'b: not-run', /a\.feature: the test process failed/);
  });
});
