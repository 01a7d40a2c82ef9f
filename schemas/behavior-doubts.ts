import { parse as parseBehaviorGraph, type StoredInputs } from './behavior-graph.ts';
import type { Parsed } from './parsed.ts';

/** The little of `behavior.json` that the gates need. Every commit loads it from the cache, so it is kept apart. */
interface Doubts {
  readonly inputs: StoredInputs;
  /** For each behavior, why its coverage is unknown, or an empty text. */
  readonly doubts: Readonly<Record<string, string>>;
}

export function parse(source: string): Parsed<Doubts> {
  const graph = parseBehaviorGraph(source);
  if (!graph.ok) return graph;
  const doubts = Object.entries(graph.value.fingerprints).map(([id, { coverage, reason }]) => [
    id,
    coverage === 'unknown' ? (reason ?? 'not-run') : '',
  ]);
  return { ok: true, value: { inputs: graph.value.inputs, doubts: Object.fromEntries(doubts) } };
}
