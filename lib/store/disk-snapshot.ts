import { lstatSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { TrothError } from '../errors.ts';
import { blobId } from './digest.ts';
import type { Snapshot } from './snapshot.ts';

export interface DiskFolder {
  readonly path: string;
  /** Stands for the folder in the snapshot's paths, so that no message or output holds a path of this machine. */
  readonly label: string;
  /** Asked of each path below the folder. A sub-folder's path ends in `/`. */
  wanted(path: string): boolean;
}

const MAX_DEPTH = 32;
/** A file could change twice within one tick of its file system's clock. Some clocks tick only every two seconds. */
const TICK_MS = { fine: 20, coarse: 2000 };

/** Reading thousands of files for their ids would cost more than the command, so a settled file's id is its stamp. */
function idOf(path: string, { dev, ino, size, ctimeMs }: Stats, now: number): string {
  const isSettled = now - ctimeMs > (ctimeMs % 10 === 0 ? TICK_MS.coarse : TICK_MS.fine);
  return isSettled && ino > 0 ? `${dev}:${ino}:${size}:${Math.floor(ctimeMs)}` : blobId(readFileSync(path));
}

/**
 * Files that git may not list: those outside the project, and those that it ignores. Symbolic links are followed, and the order is fixed.
 * A missing folder is empty. Its ids serve as keys of the cache, and cannot be compared with git's.
 */
export function diskSnapshot(folder: DiskFolder): Snapshot {
  const now = Date.now();
  const files = new Map<string, string>();
  const prefix = folder.label && `${folder.label}/`;

  function visit(below: string, depth: number): void {
    if (depth > MAX_DEPTH) throw new TrothError(`${prefix}${below} lies more than ${MAX_DEPTH} folders deep`);
    for (const name of readdirSync(`${folder.path}/${below}`).sort()) {
      if (name.startsWith('.')) continue;
      const path = below + name;
      const onDisk = `${folder.path}/${path}`;
      const stats = statSync(onDisk, { throwIfNoEntry: false });
      if (stats?.isFile() && folder.wanted(path)) files.set(prefix + path, idOf(onDisk, stats, now));
      else if (stats?.isDirectory() && folder.wanted(`${path}/`)) visit(`${path}/`, depth + 1);
    }
  }

  if (isFolder(folder.path)) visit('', 0);
  return {
    kind: 'folder',
    files,
    links: new Map(),
    read: (paths) => paths.map((path) => readFileSync(`${folder.path}/${path.slice(prefix.length)}`)),
  };
}

/** Also true of a link that leads nowhere. */
export function isThere(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** One file from anywhere, under the name `label`. A missing file gives an empty snapshot. */
export function fileSnapshot(path: string, label: string): Snapshot {
  const bytes = statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined;
  const files = new Map(bytes ? [[label, blobId(bytes)]] : []);
  return { kind: 'folder', files, links: new Map(), read: (paths) => paths.map(() => bytes as Buffer) };
}
