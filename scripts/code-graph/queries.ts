import { TrothError } from '../../lib/base/errors.ts';
import { didYouMean } from '../../lib/base/output/closest.ts';
import { count, lines, table } from '../../lib/base/output/words.ts';
import { isWithin } from '../../lib/base/paths.ts';
import { chainBetween, type Link } from '../../lib/graph/chain.ts';
import {
  blindSpots,
  type CodeGraph,
  describeBlindSpots,
  internalImports,
  loadBareGraph,
  loadGraph,
} from '../../lib/graph/code-graph.ts';
import { fileDiagram, folderDiagram, neighbourhood } from '../../lib/graph/diagram.ts';
import { edgeJson } from '../../lib/graph/graph-file.ts';
import type { Edge, FileNode } from '../../lib/languages/contract.ts';
import { CHANGED_FILES, openImpact } from '../support/changed-files.ts';
import { type Result, verb } from '../support/cli/command.ts';
import { answer, currentGraph, DIAGRAM_FORMATS, FOLDER_DEPTH } from './answer.ts';

const FILE = { type: 'path', positional: true, required: true, help: 'a source file' } as const;

function nodeOf(graph: CodeGraph, file: string): FileNode {
  const node = graph.files.get(file);
  if (node) return node;
  const reasons = describeBlindSpots({ ...blindSpots(graph), unread: [] });
  throw new TrothError(
    `${file || '.'} is not in the graph${didYouMean(file, graph.files.keys())}`,
    reasons.join('\n  ') || undefined,
  );
}

function listing(heading: string, items: readonly string[]): string {
  return lines(
    `${heading} (${items.length})`,
    items.map((item) => `  ${item}`),
  );
}

function remarks({ provenance, typeOnly }: Edge): string {
  const words = [...(provenance === 'inferred' ? ['inferred'] : []), ...(typeOnly ? ['types only'] : [])];
  return words.length > 0 ? `  (${words.join(', ')})` : '';
}

function describeFile(graph: CodeGraph, file: string, depth: number): Result {
  const { language, exports, imports } = nodeOf(graph, file);
  const dependents = graph.dependents.get(file) ?? [];
  const text = lines(
    `${file} (${language})`,
    listing('Exports', exports),
    listing('Imports', [...new Set(imports.map((edge) => edge.to + remarks(edge)))]),
    listing('Dependents', dependents),
  );
  const data = { file, language, exports, imports: imports.map(edgeJson), dependents };
  return answer(graph, data, text, () => neighbourhood(graph, file, depth));
}

function describeFolder(graph: CodeGraph, folder: string, depth: number): Result {
  const diagram = folderDiagram(graph, folder, depth);
  const rows = diagram.arrows.map(({ from, to, edges = 0 }) => [from, '->', to, count(edges, 'edge')]);
  const text =
    rows.length > 0
      ? table(rows)
      : `No edge leads from one folder to another (${count(diagram.nodes.length, 'folder')}).`;
  return answer(graph, { folder: folder || '.', folders: diagram.nodes, edges: diagram.arrows }, text, () => diagram);
}

export const query = verb({
  summary: "Show a file's exports, imports and dependents, or the edges between folders",
  example: 'troth code-graph query src/auth.ts',
  options: {
    file: {
      type: 'path',
      positional: true,
      value: 'PATH',
      help: 'a source file or a folder (default: the whole project)',
    },
    depth: {
      type: 'number',
      value: 'N',
      help: `edges to draw around a file (default: 1), or levels of folders (default: ${FOLDER_DEPTH})`,
    },
  },
  formats: DIAGRAM_FORMATS,
  async run(project, { file = '', depth }) {
    if (depth !== undefined && !(Number.isInteger(depth) && depth > 0))
      throw new TrothError('--depth must be a whole number above 0');
    const graph = await currentGraph(project);
    const isFolder =
      file === '' || (!graph.files.has(file) && [...graph.files.keys()].some((path) => isWithin(path, file)));
    return isFolder ? describeFolder(graph, file, depth ?? FOLDER_DEPTH) : describeFile(graph, file, depth ?? 1);
  },
});

export const impact = verb({
  summary: 'List every file that a change can reach',
  example: 'troth code-graph impact src/auth.ts',
  options: CHANGED_FILES,
  formats: DIAGRAM_FORMATS,
  async run(project, input) {
    const { snapshot, impact: found } = await openImpact(project, input, loadBareGraph);
    const text = lines(
      listing('Changed', found.input_files),
      listing('Direct dependents', found.direct_dependents),
      listing('Transitive dependents', found.transitive_dependents),
      found.not_in_graph.length > 0 && listing('Not in the graph, so their dependents are unknown', found.not_in_graph),
    );
    return answer(await loadBareGraph(project, snapshot), found, text, async () =>
      fileDiagram(await loadGraph(project, snapshot), found.input_files, found.all_affected),
    );
  },
});

export const dependents = verb({
  summary: 'List the files that import a file',
  example: 'troth code-graph dependents src/auth.ts',
  options: { file: FILE },
  formats: DIAGRAM_FORMATS,
  async run(project, { file }) {
    const graph = await currentGraph(project);
    nodeOf(graph, file);
    const found = graph.dependents.get(file) ?? [];
    return answer(graph, { file, dependents: found }, lines(found), () => fileDiagram(graph, [file], found));
  },
});

export const dependencies = verb({
  summary: 'List the project files that a file imports',
  example: 'troth code-graph dependencies src/auth.ts',
  options: { file: FILE },
  formats: DIAGRAM_FORMATS,
  async run(project, { file }) {
    const graph = await currentGraph(project);
    const found = internalImports(nodeOf(graph, file));
    return answer(graph, { file, dependencies: found }, lines(found), () => fileDiagram(graph, [file], found));
  },
});

function describeChain(chain: readonly Link[]): string {
  return table(
    chain.map((link) => [`${link.from}:${link.line}`, link.kind.replace('_', '-'), link.to + remarks(link)]),
    '  ',
  );
}

export const why = verb({
  summary: 'Show the chain of imports by which one file depends on another',
  example: 'troth code-graph why src/app.ts src/db.ts',
  options: {
    from: { ...FILE, value: 'FROM', help: 'the file that depends' },
    to: { ...FILE, value: 'TO', help: 'the file that it depends on' },
  },
  formats: DIAGRAM_FORMATS,
  async run(project, { from, to }) {
    if (from === to) throw new TrothError('give two different files');
    const graph = await currentGraph(project);
    for (const file of [from, to]) nodeOf(graph, file);
    const chain = chainBetween(graph, from, to);
    const depends = chain.length > 0;
    const reverse = depends ? [] : chainBetween(graph, to, from);
    const text = depends
      ? lines(`${from} depends on ${to}:`, describeChain(chain))
      : lines(
          `${from} does not depend on ${to}.`,
          reverse.length > 0 && [`But ${to} depends on it:`, describeChain(reverse)],
        );
    const data = { from, to, depends, chain: chain.map((link) => ({ from: link.from, ...edgeJson(link) })) };
    return answer(graph, data, text, () =>
      fileDiagram(
        graph,
        [from, to],
        [...chain, ...reverse].map((link) => link.to),
      ),
    );
  },
});
