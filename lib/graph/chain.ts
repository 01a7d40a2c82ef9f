import { trail, walk } from '../base/walk.ts';
import type { Edge } from '../languages/contract.ts';
import { type CodeGraph, internalImports } from './code-graph.ts';

export interface Link extends Edge {
  readonly from: string;
}

/** A statement that runs explains more than one that names a type, and either more than a convention. */
function weakness({ provenance, typeOnly }: Edge): number {
  return (provenance === 'inferred' ? 2 : 0) + (typeOnly ? 1 : 0);
}

/** A shortest way in which one file depends on another. Empty if it does not. */
export function chainBetween(graph: CodeGraph, start: string, end: string): Link[] {
  const reached = walk([start], (path) => internalImports(graph.files.get(path)));
  const files = reached.has(end) ? trail(reached, end) : [];
  return files.slice(0, -1).map((from, step) => {
    const edges = (graph.files.get(from)?.imports ?? []).filter(({ to }) => to === files[step + 1]);
    return { from, ...(edges.sort((a, b) => weakness(a) - weakness(b))[0] as Edge) };
  });
}
