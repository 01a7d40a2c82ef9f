import { basename } from 'node:path';
import type { Io } from './cli/command.ts';
import { processIo } from './cli/process-io.ts';

/** What each entry of the bundle calls. `leading` names the command or hook that the entry stands for. */
export async function launch(
  main: (args: readonly string[], io: Io) => Promise<number>,
  entry: string,
  leading: readonly string[] = [],
): Promise<void> {
  // zx puts its own path before the script's.
  const underZx =
    basename(process.argv[1] ?? '') !== entry &&
    process.argv.some((arg, index) => index > 1 && basename(arg) === entry) &&
    'ProcessPromise' in globalThis;
  const start = underZx ? process.argv.findIndex((arg) => basename(arg) === entry) + 1 : 2;
  process.exitCode = await main([...leading, ...process.argv.slice(start)], processIo());
}
