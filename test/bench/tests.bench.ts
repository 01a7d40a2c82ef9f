// Safety and speed of the behaviors gate on real projects. Each must be under DOWNLOADS, ready to run its own tests.
// `TROTH_BENCH_TESTS=flask,chi` runs only those projects, and `TROTH_BENCH_PARTS=safety` only that part.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../lib/base/collections.ts';
import { BUNDLE, createRepo } from '../support/repo.ts';
import { TOOLS_PATH } from '../support/tools.ts';
import { DOWNLOADS, report } from './measure.ts';
import { mutate, seeded } from './mutations.ts';

const VITEST = [process.execPath, 'node_modules/vitest/vitest.mjs'];
const SKIP_SLOW = '-skip=ThreadSafe|Throttle';
const INSTALLED = ['node_modules', '.venv'];
const HONO_CORE =
  /^src\/((request|context|compose|hono-base|router)|utils\/(url|cookie|body|html|constants)|middleware\/cors\/index|router\/(reg-exp|smart)-router\/(router|trie))\.ts$/;
const PEER_MUTATIONS = 10;
const TIME_LIMIT_SECONDS = 120;

const PROJECTS = {
  hono: {
    tests: ['utils/url', 'utils/cookie', 'request', 'context', 'compose', 'middleware/cors/index'].map(
      (name) => `src/${name}.test.ts`,
    ),
    sources: HONO_CORE,
    mutations: 25,
    plain: (tests) => [...VITEST, 'run', '--coverage.enabled=false', ...tests],
    // `related` takes no file filter, so the other test files are taken out of the copy.
    others: /\.(test|spec)\.tsx?$/,
    peer: {
      command: (file) => [...VITEST, 'related', '--run', '--coverage.enabled=false', '--passWithNoTests', file],
      samples: { 'in code that the tests load': HONO_CORE, 'anywhere in src/': /^src\/.*(?<!\.test)\.ts$/ },
    },
  },
  flask: {
    tests: ['basic', 'blueprints', 'config', 'templating', 'helpers', 'json', 'views'].map(
      (name) => `tests/test_${name}.py`,
    ),
    sources: /^src\/flask\/.*\.py$|^tests\/(static|templates)\/[^/]*$/,
    mutations: 45,
    env: (root) => ({ PYTHONPATH: join(root, 'src'), PYTHONDONTWRITEBYTECODE: '1' }),
    plain: (tests) => ['.venv/bin/python', '-m', 'pytest', '-q', '-p', 'no:cacheprovider', ...tests],
  },
  chi: {
    tests: ['.'],
    sources: /^(middleware\/(compress|strip|realip|get_head|url_format|content_\w+(?<!_test))|[a-z]+)\.go$/,
    mutations: 35,
    runners: { 'go-test': { args: [SKIP_SLOW] } },
    plain: () => ['go', 'test', '-count=1', SKIP_SLOW, './...'],
  },
};

