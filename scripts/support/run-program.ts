import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { $, type Options } from 'zx/core';
import { errorMessage } from '../../lib/base/errors.ts';
import type { Program, ProgramResult } from '../../lib/repo/project.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const PIPE_GRACE_MS = 2000;
const running = new Set<ChildProcess>();

/** Windows gives the id of a process that has exited to another, and cannot find what that process had started. */
export function taskkillArguments({ pid, exitCode, signalCode }: ChildProcess): string[] | undefined {
  return exitCode === null && signalCode === null ? ['/pid', String(pid), '/t', '/f'] : undefined;
}

/** Ends a program with all that it started. */
function stop(child: ChildProcess): void {
  if (child.pid === undefined) return;
  if (process.platform === 'win32') {
    const args = taskkillArguments(child);
    if (args) spawn('taskkill', args, { windowsHide: true, stdio: 'ignore' }).once('error', () => child.kill());
    return;
  }
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch {
    // It had already ended, or it has no group of its own.
    child.kill('SIGKILL');
  }
}

/** A program in a process group of its own does not get the terminal's Ctrl-C. */
function interrupt(): void {
  for (const child of running) stop(child);
  process.exit(130);
}

function track(child: ChildProcess): void {
  if (running.size === 0) for (const signal of SIGNALS) process.on(signal, interrupt);
  running.add(child);
  const release = (): void => {
    // What the program left behind would keep its pipes open, and troth waiting.
    stop(child);
    // So would one that has left the process group, which cannot be stopped from here.
    setTimeout(() => {
      for (const stream of [child.stdout, child.stderr]) stream?.destroy();
    }, PIPE_GRACE_MS).unref();
    if (running.delete(child) && running.size === 0) for (const signal of SIGNALS) process.off(signal, interrupt);
  };
  child.once('exit', release).once('error', release);
}

/** A quoted word is JSON with no space in it, so that any text comes back from the line as it was. */
const quote = (word: string): string => JSON.stringify(word).replaceAll(' ', '\\u0020');
const split = (line: string): string[] =>
  line.split(' ').flatMap((word) => (word.startsWith('"') ? JSON.parse(word) : word || []));

/** Turns one of Node's ways to start a program into one that takes zx's command line, and involves no shell. */
export function fromLine<T>(start: (command: string, args: string[], options: SpawnOptions) => T) {
  return (line: string, _args: unknown, options: SpawnOptions): T => {
    const [command = '', ...args] = split(line);
    return start(command, args, { ...options, shell: false });
  };
}

/**
 * zx would hand its line to bash, which may be absent, and which limits the line's length. With these options the line
 * is split back into its words instead. They also overrule the `ZX_` variables, which are meant for the user's scripts.
 */
export const NO_SHELL = {
  shell: true,
  quote,
  spawn: fromLine(spawn) as typeof spawn,
  prefix: '',
  postfix: '',
  preferLocal: false,
  detached: false,
  verbose: false,
  timeout: undefined,
} satisfies Partial<Options>;

/** Runs a program in a process group of its own, and leaves none of that group behind. */
export async function runProgram(program: Program): Promise<ProgramResult> {
  const { command, args, cwd, env, input, isInteractive, timeoutSeconds, signal } = program;
  const started = $({
    ...NO_SHELL,
    cwd,
    env: { ...env },
    // zx would leave stdin open for an empty string.
    ...(isInteractive ? { stdio: ['inherit', 'pipe', 'pipe'] } : { input: Buffer.from(input ?? '') }),
    detached: !isInteractive && process.platform !== 'win32',
    nothrow: true,
    quiet: true,
  })`${command} ${args}`;
  const { child } = started;
  if (child) track(child);
  // zx decodes each chunk by itself, which would break a character that spans two.
  for (const stream of [child?.stdout, child?.stderr]) stream?.setEncoding('utf8');
  // A program may end without reading its input.
  child?.stdin?.on('error', () => {});

  // zx's own time limit looks for a program's children with `ps`, which may be absent too.
  let timedOut = false;
  const giveUp = (): void => {
    timedOut = true;
    if (child) stop(child);
  };
  const timer = setTimeout(giveUp, signal?.aborted ? 0 : Math.min(timeoutSeconds * 1000, 2 ** 31 - 1));
  signal?.addEventListener('abort', giveUp);
  const { exitCode, stdout, stderr, cause } = await started;
  clearTimeout(timer);
  signal?.removeEventListener('abort', giveUp);
  if (cause) return { outcome: 'not-started', exitCode, stdout, stderr: errorMessage(cause) };
  return { outcome: timedOut ? 'timed-out' : 'exited', exitCode, stdout, stderr };
}
