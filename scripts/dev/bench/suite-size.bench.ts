// What ten times the tests cost, in a generated mocha project whose every test loads one index.
import { join } from 'node:path';
import { echo } from 'zx';
import { BUNDLE, createRepo } from '../sandbox/repo.ts';
import { attempt, report } from './measure.ts';

const TESTS_IN_A_FILE = 20;

function measure(size: number): { wall: number; megabytes: number }[] {
  const numbers = Array.from({ length: size / TESTS_IN_A_FILE }, (_, number) => number);
  const cases = (number: number): string =>
    Array.from(
      { length: TESTS_IN_A_FILE },
      (_, each) => `  it('adds ${each}', () => assert.equal(lib.f${number}(${each}), ${each + number}));\n`,
    ).join('');
  const repo = createRepo({
    '.gitignore': 'node_modules\n',
    '.git/peak.cjs': "process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS));\n",
    'package.json': { scripts: { test: 'mocha' } },
    'src/index.js': numbers.map((number) => `exports.f${number} = (n) => {\n  return n + ${number};\n};\n`).join(''),
    ...Object.fromEntries(
      numbers.map((number) => [
        `test/f${number}.js`,
        `const assert = require('node:assert');\nconst lib = require('../src/index.js');\ndescribe('f${number}', () => {\n${cases(number)}});\n`,
      ]),
    ),
  });
  const check = (...args: string[]) => {
    const words = [
      process.execPath,
      '--require',
      repo.path('.git/peak.cjs'),
      join(BUNDLE, 'troth.cjs'),
      'check',
      ...args,
    ];
    const { result, wall } = attempt(words, { cwd: repo.root });
    if (result.exitCode !== 0) throw new Error(result.stdall);
    return { wall, megabytes: Number(/^peak (\d+)/m.exec(result.stderr)?.[1]) / 1024 };
  };
  repo.install('mocha').commit();
  const all = check('--all');
  repo.replace('src/index.js', 'n + 0;', '0 + n;');
  return [all, check()];
}

const [small, large] = [measure(1000), measure(10_000)];
for (const [index, what] of ['every test', 'one function edited'].entries()) {
  report(`${what}, 10,000 tests / 1,000`, large[index]?.wall ?? 0, small[index]?.wall ?? 0, 11);
  echo(`  peak memory: ${large[index]?.megabytes.toFixed(0)} MB / ${small[index]?.megabytes.toFixed(0)} MB`);
}
