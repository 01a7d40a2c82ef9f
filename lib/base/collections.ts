/** Orders by code unit, which is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function sortedUnique(values: Iterable<string>): string[] {
  return [...new Set(values)].sort();
}

/** Of some items, the first of each kind that is there more often than among the old ones. */
export function gained<T>(old: readonly T[], now: readonly T[], kindOf = (item: T): unknown => item): T[] {
  const before = groupBy(old, kindOf);
  return [...groupBy(now, kindOf)].flatMap(([kind, all]) =>
    all.length > (before.get(kind)?.length ?? 0) ? all.slice(0, 1) : [],
  );
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

export function append<K, T>(groups: Map<K, T[]>, key: K, item: T): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

type Results<K, V> = Pick<Map<K, V>, 'has' | 'get'> & { set(key: K, value: V): unknown };

/** Remembers a function's result for each argument. */
export function memoize<K, V>(compute: (key: K) => V, results: Results<K, V> = new Map()): (key: K) => V {
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as V;
  };
}

/** Remembers a function's result for as long as its argument lives. */
export function perObject<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  return memoize(compute, new WeakMap<K, V>());
}

/** How many items stand before the first that is not `isBefore`, in a list that is sorted so. */
export function countBefore<T>(sorted: readonly T[], isBefore: (item: T) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(sorted[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Computes a value when it is first asked for. */
export function once<V>(compute: () => V): () => V {
  const remembered = memoize<undefined, V>(compute);
  return () => remembered(undefined);
}

/** As `Promise.all`, but a failure is thrown only when nothing is under way any more. */
export async function allOf<const T extends readonly unknown[]>(
  jobs: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(jobs);
  return Promise.all(jobs);
}

/** Neighbours in groups of at most `limit` in size. A larger item stands alone. */
export function inGroups<T>(items: readonly T[], limit: number, sizeOf: (item: T) => number): T[][] {
  const groups: T[][] = [[]];
  let size = 0;
  for (const item of items) {
    if (size > 0 && size + sizeOf(item) > limit) {
      groups.push([]);
      size = 0;
    }
    groups.at(-1)?.push(item);
    size += sizeOf(item);
  }
  return groups;
}

/** Pairs items one to one, by the surest key first. */
export function pair<T>(from: readonly T[], to: readonly T[], keys: readonly ((item: T) => unknown)[]): Map<T, T> {
  const pairs = new Map<T, T>();
  for (const key of keys) {
    const taken = new Set(pairs.values());
    const textOf = (item: T): string => JSON.stringify(key(item));
    const free = groupBy(
      to.filter((each) => !taken.has(each)),
      textOf,
    );
    for (const item of from) {
      const twin = pairs.has(item) ? undefined : free.get(textOf(item))?.shift();
      if (twin) pairs.set(item, twin);
    }
  }
  return pairs;
}
