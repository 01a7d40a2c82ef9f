/** Deals items into at most `count` shares of about equal cost. The dearest share comes first, so that it starts first. */
export function shareOut<T>(items: readonly T[], costOf: (item: T) => number, count: number): T[][] {
  const shares = Array.from({ length: Math.min(count, items.length) }, () => ({ cost: 0, members: [] as T[] }));
  for (const item of items.toSorted((a, b) => costOf(b) - costOf(a))) {
    const cheapest = shares.reduce((best, share) => (share.cost < best.cost ? share : best));
    cheapest.members.push(item);
    cheapest.cost += costOf(item);
  }
  return shares.sort((a, b) => b.cost - a.cost).map(({ members }) => members);
}
