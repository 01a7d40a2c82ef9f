import { TrothError } from '../errors.ts';
import { isWithin } from '../paths.ts';
import { decode, decodeForEdit } from './text.ts';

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
  /** The bytes of files in `files`. Ask for many at once: a call may start git. */
  read(paths: readonly string[]): Buffer[];
}

export const EMPTY_SNAPSHOT: Snapshot = { kind: 'commit', files: new Map(), links: new Map(), read: () => [] };

export function readText(snapshot: Snapshot, path: string): string | undefined {
  return snapshot.files.has(path) ? decode(snapshot.read([path])[0] as Buffer) : undefined;
}

/** A file's text, with any byte order mark, to be changed and written back. */
export function readForEdit(snapshot: Snapshot, path: string): string {
  return decodeForEdit(path, snapshot.read([path])[0] as Buffer);
}

const BATCH = 500;

/** Yields each file's path and text, holding one batch in memory at a time. */
export function* readTexts(snapshot: Snapshot, paths: readonly string[]): Generator<[path: string, text: string]> {
  for (let start = 0; start < paths.length; start += BATCH) {
    const batch = paths.slice(start, start + BATCH);
    for (const [index, bytes] of snapshot.read(batch).entries()) yield [batch[index] as string, decode(bytes)];
  }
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
