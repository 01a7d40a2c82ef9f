import { existsSync, lstatSync, readdirSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { blobId } from '../base/digest.ts';
import { TrothError } from '../base/errors.ts';
import { hashFile, stampOf } from './file-id.ts';
import { readFromDisk } from './reading.ts';
import type { Snapshot } from './snapshot.ts';

export interface DiskFolder {
  readonly path: string;
  /** Stands for the folder in the snapshot's paths, so that no message or output holds a path of this machine. */
  readonly label: string;
  /** Asked of each path below the folder. A sub-folder's path ends in `/`. */
  wanted(path: string): boolean;
}

const MAX_DEPTH = 32;

/**
 * Files that git may not list: those outside the project, and those that it ignores. Symbolic links are followed, and the order is fixed.
 * A missing folder is empty. Reading thousands of files for their ids would cost more than the command, so these are
 * stamps: they serve as keys of the cache, and cannot be compared with git's.
 */
export function diskSnapshot(folder: DiskFolder): Snapshot {
  const files = new Map<string, string>();
  const prefix = folder.label && `${folder.label}/`;

  function visit(below: string, depth: number): void {
    if (depth > MAX_DEPTH) throw new TrothError(`${prefix}${below} lies more than ${MAX_DEPTH} folders deep`);
    for (const name of readdirSync(`${folder.path}/${below}`).sort()) {
      if (name.startsWith('.')) continue;
      const path = below + name;
      const onDisk = `${folder.path}/${path}`;
      const stats = statSync(onDisk, { throwIfNoEntry: false });
      if (stats?.isFile() && folder.wanted(path)) files.set(prefix + path, stampOf(stats) ?? hashFile(onDisk, stats));
      else if (stats?.isDirectory() && folder.wanted(`${path}/`)) visit(`${path}/`, depth + 1);
    }
  }

  if (isFolder(folder.path)) visit('', 0);
  return {
    kind: 'folder',
    files,
    links: new Map(),
    read: (paths, budget) => readFromDisk(paths, (path) => `${folder.path}/${path.slice(prefix.length)}`, budget),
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
  const bytes = statSync(path, { throwIfNoEntry: false })?.isFile() ? readFromDisk([label], () => path)[0] : undefined;
  const files = new Map(bytes ? [[label, blobId(bytes)]] : []);
  return { kind: 'folder', files, links: new Map(), read: (paths) => paths.map(() => bytes as Buffer) };
}

/** The path of a `.yaml` file, or of its `.yml` spelling where only that exists. */
export function yamlFile(root: string, path: string): string {
  const short = path.replace(/\.yaml$/, '.yml');
  return !existsSync(resolve(root, path)) && existsSync(resolve(root, short)) ? short : path;
}
