import { groupBy } from '../../base/collections.ts';
import { GRAPH_FOLDER } from '../../graph/graph-file.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import type { DocGraph } from './doc-graph.ts';

export const DOCS_FILE = `${GRAPH_FOLDER}/docs.json`;

export function countEdges(graph: DocGraph): number {
  return graph.sections.reduce((sum, section) => sum + section.edges.length + section.named.length, 0);
}

/** Writes the graph for other programs to read, in freya's shape. */
export function saveDocGraph(root: string, graph: DocGraph): void {
  const docs = [...groupBy(graph.sections, (section) => section.file)].map(([file, sections]) => [
    file,
    {
      sections: sections.map(({ title, slug, level, line, edges, named }) => ({
        title,
        slug,
        level,
        start_line: line,
        edges: [
          ...edges,
          ...named.map(({ form, ...link }) => ({
            ...link,
            via: 'name',
            provenance: form === 'code' ? 'inferred' : 'extracted',
          })),
        ],
      })),
    },
  ]);
  const header = { version: 1, producer: 'troth', docs_scanned: graph.files.length, edges: countEdges(graph) };
  writeProjectFile(
    root,
    DOCS_FILE,
    `${JSON.stringify({ ...header, ambiguous_citations: graph.ambiguous, docs: Object.fromEntries(docs) }, null, 2)}\n`,
  );
}
