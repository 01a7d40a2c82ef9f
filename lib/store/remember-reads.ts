import type { Cache } from './cache.ts';
import { digest } from './digest.ts';
import type { Snapshot } from './snapshot.ts';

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

/**
 * Gives what `compute` made of an earlier snapshot, if that had the same paths, and the same content at those that
 * `compute` looked at. `key` must cover whatever else the result depends on.
 */
export async function rememberByReads<T>(
  cache: Cache,
  shelfName: string,
  key: string,
  snapshot: Snapshot,
  compute: (snapshot: Snapshot) => Promise<T>,
): Promise<T> {
  const { files, links } = snapshot;
  const [paths, ids] = [
    [...files.keys(), ...links.keys()],
    [...files.values(), ...links.values()],
  ];
  const idsOf = (marks: string): string => digest(ids.filter((_, index) => marks[index] === '1').join());
  const shelf = cache.shelf<Remembered<T>>(shelfName);
  const fullKey = digest(`${key}\0${files.size}\0${paths.join('\0')}`);
  const known = shelf.get(fullKey);
  if (known && known.ids === idsOf(known.marks)) return known.result;

  const seen = new Set<string>();
  const read = (some: readonly string[]): Buffer[] => {
    for (const path of some) seen.add(path);
    return snapshot.read(some);
  };
  const result = await compute({ ...snapshot, files: watched(files, seen), links: watched(links, seen), read });
  const marks = paths.map((path) => Number(seen.has(path))).join('');
  shelf.set(fullKey, { marks, ids: idsOf(marks), result });
  return result;
}
