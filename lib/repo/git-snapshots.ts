import { readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { blobId } from '../base/digest.ts';
import { TrothError } from '../base/errors.ts';
import { fileId, lstatOrNothing } from './file-id.ts';
import { gitBytes, gitList, type Repository } from './git/git.ts';
import { EXCLUDE_INSTALLED } from './installed-folders.ts';
import { readFromDisk, readFromGit } from './reading.ts';
import { EMPTY_SNAPSHOT, type Snapshot } from './snapshot.ts';
import { submoduleIds } from './submodules.ts';

interface Listing {
  readonly files: Map<string, string>;
  readonly links: Map<string, string>;
}

const EMPTY_BLOBS = new Set([
  'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391',
  '473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813',
]);

const newListing = (): Listing => ({ files: new Map(), links: new Map() });

/**
 * Calls `visit` for each "<fields>\t<path>" of a listing, or "? <path>" of an untracked file. `idEnd` is how far before
 * the tab an id ends. Each id and path is decoded by itself, since slices of one long text are slow to compare and sort.
 */
function forEachEntry(
  repository: Repository,
  args: readonly string[],
  idEnd: number,
  visit: (fields: string, id: string, path: string) => void,
): void {
  const bytes = gitBytes(repository, args);
  const text = bytes.toString('latin1');
  for (let start = 0, end = text.indexOf('\0'); end !== -1; start = end + 1, end = text.indexOf('\0', start)) {
    const tab = text[start] === '?' ? start + 1 : text.indexOf('\t', start);
    const id =
      text[start] === '?' ? '' : bytes.toString('latin1', text.lastIndexOf(' ', tab - idEnd - 1) + 1, tab - idEnd);
    visit(text.slice(start, tab), id, bytes.toString('utf8', tab + 1, end));
  }
}

/** An edited file is often compared with its version in `old` next, so one process reads both. */
function fromObjects(
  repository: Repository,
  listing: Listing,
  old = listing,
): Pick<Snapshot, 'files' | 'links' | 'read'> {
  const idOf = (path: string): string => listing.files.get(path) as string;
  const earlierOf = (path: string) => (old.files.get(path) === idOf(path) ? [] : (old.files.get(path) ?? []));
  return {
    ...listing,
    read: (paths, budget) => readFromGit(repository, paths, idOf, budget, paths.flatMap(earlierOf)),
  };
}

/** `commit` is a full id. Without one, as on an unborn branch, the snapshot is empty. */
export function commitSnapshot(repository: Repository, commit: string | undefined): Snapshot {
  if (!commit) return EMPTY_SNAPSHOT;
  const listing = newListing();
  // <mode> <type> <id>\t<path>
  forEachEntry(repository, ['ls-tree', '-r', '-z', commit], 0, (fields, id, path) =>
    (fields.startsWith('100') ? listing.files : listing.links).set(path, id),
  );
  return { kind: 'commit', commit, ...fromObjects(repository, listing) };
}

/** `isWhole` unless the listing leaves out some entry of the index. */
function readIndex(repository: Repository): { readonly listing: Listing; readonly isWhole: boolean } {
  const listing = newListing();
  let hasEmptyFile = false;
  // <mode> <id> <stage>\t<path>
  forEachEntry(repository, ['ls-files', '--stage', '-z'], 2, (fields, id, path) => {
    if (!fields.endsWith('0')) throw new TrothError(`${path} has an unresolved merge conflict`, 'git status');
    hasEmptyFile ||= EMPTY_BLOBS.has(id);
    (fields.startsWith('100') ? listing.files : listing.links).set(path, id);
  });
  // `git add -N` lists a path as an empty file, but a commit leaves it out.
  const announced = hasEmptyFile
    ? gitList(repository, ['diff-files', '--relative', '--name-only', '--diff-filter=A', '-z'])
    : [];
  for (const path of announced) listing.files.delete(path);
  return { listing, isWhole: announced.length === 0 };
}

/** What a commit made now would hold. Inside a hook this follows git's temporary index. */
export function indexSnapshot(repository: Repository): Snapshot {
  return { kind: 'index', ...fromObjects(repository, readIndex(repository).listing) };
}

/** Two sorted listings as one. */
function merged(ids: Map<string, string>, others: Map<string, string>): Map<string, string> {
  if (others.size === 0) return ids;
  const waiting = [...others].reverse();
  const all = new Map<string, string>();
  for (const [path, id] of ids) {
    while ((waiting.at(-1)?.[0] ?? path) < path) all.set(...(waiting.pop() as [string, string]));
    all.set(path, id);
  }
  for (const [path, id] of waiting.reverse()) all.set(path, id);
  return all;
}

/** Such a path may sort otherwise as text than as bytes or, if it is not UTF-8, read like another. */
const IRREGULAR = /[\uD800-\uFFFF]/;

/** The index with its staged changes taken back, or nothing where that might not give the commit's own listing. */
function unstaged(repository: Repository, index: Listing, commit: string): Listing | undefined {
  const options = ['--cached', '--raw', '--no-abbrev', '--no-renames', '--relative', '--ignore-submodules=none', '-z'];
  const entries = gitList(repository, ['diff-index', ...options, commit, '--']);
  if (entries.length === 0) return index;
  const kept = { files: new Map(index.files), links: new Map(index.links) };
  const deleted = newListing();
  // :<old mode> <mode> <old id> <id> <status>, and then the path
  for (let at = 0; at < entries.length; at += 2) {
    const [oldMode, mode, oldId, id, status] = (entries[at] as string).slice(1).split(' ');
    const path = entries[at + 1] as string;
    const kind = (status === 'D' ? oldMode : mode)?.startsWith('100') ? 'files' : 'links';
    if (IRREGULAR.test(path) || kept[kind].get(path) !== (status === 'D' ? undefined : id)) return undefined;
    if (status === 'A') kept[kind].delete(path);
    else if (status === 'M') kept[kind].set(path, oldId as string);
    else if (status === 'D') deleted[kind].set(path, oldId as string);
    else return undefined;
  }
  return { files: merged(kept.files, deleted.files), links: merged(kept.links, deleted.links) };
}

/** A commit and the index. They mostly differ in a few files, which git finds much faster than it lists a commit. */
export function commitAndIndex(repository: Repository, commit: string | undefined): [Snapshot, Snapshot] {
  const { listing, isWhole } = readIndex(repository);
  const old = commit && isWhole ? unstaged(repository, listing, commit) : undefined;
  return [
    commit && old ? { kind: 'commit', commit, ...fromObjects(repository, old) } : commitSnapshot(repository, commit),
    { kind: 'index', ...fromObjects(repository, listing, old) },
  ];
}

/** The listing of the index that a work tree was read with, where that is sure to be whole. */
const indexUnder = new WeakMap<Snapshot, () => Listing | undefined>();

/** A commit that the work tree is near, which is found in the same way. */
export function commitUnder(repository: Repository, commit: string | undefined, workTree: Snapshot): Snapshot {
  const index = commit ? indexUnder.get(workTree)?.() : undefined;
  const old = commit && index ? unstaged(repository, index, commit) : undefined;
  return commit && old
    ? { kind: 'commit', commit, ...fromObjects(repository, old) }
    : commitSnapshot(repository, commit);
}

/** Tracked and untracked files as they are on disk, less the ignored ones. Only changed files are read to get ids. */
export function workTreeSnapshot(repository: Repository): Snapshot {
  const listing = newListing();
  const changed = new Set<string>();
  const sparse = new Set<string>();
  const submodules: string[] = [];
  let anyId = '';
  const args = [
    'ls-files',
    '-z',
    '-t',
    '--stage',
    '--modified',
    '--others',
    '--exclude-standard',
    ...EXCLUDE_INSTALLED,
  ];
  // "? <path>", or "<tag> <mode> <id> <stage>\t<path>". A modified file comes twice: as cached, then as changed.
  forEachEntry(repository, args, 2, (fields, id, path) => {
    const tag = fields[0];
    if (tag === 'H' || tag === 'S') {
      anyId = id;
      (fields.startsWith('100', 2) ? listing.files : listing.links).set(path, id);
      if (tag === 'S') sparse.add(path);
      else if (fields.startsWith('160', 2)) submodules.push(path);
    } else changed.add(path);
  });
  const staged = new Map(
    [...changed].flatMap((path) => (listing.files.has(path) ? [[path, listing.files.get(path) as string]] : [])),
  );
  const links = new Map(listing.links);
  for (const path of changed) {
    const onDisk = join(repository.cwd, path);
    const stats = lstatOrNothing(onDisk);
    if (stats?.isDirectory() && listing.links.has(path)) continue;
    const isTracked = listing.files.delete(path);
    listing.links.delete(path);
    if (stats?.isFile()) listing.files.set(path, fileId(onDisk, stats, { like: anyId, isTracked }));
    else if (stats?.isSymbolicLink()) listing.links.set(path, blobId(readlinkSync(onDisk, 'buffer'), anyId));
  }
  const present = submodules.filter((path) => listing.links.has(path));
  for (const [path, id] of submoduleIds(repository, present)) listing.links.set(path, id);
  const stored = fromObjects(repository, listing);
  const snapshot: Snapshot = {
    kind: 'work-tree',
    ...listing,
    read(paths, budget) {
      const fromDisk = (some: readonly string[]): Buffer[] =>
        readFromDisk(some, (path) => `${repository.cwd}/${path}`, budget);
      const fromGit = stored
        .read(
          paths.filter((path) => sparse.has(path)),
          budget,
        )
        .reverse();
      const onDisk = fromDisk(paths.filter((path) => !sparse.has(path))).reverse();
      const all = paths.map((path) => (sparse.has(path) ? fromGit : onDisk).pop());
      return (all.includes(undefined) ? all.slice(0, all.indexOf(undefined)) : all) as Buffer[];
    },
  };
  indexUnder.set(snapshot, () => {
    // A path that `git add -N` announced is listed as an empty file that has changed.
    if ([...staged].some(([path, id]) => EMPTY_BLOBS.has(id) || IRREGULAR.test(path))) return undefined;
    const files = new Map(listing.files);
    for (const path of changed) files.delete(path);
    return { files: merged(files, staged), links };
  });
  return snapshot;
}
