import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { errorCode } from '../errors.ts';

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

const held = new Set<string>();

/**
 * Takes a lock and gives the function that releases it, or nothing if a living process wants it too. Each process
 * first leaves a file named for itself and then looks for others, so clearing away a dead one's file is never a race.
 */
export function tryLock(path: string): (() => void) | undefined {
  if (held.has(path)) return undefined;
  const fileOf = (pid: number): string => `${path}.${pid}`;
  const release = (): void => {
    held.delete(path);
    rmSync(fileOf(process.pid), { force: true });
  };
  writeFileSync(fileOf(process.pid), '');
  held.add(path);
  const others = readdirSync(dirname(path))
    .filter((name) => name.startsWith(`${basename(path)}.`))
    .map((name) => Number(name.slice(basename(path).length + 1)))
    .filter((pid) => pid > 0 && pid !== process.pid);
  const living = others.filter(isAlive);
  for (const pid of others) if (!living.includes(pid)) rmSync(fileOf(pid), { force: true });
  if (living.length === 0) return release;
  release();
  return undefined;
}
