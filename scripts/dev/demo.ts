// `npm start`: copies the example project to a temporary folder, and shows the real hooks at work on it.
import { join, resolve } from 'node:path';
import { $, echo, fs, os } from 'zx';
import { shellWord } from '../../lib/base/output/words.ts';
import { SYNC } from './programs.ts';

const home = fs.mkdtempSync(join(os.tmpdir(), 'troth-demo-'));
const cwd = join(home, 'example');
const troth = resolve('dist/troth.mjs');
fs.cpSync('docs/example', cwd, { recursive: true });

// The demo has a git config of its own: it needs no identity, and meets none of the user's hooks or signing.
fs.writeFileSync(
  join(home, 'gitconfig'),
  '[user]\nname = troth demo\nemail = demo@example.com\n[init]\ndefaultBranch = main\n',
);
const outside = Object.entries(process.env).filter(([name]) => !/^(GIT_|TROTH$)/.test(name));
const env = {
  ...Object.fromEntries(outside),
  GIT_CONFIG_GLOBAL: join(home, 'gitconfig'),
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_PAGER: 'cat',
};

function run(expected: 'works' | 'is refused', program: 'git' | 'troth', ...args: string[]): void {
  echo(`\n$ ${[program, ...args].map(shellWord).join(' ')}`);
  const command = program === 'troth' ? [process.execPath, troth] : program;
  const { exitCode: status } = $({ ...SYNC, cwd, env, stdio: ['ignore', 1, 1] })`${command} ${args}`;
  if ((status === 0) === (expected === 'works')) return;
  console.error(`\nThe demo expected that this ${expected}, but it exited ${status}.`);
  process.exit(1);
}

function edit(path: string, from: string, to: string): void {
  fs.writeFileSync(join(cwd, path), fs.readFileSync(join(cwd, path), 'utf8').replace(from, to));
  const added = to.split('\n').filter((line) => line !== from);
  echo(
    [`\n${path}`, ...(to.startsWith(from) ? [] : [`  - ${from}`]), ...added.map((line) => `  + ${line.trim()}`)].join(
      '\n',
    ),
  );
}

function step(title: string): void {
  echo(`\n━━ ${title}`);
}

const TESTS = 'test/login.test.js';
const SUBJECT = 'Tell people when their address is unknown';

step('1. With nothing set up, check a branch that makes a test stronger');
run('works', 'git', 'init', '--quiet');
run('works', 'git', 'add', '.');
run('works', 'git', 'commit', '--quiet', '-m', 'Add login links');
run('works', 'git', 'switch', '--quiet', '-c', 'work');
edit(
  TESTS,
  'assert.equal(response.status, 400);',
  "assert.equal(response.status, 400);\n  assert.deepEqual(Object.keys(response), ['status']);",
);
run('works', 'troth', 'check', '--base', 'main');

step('2. Turn the hooks on, and the stronger test lands');
run('works', 'troth', 'init');
run('works', 'git', 'add', '.');
run('works', 'git', 'commit', '--quiet', '-m', 'Pin the answer to a malformed address');

step('3. A regression is refused');
edit('src/login.js', 'if (!user) return { status: 200 };', 'if (!user) return { status: 404 };');
run('is refused', 'git', 'commit', '--quiet', '-am', SUBJECT);

step('4. Editing the test makes the suite green, and the commit is still refused');
edit(TESTS, 'assert.equal(unknown.status, 200);', 'assert.equal(unknown.status, 404);');
run('is refused', 'git', 'commit', '--quiet', '-am', SUBJECT);

step('5. A declared change lands');
run(
  'works',
  'troth',
  'intent',
  'new',
  '--changed',
  '--rationale',
  'Only staff can reach this form, so a clear 404 is worth more than secrecy',
);
run('works', 'git', 'add', '.');
run('works', 'git', 'commit', '--quiet', '-m', SUBJECT);

step('6. Specs are optional, and say why a behavior matters');
run('works', 'troth', 'spec', 'adopt', TESTS, '--accept');
run('works', 'git', 'add', '.');
run('works', 'git', 'commit', '--quiet', '-m', 'Specify the login links');

step('7. The history holds the declaration, and generated files have a commit of their own');
run('works', 'git', 'log', '--reverse', '--format=%h %s%n%w(0,8,8)%(trailers)');
echo(`The project is in ${cwd}, with its hooks on.`);
