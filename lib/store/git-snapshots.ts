import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { TrothError } from '../errors.ts';
import { gitList, type Repository, readBlobs } from '../git/git.ts';
import { blobId } from './digest.ts';
import { EMPTY_SNAPSHOT, type Snapshot } from './snapshot.ts';

interface Listing {
  readonly files: Map<string, string>;
  readonly links: Map<string, string>;
}

const EMPTY_BLOBS = new Set([
  'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391',
  '473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813',
]);

const newListing = (): Listing => ({ files: new Map(), links: new Map() });

function fromObjects(repository: Repository, listing: Listing): Pick<Snapshot, 'files' | 'links' | 'read'> {
  const idOf = (path: string): string => listing.files.get(path) as string;
  return { ...listing, read: (paths) => readBlobs(repository, paths.map(idOf)) };
}

/** `commit` is a full id. Without one, as on an unborn branch, the snapshot is empty. */
export function commitSnapshot(repository: Repository, commit: string | undefined): Snapshot {
  if (!commit) return EMPTY_SNAPSHOT;
  const listing = newListing();
  // <mode> <type> <id>\t<path>
  for (const record of gitList(repository, ['ls-tree', '-r', '-z', commit])) {
    const tab = record.indexOf('\t');
    const id = record.slice(record.indexOf(' ', 7) + 1, tab);
    (record.startsWith('100') ? listing.files : listing.links).set(record.slice(tab + 1), id);
  }
  return { kind: 'commit', commit, ...fromObjects(repository, listing) };
}

/** What a commit made now would hold. Inside a hook this follows git's temporary index. */
export function indexSnapshot(repository: Repository): Snapshot {
  const listing = newListing();
  let hasEmptyFile = false;
  // <mode> <id> <stage>\t<path>
  for (const record of gitList(repository, ['ls-files', '--stage', '-z'])) {
    const tab = record.indexOf('\t');
    const [id, path] = [record.slice(7, tab - 2), record.slice(tab + 1)];
    if (record[tab - 1] !== '0') throw new TrothError(`${path} has an unresolved merge conflict`, 'git status');
    hasEmptyFile ||= EMPTY_BLOBS.has(id);
    (record.startsWith('100') ? listing.files : listing.links).set(path, id);
  }
  if (hasEmptyFile) {
    // `git add -N` lists a path as an empty file, but a commit leaves it out.
    const announced = gitList(repository, ['diff-files', '--relative', '--name-only', '--diff-filter=A', '-z']);
    for (const path of announced) listing.files.delete(path);
  }
  return { kind: 'index', ...fromObjects(repository, listing) };
}

/** Tracked and untracked files as they are on disk, less the ignored ones. Only changed files are read to get ids. */
export function workTreeSnapshot(repository: Repository): Snapshot {
  const listing = newListing();
  const changed = new Set<string>();
  const sparse = new Set<string>();
  let anyId = '';
  const args = ['ls-files', '-z', '-t', '--stage', '--modified', '--others', '--exclude-standard'];
  // "? <path>", or "<tag> <mode> <id> <stage>\t<path>". A modified file comes twice: as cached, then as changed.
  for (const record of gitList(repository, args)) {
    const tag = record[0];
    const tab = tag === '?' ? 1 : record.indexOf('\t');
    const path = record.slice(tab + 1);
    if (tag === 'H' || tag === 'S') {
      anyId = record.slice(9, tab - 2);
      (record.startsWith('100', 2) ? listing.files : listing.links).set(path, anyId);
      if (tag === 'S') sparse.add(path);
    } else if (tag !== '?' || !/(^|\/)node_modules(\/|$)/.test(path)) changed.add(path);
  }
  for (const path of changed) {
    const onDisk = join(repository.cwd, path);
    const stats = lstatOrNothing(onDisk);
    if (stats?.isDirectory() && listing.links.has(path)) continue;
    listing.files.delete(path);
    listing.links.delete(path);
    if (stats?.isFile()) listing.files.set(path, blobId(readFileSync(onDisk), anyId));
    else if (stats?.isSymbolicLink()) listing.links.set(path, blobId(readlinkSync(onDisk, 'buffer'), anyId));
  }
  const stored = fromObjects(repository, listing);
  return {
    kind: 'work-tree',
    ...listing,
    read(paths) {
      const fromGit = stored.read(paths.filter((path) => sparse.has(path))).reverse();
      return paths.map((path) =>
        sparse.has(path) ? (fromGit.pop() as Buffer) : readFileSync(`${repository.cwd}/${path}`),
      );
    },
  };
}

function lstatOrNothing(path: string): ReturnType<typeof lstatSync> {
  try {
    return lstatSync(path);
  } catch {
    // Deleted, or one of its folders has become a file.
    return undefined;
  }
}
