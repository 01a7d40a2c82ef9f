import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Routes } from '../../../schemas/knowledge-routes.ts';
import { append } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { pathFrom } from '../../base/paths.ts';
import { readRecord } from '../../repo/derive.ts';
import { fileSnapshot } from '../../repo/disk-snapshot.ts';
import type { Project } from '../../repo/project.ts';
import { isLoadable, isSession, type Knowledge } from './compile.ts';
import { ROUTE_HOMES } from './layout.ts';
import type { Place } from './place.ts';

/** Which nodes a path or a symbol makes required. */
export type RouteIndex = Routes & { readonly file: string };

function findRoutesFile({ root, folder }: Place): string | undefined {
  return ROUTE_HOMES.map((name) => join(root, folder, name)).find((path) => existsSync(path));
}

/** The named index, else the first in its usual places, else nothing. */
export async function readRoutes(project: Project, place: Place, named?: string): Promise<RouteIndex | undefined> {
  const path = named ?? findRoutesFile(place);
  if (!path) return undefined;
  const file = pathFrom(project.root, path);
  const routes = await readRecord(project, fileSnapshot(path, file), 'knowledge-routes', file);
  if (!routes) throw new TrothError(`there is no route index at ${file}`);
  return { ...routes, file };
}

/** The reasons for each node that a matching path or symbol requires. */
export function routedNodes(
  routes: Routes,
  isPath: (path: string) => boolean,
  isSymbol: (symbol: string) => boolean,
): Map<string, string[]> {
  const reasons = new Map<string, string[]>();
  for (const [table, matches] of [
    [routes.by_path, isPath],
    [routes.by_symbol, isSymbol],
  ] as const) {
    for (const key of Object.keys(table).filter(matches).sort()) {
      for (const { node_id: id, reason } of table[key] ?? []) append(reasons, id, `route for ${key}: ${reason}`);
    }
  }
  return reasons;
}

export const everyRoutedNode = (routes: Routes): string[] => [...routedNodes(routes, Boolean, Boolean).keys()].sort();

/** Why a node cannot be handed over, if it cannot. */
export function whyUnavailable({ nodes }: Knowledge, id: string): string | undefined {
  const node = nodes.get(id);
  if (!node) return 'is not in the graph';
  if (isSession(node)) return 'is a session';
  return isLoadable(node) ? undefined : `is ${node.status}`;
}

export function brokenRoutes(knowledge: Knowledge, routes: RouteIndex): string[] {
  return everyRoutedNode(routes).flatMap((id) => {
    const cause = whyUnavailable(knowledge, id);
    return cause ? `a route requires ${id}, which ${cause}` : [];
  });
}
