import { digest } from '../base/digest.ts';
import type { Shelf } from './cache.ts';
import { perSnapshot, type Snapshot } from './snapshot.ts';

/** A listing that notes which content ids are looked at. Asking which paths exist notes nothing. */
function watched(listing: ReadonlyMap<string, string>, seen: Set<string>): ReadonlyMap<string, string> {
  const whole = (): ReadonlyMap<string, string> => {
    for (const path of listing.keys()) seen.add(path);
    return listing;
  };
  return {
    size: listing.size,
    has: (path) => listing.has(path),
    keys: () => listing.keys(),
    get(path) {
      seen.add(path);
      return listing.get(path);
    },
    values: () => whole().values(),
    entries: () => whole().entries(),
    forEach: (visit) => whole().forEach(visit),
    [Symbol.iterator]: () => whole()[Symbol.iterator](),
  };
}

interface Remembered<T> {
  /** A "1" for each path, in the snapshot's order, whose content the result rests on. */
  readonly marks: string;
  readonly ids: string;
  readonly result: T;
}

export interface Memory<T> {
  readonly shelf: Shelf<Remembered<T>>;
  /** Covers whatever the result depends on, beside the snapshot. */
  readonly key: string;
}

/** Several memories ask about one snapshot, and in a large project this is most of what a recall costs. */
const listingOf = perSnapshot((_: undefined, { files, links }: Snapshot) => {
  const paths = [...files.keys(), ...links.keys()];
  return { paths, id: digest(`${files.size}\0${paths.join('\0')}`) };
});

const pathsOf = (snapshot: Snapshot): string[] => listingOf(undefined, snapshot).paths;

const keyOf = (key: string, snapshot: Snapshot): string => digest(`${key}\0${listingOf(undefined, snapshot).id}`);

/** Looks at no other id, since the snapshot may itself be watched. */
function idsOf(snapshot: Snapshot, marks: string): string {
  const marked = pathsOf(snapshot).filter((_, index) => marks[index] === '1');
  return digest(marked.map((path) => snapshot.files.get(path) ?? snapshot.links.get(path)).join());
}

/** What was made of an earlier snapshot that had the same paths, and the same content at those that were looked at. */
export function recallByReads<T>({ shelf, key }: Memory<T>, snapshot: Snapshot): T | undefined {
  const known = shelf.get(keyOf(key, snapshot));
  return known && known.ids === idsOf(snapshot, known.marks) ? known.result : undefined;
}

/** The recalled result, or else what `compute` gives, which is then remembered along with what it looked at. */
export async function rememberByReads<T>(
  memory: Memory<T>,
  snapshot: Snapshot,
  compute: (snapshot: Snapshot) => Promise<T>,
): Promise<T> {
  const known = recallByReads(memory, snapshot);
  if (known !== undefined) return known;
  const seen = new Set<string>();
  const read = (some: readonly string[], budget?: number): Buffer[] => {
    for (const path of some) seen.add(path);
    return snapshot.read(some, budget);
  };
  const [files, links] = [watched(snapshot.files, seen), watched(snapshot.links, seen)];
  const result = await compute({ ...snapshot, files, links, read });
  const marks = pathsOf(snapshot)
    .map((path) => Number(seen.has(path)))
    .join('');
  memory.shelf.set(keyOf(memory.key, snapshot), { marks, ids: idsOf(snapshot, marks), result });
  return result;
}
