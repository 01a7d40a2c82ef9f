import { groupBy } from '../../base/collections.ts';
import { foldersAbove, isWithin, nameOf } from '../../base/paths.ts';
import { derive } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { perSnapshot, type Snapshot } from '../../repo/snapshot.ts';
import { isNoTest } from '../shared/discovery/places.ts';
import { isPython } from '../shared/python/runners.ts';

// Django finds most of a project by dotted names in strings, which no import shows.

export const ownPaths = perSnapshot((_: undefined, { files }: Snapshot) =>
  [...files.keys()].filter((path) => !isNoTest(path)).sort(),
);

const stemOf = (path: string): string => path.replace(/(\/__init__)?\.py$/, '');

const modulesByName = perSnapshot((_: undefined, snapshot: Snapshot) =>
  groupBy(ownPaths(undefined, snapshot).filter(isPython), (path) => nameOf(stemOf(path))),
);

/** The files that a name such as `shop.urls` or `shop.auth.Backend` may stand for. Of several, those nearest to `from`. */
export function modulesNamed(snapshot: Snapshot, name: string, from: string): string[] {
  const steps = name.split('.');
  for (const some of steps.length > 1 ? [steps, steps.slice(0, -1)] : [steps]) {
    const fitting = (modulesByName(undefined, snapshot).get(some.at(-1) as string) ?? []).filter((path) =>
      `/${stemOf(path)}`.endsWith(`/${some.join('/')}`),
    );
    const near = foldersAbove(from).map((folder) => fitting.filter((path) => isWithin(path, folder)));
    const nearest = near.find(({ length }) => length > 0);
    if (!nearest) continue;
    const depth = Math.min(...nearest.map((path) => foldersAbove(stemOf(path)).length));
    return nearest.filter((path) => foldersAbove(stemOf(path)).length === depth);
  }
  return [];
}

const dottedIn = (text: string): string[] => [...new Set(text.match(/(?<=["'])[a-z_]\w*(\.\w+){1,12}(?=["'])/gi))];

/** The project's modules that the strings of some files name. */
export function namedByStrings(project: Project, snapshot: Snapshot, files: readonly string[]): string[] {
  const found = derive(project.cache, snapshot, 'dotted-names', files, dottedIn, { maxBytes: 2e6, value: [] });
  return [...found].flatMap(([file, names]) => names.flatMap((name) => modulesNamed(snapshot, name, file)));
}
