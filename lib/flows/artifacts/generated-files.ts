import { BACKLOG_FILE, BEHAVIOR_FILE } from '../../records/generated.ts';
import { loadAllSpecs } from '../../records/specs.ts';
import { isOnTrunk } from '../../repo/git/trunk.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { buildBehaviorGraph } from '../../runs/behavior-graph.ts';
import type { RunPolicy } from '../../runs/observe.ts';
import { formatBacklog } from '../status/backlog.ts';
import { behaviorFiles, type Generated } from './behavior-files.ts';

/** A file that the project has no need of is left out. The backlog is the trunk's, so that branches do not conflict in it. */
export async function generateFiles(project: Project, snapshot: Snapshot, policy: RunPolicy): Promise<Generated> {
  await loadAllSpecs(project, snapshot);
  const graph = await buildBehaviorGraph(project, snapshot, policy);
  const isNeeded = graph.fingerprints.size > 0 || snapshot.files.has(BEHAVIOR_FILE);
  const files: Generated = isNeeded ? await behaviorFiles(project, snapshot, graph) : new Map();
  const backlog = await formatBacklog(project, snapshot, graph);
  return backlog !== undefined && isOnTrunk(project.repository) ? files.set(BACKLOG_FILE, backlog) : files;
}
