import { type SpawnOptions, spawnSync } from 'node:child_process';
import { fromLine, NO_SHELL } from '../support/run-program.ts';

const withAllOutput = (command: string, args: string[], options: SpawnOptions) =>
  spawnSync(command, args, { ...options, maxBuffer: 2 ** 30 });

/** zx's options for waiting on a program that starts with no shell, whatever its exit code. */
export const SYNC = {
  ...NO_SHELL,
  spawnSync: fromLine(withAllOutput) as typeof spawnSync,
  sync: true,
  nothrow: true,
  quiet: true,
} as const;
