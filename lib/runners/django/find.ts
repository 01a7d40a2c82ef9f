import { memoize } from '../../base/collections.ts';
import { cleanPath, folderOf, foldersAbove, isWithin, joinPath, nameOf } from '../../base/paths.ts';
import type { Project } from '../../repo/project.ts';
import { perSnapshot, type Snapshot } from '../../repo/snapshot.ts';
import { matcherOf } from '../config/filters.ts';
import type { Matcher } from '../shared/discovery/start.ts';
import { isPython } from '../shared/python/runners.ts';
import { modulesNamed, ownPaths } from './modules.ts';
import { isManage, type Site, sitesIn } from './sites.ts';

/** The files that a site's command takes for tests. unittest's discovery enters only folders that are packages. */
function discovered(snapshot: Snapshot, { folder, script, labels, flags }: Site): Matcher {
  const fits = matcherOf(flags.find((flag) => flag.startsWith('--pattern='))?.split('=')[1] ?? 'test*.py');
  const isFolder = (path: string): boolean => ownPaths(undefined, snapshot).some((each) => isWithin(each, path));
  const rootsOf = (label: string): string[] => {
    const asPaths = [label, label.replaceAll('.', '/')].map((each) => joinPath(folder, cleanPath(each)));
    const modules = modulesNamed(snapshot, label.replace(/\.[A-Z].*/, ''), script || joinPath(folder, '_'));
    const path = asPaths.find(isFolder);
    return path === undefined ? modules.map((each) => each.replace(/\/__init__\.py$/, '')) : [path];
  };
  // Which labels a script of the project's own passes is not known.
  const guessed =
    script && !isManage(script) ? [folderOf(script), joinPath(folder, 'tests'), joinPath(folder, 'src')] : [];
  const roots = new Set(labels.length > 0 ? labels.flatMap(rootsOf) : [folder, ...guessed]);
  const isReached = memoize(
    (each: string): boolean =>
      roots.has(each) || (each !== '' && snapshot.files.has(`${each}/__init__.py`) && isReached(folderOf(each))),
  );
  return (path) => isPython(path) && (roots.has(path) || (fits(nameOf(path)) && isReached(folderOf(path))));
}

export interface Place {
  readonly site: Site;
  /** Its command finds the file. */
  readonly isFound: boolean;
}

/** Gives the site that finds a file, or else the nearest one around it. */
export const placeFinder = perSnapshot((project: Project, snapshot: Snapshot) => {
  const sites = sitesIn(project, snapshot).map((site) => ({ site, finds: discovered(snapshot, site) }));
  return memoize((file: string): Place | undefined => {
    const around = foldersAbove(file).flatMap((folder) => sites.filter(({ site }) => site.folder === folder));
    const pytests = around.find(({ site }) => site.isPytests && !(site.leavesTestsPy && nameOf(file) === 'tests.py'));
    if (pytests) return { site: pytests.site, isFound: false };
    const finder = [...around, ...sites].find(({ site, finds }) => !site.isPytests && finds(file));
    const site = (finder ?? around[0])?.site;
    return site && { site, isFound: !!finder };
  });
});
