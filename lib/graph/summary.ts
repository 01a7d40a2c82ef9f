import type { CodeGraph } from './code-graph.ts';

type Tag = 'internal' | 'external' | 'unresolved' | 'outside';

export interface Crossings {
  readonly alias: string;
  readonly path: string;
  /** How many edges lead under the root. Null if the backend did not look. */
  readonly crossings: number | null;
}

export interface GraphSummary {
  readonly backend: string;
  readonly files: number;
  readonly languages: Readonly<Record<string, number>>;
  readonly edges: Readonly<Record<Tag, number>>;
  readonly excluded_source: number;
  readonly outside_roots: readonly Crossings[];
}

export function crossings({ backend, files, outside }: CodeGraph): Crossings[] {
  return outside.map(({ alias, path }) => {
    const tag = `outside:${alias}/`;
    const edges = [...files.values()].flatMap((node) => node.imports.filter(({ to }) => `${to}/`.startsWith(tag)));
    return { alias, path, crossings: backend.looksOutside ? edges.length : null };
  });
}

export function summarize(graph: CodeGraph): GraphSummary {
  const languages: Record<string, number> = {};
  const edges = { internal: 0, external: 0, unresolved: 0, outside: 0 };
  for (const node of graph.files.values()) {
    languages[node.language] = (languages[node.language] ?? 0) + 1;
    for (const { to } of node.imports)
      edges[graph.files.has(to) ? 'internal' : (to.slice(0, to.indexOf(':')) as Tag)]++;
  }
  return {
    backend: graph.backend.name,
    files: graph.files.size,
    languages,
    edges,
    excluded_source: graph.excludedSources,
    outside_roots: crossings(graph),
  };
}
