import { join } from 'node:path';
import { fs } from 'zx';
import { BUNDLE, createFolder, type Folder } from '../sandbox/repo.ts';
import { TOOLS_PATH } from '../sandbox/tools.ts';
import { attempt, DOWNLOADS, run } from './measure.ts';

/** `TROTH_BENCH_GIT` is where the repositories come from, with `%s` for `owner/name`. */
const SOURCE = process.env.TROTH_BENCH_GIT ?? 'https://github.com/%s.git';

export interface RealProject {
  readonly repository: string;
  readonly commit: string;
  /** A shell command that installs what its tests need, and changes no tracked file. */
  readonly install: string;
  readonly sources: RegExp;
  /** A plain run of some test files, or of all. */
  plain(files: readonly string[], read: (file: string) => string): string[];
  /** Its runner's own way to run the tests of some source files. */
  related?(files: readonly string[]): string[];
  /** An edit in the body of a function that few tests run. */
  readonly leaf: readonly [file: string, after: RegExp, line: (number: number) => string];
  /** A file that every test feels, and a line to add to it. */
  readonly core: readonly [file: string, line: (number: number) => string];
  /** Files that cannot run on a plain install. */
  readonly leftOut?: string;
  /** Files for which every test runs, so that none can be left out, and which take too long for that to be timed. */
  readonly feltByAll?: readonly string[];
  env?(root: string): NodeJS.ProcessEnv;
}

const node = (bin: string, ...flags: string[]): string[] => [process.execPath, `node_modules/${bin}`, ...flags];
const VITEST = node('vitest/vitest.mjs', '--coverage.enabled=false', '--passWithNoTests');
// commander's tests parse the command line, so jest's options go in by way of its API.
const jestWith = (options: object): string[] => [
  process.execPath,
  '--eval',
  `process.execArgv = [];
  require('jest').runCLI({ coverage: false, passWithNoTests: true, ...${JSON.stringify(options)} }, ['.'])
    .then(({ results }) => { process.exitCode = Number(!results.success); })`,
  'jest',
];
const NPM = 'npm install --no-package-lock --legacy-peer-deps --ignore-scripts --no-audit --no-fund';

