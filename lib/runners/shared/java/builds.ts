import { isWithin } from '../../../base/paths.ts';
import type { Entry } from '../../config/entries.ts';

/** One module of a build. Its paths are project paths. */
export interface Module {
  readonly folder: string;
  /** Where the build that it belongs to starts. */
  readonly root: string;
  /** The folders of the other modules that it may be built against. */
  readonly needs: readonly string[];
  /** The folder of test sources that a file lies in. */
  sourcesOf(path: string): string | undefined;
  /** Whether the plain build runs a class, given as the path of its file below such a folder. */
  runs(sources: string, path: string): boolean;
}

/** The innermost module around a file. */
export function moduleOf<M extends Module>(modules: readonly M[], path: string): M | undefined {
  return modules.filter(({ folder }) => isWithin(path, folder)).sort((a, b) => b.folder.length - a.folder.length)[0];
}

/** A build file among the resources of a module is an input of its tests. */
export const isResource = (path: string): boolean => /(^|\/)src\/(\w+\/(resources|projects)|it)\//.test(path);

/** JUnit's `fast & !slow`, or a list of tags or categories, as a filter that `satisfies` reads. */
export function tagFilter(lists: readonly string[], isExcluded: boolean, line: number): Entry[] {
  const spelled = lists
    .filter((list) => list.trim() !== '')
    .map((list) =>
      list
        .replace(/\b([a-z]\w*\.)+(?=[A-Z])/g, '')
        .replaceAll('!', ' not ')
        .replaceAll('&', ' and ')
        .replace(/[|,]/g, ' or '),
    );
  if (spelled.length === 0) return [];
  const any = spelled.map((each) => `(${each})`).join(' or ');
  const isPartial = /\$|\b(any|none)\(/.test(any);
  return [{ section: 'test', name: 'tags', values: [isExcluded ? `not (${any})` : any], line, isPartial }];
}
