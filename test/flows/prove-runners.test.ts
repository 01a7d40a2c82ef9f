import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { createFolder } from '../../scripts/dev/sandbox/repo.ts';
import { FARES } from '../support/fares.ts';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

/** These start anew for each mutant, and slowly. */
const SLOW = ['playwright', 'mocha with ES modules'];

describe('prove gives the same answer under', () => {
  for (const [name, { files, packages = [], programs = [] }] of Object.entries(FARES).filter(
    ([name]) => !SLOW.includes(name),
  ))
    it(name, needs(...packages.filter((each) => each !== 'vitest'), ...programs), async () => {
      const repo = runnerRepo(files, packages);
      repo.commit('Start');
      const { tests, survivors, notes } = await repo.json('prove');
      assert.deepEqual(notes, []);
      assert.deepEqual(
        tests.map(({ strength }) => strength),
        ['proved', 'proved', 'proved', 'hollow', 'hollow', 'hollow'],
        JSON.stringify(tests, null, 1),
      );
      // No test is at the boundary, none calls the last function, and the log line has no mutant.
      assert.deepEqual(
        survivors
          .filter(({ reached }) => reached)
          .map(({ from, to }) => `${from} to ${to}`)
          .sort(),
        ['64 to 63', '64 to 65', '> to >='],
      );
      assert.deepEqual(
        survivors
          .filter(({ reached }) => !reached)
          .map(({ kind }) => kind)
          .sort(),
        ['function', 'string'],
      );
      assert.equal(repo.git('status', '--porcelain', '--ignored').replace('!! node_modules/', '').trim(), '');
    });
});

for (const name of SLOW)
  it(`prove tries a changed line under ${name}`, needs(...FARES[name].packages), async () => {
    const repo = runnerRepo(FARES[name].files, FARES[name].packages).commit();
    const { mutants, survivors } = await repo
      .replace('src/fare.js', 'BASE = 10', 'BASE = 10.0')
      .json('prove', '--base', 'HEAD');
    assert.deepEqual([mutants.noticed, survivors], [2, []]);
  });

it('two versions of a test that wait for a server on one fixed port take turns', needs('pytest'), async () => {
  const test = `import socket, threading, time
from fare import fare
def test_served():
    bound = []
    def serve():
        server = socket.socket()
        server.bind(("127.0.0.1", ${20000 + (process.pid % 9000)}))
        server.listen()
        bound.append(server)
    threading.Thread(target=serve).start()
    while not bound:
        time.sleep(0.01)
    time.sleep(0.1)
    bound[0].close()
    assert fare(30) == 10
`;
  const repo = runnerRepo({
    'fare.py': 'def fare(age):\n    return 10\n',
    'pytest.ini': '[pytest]\npythonpath = .\n',
    'tests/test_a.py': test,
  }).commit();
  repo.write({ 'tests/test_a.py': test.replace('fare(30) == 10', '[*map(fare, [30])] == [10]') });
  const { changes } = await repo.json('verify-intent');
  assert.deepEqual(
    changes.map(({ verdict }) => verdict),
    ['equivalent'],
  );
});

for (const runner of ['jest', 'mocha'])
  it(`${runner} runs no test after one that a mutant keeps waiting`, needs(runner), async () => {
    const log = join(createFolder().root, 'log');
    const tests = ['first', 'second'].map(
      (title) => `describe('${title}', () => { it('returns', async () => {
  const waiting = setTimeout(() => require('node:fs').appendFileSync(${JSON.stringify(log)}, String(++waits)), 500);
  await new Promise((done) => later(done));
  clearTimeout(waiting);
}); });\n`,
    );
    const repo = runnerRepo(
      {
        'package.json': { scripts: { test: runner } },
        'src/later.js': 'exports.later = (run) => {\n  run();\n};\n',
        'test/later.test.js': `const { later } = require('../src/later.js');\nlet waits = 0;\n${tests.join('')}`,
      },
      [runner],
    ).commit();
    const { survivors } = await repo.json('prove', 'src/later.js');
    assert.deepEqual(survivors, []);
    assert.match(readFileSync(log, 'utf8'), /^1+$/);
  });
