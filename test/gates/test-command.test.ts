import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it, test } from 'node:test';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const CODE = 'exports.days = () => 30;\n';
const UNCOVERED = `${CODE}exports.weeks = () => {\n  return 4;\n};\n`;
const check = "require('node:assert').equal(require('../src/p.js').days(), 30)";
const javascript = (head, files) => ({
  files: { 'src/p.js': CODE, 'test/p.test.js': `${head}\nit('days', () => ${check});\n`, ...files },
  change: { 'src/p.js': UNCOVERED },
});
const NODE_TEST = "const { it } = require('node:test');";
const script = (line, more) => ({ 'package.json': { scripts: { test: line }, ...more } });

const THRESHOLDS = {
  'a flag of c8': { ...javascript(NODE_TEST, script('c8 --100 node --test')), packages: ['c8'] },
  'the config of c8': {
    ...javascript(NODE_TEST, { ...script('c8 node --test'), '.c8rc.json': { 'check-coverage': true, lines: 95 } }),
    packages: ['c8'],
  },
  'a later step of nyc': {
    ...javascript('', script('nyc mocha && nyc check-coverage --lines 100')),
    packages: ['nyc', 'mocha'],
    needs: ['nyc', 'mocha'],
  },
  'the config of jest, with no script': {
    ...javascript('', {
      'package.json': { jest: { collectCoverage: true, coverageThreshold: { global: { lines: 100 } } } },
    }),
    packages: ['jest'],
    needs: ['jest'],
  },
  'the config of Bun': {
    ...javascript("import { it } from 'bun:test';", {
      ...script('bun test'),
      'bunfig.toml': '[test]\ncoverage = true\ncoverageThreshold = 0.99\n',
    }),
    needs: ['bun'],
  },
  'the config of pytest-cov': {
    files: {
      'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "--cov=p"\n[tool.coverage.report]\nfail_under = 100\n',
      'p.py': 'def days():\n    return 30\n',
      'test_p.py': 'import p\ndef test_days():\n    assert p.days() == 30\n',
    },
    change: { 'p.py': 'def days():\n    return 30\ndef weeks():\n    return 4\n' },
    needs: ['pytest'],
  },
};

function withPrograms(repo, programs) {
  for (const [name, line] of Object.entries(programs)) {
    repo.write({ [`node_modules/.bin/${name}`]: `#!/bin/sh\n${line}\n` });
    chmodSync(join(repo.root, 'node_modules/.bin', name), 0o755);
  }
  return repo;
}

const ENTRIES = { c8: 'bin/c8.js', nyc: 'bin/nyc.js', mocha: 'bin/mocha.js', jest: 'bin/jest.js' };

for (const [name, { files, change, packages = [], needs: tools = [] }] of Object.entries(THRESHOLDS))
  test(`check --all blocks a change that misses a coverage threshold in ${name}`, needs(...tools), async () => {
    const repo = runnerRepo(files, packages);
    const start = (each) => [each, `exec node "${join(repo.root, 'node_modules', each, ENTRIES[each])}" "$@"`];
    withPrograms(repo, Object.fromEntries(packages.map(start))).commit();
    const green = await repo.json('check', '--all');
    assert.deepEqual([green.status, green.notes], ['pass', []]);

    const { status, findings } = await repo.write(change).json('check', '--all');
    assert.deepEqual([status, findings.map(({ rule }) => rule)], ['blocked', ['test-command-failed']]);
    assert.match(findings[0].detail.join('\n'), /coverage|threshold|% Lines/i);
    assert.match((await repo.json('check')).notes.join(), /only `troth check --all` checks it/);
    assert.deepEqual(repo.git('status', '--porcelain').trim().split(/\s+/), ['M', ...Object.keys(change)]);
  });

const linted = (line) =>
  withPrograms(runnerRepo(javascript(NODE_TEST, script(line)).files), {
    eslint: 'if grep -n weeks src/p.js; then exit 1; fi',
    docker: 'touch "$0.ran"',
  });

test('check --all blocks on a linter of the test script, and holds it to the base', async () => {
  const repo = linted('eslint . && node --test').commit().write({ 'src/p.js': UNCOVERED });
  const { findings } = await repo.json('check', '--all');
  assert.deepEqual(
    findings.map(({ message, detail }) => [message, detail]),
    [["the tests pass, but the project's test command fails at `eslint .`", ['2:exports.weeks = () => {']]],
  );
  repo.commit().write({ 'src/p.js': `${UNCOVERED}// Later\n` });
  const { status, notes } = await repo.json('check', '--all');
  assert.deepEqual(
    [status, notes],
    ['pass', ["`eslint .` of the project's test command fails, as it does at the base"]],
  );
});

test('steps that act outside the project, or are not installed, are named and not run', async () => {
  const repo = linted('docker compose up -d && xo && node --test && node upload.js').commit();
  const { status, notes } = await repo.json('check', '--all');
  const start = 'not run, though the test script of package.json does:';
  assert.deepEqual([status, notes], ['pass', [`${start} \`docker compose up -d\`, \`node upload.js\`, \`xo\``]]);
  assert.throws(() => repo.read('node_modules/.bin/docker.ran'));
});

describe('a test script that may no longer be able to fail', needs('mocha'), () => {
  const DEPENDS = { devDependencies: { mocha: '*' } };
  const verdictsAfter = async (before, after) => {
    const repo = runnerRepo(
      {
        ...script(before, DEPENDS),
        'test/a.js': "it('holds', () => require('node:assert').ok(true));\n",
      },
      ['mocha'],
    ).commit();
    const { changes } = await repo.write(script(after, DEPENDS)).json('verify-intent');
    return changes.map(({ verdict }) => verdict);
  };
  for (const script of [
    'mocha || true',
    'mocha; exit 0',
    'mocha | cat',
    'mocha && echo ok || echo sad',
    'echo ok',
    'eslint .',
    '',
    'exit 0; mocha',
    'mocha --version',
    'mocha --dry-run',
    'mocha --pass-on-failing-test-suite',
  ])
    it(`is weaker with ${script}`, async () => assert.deepEqual(await verdictsAfter('mocha', script), ['weaker']));
  for (const [before, after] of [
    ['mocha', 'mocha 2>&1 || exit 1'],
    ['mocha', 'mocha; code=$?; echo done; exit $code'],
    ['mocha', 'mocha && (false || true)'],
    ['mocha | cat', 'mocha --exit | cat'],
    ['mocha', 'echo testing && mocha'],
    ['mocha', 'node scripts/test.js'],
  ])
    it(`is not ${after}, after ${before}`, async () => assert.deepEqual(await verdictsAfter(before, after), []));
});

for (const [runner, file, free, muffled] of [
  ['mocha', '.mocharc.json', { 'pass-on-failing-test-suite': false }, { 'pass-on-failing-test-suite': true }],
  ['jest', 'jest.config.json', { testFailureExitCode: 2 }, { testFailureExitCode: 0 }],
])
  it(`a config that lets ${runner} succeed though a test fails is weaker`, needs(runner), async () => {
    const repo = runnerRepo(javascript('', script(runner)).files, [runner]).commit();
    assert.equal((await repo.write({ [file]: free }).json('verify-intent')).status, 'pass');
    const { changes } = await repo.write({ [file]: muffled }).json('verify-intent');
    assert.match(changes[0].evidence, /the runner succeeds whatever its tests do/);
  });
