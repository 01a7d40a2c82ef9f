import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { memoize, sortedUnique } from '../base/collections.ts';
import { folderOf, foldersAbove, isWithin, nameOf, projectPath } from '../base/paths.ts';
import { askGit } from '../repo/git/git.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { Sighting, Trace } from '../runners/shared/trace.ts';
import { isFolder } from './uses.ts';

const MAX_PATH = 1024;

/** Gives the project paths that a path on disk stands for: its own, or a link's on the way and where that leads. */
export function pathFinder(project: Project, snapshot: Snapshot, root: string): (absolute: string) => string[] {
  const inProject = (absolute: string): string[] => {
    const path = projectPath(root, absolute) ?? projectPath(project.root, absolute);
    const isProbe = projectPath(join(project.bundle, 'probes'), absolute) !== undefined;
    return path === undefined || isProbe ? [] : [path];
  };
  return memoize((absolute: string) =>
    inProject(absolute).flatMap((path) => {
      const link = [path, ...foldersAbove(path)].find((candidate) => snapshot.links.has(candidate));
      if (link === undefined) return [path];
      const pattern = nameOf(path).startsWith('*') ? nameOf(path) : '';
      const onDisk = join(root, pattern ? folderOf(path) : path);
      return [link, ...(existsSync(onDisk) ? inProject(join(realpathSync(onDisk), pattern)) : [])];
    }),
  );
}

/**
 * Traces in project paths. What is not in the snapshot is dropped where it says nothing of the project: the tooling's
 * own searches, and what the tests wrote themselves.
 */
export function inProjectTerms(
  traces: readonly Trace[],
  snapshot: Snapshot,
  find: (path: string) => string[],
): Trace[] {
  const exists = (path: string): boolean =>
    snapshot.files.has(path) || snapshot.links.has(path) || isFolder(snapshot, path);
  const written = traces
    .flatMap((trace) => trace.flatMap(({ kind, what }) => (kind === 'write' ? find(what) : [])))
    .filter((path) => !exists(path));
  const isWritten = memoize((path: string) =>
    written.some((made) => (made.endsWith('*') ? path.startsWith(made.slice(0, -1)) : isWithin(path, made))),
  );
  const one = (path: string | undefined): string | undefined => path && find(path).at(-1);
  const convert = ({ kind, what, during, by, functions = {}, seconds, hasChecked, isChilds }: Sighting): Sighting[] => {
    const about = { kind, during: one(during), by: one(by), isChilds };
    if (kind === 'write' || kind === 'packages') return [];
    if (kind === 'unobserved' || (kind === 'text' && what === '')) return [{ ...about, what }];
    // Such a test runs on any change to a tracked file anyway.
    if (kind === 'named') return find(what).some(exists) ? [] : convert({ kind: 'read', what, during, by });
    if (kind === 'ran') {
      const own = Object.entries(functions).map(([path, numbers]) => [one(path) ?? '', numbers] as const);
      return [
        {
          ...about,
          what,
          seconds,
          hasChecked,
          functions: Object.fromEntries(own.filter(([path]) => snapshot.files.has(path))),
        },
      ];
    }
    // A test may look for a path that no file system could hold.
    if (what.length > MAX_PATH) return [];
    const isTreeOfFile = (path: string): boolean => nameOf(path) === '**' && snapshot.files.has(folderOf(path));
    return find(what)
      .filter((path) => path !== '' && !isTreeOfFile(path))
      .filter((path) => exists(path) || (!isWritten(path) && (kind === 'read' || existsSync(what))))
      .map((path) => ({ ...about, what: path }));
  };
  return traces.map((trace) => trace.flatMap(convert));
}

/** Those of the uses that git ignores, such as `.env` or build output. They are on one machine only. */
export function ignoredAmong({ repository }: Project, snapshot: Snapshot, uses: readonly string[]): Set<string> {
  const strangers = sortedUnique(uses).filter((use) => {
    const path = nameOf(use).startsWith('*') ? folderOf(use) : use;
    return !snapshot.files.has(path) && !snapshot.links.has(path) && !isFolder(snapshot, path);
  });
  const isBeyondLink = (use: string): boolean =>
    foldersAbove(use).some((folder) => {
      const onDisk = join(repository?.cwd ?? '', folder);
      return existsSync(onDisk) && realpathSync(onDisk) !== onDisk;
    });
  // git refuses to say anything of a path that leads through a link.
  const [linked, plain] = [strangers.filter(isBeyondLink), strangers.filter((use) => !isBeyondLink(use))];
  if (!repository || plain.length === 0) return new Set(repository ? linked : []);
  const options = { input: plain.map((use) => `./${use}\0`).join(''), env: { GIT_LITERAL_PATHSPECS: '0' } };
  const listed = askGit(repository, ['check-ignore', '--no-index', '--stdin', '-z'], options) ?? '';
  return new Set([
    ...linked,
    ...listed
      .split('\0')
      .filter(Boolean)
      .map((path) => path.slice(2)),
  ]);
}
