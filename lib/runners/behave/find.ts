import { joinPath } from '../../base/paths.ts';
import { type Finder, regexes, setting, trees } from '../shared/discovery/start.ts';
import { isFeature } from '../shared/gherkin.ts';
import { SHARED_FILES } from '../shared/python/runners.ts';

/** With no `paths`, every feature counts: one outside `features/` is run by naming its folder. */
export const find: Finder = async ({ folder, read }) => {
  const files = ['behave.ini', '.behaverc', ...SHARED_FILES].map((name) => joinPath(folder, name));
  const entries = (await Promise.all(files.map(read)))
    .flat()
    .filter(({ section }) => /^(tool\.)?behave$/.test(section));
  const isInside = trees(
    folder,
    setting(entries, 'paths', ['']).flatMap((list) => list.trim().split(/\s+/)),
  );
  const isIncluded = regexes(folder, setting(entries, 'include_re', ['']));
  const isExcluded = regexes(folder, setting(entries, 'exclude_re'));
  return (path) => isFeature(path) && isInside(path) && isIncluded(path) && !isExcluded(path);
};
