import { groupBy } from '../../base/collections.ts';
import { folderOf, foldersAbove, joinPath, nameOf } from '../../base/paths.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { Target } from './declaration.ts';

/** The ways in which languages look a file up. Each gives nothing when there is no such file. */
export interface FileIndex {
  named(name: string): readonly string[];
  /** The first of these paths that exists, from the folder of `from`. */
  beside(from: string, ...paths: string[]): Target[] | undefined;
  /** For a search path that only a build knows: the files nearest to `from` that end in `path` under an accepted root. */
  search(from: string, path: string, isRoot?: (folder: string) => boolean): Target[] | undefined;
}

/** The paths that share the most folders with `from`. */
export function nearest(from: string, paths: readonly string[]): readonly string[] {
  if (paths.length < 2) return paths;
  for (const folder of foldersAbove(from)) {
    const within = paths.filter((path) => path.startsWith(`${folder}/`));
    if (within.length > 0) return within;
  }
  return paths;
}

export const external = (name: string): Target[] => [{ to: `external:${name}` }];
export const unresolved = (specifier: string): Target[] => [{ to: `unresolved:${specifier}` }];

export function indexFiles(snapshot: Snapshot): FileIndex {
  const byName = groupBy([...snapshot.files.keys()].sort(), nameOf);
  const named = (name: string): readonly string[] => byName.get(name) ?? [];
  return {
    named,
    beside(from, ...paths) {
      const to = paths.map((path) => joinPath(folderOf(from), path)).find((path) => snapshot.files.has(path));
      return to === undefined ? undefined : [{ to }];
    },
    search(from, path, isRoot = () => true) {
      const ending = joinPath(path);
      const found = named(nameOf(ending)).filter(
        (file) => file !== from && `/${file}`.endsWith(`/${ending}`) && isRoot(file.slice(0, -ending.length - 1)),
      );
      return found.length > 0 ? nearest(from, found).map((to) => ({ to, inferred: true })) : undefined;
    },
  };
}
