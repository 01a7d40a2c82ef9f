import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../base/digest.ts';
import { writeAtomically } from '../../repo/atomic-write.ts';
import type { Repository } from '../../repo/git/git.ts';
import { tryLock } from '../../repo/lock.ts';
import { privateFolder } from '../../repo/private-folder.ts';

// Copies of a tree live outside the repository, since under `.git/` or `node_modules/` some runners find no tests.
// A home is a folder with one copy, its index, and a file that names the work tree that it serves.

const UNUSED_DAYS = 14;
const OWNER = 'owner';
const MS_TO_CLAIM = 10_000;

const allHomes = (): string => realpathSync(privateFolder('copies'));
const nameFor = ({ gitDir }: Repository): string => digest(gitDir).slice(0, 12);

/** Another run may be sweeping, and must never find the name of the owner cut short. Its time is that of the last use. */
function claim(home: string, { gitDir }: Repository): void {
  const [owner, now] = [join(home, OWNER), new Date()];
  if (!writeAtomically(owner, gitDir)) utimesSync(owner, now, now);
}

/** Removes the homes that nobody holds and that `isWaste` picks. */
function sweep(isWaste: (name: string, home: string) => boolean): void {
  const folder = allHomes();
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const home = join(folder, entry.name);
    // To lock costs more than to look, and a home may come into use between the two.
    const release = entry.isDirectory() && isWaste(entry.name, home) && tryLock(`${home}.lock`);
    if (!release) continue;
    try {
      if (isWaste(entry.name, home)) rmSync(home, { recursive: true, force: true });
    } catch {
      // A later sweep gets what is left, and this run has its own work to do.
    } finally {
      release();
    }
  }
}

/** A work tree keeps two homes, for the old and the new version of a test. The others were for runs that overlapped. */
function isAbandoned(name: string, home: string): boolean {
  const owner = join(home, OWNER);
  try {
    if (!/-[01]$/.test(name) || !existsSync(readFileSync(owner, 'utf8'))) return true;
    return Date.now() - statSync(owner).mtimeMs > UNUSED_DAYS * 24 * 60 * 60 * 1000;
  } catch {
    // It has no owner, or another run has just removed it or is about to claim it.
    return Date.now() - (statSync(home, { throwIfNoEntry: false })?.mtimeMs ?? 0) > MS_TO_CLAIM;
  }
}

export function removeCopies(repository: Repository): void {
  sweep((name) => name.startsWith(nameFor(repository)));
}

/** A folder that all the runs of a work tree share, and that is cleared as its copy is. Nothing, if no private one can be had. */
export function keptFolder(repository: Repository): string | undefined {
  try {
    const home = join(allHomes(), `${nameFor(repository)}-kept-0`);
    mkdirSync(home, { recursive: true });
    claim(home, repository);
    return home;
  } catch {
    return undefined;
  }
}

/** Calls `use` with a folder that is this run's alone, and that the next run in this work tree gets again. */
export async function withHome<T>(repository: Repository, use: (home: string) => Promise<T>): Promise<T> {
  for (let slot = 0; ; slot++) {
    const home = join(allHomes(), `${nameFor(repository)}-${slot}`);
    const release = tryLock(`${home}.lock`);
    if (!release) continue;
    try {
      mkdirSync(home, { recursive: true });
      claim(home, repository);
      return await use(home);
    } finally {
      release();
      sweep(isAbandoned);
    }
  }
}
