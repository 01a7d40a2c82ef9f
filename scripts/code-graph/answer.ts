import { count } from '../../lib/base/output/words.ts';
import {
  type BareGraph,
  blindSpots,
  type CodeGraph,
  describeBlindSpots,
  isBlind,
  loadGraph,
} from '../../lib/graph/code-graph.ts';
import { type Diagram, toDot, toMermaid } from '../../lib/graph/diagram.ts';
import type { Project } from '../../lib/repo/project.ts';
import type { Result } from '../support/cli/command.ts';

export const DIAGRAM_FORMATS = ['mermaid', 'dot'];
export const FOLDER_DEPTH = 2;

export async function currentGraph(project: Project): Promise<CodeGraph> {
  return loadGraph(project, await project.workTree());
}

function describeEmptyGraph({ excludedSources, fallback, unmapped }: BareGraph): string {
  if (unmapped.files === 0)
    return `the graph is empty: .trothignore or the directories setting excludes ${count(excludedSources, 'source file')}`;
  return `the graph is empty: this backend reads none of the project's source${fallback ? '' : '\n  For more languages:  troth code-graph use tree-sitter'}`;
}

/** An answer from the graph, with what it may be missing. */
export function answer(
  graph: BareGraph,
  data: object,
  text: string,
  diagram: () => Diagram | Promise<Diagram>,
): Result {
  const spots = blindSpots(graph);
  return {
    data: { ...data, backend: graph.backend.name, ...spots },
    text,
    exit: isBlind(graph) ? 2 : 0,
    warnings: [...describeBlindSpots(spots), ...(isBlind(graph) ? [describeEmptyGraph(graph)] : [])],
    formats: { mermaid: async () => toMermaid(await diagram()), dot: async () => toDot(await diagram()) },
  };
}