export const REAL_PROJECTS: Readonly<Record<string, RealProject>> = {
  express: {
    repository: 'expressjs/express',
    commit: 'a3714473',
    install: NPM,
    sources: /^(lib|examples)\/.*\.js$|^test\/fixtures\/\w+\.\w+$/,
    plain: (files) => [
      ...node('mocha/bin/mocha.js', '--require', 'test/support/env', '--check-leaks'),
      ...(files.length > 0 ? files : ['test/', 'test/acceptance/']),
    ],
    leaf: ['lib/response.js', /^res\.links = .*\n/m, (number) => `  void ${number};\n`],
    core: ['lib/express.js', (number) => `void ${number};\n`],
  },
  flask: {
    repository: 'pallets/flask',
    commit: '2ac89889',
    install:
      'python3 -m venv .venv && .venv/bin/pip install -e . "pytest<9" "click<8.3" asgiref python-dotenv greenlet',
    sources: /^src\/flask\/.*\.py$|^tests\/(static|templates)\/[^/]*$/,
    env: (root) => ({ PYTHONPATH: join(root, 'src') }),
    plain: (files) => ['.venv/bin/python', '-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider', ...files],
    leaf: ['src/flask/config.py', /^(?= +rv = \{\}\n +for k, v in self)/m, (number) => `        _ = ${number}\n`],
    core: ['src/flask/app.py', (number) => `_ = ${number}\n`],
  },
  chi: {
    repository: 'go-chi/chi',
    commit: '735ae2b',
    install: 'true',
    sources: /^(middleware\/)?\w+(?<!_test)\.go$/,
    plain(files, read) {
      const names = files.flatMap((file) => [...read(file).matchAll(/^func (Test\w+)/gm)].map(([, name]) => name));
      return [
        'go',
        'test',
        '-count=1',
        '-timeout=60s',
        ...(files.length > 0 ? [`-run=^(${names.join('|')})$`] : []),
        '.',
        './middleware',
      ].filter(
        (word) =>
          files.length === 0 ||
          !word.startsWith('.') ||
          files.some((file) => file.includes('/') === word.includes('/')),
      );
    },
    leaf: ['middleware/realip.go', /^func RealIP\(.*\n/m, (number) => `\t_ = ${number}\n`],
    core: ['chi.go', (number) => `var _ = ${number}\n`],
  },
  hono: {
    repository: 'honojs/hono',
    commit: '28a9c128',
    install: NPM,
    sources: /^src\/(?!.*\.test\.).*\.ts$/,
    leftOut: 'runtime-tests',
    feltByAll: ['package.json', 'bun.lock'],
    plain: (files) => [...VITEST, 'run', ...files],
    related: (files) => [...VITEST, 'related', '--run', ...files],
    leaf: ['src/request.ts', /^ {2}blob\(\).*\n/m, (number) => `    void ${number}\n`],
    core: ['tsconfig.json', () => '\n'],
  },
  commander: {
    repository: 'tj/commander.js',
    commit: '63eed4aa',
    install: NPM,
    sources: /^lib\/.*\.js$/,
    plain: (files) => jestWith({ _: files }),
    related: (files) => jestWith({ _: files, findRelatedTests: true }),
    leaf: ['lib/suggestSimilar.js', /^function editDistance\(.*\n/m, (number) => `  void ${number};\n`],
    core: ['index.js', (number) => `void ${number};\n`],
  },
};

/** The project's clone under DOWNLOADS, which is made on the first run. */
function download(name: string, { repository, commit, install }: RealProject): string {
  const folder = join(DOWNLOADS, name);
  if (fs.existsSync(folder)) return folder;
  run(DOWNLOADS, 'git', 'clone', '--quiet', SOURCE.replace('%s', repository), `${name}.part`);
  run(`${folder}.part`, 'git', 'checkout', '--quiet', '--detach', commit);
  // A virtual environment cannot be moved.
  fs.moveSync(`${folder}.part`, folder);
  const { result } = attempt(['sh', '-c', install], { cwd: folder });
  if (result.exitCode === 0) return folder;
  fs.removeSync(folder);
  throw new Error(`${name} could not be installed:\n${result.stdall}`);
}

export interface Timed {
  readonly exit: number | null;
  readonly output: string;
  readonly stdout: string;
  readonly wall: number;
}

export function timed(repo: Folder, words: readonly string[], seconds = 900): Timed {
  const { result, wall } = attempt(['timeout', String(seconds), ...words], {
    cwd: repo.root,
    env: { ...repo.env, NODE_EXTRA_CA_CERTS: undefined },
  });
  return { exit: result.exitCode, output: result.stdall, stdout: result.stdout, wall };
}

export const trothIn = (repo: Folder, ...args: string[]): Timed =>
  timed(repo, [process.execPath, join(BUNDLE, 'troth.cjs'), ...args]);

/** Stages the files of one of the project's commits, and keeps troth's own. */
export function stage(repo: Folder, { leftOut, feltByAll = [] }: RealProject, commit: string): void {
  repo.git(
    'restore',
    '--source',
    commit,
    '--staged',
    '--worktree',
    '--',
    '.',
    ':!knowledge-base',
    ...[leftOut ?? [], feltByAll].flat().map((path) => `:!${path}`),
  );
}

/** A throw-away clone that has the project's packages. */
export function plainClone(name: string, project: RealProject, commit = project.commit): Folder {
  const [source, repo] = [download(name, project), createFolder()];
  repo.git('clone', '--quiet', '--shared', '--no-checkout', source, '.');
  repo.git('checkout', '--quiet', '-B', 'bench', commit);
  for (const each of ['node_modules', '.venv'])
    if (fs.existsSync(join(source, each))) fs.symlinkSync(join(source, each), repo.path(each));
  Object.assign(repo.env, { PATH: TOOLS_PATH }, project.env?.(repo.root));
  return repo.write({ '.git/info/exclude': 'node_modules\n.venv\n' });
}

/** The same with every test guarded, no budget, and one run of the suite behind it. */
export function guardedClone(name: string, project: RealProject, commit = project.commit): Folder {
  const repo = plainClone(name, project, commit);
  repo.write({
    'knowledge-base/settings.json': { tests: { budget: 1e6, timeout: 900 } },
    ...(project.leftOut ? { [project.leftOut]: null } : {}),
  });
  trothIn(repo.commit('Guard'), 'init');
  repo.git('add', '-A');
  repo.git('commit', '--quiet', '--no-verify', '-m', 'Start');
  // The settings have changed since then, so every test runs.
  trothIn(repo, 'behavior-graph', 'check', '--base', commit);
  return repo;
}

/** The test files that troth would run for what is in the work tree. */
export const chosenIn = (repo: Folder, ...args: string[]): Set<string> =>
  new Set<string>(
    JSON.parse(trothIn(repo, 'behavior-graph', 'choose', '--format', 'json', ...args).stdout).files.map(
      ({ file }: { file: string }) => file,
    ),
  );

export const pickedProjects = (): [string, RealProject][] =>
  Object.entries(REAL_PROJECTS).filter(([name]) => process.env.TROTH_BENCH_TESTS?.split(',').includes(name) ?? true);
