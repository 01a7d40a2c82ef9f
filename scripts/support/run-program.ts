import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { $ } from 'zx/core';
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
    // It had already ended.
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

/**
 * Runs a program with zx. zx wants bash, and its quoting corrupts arguments under other shells, so its `spawn` is
 * replaced by one that takes the argument array as it is and involves no shell.
 */
export async function runProgram({ command, args, cwd, env, input, timeoutSeconds }: Program): Promise<ProgramResult> {
  let outcome: ProgramResult['outcome'] = 'exited';
  let cause = '';
  let timer: NodeJS.Timeout | undefined;
  const spawnDirectly = (_line: string, _args: unknown, options: SpawnOptions): ChildProcess => {
    const child = spawn(command, args, {
      ...options,
      shell: false,
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    track(child);
    child.once('error', (error) => {
      [outcome, cause] = ['not-started', errorMessage(error)];
    });
    // A program may end without reading its input.
    child.stdin?.on('error', () => {}).end(input);
    timer = setTimeout(
      () => {
        outcome = 'timed-out';
        stop(child);
      },
      Math.min(timeoutSeconds * 1000, 2 ** 31 - 1),
    );
    return child;
  };
  const options = { cwd, env: { ...env }, shell: true as const, prefix: '', quote: String, nothrow: true, quiet: true };
  const output = await $({ ...options, spawn: spawnDirectly as typeof spawn })`program`;
  clearTimeout(timer);
  return { outcome, exitCode: output.exitCode, stdout: output.stdout, stderr: cause || output.stderr };
}
