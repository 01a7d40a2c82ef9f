// Safety and speed of the behaviors gate on real projects. Each must be under DOWNLOADS, ready to run its own tests.
// `TROTH_BENCH_TESTS=flask,chi` runs only those projects, and `TROTH_BENCH_PARTS=safety` only that part.
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../../lib/base/collections.ts';
import { BUNDLE, createRepo, type Folder } from '../sandbox/repo.ts';
import { TOOLS_PATH } from '../sandbox/tools.ts';
import { attempt, DOWNLOADS, report } from './measure.ts';
import { type Mutation, mutate, seeded } from './mutations.ts';

const VITEST = [process.execPath, 'node_modules/vitest/vitest.mjs'];
const SKIP_SLOW = '-skip=ThreadSafe|Throttle';
const INSTALLED = ['node_modules', '.venv'];
const HONO_CORE =
  /^src\/((request|context|compose|hono-base|router)|utils\/(url|cookie|body|html|constants)|middleware\/cors\/index|router\/(reg-exp|smart)-router\/(router|trie))\.ts$/;
const PEER_MUTATIONS = 10;
const TIME_LIMIT_SECONDS = 120;

interface Corpus {
  readonly tests: readonly string[];
  readonly sources: RegExp;
  readonly mutations: number;
  readonly plain: (tests: readonly string[]) => string[];
  readonly others?: RegExp;
  readonly env?: (root: string) => NodeJS.ProcessEnv;
  readonly runners?: object;
  readonly peer?: { readonly command: (file: string) => string[]; readonly samples: Readonly<Record<string, RegExp>> };
}

interface Timed {
  readonly exit: number | null;
  readonly output: string;
  readonly wall: number;
  readonly cpu: number;
}

type Round = readonly [troth: Timed, other: Timed];
type Listing = { readonly behaviors: readonly { readonly reused?: boolean }[] };

const PROJECTS: Readonly<Record<string, Corpus>> = {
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
function timed(repo: Folder, command: readonly string[]): Timed {
  const script = `timeout ${TIME_LIMIT_SECONDS * 2} "$@" >&2; code=$?; times; exit $code`;
  const { result, wall } = attempt(['sh', '-c', script, 'sh', ...command], { cwd: repo.root, env: repo.env });
  const parts = [...result.stdout.matchAll(/(\d+)m([\d.]+)s/g)].map(
    ([, minutes, seconds]) => Number(minutes) * 60 + Number(seconds),
  );
  return { exit: result.exitCode, output: result.stderr, wall, cpu: 1000 * parts.reduce((a, b) => a + b) };
}

const troth = (repo: Folder, ...args: string[]) => timed(repo, [process.execPath, join(BUNDLE, 'troth.cjs'), ...args]);

/** Each round is a run of troth and a run of what it is compared with. */
function compare(label: string, rounds: readonly Round[], limit: number): void {
  const total = (side: 0 | 1, clock: 'wall' | 'cpu') => rounds.reduce((sum, round) => sum + round[side][clock], 0);
  report(label, total(0, 'wall'), total(1, 'wall'), limit);
  report('  the same in processor time', total(0, 'cpu'), total(1, 'cpu'));
}

async function prepare(source: string, { tests, others, env, runners }: Corpus): Promise<Folder> {
  const repo = createRepo();
  const isCopied = (path: string) =>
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

function measureFingerprinting(repo: Folder, { tests, plain }: Corpus): void {
  const baseline = timed(repo, plain(tests));
  if (baseline.exit !== 0) throw new Error(`the tests must pass before any mutation:\n${baseline.output}`);
  const rounds = [1, 2, 3].map((): Round => [troth(repo, 'behavior-runner', 'run'), timed(repo, plain(tests))]);
  compare('fingerprinting / a plain run', rounds, 2);
}

/** Applies each of a project's seeded mutations in turn. */
function* mutated(repo: Folder, sources: RegExp, amount: number): Generator<Mutation> {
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
function measureSafety(repo: Folder, { tests, sources, mutations, plain }: Corpus): void {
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

function measurePeer(repo: Folder, { peer }: Corpus): void {
  if (!peer) return;
  for (const [label, sources] of Object.entries(peer.samples)) {
    const rounds: Round[] = [];
    for (const { file } of mutated(repo, sources, PEER_MUTATIONS)) {
      // A pass that an earlier part stored must not stand in for the run.
      if (repo.exists(file)) repo.write({ [file]: `${repo.read(file)}// ${label}\n` });
      rounds.push([troth(repo, 'check'), timed(repo, peer.command(file))]);
    }
    compare(`the gate / vitest related, ${label}`, rounds, 1);
  }
}

/** A commit is checked as the hook checks it, and then the range as a push does. */
async function measurePush(repo: Folder, { sources }: Corpus): Promise<void> {
  const file = repo
    .git('ls-files')
    .split('\n')
    .find((path) => sources.test(path));
  if (!file) throw new Error(`no file matches ${sources}`);
  repo.write({ [file]: `${repo.read(file)}\n` }).git('add', '-A');
  const ran = ({ behaviors }: Listing) => behaviors.filter(({ reused }) => !reused).length;
  const atCommit = ran(await repo.json('check', '--staged'));
  const atPush = ran(await repo.commit().json('check', '--base', 'HEAD~1', '--head', 'HEAD'));
  console.log(`behaviors run by a commit: ${atCommit}; run again by its push: ${atPush}`);
}

const PARTS: Readonly<Record<string, (repo: Folder, corpus: Corpus) => unknown>> = {
  fingerprinting: measureFingerprinting,
  push: measurePush,
  safety: measureSafety,
  peer: measurePeer,
};

for (const name of process.env.TROTH_BENCH_TESTS?.split(',') ?? Object.keys(PROJECTS)) {
  const [source, project] = [join(DOWNLOADS, name), PROJECTS[name]];
  if (!project) throw new Error(`there is no project named ${name}`);
  if (!existsSync(source)) {
    console.log(`${name}: skipped, since ${source} does not exist; see docs/benchmarks.md`);
    continue;
  }
  const repo = await prepare(source, project);
  console.log(
    `\n${name}: ${(await repo.json<Listing>('behavior-runner', 'list')).behaviors.length} accepted behaviors`,
  );
  for (const part of process.env.TROTH_BENCH_PARTS?.split(',') ?? Object.keys(PARTS)) {
    const measure = PARTS[part];
    if (!measure) throw new Error(`there is no part named ${part}`);
    await measure(repo, project);
  }
}
