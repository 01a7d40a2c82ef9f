// Safety and speed of the behaviors gate on real projects. Each must be under DOWNLOADS, ready to run its own tests.
// `TROTH_BENCH_TESTS=flask,chi` runs only those.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { BUNDLE, createRepo } from '../support/repo.ts';
import { TOOLS_PATH } from '../support/tools.ts';
import { DOWNLOADS, report } from './measure.ts';
import { mutate, seeded } from './mutations.ts';

const VITEST = [process.execPath, 'node_modules/vitest/vitest.mjs'];
const SKIP_SLOW = '-skip=ThreadSafe|Throttle';
const INSTALLED = ['node_modules', '.venv'];
const TIME_LIMIT_SECONDS = 120;

const PROJECTS = {
  hono: {
    tests: ['utils/url', 'utils/cookie', 'request', 'context', 'compose', 'middleware/cors/index'].map(
      (name) => `src/${name}.test.ts`,
    ),
    sources:
      /^src\/((request|context|compose|hono-base|router)|utils\/(url|cookie|body|html|constants)|middleware\/cors\/index|router\/(reg-exp|smart)-router\/(router|trie))\.ts$/,
    mutations: 30,
    plain: (tests) => [...VITEST, 'run', '--coverage.enabled=false', ...tests],
    // `related` takes no file filter, so the other test files are taken out of the copy.
    others: /\.(test|spec)\.tsx?$/,
    peer: (file) => [...VITEST, 'related', '--run', '--coverage.enabled=false', '--passWithNoTests', file],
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

const troth = (repo, ...args) => timed(repo, [process.execPath, join(BUNDLE, 'troth.mjs'), ...args]);

function compare(label, ours, theirs, limit) {
  const total = (runs, clock) => runs.reduce((sum, run) => sum + run[clock], 0);
  report(label, total(ours, 'wall'), total(theirs, 'wall'), limit);
  report('  the same in processor time', total(ours, 'cpu'), total(theirs, 'cpu'));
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
  compare(
    'fingerprinting / a plain run',
    rounds.map(([ours]) => ours),
    rounds.map(([, theirs]) => theirs),
    2,
  );
}

function measureSafety(repo, { tests, sources, mutations, plain, peer }) {
  const files = repo
    .git('ls-files')
    .split('\n')
    .filter((path) => sources.test(path));
  const random = seeded(1);
  const [gates, peers] = [[], []];
  const tally = { red: 0, blocked: 0, missed: 0, 'blocked though green': 0 };
  for (let round = 0; round < mutations; round++) {
    const { file, what, text } = mutate(files, repo.read, random);
    repo.write({ [file]: text });
    const [isRed, gate] = [timed(repo, plain(tests)).exit !== 0, troth(repo, 'check')];
    if (peer) [gates[round], peers[round]] = [gate, timed(repo, peer(file))];
    const isBlocked = gate.exit !== 0;
    if (isRed) tally.red++;
    if (isRed && isBlocked) tally.blocked++;
    if (isRed !== isBlocked) {
      const outcome = isRed ? 'missed' : 'blocked though green';
      tally[outcome]++;
      console.log(`${outcome}: ${file} ${what}\n${isBlocked ? gate.output.slice(0, 600) : ''}`);
    }
    repo.git('checkout', '--quiet', '.');
  }
  console.log(
    `${mutations} mutations: ${Object.entries(tally)
      .map(([name, amount]) => `${amount} ${name}`)
      .join(', ')}`,
  );
  if (peer) compare('the gate / vitest related, over the mutations', gates, peers, 1);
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

for (const name of process.env.TROTH_BENCH_TESTS?.split(',') ?? Object.keys(PROJECTS)) {
  const [source, project] = [join(DOWNLOADS, name), PROJECTS[name]];
  if (!existsSync(source)) {
    console.log(`${name}: skipped, since ${source} does not exist; see docs/benchmarks.md`);
    continue;
  }
  const repo = await prepare(source, project);
  console.log(`\n${name}: ${(await repo.json('behavior-runner', 'list')).behaviors.length} accepted behaviors`);
  measureFingerprinting(repo, project);
  await measurePush(repo, project);
  measureSafety(repo, project);
}
