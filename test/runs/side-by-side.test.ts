import assert from 'node:assert/strict';
import { mkdtempSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const skip = availableParallelism() < 2 && 'it needs two cores';
const verdicts = async (repo) => [
  ...new Set((await repo.commit().json('check', '--all')).files.map(({ verdict }) => verdict)),
];

test('packages run side by side where the root script runs them so', { skip }, async () => {
  const folder = mkdtempSync(join(tmpdir(), 'meet-'));
  const meeting = (own, other) => ({
    [`packages/${own}/package.json`]: { scripts: { test: 'node --test' } },
    [`packages/${own}/a.test.js`]: `const fs = require('node:fs');
require('node:test')('meets', { timeout: 30000 }, async (t) => {
  fs.writeFileSync(${JSON.stringify(join(folder, own))}, '');
  while (!t.signal.aborted && !fs.existsSync(${JSON.stringify(join(folder, other))})) await new Promise((go) => setTimeout(go, 20));
});`,
  });
  const root = { workspaces: ['packages/*'], scripts: { test: 'pnpm -r test' } };
  assert.deepEqual(await verdicts(runnerRepo({ 'package.json': root, ...meeting('a', 'b'), ...meeting('b', 'a') })), [
    'passed',
  ]);
});

const many = (make) => Object.fromEntries(Array.from({ length: 10 }, (_, number) => make(number)));

test('files are shared out where pytest is set to use several processes', { skip, ...needs('pytest') }, async () => {
  const repo = runnerRepo({
    'pytest.ini': '[pytest]\naddopts =\n  -n 2\n',
    // Stands in for pytest-xdist's option.
    'conftest.py': 'def pytest_addoption(parser):\n    parser.getgroup("x")._addoption("-n", dest="numprocesses")\n',
    ...many((number) => [
      `test_${number}.py`,
      'def test_it(request):\n    assert request.config.workerinput["workerid"] in ("gw0", "gw1")\n',
    ]),
  });
  assert.deepEqual(await verdicts(repo), ['passed']);
});

test('files are shared out where mocha is set to run in parallel', { skip, ...needs('mocha') }, async () => {
  const text = "it('is in a worker', () => require('node:assert').match(process.env.MOCHA_WORKER_ID, /^[01]$/));";
  const files = {
    'package.json': { scripts: { test: 'mocha --parallel --jobs 2' } },
    ...many((number) => [`test/${number}.js`, text]),
  };
  assert.deepEqual(await verdicts(runnerRepo(files, ['mocha'])), ['passed']);
});
