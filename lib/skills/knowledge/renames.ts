import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Routes } from '../../../schemas/knowledge-routes.ts';
import { sortedUnique } from '../../base/collections.ts';
import { openChange } from '../../repo/change.ts';
import { collectRecords } from '../../repo/derive.ts';
import { git } from '../../repo/git/git.ts';
import { diffRenames, findRenames } from '../../repo/git/renames.ts';
import { findCommit } from '../../repo/git/repository.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { readForEdit, type Snapshot } from '../../repo/snapshot.ts';
import { committedSources } from './committed.ts';
import { routesFileIn } from './layout.ts';

// A route names a file, and so may a node's tag. Both follow it when it moves.

export type Renames = ReadonlyMap<string, string>;

export const isPathTag = (tag: string): boolean => /\/|\.[A-Za-z]\w*$/.test(tag);

function renamedBy(project: Project, commit: string): Renames {
  const repository = requireRepository(project);
  const [shelf, key] = [project.cache.shelf<[string, string][]>('commit-renames'), `${commit}${repository.prefix}`];
  const known = shelf.get(key);
  if (known) return new Map(known);
  const parent = findCommit(repository, `${commit}^`);
  const found = parent ? diffRenames(repository, [parent, commit]) : [];
  if (parent) shelf.set(key, found);
  return new Map(found);
}

/** Where a path that a commit lacks has gone, through any number of moves in its history. */
function followHistory(project: Project, commit: string, path: string, exists: (path: string) => boolean) {
  const seen = new Set<string>();
  let now: string | undefined = path;
  while (now !== undefined && !exists(now) && !seen.has(now)) {
    seen.add(now);
    const last = git(requireRepository(project), ['rev-list', '-1', commit, '--', now]);
    now = last ? renamedBy(project, last).get(now) : undefined;
  }
  return now !== undefined && exists(now) ? now : undefined;
}

/** Where those of some paths that the work tree lacks have gone, whether or not the move is committed. */
export async function findMoved(project: Project, workTree: Snapshot, paths: readonly string[]): Promise<Renames> {
  const missing = sortedUnique(paths.filter((path) => !workTree.files.has(path)));
  if (missing.length === 0 || !project.repository) return new Map();
  const change = await openChange(project);
  const { commit, files } = change.base;
  const uncommitted = findRenames(project.repository, change);
  return new Map(
    missing.flatMap((path): [string, string][] => {
      const atHead = commit && followHistory(project, commit, path, (each) => files.has(each));
      const now = atHead && (uncommitted.get(atHead) ?? atHead);
      return now && workTree.files.has(now) ? [[path, now]] : [];
    }),
  );
}

/** The routes, with those of each moved file also under its new path. */
export async function followRoutes<T extends Routes>(project: Project, routes: T): Promise<T> {
  const missing = Object.keys(routes.by_path).filter((path) => !existsSync(join(project.root, path)));
  if (missing.length === 0 || !project.repository) return routes;
  const byPath = new Map(Object.entries(routes.by_path));
  for (const [from, to] of await findMoved(project, await project.workTree(), missing))
    byPath.set(to, [...(byPath.get(to) ?? []), ...(byPath.get(from) ?? [])]);
  return { ...routes, by_path: Object.fromEntries(byPath) };
}

/** The route index and the nodes of a commit that name a moved file, with that name mended. */
export async function mendedKnowledge(
  project: Project,
  snapshot: Snapshot,
  folder: string,
  reach: 'commit' | 'history',
): Promise<Map<string, string>> {
  const commit = snapshot.commit as string;
  const exists = (path: string): boolean => snapshot.files.has(path);
  const index = routesFileIn(snapshot, folder);
  const [routes] = (await collectRecords(project, snapshot, 'knowledge-routes', index ? [index] : [])).records;
  const { local } = await committedSources(project, snapshot, folder);
  const named = [...local.records].map(([file, { tags }]): [string, string[]] => [file, tags.filter(isPathTag)]);
  if (routes) named.push([routes.file, Object.keys(routes.by_path)]);

  const moved = new Map<string, string>();
  for (const path of new Set(named.flatMap(([, paths]) => paths.filter((each) => !exists(each))))) {
    const now =
      reach === 'commit' ? renamedBy(project, commit).get(path) : followHistory(project, commit, path, exists);
    if (now) moved.set(path, now);
  }
  const mended = new Map<string, string>();
  for (const [file, paths] of named) {
    if (!paths.some((path) => moved.has(path))) continue;
    const rename =
      file === index
        ? (await project.schemas['knowledge-routes']()).renameRoutes
        : (await project.schemas['knowledge-node']()).renameTags;
    const before = readForEdit(snapshot, file);
    const after = rename(before, moved);
    if (after !== before) mended.set(file, after);
  }
  return mended;
}
