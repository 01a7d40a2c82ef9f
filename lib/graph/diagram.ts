import { compareText, sortedUnique } from '../base/collections.ts';
import { folderOf, isWithin } from '../base/paths.ts';
import { walk } from '../base/walk.ts';
import { type CodeGraph, internalImports } from './code-graph.ts';

export interface Arrow {
  readonly from: string;
  readonly to: string;
  /** Between folders, how many pairs of files it stands for. */
  readonly edges?: number;
}

export interface Diagram {
  readonly nodes: readonly string[];
  /** The nodes that were asked about. */
  readonly focus: readonly string[];
  readonly arrows: readonly Arrow[];
}

/** Some files, and the edges among them. */
export function fileDiagram(graph: CodeGraph, focus: readonly string[], others: Iterable<string>): Diagram {
  const nodes = sortedUnique([...focus, ...others]);
  const shown = new Set(nodes);
  const arrows = nodes.flatMap((from) =>
    internalImports(graph.files.get(from)).flatMap((to) => (shown.has(to) ? [{ from, to }] : [])),
  );
  return { nodes, focus, arrows };
}

/** A file, with its dependents and its dependencies up to `depth` edges away. */
export function neighbourhood(graph: CodeGraph, file: string, depth: number): Diagram {
  const dependents = walk([file], (path) => graph.dependents.get(path) ?? [], depth);
  const dependencies = walk([file], (path) => internalImports(graph.files.get(path)), depth);
  return fileDiagram(graph, [file], [...dependents.keys(), ...dependencies.keys()]);
}

/** The edges among the folders under `root`. A folder more than `depth` levels down counts as its ancestor. */
export function folderDiagram(graph: CodeGraph, root: string, depth: number): Diagram {
  const levels = depth + (root === '' ? 0 : root.split('/').length);
  const groupOf = (path: string): string => folderOf(path).split('/', levels).join('/') || '.';
  const files = [...graph.files.keys()].filter((path) => isWithin(path, root));
  const arrows = new Map<string, Required<Arrow>>();
  for (const file of files) {
    const to = groupOf(file);
    for (const dependent of graph.dependents.get(file) ?? []) {
      const from = groupOf(dependent);
      const key = `${from}\0${to}`;
      if (from !== to && isWithin(dependent, root))
        arrows.set(key, { from, to, edges: (arrows.get(key)?.edges ?? 0) + 1 });
    }
  }
  const sorted = [...arrows.values()].sort((a, b) => compareText(a.from, b.from) || compareText(a.to, b.to));
  return { nodes: sortedUnique(files.map(groupOf)), focus: [], arrows: sorted };
}

export function toMermaid({ nodes, focus, arrows }: Diagram): string {
  const ids = new Map(nodes.map((node, number) => [node, `n${number}`]));
  // Mermaid reads entities, HTML and Markdown in a label.
  const label = (node: string): string =>
    node.replace(/[^\p{L}\p{N} ./@-]/gu, (character) => `#${character.codePointAt(0)};`);
  return [
    'flowchart LR',
    ...nodes.map((node) => `  ${ids.get(node)}["${label(node)}"]`),
    ...arrows.map(({ from, to, edges }) => `  ${ids.get(from)} -->${edges ? `|${edges}|` : ''} ${ids.get(to)}`),
    ...focus.map((node) => `  style ${ids.get(node)} stroke-width:3px`),
  ].join('\n');
}

export function toDot({ nodes, focus, arrows }: Diagram): string {
  const quoted = (node: string): string => JSON.stringify(node.replaceAll('&', '&amp;'));
  const focused = new Set(focus);
  return [
    'digraph troth {',
    '  rankdir=LR;',
    '  node [shape=box];',
    ...nodes.map((node) => `  ${quoted(node)}${focused.has(node) ? ' [penwidth=3]' : ''};`),
    ...arrows.map(({ from, to, edges }) => `  ${quoted(from)} -> ${quoted(to)}${edges ? ` [label=${edges}]` : ''};`),
    '}',
  ].join('\n');
}
