import { once } from '../base/collections.ts';
import { TrothError } from '../base/errors.ts';
import { isWithin } from '../base/paths.ts';
import { decode, decodeForEdit } from '../base/text.ts';

export { decode };

/** A project's files at one moment. Every check is a function of one snapshot or two. */
export interface Snapshot {
  readonly kind: 'work-tree' | 'index' | 'commit' | 'folder';
  /** For a commit, its id. Absent on an unborn branch, whose snapshot is empty. */
  readonly commit?: string;
  /** The content id of each regular file, by project path. */
  readonly files: ReadonlyMap<string, string>;
  /** Symbolic links and submodules. They have ids, so that a change to one shows, but are never read. */
  readonly links: ReadonlyMap<string, string>;
  /**
   * The bytes of files in `files`. Ask for many at once: a call may start git. With a `budget` of bytes it stops before
   * the file that would exceed it. Without one, a file past the limit is an error.
   */
  read(paths: readonly string[], budget?: number): Buffer[];
}

export const EMPTY_SNAPSHOT: Snapshot = { kind: 'commit', files: new Map(), links: new Map(), read: () => [] };

export function readText(snapshot: Snapshot, path: string): string | undefined {
  return snapshot.files.has(path) ? decode(snapshot.read([path])[0] as Buffer) : undefined;
}

/** A file's text, with any byte order mark, to be changed and written back. */
export function readForEdit(snapshot: Snapshot, path: string): string {
  return decodeForEdit(path, snapshot.read([path])[0] as Buffer);
}

export const MAX_FILE_BYTES = 256e6;
export const BATCH_BYTES = 16e6;
const BATCH_FILES = 500;

export function tooLarge(path: string): TrothError {
  return new TrothError(
    `${path} is over the limit of ${MAX_FILE_BYTES / 1e6} MB for a file that troth reads`,
    'Have git ignore it, or keep it with Git LFS.',
  );
}

/** Yields each file's path and bytes, holding one batch in memory at a time. A file over `maxBytes` comes with none. */
export function* readEach(
  snapshot: Snapshot,
  paths: readonly string[],
  maxBytes = MAX_FILE_BYTES,
): Generator<[path: string, bytes: Buffer | undefined]> {
  for (let next = 0; next < paths.length; ) {
    let batch: (Buffer | undefined)[] = snapshot.read(paths.slice(next, next + BATCH_FILES), BATCH_BYTES);
    if (batch.length === 0)
      batch = [maxBytes > BATCH_BYTES ? snapshot.read([paths[next] as string], maxBytes)[0] : undefined];
    for (const bytes of batch) yield [paths[next++] as string, bytes && bytes.length <= maxBytes ? bytes : undefined];
  }
}

/** Yields each file's path and text. A file past the limit is an error. */
export function* readTexts(snapshot: Snapshot, paths: readonly string[]): Generator<[path: string, text: string]> {
  for (const [path, bytes] of readEach(snapshot, paths)) {
    if (!bytes) throw tooLarge(path);
    yield [path, decode(bytes)];
  }
}

/** The same snapshot, with some files that will be asked for one by one read in one go. */
export function withReadAhead(snapshot: Snapshot, paths: readonly string[]): Snapshot {
  const ahead = once(() => new Map(snapshot.read(paths, BATCH_BYTES).map((bytes, at) => [paths[at], bytes])));
  return {
    ...snapshot,
    read: (some, budget) =>
      some.every((path) => ahead().has(path))
        ? some.map((path) => ahead().get(path) as Buffer)
        : snapshot.read(some, budget),
  };
}

/** The sorted files at or below a path. */
export function filesUnder(snapshot: Snapshot, folder: string): string[] {
  const found: string[] = [];
  for (const path of snapshot.files.keys()) if (path.startsWith(folder) && isWithin(path, folder)) found.push(path);
  return found.sort();
}

/** Makes a function of a snapshot run once for each snapshot, however many gates ask. */
export function perSnapshot<C, T>(
  compute: (context: C, snapshot: Snapshot) => T,
): (context: C, snapshot: Snapshot) => T {
  const results = new WeakMap<Snapshot, T>();
  return (context, snapshot) => {
    if (!results.has(snapshot)) results.set(snapshot, compute(context, snapshot));
    return results.get(snapshot) as T;
  };
}

/** A scan of a misspelt path would find nothing, and look clean. */
export function requireFilesUnder(snapshot: Snapshot, paths: readonly string[]): void {
  const absent = paths.find((path) => filesUnder(snapshot, path).length === 0);
  if (absent !== undefined) throw new TrothError(`${absent || '.'} holds no file of this project, or git ignores it`);
}
