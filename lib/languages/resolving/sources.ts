import { countBefore, groupBy, memoize, once } from '../../base/collections.ts';
import { withLineFeeds } from '../../base/line-ends.ts';
import { folderOf } from '../../base/paths.ts';
import { derive } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { Surroundings } from '../contract.ts';
import { followLinks, readLinks } from './links.ts';
import { outsideTag } from './outside.ts';

/** A kind of configuration file. `parse` gives null for a text that is not `expected`. */
export interface ConfigFormat<T> {
  readonly shelf: string;
  readonly expected: string;
  parse(text: string): T | null;
}

/** A snapshot as resolvers see it. They read content only through `config`, which is how the graph knows when it is stale. */
export interface Sources extends Surroundings {
  readonly project: Project;
  readonly snapshot: Snapshot;
  /** The edge target for a path that is a file: itself, where its links lead, or an `outside:` tag. */
  find(path: string): string | undefined;
  /** The `outside:` tag of a folder under a declared root. */
  outsideFolder(path: string): string | undefined;
  isFolder(path: string): boolean;
  /** The sorted files at any depth of a folder. */
  filesUnder(folder: string): readonly string[];
  /** The sorted files directly in a folder. */
  filesIn(folder: string): readonly string[];
  /** The covered files with this name, sorted. */
  named(name: string): readonly string[];
  config<T>(path: string, format: ConfigFormat<T>): T | undefined;
}

export function openSources(project: Project, snapshot: Snapshot, surroundings: Surroundings): Sources {
  const { covers, outside, consulted } = surroundings;
  const links = readLinks(project, snapshot);
  const sorted = once(() => [...snapshot.files.keys()].sort());
  const byFolder = once(() => groupBy(sorted(), folderOf));
  const placeOf = (path: string): number => countBefore(sorted(), (each) => each < path);
  // "0" is the character after "/".
  const range = (folder: string): [number, number] =>
    folder === '' ? [0, sorted().length] : [placeOf(`${folder}/`), placeOf(`${folder}0`)];
  const outsideFile = memoize((path: string) => outsideTag(project.root, outside, path, 'file'));
  const outsideFolder = memoize((path: string) => outsideTag(project.root, outside, path, 'folder'));

  return {
    ...surroundings,
    project,
    snapshot,
    outsideFolder,
    find(path) {
      if (snapshot.files.has(path)) return path;
      if (outside.length > 0 && path.startsWith('../')) return outsideFile(path);
      if (links.inside.size === 0) return undefined;
      const real = followLinks(links, path);
      return snapshot.files.has(real) ? real : undefined;
    },
    isFolder: memoize((path) => {
      const [start, end] = range(followLinks(links, path));
      return start < end || outsideFolder(path) !== undefined;
    }),
    filesUnder: (folder) => sorted().slice(...range(folder)),
    filesIn: (folder) => byFolder().get(folder) ?? [],
    named: memoize((name) => {
      const ending = `/${name}`;
      const found: string[] = [];
      for (const path of snapshot.files.keys())
        if ((path.endsWith(ending) || path === name) && covers(path)) found.push(path);
      return found.sort();
    }),
    config(path, format) {
      if (!snapshot.files.has(path)) return undefined;
      const value = derive(project.cache, snapshot, format.shelf, [path], (text) =>
        format.parse(withLineFeeds(text)),
      ).get(path);
      consulted(
        path,
        value === null ? `it is not ${format.expected}, so imports that rest on it may not resolve` : undefined,
      );
      return value ?? undefined;
    },
  };
}
