import type { CodeGraph } from './code-graph.ts';
import { isInternal } from './contract.ts';

export interface GraphSummary {
  readonly backend: string;
  readonly files: number;
  readonly languages: Readonly<Record<string, number>>;
  readonly edges: { readonly internal: number; readonly external: number; readonly unresolved: number };
}

export function summarize(graph: CodeGraph): GraphSummary {
  const languages: Record<string, number> = {};
  const edges = { internal: 0, external: 0, unresolved: 0 };
  for (const node of graph.files.values()) {
    languages[node.language] = (languages[node.language] ?? 0) + 1;
    for (const { to } of node.imports)
      edges[isInternal(to) ? 'internal' : to.startsWith('external:') ? 'external' : 'unresolved']++;
  }
  return { backend: graph.backend.name, files: graph.files.size, languages, edges };
}
