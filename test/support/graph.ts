import { createRepo } from './repo.ts';

/** The graph that `code-graph build` saves. */
export async function builtGraph(folder) {
  await folder.ok('code-graph', 'build');
  return JSON.parse(folder.read('knowledge-base/.graph/graph.json'));
}

/** A file's targets, each once, with `~` before an inferred one and `:type` after one that is gone at run time. */
export function targetsOf(graph, file) {
  const written = graph.files[file].imports.map(
    (edge) => `${edge.provenance === 'inferred' ? '~' : ''}${edge.to}${edge.type_only ? ':type' : ''}`,
  );
  return [...new Set(written)];
}

/** Builds the graph of some files, and gives a function from a file to its targets. */
export async function targetsIn(files) {
  const graph = await builtGraph(createRepo(files));
  return (file) => targetsOf(graph, file);
}
