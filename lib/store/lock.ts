import { linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { errorCode } from '../errors.ts';

function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

function holderOf(path: string): number | undefined {
  try {
    return Number(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

/** Takes a lock file and gives the function that releases it, or nothing if a living process holds it. */
export function tryLock(path: string): (() => void) | undefined {
  const holder = holderOf(path);
  // Asked again, because the holder may have let go and ended just now, and the file would then be another's.
  if (holder !== undefined && !isAlive(holder) && Object.is(holderOf(path), holder)) rmSync(path, { force: true });
  // A link appears with its content, so no other process can find the lock empty and take it for a dead one.
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, String(process.pid));
  try {
    linkSync(draft, path);
    return () => rmSync(path, { force: true });
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return undefined;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}
