import { readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { TrothError } from '../errors.ts';
import type { Cache } from './cache.ts';
import { blobId, digest } from './digest.ts';
import type { Snapshot } from './snapshot.ts';

export interface DiskFolder {
  readonly path: string;
  /** Stands for the folder in the snapshot's paths, so that no message or output holds a path of this machine. */
  readonly label: string;
  /** Asked of each path below the folder. A sub-folder's path ends in `/`. */
  wanted(path: string): boolean;
}

const MAX_DEPTH = 32;
/** A file this young could change again within one tick of a coarse clock, and keep its stamp. */
const SETTLING_MS = 2000;

const stampOf = ({ ino, size, ctimeMs }: Stats): string => `${ino}:${size}:${ctimeMs}`;

/**
 * Files that git may not list: those outside the project, and those that it ignores. Symbolic links are followed.
 * A missing folder is empty. A file is read for its id only if it has changed since the cache saw it.
 */
export function diskSnapshot(cache: Cache, folder: DiskFolder): Snapshot {
  const shelf = cache.shelf<[stamp: string, id: string]>(`disk-${digest(folder.path)}`);
  const settled = Date.now() - SETTLING_MS;
  const files = new Map<string, string>();
  const prefix = folder.label && `${folder.label}/`;

  function idOf(path: string, stats: Stats): string {
    const [stamp, known] = shelf.get(path) ?? [];
    if (known && stamp === stampOf(stats)) return known;
    const id = blobId(readFileSync(path));
    if (stats.ctimeMs < settled) shelf.set(path, [stampOf(stats), id]);
    return id;
  }

  function visit(below: string, depth: number): void {
    if (depth > MAX_DEPTH) throw new TrothError(`${prefix}${below} lies more than ${MAX_DEPTH} folders deep`);
    for (const name of readdirSync(`${folder.path}/${below}`).sort()) {
      if (name.startsWith('.')) continue;
      const path = below + name;
      const onDisk = `${folder.path}/${path}`;
      const stats = statSync(onDisk, { throwIfNoEntry: false });
      if (stats?.isFile() && folder.wanted(path)) files.set(prefix + path, idOf(onDisk, stats));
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

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** One file from anywhere, under the name `label`. A missing file gives an empty snapshot. */
export function fileSnapshot(path: string, label: string): Snapshot {
  const bytes = statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined;
  const files = new Map(bytes ? [[label, blobId(bytes)]] : []);
  return { kind: 'folder', files, links: new Map(), read: (paths) => paths.map(() => bytes as Buffer) };
}
