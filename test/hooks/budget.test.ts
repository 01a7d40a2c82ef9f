import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { quick } from '../support/hooked.ts';
import { BUNDLE, createRepo } from '../support/repo.ts';

/** Each test file notes that it ran. `slow` takes longer than the budget. */
async function project(budget) {
  const log = join(mkdtempSync(join(tmpdir(), 'log-')), 'ran');
  const testFile = (name, check, wait = 0) => ({
    [`test/${name}.test.js`]: `import assert from 'node:assert';\nimport fs from 'node:fs';\nimport { test } from 'node:test';\nimport { price } from '../src/price.js';
fs.appendFileSync(${JSON.stringify(log)}, '${name} ');
test('${name}', async () => {\n  await new Promise((go) => setTimeout(go, ${wait}));\n  assert.ok(${check});\n  assert.ok(price());\n});\n`,
  });
  const repo = quick(
    createRepo({
      'package.json': { type: 'module', scripts: { test: 'node --test' } },
      'knowledge-base/settings.json': { tests: { budget } },
      'src/price.js': 'export function price() {\n  return 2;\n}\n',
      ...testFile('price', 'price() < 9'),
      ...testFile('slow', 'price() < 5', 300),
      ...testFile('red', 'price() < 0'),
    }),
  ).commit();
  await repo.ok('init');
  repo.git('add', '-A');
  repo.git('commit', '--quiet', '--no-verify', '-m', 'Start');
  await repo.ok('check', '--all');
  const ran = () => {
    const names = readFileSync(log, 'utf8').split(' ').filter(Boolean);
    writeFileSync(log, '');
    return [...new Set(names)].sort().join(' ');
  };
  ran();
  return { repo, ran };
}

test('a commit leaves what is over the budget to the push, but never an accepted behavior', async () => {
  const { repo, ran } = await project(0);
  await repo.ok('spec', 'adopt', 'test/price.test.js', '--accept');
  repo.commit();
  ran();
  const { exit, output } = repo.replace('src/price.js', '2', '7').tryCommit();
  assert.match(output, /2 test files left to the push and CI/);
  assert.deepEqual([exit, ran()], [0, 'price']);
  const { findings } = await repo.json('check', '--base', 'HEAD~1');
  assert.deepEqual(
    findings.map(({ file }) => file),
    ['test/slow.test.js'],
  );
  assert.equal(repo.replace('src/price.js', '7', '10').tryCommit().exit, 1);
});

test('a blocked commit that is tried again with only a record added runs nothing', async () => {
  const { repo, ran } = await project(100);
  repo.replace('src/price.js', '2', '7').replace('test/slow.test.js', '< 5', '< 8');
  assert.equal(repo.tryCommit().exit, 1);
  assert.equal(ran(), 'price red slow');
  // The hooks run the bundle, whose cache is not that of the source.
  repo.run(process.execPath, [
    join(BUNDLE, 'troth.cjs'),
    'intent',
    'new',
    '--changed',
    '--rationale',
    'The price went up',
  ]);
  assert.deepEqual([repo.tryCommit().exit, ran()], [0, '']);
});

test('shards are balanced by the times in a file, and never by what one machine knows', async () => {
  const { repo } = await project(100);
  const shares = async (...args) => {
    const files = [];
    for (const shard of ['1/2', '2/2'])
      files.push(
        (await repo.json('check', '--all', '--shard', shard, ...args)).files
          .map(({ file }) => /\/(\w+)/.exec(file)[1])
          .sort()
          .join(),
      );
    return files;
  };
  const times = repo.path('.git/times.json');
  await repo.ok('check', '--save-times', times);
  const { seconds } = JSON.parse(readFileSync(times, 'utf8'));
  assert.deepEqual(Object.keys(seconds), ['test/price.test.js', 'test/red.test.js', 'test/slow.test.js']);
  writeFileSync(
    times,
    JSON.stringify({ version: 1, seconds: { 'test/slow.test.js': 9, 'test/price.test.js': 1, 'test/red.test.js': 1 } }),
  );
  assert.deepEqual(
    [await shares('--times', times), await shares()],
    [
      ['slow', 'price,red'],
      ['price,slow', 'red'],
    ],
  );
  rmSync(times);
  assert.equal((await repo.troth('check', '--shard', '1/2', '--times', times)).exit, 2);
});
