import { isWithin, KNOWLEDGE_BASE } from '../../base/paths.ts';
import type { Snapshot } from '../../repo/snapshot.ts';

// Every hook loads this file, and the rest of the skill only for a project that has knowledge.

export const LAYOUT = {
  graph: 'graph/graph.json',
  overlay: 'graph/local_state.yaml',
  config: 'graph/propagation_config.yaml',
  local: 'local-nodes',
  mirror: 'code-mirror',
  loadouts: 'loadouts',
  manifests: 'resolution-manifests',
} as const;

export const ROUTE_HOMES = ['task-routes.yaml', 'task-routes.yml', 'task-routes.json', 'generated/failure_routes.json'];

/** Where a project's knowledge may lie. The first that is there counts. */
export const FOLDERS = ['.knowledge', 'knowledge', `${KNOWLEDGE_BASE}/knowledge`] as const;

/** What tells AKMS's `knowledge/` from a folder of some other kind. */
export const MARKS = [...Object.values(LAYOUT), ...ROUTE_HOMES].flatMap((mark) => [
  mark,
  mark.replace(/\.yaml$/, '.yml'),
]);

/** The knowledge folder of a snapshot, if it has one. */
export function folderIn({ files }: Snapshot): string | undefined {
  const [hidden, plain, own] = FOLDERS;
  let found: string | undefined;
  for (const path of files.keys()) {
    if (!path.includes('knowledge/')) continue;
    if (isWithin(path, hidden)) return hidden;
    if (isWithin(path, plain) && MARKS.some((mark) => isWithin(path, `${plain}/${mark}`))) found = plain;
    else if (isWithin(path, own)) found ??= own;
  }
  return found;
}

export function routesFileIn({ files }: Snapshot, folder: string): string | undefined {
  return ROUTE_HOMES.map((name) => `${folder}/${name}`).find((path) => files.has(path));
}

/** The files of a snapshot that may name other files: its route index and its local nodes. */
export function filesNamingPaths(snapshot: Snapshot): string[] {
  const folder = folderIn(snapshot);
  if (!folder) return [];
  const routes = routesFileIn(snapshot, folder);
  const nodes = [...snapshot.files.keys()].filter((path) => isWithin(path, `${folder}/${LAYOUT.local}`));
  return routes ? [routes, ...nodes] : nodes;
}
