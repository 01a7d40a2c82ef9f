import { memoize, sortedUnique } from '../../base/collections.ts';
import { folderOf, isWithin, joinPath } from '../../base/paths.ts';
import { isNamedAsTest } from '../../languages/test-files.ts';
import type { Project } from '../../repo/project.ts';
import { perSnapshot, type Snapshot } from '../../repo/snapshot.ts';
import { isAside } from '../shared/discovery/places.ts';
import { below } from '../shared/discovery/start.ts';
import { isPython, PYTHON } from '../shared/python/runners.ts';
import { placeFinder } from './find.ts';
import { namedByStrings, ownPaths } from './modules.ts';
import { settingsOf } from './settings.ts';
import { type Site, sitesIn } from './sites.ts';

/** What Django imports from an app by convention. */
const BY_CONVENTION =
  /(^|\/)((apps|models|admin|urls)(\/__init__)?|(migrations|templatetags|management\/commands|formats\/\w+)\/\w+)\.py$/;

const loadedFor = perSnapshot((project: Project, snapshot: Snapshot) =>
  memoize((site: Site): string[] => {
    const home = PYTHON.packageOf(snapshot, joinPath(site.folder, '_'));
    // The app that a site in `tests/` or `example/` tries out lies beside it.
    const others = (site.isPytests ? [] : sitesIn(project, snapshot))
      .map(({ folder }) => folder)
      .filter((folder) => !isWithin(site.folder, folder) && (!site.script || folder !== folderOf(site.script)));
    const isOwn = (path: string): boolean =>
      isWithin(path, home) &&
      !others.some((folder) => isWithin(path, folder)) &&
      (isWithin(path, site.folder) ? !isAside(below(site.folder, path)) || BY_CONVENTION.test(path) : !isAside(path));
    const code = ownPaths(undefined, snapshot).filter((path) => isPython(path) && isOwn(path) && !isNamedAsTest(path));
    const { settings, runners } = settingsOf(project, snapshot)(site);
    const naming = sortedUnique([...code.filter((path) => !/(^|\/)(migrations\/|setup\.py)/.test(path)), ...settings]);
    const named = namedByStrings(project, snapshot, naming).filter((path) => !isNamedAsTest(path));
    const starting = [...(site.script ? [site.script] : []), ...site.namedIn, ...settings, ...runners];
    return [...starting, ...code.filter((path) => BY_CONVENTION.test(path)), ...named];
  }),
);

/** What starts a site's tests, its settings, its apps, and each module that a string names. */
export function companionsOf(project: Project, snapshot: Snapshot, file: string): string[] {
  const site = placeFinder(project, snapshot)(file)?.site;
  if (!site || !isPython(file)) return [];
  const all = [...loadedFor(project, snapshot)(site), ...namedByStrings(project, snapshot, [file])];
  return sortedUnique(all).filter((path) => path !== file);
}
