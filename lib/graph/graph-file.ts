import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { append, sortedUnique } from '../base/collections.ts';
import { KNOWLEDGE_BASE } from '../base/paths.ts';
import { type Edge, isInternal } from '../languages/contract.ts';
import { writeProjectFile } from '../repo/atomic-write.ts';
import { blindSpots, type CodeGraph } from './code-graph.ts';
import { crossings } from './summary.ts';

export const GRAPH_FOLDER = `${KNOWLEDGE_BASE}/.graph`;
export const GRAPH_FILE = `${GRAPH_FOLDER}/graph.json`;
const IGNORED = 'graph.json\ngraph.*.json\nclassifications.json\ndocs.json\n';

export function edgeJson({ to, kind, provenance, line, typeOnly }: Edge): object {
  return { to, kind, provenance, line, type_only: typeOnly || undefined };
}

function formatGraph(graph: CodeGraph): string {
  const incoming = new Map<string, object[]>();
  const paths = [...graph.files.keys()].sort();
  for (const from of paths) {
    for (const { to, kind, provenance } of graph.files.get(from)?.imports ?? [])
      if (isInternal(to)) append(incoming, to, { from, kind, provenance });
  }
  const { name, languages, relations } = graph.backend;
  const coverage = {
    languages: sortedUnique(languages.values()),
    extensions: [...languages.keys()].sort(),
    relations,
    incremental: true,
  };
  const files = paths.map((path) => {
    const { language, exports, imports = [] } = graph.files.get(path) ?? {};
    return `${JSON.stringify(path)}:${JSON.stringify({ language, exports, imports: imports.map(edgeJson), dependents: incoming.get(path) ?? [] })}`;
  });
  const substrate = JSON.stringify({ backend: name, coverage, outside_roots: crossings(graph), ...blindSpots(graph) });
  return `{"version":2,"substrate":${substrate},"files":{\n${files.join(',\n')}\n}}\n`;
}

/** Writes the graph for other programs to read. troth itself answers from the snapshot, so no answer is stale. */
export function saveGraph(root: string, graph: CodeGraph): void {
  const ignoreFile = `${GRAPH_FOLDER}/.gitignore`;
  if (!existsSync(join(root, ignoreFile))) writeProjectFile(root, ignoreFile, IGNORED);
  writeProjectFile(root, GRAPH_FILE, formatGraph(graph));
}

export function removeGraph(root: string): void {
  rmSync(join(root, GRAPH_FILE), { force: true });
}
