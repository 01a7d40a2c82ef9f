import { TrothError } from '../lib/errors.ts';
import { blindSpots, type CodeGraph, describeBlindSpots, internalImports, loadGraph } from '../lib/graph/code-graph.ts';
import type { FileNode } from '../lib/graph/contract.ts';
import { edgeJson, GRAPH_FILE, removeGraph, saveGraph } from '../lib/graph/graph-file.ts';
import { impactOf, impactOfChange } from '../lib/graph/impact.ts';
import { summarize } from '../lib/graph/summary.ts';
import { didYouMean } from '../lib/output/closest.ts';
import { count, lines } from '../lib/output/words.ts';
import type { Project } from '../lib/project.ts';
import { openChange } from '../lib/store/change.ts';
import { type Command, type Result, verb } from './support/cli/command.ts';

const FILE = { file: { type: 'path', positional: true, required: true, help: 'a source file' } } as const;

const currentGraph = async (project: Project): Promise<CodeGraph> => loadGraph(project, await project.workTree());

function answer(graph: CodeGraph, data: object, text: string): Result {
  const spots = blindSpots(graph);
  return { data: { ...data, ...spots }, text, warnings: describeBlindSpots(spots) };
}

function nodeOf(graph: CodeGraph, file: string): FileNode {
  const node = graph.files.get(file);
  if (!node) throw new TrothError(`${file} is not in the graph${didYouMean(file, graph.files.keys())}`);
  return node;
}

function listing(heading: string, items: readonly string[]): string {
  return lines(
    `${heading} (${items.length})`,
    items.map((item) => `  ${item}`),
  );
}

async function build(project: Project): Promise<Result> {
  const graph = await currentGraph(project);
  saveGraph(project.root, graph);
  const summary = summarize(graph);
  const { internal, external, unresolved } = summary.edges;
  return answer(
    graph,
    summary,
    `${GRAPH_FILE}: ${count(summary.files, 'file')}; ${internal} internal, ${external} external and ${unresolved} unresolved edges`,
  );
}

export default {
  summary: 'Who imports what, and the blast radius of a change',
  verbs: {
    build: verb({
      summary: 'Write the graph of the work tree to graph.json',
      example: 'troth code-graph build',
      writes: true,
      options: {},
      run: build,
    }),
    update: verb({
      summary: 'The same as build: both read only the files that changed',
      example: 'troth code-graph update',
      writes: true,
      options: {},
      run: build,
    }),
    query: verb({
      summary: "Show one file's exports, imports and dependents",
      example: 'troth code-graph query src/auth.ts',
      options: FILE,
      async run(project, { file }) {
        const graph = await currentGraph(project);
        const { language, exports, imports } = nodeOf(graph, file);
        const dependents = graph.dependents.get(file) ?? [];
        const text = lines(
          `${file} (${language})`,
          listing('Exports', exports),
          listing(
            'Imports',
            imports.map((edge) => edge.to),
          ),
          listing('Dependents', dependents),
        );
        return answer(graph, { file, language, exports, imports: imports.map(edgeJson), dependents }, text);
      },
    }),
    impact: verb({
      summary: 'List every file that a change can reach',
      example: 'troth code-graph impact src/auth.ts',
      options: {
        files: {
          type: 'paths',
          positional: true,
          value: 'FILE',
          help: 'the changed files (default: the uncommitted changes)',
        },
        base: { type: 'text', value: 'REV', help: 'take the files changed since this revision' },
      },
      async run(project, { files, base }) {
        if (files.length > 0 && base) throw new TrothError('give files or --base, not both');
        const change = files.length > 0 ? undefined : await openChange(project, { base });
        const graph = await loadGraph(project, change?.head ?? (await project.workTree()));
        const impact = change ? await impactOfChange(project, change) : impactOf([graph], files);
        const text = lines(
          listing('Changed', impact.input_files),
          listing('Direct dependents', impact.direct_dependents),
          listing('Transitive dependents', impact.transitive_dependents),
          impact.not_in_graph.length > 0 &&
            listing('Not in the graph, so their dependents are unknown', impact.not_in_graph),
        );
        return answer(graph, impact, text);
      },
    }),
    dependents: verb({
      summary: 'List the files that import a file',
      example: 'troth code-graph dependents src/auth.ts',
      options: FILE,
      async run(project, { file }) {
        const graph = await currentGraph(project);
        nodeOf(graph, file);
        const dependents = graph.dependents.get(file) ?? [];
        return answer(graph, { file, dependents }, lines(dependents));
      },
    }),
    dependencies: verb({
      summary: 'List the project files that a file imports',
      example: 'troth code-graph dependencies src/auth.ts',
      options: FILE,
      async run(project, { file }) {
        const graph = await currentGraph(project);
        const dependencies = internalImports(nodeOf(graph, file));
        return answer(graph, { file, dependencies }, lines(dependencies));
      },
    }),
    clear: verb({
      summary: 'Delete graph.json and the cache',
      example: 'troth code-graph clear',
      writes: true,
      options: {},
      async run(project) {
        removeGraph(project.root);
        project.cache.clear();
        return { data: { cleared: true }, text: 'Deleted graph.json and the cache.' };
      },
    }),
  },
} satisfies Command;
