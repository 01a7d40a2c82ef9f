// The speed of `prove` and of the gate's mutants on hono, which must stand under TROTH_BENCH_DOWNLOADS with its packages
// and, for the first figure, @stryker-mutator/core and @stryker-mutator/vitest-runner 9.6.1.
// TROTH_BENCH_PARTS=peer,base,evidence,memory picks parts.
import { join } from 'node:path';
import { echo, fs } from 'zx';
import { BUNDLE, createRepo } from '../sandbox/repo.ts';
import { attempt, DOWNLOADS, report, run } from './measure.ts';
import { CORPORA, type Corpus, freshAt, proved } from './prove-projects.ts';

const { commit } = CORPORA.hono as Corpus;
const FOLDERS = ['src/middleware/cors', 'src/middleware/basic-auth', 'src/helper/accepts'];
const VITEST = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', '--coverage.enabled=false'];
const COMMITS = 9;

const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] as number;

function peer(): void {
  const cwd = freshAt('hono', commit);
  const stryker = join(cwd, 'node_modules/@stryker-mutator/core/bin/stryker.js');
  if (!fs.existsSync(stryker)) return void echo('StrykerJS: not measured, since it is not installed there');
  // Both get the same tests. These need packages that a plain install of hono lacks, and one red test would stop Stryker.
  for (const file of run(cwd, 'git', 'ls-files', 'runtime-tests/*.test.*').split('\n')) fs.removeSync(join(cwd, file));
  const own = proved(cwd, ...FOLDERS);
  const [config, found] = [join(cwd, '.git', 'stryker.json'), join(cwd, '.git', 'stryker-report.json')];
  fs.writeJsonSync(config, {
    testRunner: 'vitest',
    coverageAnalysis: 'perTest',
    mutate: [...FOLDERS.map((folder) => `${folder}/**/*.ts`), '!**/*.test.ts'],
    reporters: ['json'],
    jsonReporter: { fileName: found },
    cleanTempDir: 'always',
  });
  // Its log server listens on every interface.
  const alone = [
    'unshare',
    '--map-root-user',
    '--net',
    'sh',
    '-c',
    '(ip link set lo up || ifconfig lo up) && exec "$@"',
    'sh',
  ];
  const { result, wall } = attempt([...alone, process.execPath, stryker, 'run', config], { cwd });
  if (result.exitCode !== 0) throw new Error(result.stdall);
  const theirs = Object.values<{ mutants: unknown[] }>(fs.readJsonSync(found).files).flatMap(
    ({ mutants }) => mutants,
  ).length;
  report(
    `prove, for each of ${own.mutants.length} mutants / StrykerJS, for each of ${theirs}`,
    own.wall / own.mutants.length,
    wall / theirs,
    0.33,
  );
}

function base(): void {
  const cwd = freshAt('hono', commit);
  const plain = attempt(VITEST, { cwd }).wall;
  const commits = run(cwd, 'git', 'rev-list', '--first-parent', '-n', String(COMMITS), commit, '--', 'src').split('\n');
  const times = commits.map((each) => proved(freshAt('hono', each), '--base', 'HEAD~1').wall);
  echo(`  seconds: ${times.map((time) => (time / 1000).toFixed(0)).join(', ')}`);
  report(`prove --base, median of ${COMMITS} commits / the plain suite`, median(times), plain, 1);
}

/** Each has its first check of this shape rewritten, in a way that reading cannot settle. */
function evidence(): void {
  const files = [
    'src/middleware/cors/index',
    'src/utils/url',
    'src/utils/cookie',
    'src/helper/accepts/accepts',
    'src/request',
  ];
  const ratios = files.map((stem) => {
    const [cwd, file] = [freshAt('hono', commit), `${stem}.test.ts`];
    const words = [process.execPath, join(BUNDLE, 'troth.cjs'), 'verify-intent', '--format', 'json'];
    const text = fs.readFileSync(join(cwd, file), 'utf8');
    fs.writeFileSync(join(cwd, file), `${text}\nit('is new', () => {})\n`);
    attempt(words, { cwd });
    fs.writeFileSync(
      join(cwd, file),
      text.replace(/expect\((.*)\)\.(?:toBe|toEqual)\((.+)\)$/m, 'expect([$1].concat()).toEqual([$2])'),
    );
    const [{ result, wall }, plain] = [attempt(words, { cwd }), attempt([...VITEST, file], { cwd }).wall];
    echo(
      `  ${file}: ${JSON.parse(result.stdout).changes.map(({ verdict }: { verdict: string }) => verdict)} in ${(wall / plain).toFixed(1)}×`,
    );
    return { wall, plain };
  });
  const middle = ratios.sort((a, b) => a.wall / a.plain - b.wall / b.plain)[files.length >> 1];
  report('evidence for one rewritten test, median / a plain run of its file', middle?.wall ?? 0, middle?.plain ?? 0, 4);
}

/** A generated project, since 10,000 mutants of a real one take an hour. */
function memory(): void {
  const files = Array.from({ length: 100 }, (_, index) => {
    const numbers = Array.from({ length: 9 }, (_each, at) => at + 2);
    const code = numbers.map(
      (n) => `exports.f${n} = (a) => {\n  if (a > ${n}) return a * ${n};\n  return 'low';\n};\n`,
    );
    const tests = numbers.map(
      (n) => `it('f${n}', () => assert.deepEqual([m.f${n}(${n}), m.f${n}(${n + 1})], ['low', ${n * (n + 1)}]));\n`,
    );
    const head = `const assert = require('node:assert/strict');\nconst m = require('../src/m${index}.js');\n`;
    return [
      [`src/m${index}.js`, code.join('')],
      [`test/m${index}.test.js`, head + tests.join('')],
    ];
  });
  const repo = createRepo({
    '.gitignore': 'node_modules\n',
    'package.json': { scripts: { test: 'mocha' } },
    ...Object.fromEntries(files.flat()),
  });
  const { mutants, wall, peakMegabytes } = proved(repo.install('mocha').commit().root);
  echo(
    `peak memory at ${mutants.length} mutants: ${peakMegabytes.toFixed(0)} MB in ${(wall / 1000).toFixed(0)} s  target 400 MB: ${peakMegabytes <= 400 ? 'met' : 'MISSED'}`,
  );
}

const PARTS = { peer, base, evidence, memory };
for (const name of process.env.TROTH_BENCH_PARTS?.split(',') ?? Object.keys(PARTS))
  if (name === 'memory' || fs.existsSync(join(DOWNLOADS, 'hono'))) PARTS[name as keyof typeof PARTS]?.();
  else echo(`${name}: not measured, since hono is not in ${DOWNLOADS}`);
