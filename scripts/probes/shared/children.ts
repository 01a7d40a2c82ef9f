import childProcess, { type ChildProcess } from 'node:child_process';
import { closeSync as close, openSync as open, readSync as read, statSync as stat } from 'node:fs';
import paths from 'node:path';
import { threadId } from 'node:worker_threads';
import { shellWords } from '../../../lib/runners/shared/shell-words.ts';
import type { Listener } from './intercept.ts';
import { isInProject, PLAN, SCRATCH } from './scratch.ts';

// A child that is Node gets a probe of its own. Of other programs, only a few are known to read no more than they are told to.

// Taken now, since a test may put mocks in their place.
const [{ basename, join, resolve }, closeSync, openSync, readSync, statSync] = [paths, close, open, read, stat];
const [workingFolder, { stringify }] = [process.cwd.bind(process), JSON];

export const CHILD_VARIABLE = 'TROTH_CHILD';

/** What a child finds in that variable: its token, and the variables as its parent meant them. */
export type Handover = readonly [token: string, variables: Record<string, string | null>];

type Env = Record<string, string | undefined>;

const MAX_PATH = 1000;
const READS_NOTHING = /^((\/usr)?\/bin\/)?(echo|printf|true|false|sleep|uname|whoami|hostname|pwd|id|kill|nproc)$/;
const READS_ARGUMENTS = /^((\/usr)?\/bin\/)?(cat|head|tail|cmp|cut|tr|base64)$/;
/** A line that a shell would only split into words. */
const IS_PLAIN = /^(?:"[^"$`]*"|'[^']*'|[^"'$`|&;<>(){}[\]*?~#\n])*$/;

function wordsOf(given: readonly string[], isLine: boolean): readonly string[] {
  const isShell = /^(ba|da)?sh$/.test(basename(given[0] ?? '')) && given[1] === '-c' && given.length === 3;
  const line = isLine ? given.join(' ') : isShell ? given[2] : undefined;
  return line === undefined ? given : IS_PLAIN.test(line) ? shellWords(line) : [];
}

function isNode(command: string, cwd: string): boolean {
  if (command === process.execPath || /^node(js)?(\.exe)?$/.test(command)) return true;
  const path = resolve(cwd, command);
  if (!/[\\/]/.test(command) || !isInProject(path) || !statSync(path, { throwIfNoEntry: false })?.isFile())
    return false;
  const [file, start] = [openSync(path, 'r'), Buffer.alloc(40)];
  readSync(file, start);
  closeSync(file);
  return /^#!\s*\/usr\/bin\/env node\s/.test(start.toString());
}

let started = 0;

/** Tells `listener` of a program that is about to start. Gives its token and its variables, if it is to be watched. */
function prepare(listener: Listener, given: readonly string[], isLine: boolean, folder: unknown, env: Env) {
  const cwd = resolve(workingFolder(), String(folder ?? '').replace(/^file:\/\//, ''));
  const [command = '', ...args] = wordsOf(given, isLine);
  // Another troth watches the runners that it starts.
  const isOurs =
    (env.TROTH_RUN ?? SCRATCH) === SCRATCH && !args.some((word) => /^--(experimental-)?permission/.test(word));
  if (isOurs && isNode(command, cwd)) {
    const token = `${process.pid}-${threadId}-${started++}`;
    const handover: Handover = [token, { NODE_OPTIONS: env.NODE_OPTIONS ?? null, TROTH_RUN: env.TROTH_RUN ?? null }];
    const preload = `--require ${stringify(join(PLAN.probes, 'child-preload.cjs'))}`;
    const added = {
      NODE_OPTIONS: `${preload} ${env.NODE_OPTIONS ?? ''}`,
      TROTH_RUN: SCRATCH,
      [CHILD_VARIABLE]: stringify(handover),
    };
    return { token, env: { ...env, ...added } };
  }
  if (READS_ARGUMENTS.test(command))
    for (const path of args
      .filter((word) => !word.startsWith('-'))
      .map((word) => resolve(cwd, word))
      .filter(isInProject))
      listener('open', path);
  else if (!READS_NOTHING.test(command) && [command, ...args].join(' ') !== 'git --version') {
    listener('escape', 'starts a child process');
    // A file that the command names may be a built one, which must not be stale.
    for (const word of given
      .flatMap((each) => [each, ...each.split(/[\s"']+/)])
      .filter(({ length }) => length < MAX_PATH)) {
      const path = resolve(cwd, word);
      if (isInProject(path) && statSync(path, { throwIfNoEntry: false })?.isFile()) listener('name', path);
    }
  }
  return undefined;
}

type Start = (...args: unknown[]) => unknown;

export interface Parent {
  /** Whether the code that is running is a test's or the project's, and not the runner's. */
  isOnBehalfOfTests(): boolean;
  /** Gets the token of each watched child, and its process unless that is waited for. */
  onChild(token: string, process?: ChildProcess): void;
}

export function followChildren(listener: Listener, parent: Parent): void {
  const before = (owner: object, name: string, edit: (args: unknown[], self: unknown) => void): void => {
    const apply = (target: Start, self: unknown, args: unknown[]): unknown => {
      try {
        if (parent.isOnBehalfOfTests()) edit(args, self);
      } catch {
        // An argument that makes no sense is for the real function to refuse.
        listener('escape', 'starts a child process');
      }
      return Reflect.apply(target, self, args);
    };
    Reflect.set(owner, name, new Proxy(Reflect.get(owner, name) as Start, { apply }));
  };
  before(childProcess.ChildProcess.prototype, 'spawn', (args, self) => {
    const options = args[0] as { file: string; args: string[]; cwd?: string; envPairs: string[] };
    const env = Object.fromEntries(options.envPairs.map((pair) => pair.split(/=(.*)/s)));
    const child = prepare(listener, [options.file, ...options.args.slice(1)], false, options.cwd, env);
    if (!child) return;
    args[0] = { ...options, envPairs: Object.entries(child.env).map((pair) => pair.join('=')) };
    parent.onChild(child.token, self as ChildProcess);
  });
  for (const name of ['spawnSync', 'execSync', 'execFileSync'])
    before(childProcess, name, (args) => {
      const at = name !== 'execSync' && (Array.isArray(args[1]) || args.length > 2) ? 2 : 1;
      const options: { shell?: unknown; cwd?: unknown; env?: Env } = Object(args[at]);
      const words = [args[0], ...(at === 2 ? ((args[1] as unknown[]) ?? []) : [])].map(String);
      const child = prepare(
        listener,
        words,
        name === 'execSync' || !!options.shell,
        options.cwd,
        options.env ?? process.env,
      );
      if (!child) return;
      args[at] = { ...options, env: child.env };
      parent.onChild(child.token);
    });
}
