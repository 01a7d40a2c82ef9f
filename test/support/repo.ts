import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { main } from '../../scripts/troth.ts';
import { findPackage } from './tools.ts';

export const CHECKOUT = join(dirname(fileURLToPath(import.meta.url)), '..', '..');
export const BUNDLE = join(CHECKOUT, 'dist');

const sandbox = realpathSync(mkdtempSync(join(tmpdir(), 'troth-test-')));
process.on('exit', () => rmSync(sandbox, { recursive: true, force: true }));
mkdirSync(join(sandbox, 'tmp'));
// What troth keeps in the temporary folder goes when this process does.
process.env.TMPDIR = join(sandbox, 'tmp');
writeFileSync(
  join(sandbox, 'gitconfig'),
  '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n',
);

/** An environment that sees none of the user's git or troth configuration. */
export const ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(GIT_|TROTH|HUSKY|NODE_TEST_CONTEXT$|CI$)/.test(name)),
  ),
  GIT_CONFIG_GLOBAL: join(sandbox, 'gitconfig'),
  GIT_CONFIG_NOSYSTEM: '1',
  XDG_CONFIG_HOME: join(sandbox, 'config'),
  // Measuring coverage makes a child several times slower, so `traced` asks for it where a path needs it.
  NODE_V8_COVERAGE: '',
};

/** A throw-away folder with no git. */
export function createFolder(files = {}, root = mkdtempSync(join(sandbox, 'project-'))) {
  const folder = {
    root,
    env: { ...ENV },
    path: (path) => join(root, path),
    exists: (path) => existsSync(join(root, path)),
    read: (path) => readFileSync(join(root, path), 'utf8'),

    /** Writes text or bytes as they are and any other value as JSON. `null` deletes. */
    write(changes) {
      for (const [path, content] of Object.entries(changes)) {
        if (content === null) rmSync(join(root, path), { recursive: true });
        else {
          mkdirSync(dirname(join(root, path)), { recursive: true });
          const isRaw = typeof content === 'string' || content instanceof Uint8Array;
          writeFileSync(join(root, path), isRaw ? content : `${JSON.stringify(content, null, 2)}\n`);
        }
      }
      return folder;
    },

    replace(path, from, to) {
      const before = folder.read(path);
      const after = before.replace(from, () => to);
      assert.notEqual(after, before, `${path} does not hold ${from}`);
      return folder.write({ [path]: after });
    },

    /** Makes packages of this checkout or of `.ci/tools`, such as a test runner, the project's own. */
    install(...packages) {
      for (const name of packages) {
        mkdirSync(dirname(join(root, 'node_modules', name)), { recursive: true });
        const own = join(CHECKOUT, 'node_modules', name);
        symlinkSync(
          realpathSync(existsSync(own) ? own : findPackage(name)),
          join(root, 'node_modules', name),
          'junction',
        );
      }
      return folder;
    },

    /** Runs a program. `output` is stdout and stderr together. */
    run(command, args, options = {}) {
      const { status, stdout, stderr, error } = spawnSync(command, args, {
        cwd: root,
        encoding: 'utf8',
        ...options,
        env: { ...folder.env, ...options.env },
      });
      assert.ifError(error);
      return { exit: status, stdout, stderr, output: stdout + stderr };
    },

    /** Runs a troth command from source, in this process. */
    async troth(...args) {
      const result = { exit: 0, stdout: '', stderr: '', output: '' };
      const collect = (stream) => (text) => {
        result[stream] += text;
        result.output += text;
      };
      const io = {
        cwd: root,
        env: folder.env,
        terminal: { stdout: false, stderr: false },
        stdout: collect('stdout'),
        stderr: collect('stderr'),
      };
      result.exit = await main(args, io);
      assert.doesNotMatch(result.stderr, /this is a bug/, result.stderr);
      return result;
    },

    /** Runs a troth command that must succeed. */
    async ok(...args) {
      const result = await folder.troth(...args);
      assert.equal(result.exit, 0, result.output);
      return result;
    },

    /** Runs a troth command with `--format json`, and gives its answer. */
    async json(...args) {
      return JSON.parse((await folder.troth(...args, '--format', 'json')).stdout);
    },

    tryGit: (...args) => folder.run('git', args),

    git(...args) {
      const result = folder.tryGit(...args);
      assert.equal(result.exit, 0, result.output);
      return result.stdout.trimEnd();
    },

    /** Stages everything and commits it, through the hooks if there are any. */
    tryCommit(message = 'Change') {
      folder.git('add', '-A');
      return folder.tryGit('commit', '--quiet', '--allow-empty', '-m', message);
    },

    commit(message = 'Change') {
      const result = folder.tryCommit(message);
      assert.equal(result.exit, 0, result.output);
      return folder;
    },
  };
  return folder.write(files);
}

/** A throw-away git repository with these files, uncommitted. */
export function createRepo(files = {}) {
  const repo = createFolder(files);
  repo.git('init', '--quiet', '--template=');
  return repo;
}
