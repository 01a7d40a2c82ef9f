import { sortedUnique } from '../../../base/collections.ts';
import { markdownFence } from '../../../base/output/markdown.ts';
import { folderOf } from '../../../base/paths.ts';
import { internalImports } from '../../../graph/code-graph.ts';
import { toMermaid } from '../../../graph/diagram.ts';
import type { Facts } from './facts.ts';

const MAX_MODULES = 18;
const MAX_DEPTH = 8;

/** The deepest grouping of files into folders that still fits on a page. */
function moduleFinder(files: readonly string[]): (path: string) => string {
  const atDepth = (depth: number) => (path: string) => folderOf(path).split('/').slice(0, depth).join('/') || '.';
  let depth = 1;
  while (depth < MAX_DEPTH && new Set(files.map(atDepth(depth + 1))).size <= MAX_MODULES) depth++;
  if (new Set(files.map(atDepth(depth))).size > 1) return atDepth(depth);
  return files.length <= MAX_MODULES ? (path) => path : atDepth(depth + 1);
}

/** Which modules import which, in Mermaid. */
export function moduleMap({ graph, sources }: Facts): string | undefined {
  const moduleOf = moduleFinder([...sources.keys()]);
  const links = [...sources.keys()].flatMap((file) =>
    internalImports(graph.files.get(file))
      .filter((to) => sources.has(to))
      .map((to) => [moduleOf(file), moduleOf(to)] as const),
  );
  const between = links.filter(([from, to]) => from !== to);
  if (between.length === 0) return undefined;
  const arrows = sortedUnique(between.map((pair) => pair.join('\0'))).map((key) => {
    const [from = '', to = ''] = key.split('\0');
    return { from, to };
  });
  return markdownFence([toMermaid({ nodes: sortedUnique(between.flat()), focus: [], arrows })], 'mermaid');
}
