import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { basename, dirname } from 'node:path';
import { errorCode } from '../base/errors.ts';

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** When a process began, which tells it from a later one with its id. Empty where the system has no `/proc`. */
function birthOf(pid: number): string {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? 'ended' : (fields[19] ?? '');
  } catch {
    return '';
  }
}

const fileOf = (path: string, pid: number): string => `${path}.${pid}`;

/** Whether this process holds the lock, or is asking for it. */
export function holdsLock(path: string, pid: number): boolean {
  try {
    const [noted, birth] = [readFileSync(fileOf(path, pid), 'latin1'), birthOf(pid)];
    if (noted && birth) return noted === birth;
    return exists(pid) && Date.now() - statSync(fileOf(path, pid)).mtimeMs < uptime() * 1000;
  } catch (error) {
    return errorCode(error) !== 'ENOENT';
  }
}

/** What follows `<path>.` in the names of the files beside a path. */
export function suffixesOf(path: string): string[] {
  const prefix = `${basename(path)}.`;
  return readdirSync(dirname(path)).flatMap((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : []));
}

const held = new Set<string>();

/**
 * Takes a lock and gives the function that releases it, or nothing if a living process wants it too. Each process
 * first leaves a file named for itself and then looks for others, so two can never both find themselves alone.
 */
export function tryLock(path: string): (() => void) | undefined {
  if (held.has(path)) return undefined;
  const release = (): void => {
    held.delete(path);
    rmSync(fileOf(path, process.pid), { force: true });
  };
  writeFileSync(fileOf(path, process.pid), birthOf(process.pid));
  held.add(path);
  const others = suffixesOf(path)
    .map(Number)
    .filter((pid) => pid > 0 && pid !== process.pid);
  const living = others.filter((pid) => holdsLock(path, pid));
  // Only a file whose process is gone can be cleared without a race: a living one may be about to write its own again.
  for (const pid of others) if (!exists(pid)) rmSync(fileOf(path, pid), { force: true });
  if (living.length === 0) return release;
  release();
  return undefined;
}
