import { count } from '../base/output/words.ts';
import { type CodeGraph, isBlind } from './code-graph.ts';

export interface ProjectShape {
  readonly shape: 'greenfield' | 'brownfield' | 'unknown';
  readonly reason: string;
  readonly files: number;
  /** Pairs of files of which one depends on the other. */
  readonly internal_edges: number;
}

/** A scaffold has files too, so what marks a grown project is that its files use each other. */
export function shapeOf(graph: CodeGraph): ProjectShape {
  let edges = 0;
  for (const dependents of graph.dependents.values()) edges += dependents.length;
  const files = graph.files.size;
  const found = (shape: ProjectShape['shape'], reason: string): ProjectShape => ({
    shape,
    reason,
    files,
    internal_edges: edges,
  });
  const unread = graph.unmapped.files + graph.unread.length;
  if (edges > 0) return found('brownfield', `${count(edges, 'internal edge')} among ${count(files, 'file')}`);
  if (unread > 0) return found('unknown', `no internal edge was found, but ${count(unread, 'file')} could not be read`);
  if (isBlind(graph)) return found('unknown', 'all of its source is excluded from the graph');
  return found('greenfield', `no internal edge among ${count(files, 'source file')}`);
}
