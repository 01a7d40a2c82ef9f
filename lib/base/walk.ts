export interface Step<N> {
  readonly depth: number;
  /** The node that first led here. Absent for a start. */
  readonly via: N | undefined;
}

/** The one graph walk: breadth first, each node once, in the order found. The starts are included, at depth 0. */
export function walk<N>(
  starts: Iterable<N>,
  next: (node: N) => Iterable<N>,
  maxDepth = Number.POSITIVE_INFINITY,
): Map<N, Step<N>> {
  const reached = new Map<N, Step<N>>();
  for (const start of starts) reached.set(start, { depth: 0, via: undefined });
  // A Map's iterator sees entries added on the way, so the result is also the queue.
  for (const [node, { depth }] of reached) {
    if (depth >= maxDepth) break;
    const step = { depth: depth + 1, via: node };
    for (const neighbour of next(node)) if (!reached.has(neighbour)) reached.set(neighbour, step);
  }
  return reached;
}

/** The shortest way from a start of the walk to a node that it reached. */
export function trail<N>(reached: ReadonlyMap<N, Step<N>>, end: N): N[] {
  const nodes: N[] = [];
  for (let node: N | undefined = end; node !== undefined; node = reached.get(node)?.via) nodes.push(node);
  return nodes.reverse();
}
