import { once } from '../../base/collections.ts';
import { folderOf, foldersAbove, isWithin, joinPath, nameOf } from '../../base/paths.ts';
import { isTestCode } from '../../languages/test-files.ts';
import { derive } from '../../repo/derive.ts';
import type { Launcher } from '../launchers.ts';
import { isAside } from '../shared/discovery/places.ts';
import { isDiscoverable, isPython, isPythonTest } from '../shared/python/runners.ts';
import { placeFinder } from './find.ts';
import { settingsOf } from './settings.ts';
import { sitesIn } from './sites.ts';

/** What the text of a file says of its runner. Django's runs only the methods of classes. */
const signsIn = (text: string) => ({
  isPytests: /^(async )?def test|^(import|from) pytest\b/m.test(text) && !/^class \w+\(.*(Test|Case)/m.test(text),
  usesDjango: /^\s*(import|from) (django|rest_framework)\b/m.test(text),
  isSettings: /^(INSTALLED_APPS|DATABASES|SECRET_KEY)\b|^from \S*(settings|base|common)\S* import \*/m.test(text),
  hasTests: /^\s+(async )?def test/m.test(text),
  starred: [...text.matchAll(/^from \S*?(\w+) import \*/gm)].map(([, name]) => `${name}.py`),
});

export const claimsIn: Launcher['claimsIn'] = (project, snapshot) => {
  const sites = sitesIn(project, snapshot);
  if (sites.length === 0) return () => undefined;
  const placeOf = placeFinder(project, snapshot);
  const none = signsIn('');
  const signsOf = (file: string): typeof none =>
    (snapshot.files.has(file) &&
      derive(project.cache, snapshot, 'django-tests', [file], signsIn, { maxBytes: 2e6, value: none }).get(file)) ||
    none;
  const harness = once(
    () => new Set(sites.flatMap((site) => Object.values(settingsOf(project, snapshot)(site)).flat())),
  );
  /** The package of tests takes them from a module with another name. */
  const isHandedOver = (file: string): boolean =>
    isTestCode(file) && signsOf(joinPath(folderOf(file), '__init__.py')).starred.includes(nameOf(file));

  return (file) => {
    if (!isPython(file)) return undefined;
    const isPackage = nameOf(file) === '__init__.py' && isTestCode(file);
    const place = placeOf(isPackage || isHandedOver(file) ? joinPath(folderOf(file), 'tests.py') : file);
    const isNamed = isDiscoverable(file) || isPythonTest(file);
    if (!place || !(place.isFound || isNamed)) return undefined;
    const { site, isFound } = place;
    const { isPytests, usesDjango, isSettings, hasTests } = signsOf(file);
    if (!hasTests && !isPytests && (harness().has(file) || isSettings)) return 'none';
    if (site.isPytests || isPytests || (isPackage && !hasTests)) return undefined;
    if (isFound) return isAside(`${site.folder}/`) && site.namedIn.length === 0 ? 'aside' : 'main';
    const isInApp = foldersAbove(file).some(
      (folder) =>
        isWithin(folder, site.folder) &&
        ['apps.py', 'models.py'].some((name) => snapshot.files.has(joinPath(folder, name))),
    );
    return usesDjango || isInApp ? 'aside' : undefined;
  };
};