/** Gives the exit code, and the milliseconds on the clock and on the processors. */
function timed(repo, [command, ...args]) {
  const start = performance.now();
  const script = `timeout ${TIME_LIMIT_SECONDS * 2} "$@" >&2; code=$?; times; exit $code`;
  const { status, stdout, stderr } = spawnSync('sh', ['-c', script, 'sh', command, ...args], {
    cwd: repo.root,
    env: repo.env,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const parts = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].map(([, minutes, seconds]) => minutes * 60 + Number(seconds));
  return { exit: status, output: stderr, wall: performance.now() - start, cpu: 1000 * parts.reduce((a, b) => a + b) };
}

const troth = (repo, ...args) => timed(repo, [process.execPath, join(BUNDLE, 'troth.cjs'), ...args]);

/** Each round is a run of troth and a run of what it is compared with. */
function compare(label, rounds, limit) {
  const total = (side, clock) => rounds.reduce((sum, round) => sum + round[side][clock], 0);
  report(label, total(0, 'wall'), total(1, 'wall'), limit);
  report('  the same in processor time', total(0, 'cpu'), total(1, 'cpu'));
}

async function prepare(source, { tests, others, env, runners }) {
  const repo = createRepo();
  const isCopied = (path) =>
    !/\/(\.git|\.venv|node_modules)$/.test(path) && (!others?.test(path) || tests.some((test) => path.endsWith(test)));
  cpSync(source, repo.root, { recursive: true, filter: isCopied });
  for (const name of INSTALLED) if (existsSync(join(source, name))) symlinkSync(join(source, name), repo.path(name));
  Object.assign(repo.env, { PATH: TOOLS_PATH }, env?.(repo.root));
  repo.write({
    '.git/info/exclude': INSTALLED.join('\n'),
    'knowledge-base/settings.json': { tests: { timeout: TIME_LIMIT_SECONDS }, runners },
  });
  await repo.ok('spec', 'adopt', ...tests, '--accept');
  await repo.ok('behavior-graph', 'build');
  return repo.commit();
}

function measureFingerprinting(repo, { tests, plain }) {
  const baseline = timed(repo, plain(tests));
  if (baseline.exit !== 0) throw new Error(`the tests must pass before any mutation:\n${baseline.output}`);
  const rounds = [1, 2, 3].map(() => [troth(repo, 'behavior-runner', 'run'), timed(repo, plain(tests))]);
  compare('fingerprinting / a plain run', rounds, 2);
}

/** Applies each of a project's seeded mutations in turn. */
function* mutated(repo, sources, amount) {
  const files = repo
    .git('ls-files')
    .split('\n')
    .filter((path) => sources.test(path));
  const random = seeded(1);
  const seen = new Set();
  while (seen.size < amount) {
    const mutation = mutate(files, repo.read, random);
    if (seen.has(mutation.file + mutation.what)) continue;
    seen.add(mutation.file + mutation.what);
    repo.write({ [mutation.file]: mutation.text });
    yield mutation;
    repo.git('checkout', '--quiet', '.');
  }
}

/** Only a mutation that the gate lets through can be a miss, so only that one needs the full run. */
function measureSafety(repo, { tests, sources, mutations, plain }) {
  const outcomes = [];
  for (const { file, what } of mutated(repo, sources, mutations)) {
    const { exit } = troth(repo, 'check');
    if (exit === 0) outcomes.push(timed(repo, plain(tests)).exit === 0 ? 'green' : 'MISSED');
    else outcomes.push(exit === 1 ? 'blocked' : 'refused as unverified');
    console.log(`  ${outcomes.at(-1)}  ${file} ${what.slice(0, 70)}`);
  }
  const tally = [...groupBy(outcomes, String)].map(([outcome, { length }]) => `${length} ${outcome}`);
  console.log(`${mutations} mutations: ${tally.join(', ')}`);
}

function measurePeer(repo, { peer }) {
  for (const [label, sources] of Object.entries(peer?.samples ?? {})) {
    const rounds = [];
    for (const { file } of mutated(repo, sources, PEER_MUTATIONS)) {
      // A pass that an earlier part stored must not stand in for the run.
      if (repo.exists(file)) repo.write({ [file]: `${repo.read(file)}// ${label}\n` });
      rounds.push([troth(repo, 'check'), timed(repo, peer.command(file))]);
    }
    compare(`the gate / vitest related, ${label}`, rounds, 1);
  }
}

/** A commit is checked as the hook checks it, and then the range as a push does. */
async function measurePush(repo, { sources }) {
  const file = repo
    .git('ls-files')
    .split('\n')
    .find((path) => sources.test(path));
  repo.write({ [file]: `${repo.read(file)}\n` }).git('add', '-A');
  const ran = ({ behaviors }) => behaviors.filter(({ reused }) => !reused).length;
  const atCommit = ran(await repo.json('check', '--staged'));
  const atPush = ran(await repo.commit().json('check', '--base', 'HEAD~1', '--head', 'HEAD'));
  console.log(`behaviors run by a commit: ${atCommit}; run again by its push: ${atPush}`);
}

const PARTS = { fingerprinting: measureFingerprinting, push: measurePush, safety: measureSafety, peer: measurePeer };

for (const name of process.env.TROTH_BENCH_TESTS?.split(',') ?? Object.keys(PROJECTS)) {
  const [source, project] = [join(DOWNLOADS, name), PROJECTS[name]];
  if (!existsSync(source)) {
    console.log(`${name}: skipped, since ${source} does not exist; see docs/benchmarks.md`);
    continue;
  }
  const repo = await prepare(source, project);
  console.log(`\n${name}: ${(await repo.json('behavior-runner', 'list')).behaviors.length} accepted behaviors`);
  for (const part of process.env.TROTH_BENCH_PARTS?.split(',') ?? Object.keys(PARTS)) await PARTS[part](repo, project);
}
