import {
  BEHAVIOR_FILE,
  type BehaviorGraph,
  buildBehaviorGraph,
  formatBehaviorGraph,
} from '../behaviors/behavior-graph.ts';
import type { RunPolicy } from '../behaviors/run/observe.ts';
import { loadAllSpecs } from '../behaviors/specs.ts';
import type { Project } from '../project.ts';
import { BACKLOG_FILE, formatBacklog } from '../status/backlog.ts';
import type { Snapshot } from '../store/snapshot.ts';

/** Gives a file's content from a snapshot alone, or nothing when the project has no need of the file. */
type Generate = (project: Project, snapshot: Snapshot, graph: BehaviorGraph) => Promise<string | undefined>;

/** The only paths that a hook's artifact commit may touch. */
export const GENERATED_FILES: Readonly<Record<string, Generate>> = {
  async [BEHAVIOR_FILE](_project, snapshot, graph) {
    return graph.fingerprints.size > 0 || snapshot.files.has(BEHAVIOR_FILE) ? formatBehaviorGraph(graph) : undefined;
  },
  [BACKLOG_FILE]: formatBacklog,
};

/** Whether a path, from the project or from any folder above it, is a generated file. */
export function isGenerated(path: string): boolean {
  return Object.keys(GENERATED_FILES).some((generated) => `/${path}`.endsWith(`/${generated}`));
}

export async function generateFiles(
  project: Project,
  snapshot: Snapshot,
  policy: RunPolicy,
): Promise<Map<string, string>> {
  await loadAllSpecs(project, snapshot);
  const graph = await buildBehaviorGraph(project, snapshot, policy);
  const files = new Map<string, string>();
  for (const [path, generate] of Object.entries(GENERATED_FILES)) {
    const content = await generate(project, snapshot, graph);
    if (content !== undefined) files.set(path, content);
  }
  return files;
}
