import assert from 'node:assert/strict';
import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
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
import { main } from '../../troth.ts';
import { findPackage, withoutAge } from './tools.ts';

export const CHECKOUT = join(dirname(fileURLToPath(import.meta.url)), '..', '..', '..');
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
export const ENV: NodeJS.ProcessEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(GIT_|TROTH|HUSKY|NODE_TEST_CONTEXT$|CI$)/.test(name)),
  ),
  GIT_CONFIG_GLOBAL: join(sandbox, 'gitconfig'),
  GIT_CONFIG_NOSYSTEM: '1',
  XDG_CONFIG_HOME: join(sandbox, 'config'),
  // Measuring coverage makes a child several times slower, so `traced` asks for it where a path needs it.
  NODE_V8_COVERAGE: '',
};

export type Files = Readonly<Record<string, unknown>>;

export interface Outcome {
  exit: number | null;
  stdout: string;
  stderr: string;
  output: string;
}

export type Folder = ReturnType<typeof createFolder>;

/** A throw-away folder with no git. */
export function createFolder(files: Files = {}, root = mkdtempSync(join(sandbox, 'project-'))) {
  const folder = {
    root,
    env: { ...ENV },
    path: (path: string) => join(root, path),
    exists: (path: string) => existsSync(join(root, path)),
    read: (path: string) => readFileSync(join(root, path), 'utf8'),

    /** Writes text or bytes as they are and any other value as JSON. `null` deletes. */
    write(changes: Files) {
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

    replace(path: string, from: string | RegExp, to: string) {
      const before = folder.read(path);
      const after = before.replace(from, () => to);
      assert.notEqual(after, before, `${path} does not hold ${from}`);
      return folder.write({ [path]: after });
    },

    /** Makes packages of this checkout or of `.ci/tools`, such as a test runner, the project's own. */
    install(...packages: string[]) {
      for (const name of packages) {
        mkdirSync(dirname(join(root, 'node_modules', name)), { recursive: true });
        const own = join(CHECKOUT, 'node_modules', name);
        symlinkSync(
          realpathSync(existsSync(own) ? own : (findPackage(name) ?? own)),
          join(root, 'node_modules', withoutAge(name)),
          'junction',
        );
      }
      return folder;
    },

    /** Runs a program. `output` is stdout and stderr together. */
    run(command: string, args: readonly string[], options: SpawnSyncOptions = {}): Outcome {
      const { status, stdout, stderr, error } = spawnSync(command, args, {
        cwd: root,
        ...options,
        encoding: (options.encoding as BufferEncoding) ?? 'utf8',
        env: { ...folder.env, ...options.env },
      });
      assert.ifError(error);
      return { exit: status, stdout, stderr, output: stdout + stderr };
    },

    /** Runs a troth command from source, in this process. */
    async troth(...args: string[]): Promise<Outcome> {
      const result = { exit: 0, stdout: '', stderr: '', output: '' };
      const collect = (stream: 'stdout' | 'stderr') => (text: string) => {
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
    async ok(...args: string[]): Promise<Outcome> {
      const result = await folder.troth(...args);
      assert.equal(result.exit, 0, result.output);
      return result;
    },

    /** Runs a troth command with `--format json`, and gives its answer. */
    async json<T>(...args: string[]): Promise<T> {
      return JSON.parse((await folder.troth(...args, '--format', 'json')).stdout);
    },

    tryGit: (...args: string[]): Outcome => folder.run('git', args),

    git(...args: string[]): string {
      const result = folder.tryGit(...args);
      assert.equal(result.exit, 0, result.output);
      return result.stdout.trimEnd();
    },

    /** Stages everything and commits it, through the hooks if there are any. */
    tryCommit(message = 'Change'): Outcome {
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
export function createRepo(files: Files = {}) {
  const repo = createFolder(files);
  repo.git('init', '--quiet', '--template=');
  return repo;
}
