import { BACKLOG_FILE, BEHAVIOR_FILE } from '../../records/generated.ts';
import { loadAllSpecs } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { type BehaviorGraph, buildBehaviorGraph, formatBehaviorGraph } from '../../runs/behavior-graph.ts';
import type { RunPolicy } from '../../runs/observe.ts';
import { formatBacklog } from '../status/backlog.ts';

/** Gives a file's content from a snapshot alone, or nothing when the project has no need of the file. */
type Generate = (project: Project, snapshot: Snapshot, graph: BehaviorGraph) => Promise<string | undefined>;

const GENERATORS: Readonly<Record<string, Generate>> = {
  async [BEHAVIOR_FILE](_project, snapshot, graph) {
    return graph.fingerprints.size > 0 || snapshot.files.has(BEHAVIOR_FILE) ? formatBehaviorGraph(graph) : undefined;
  },
  [BACKLOG_FILE]: formatBacklog,
};

export async function generateFiles(
  project: Project,
  snapshot: Snapshot,
  policy: RunPolicy,
): Promise<Map<string, string>> {
  await loadAllSpecs(project, snapshot);
  const graph = await buildBehaviorGraph(project, snapshot, policy);
  const files = new Map<string, string>();
  for (const [path, generate] of Object.entries(GENERATORS)) {
    const content = await generate(project, snapshot, graph);
    if (content !== undefined) files.set(path, content);
  }
  return files;
}
