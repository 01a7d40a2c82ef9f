import { groupBy, memoize, once } from '../base/collections.ts';
import { compileGlob } from '../base/glob.ts';
import { folderOf, foldersAbove, isWithin, joinPath, nameOf } from '../base/paths.ts';
import { testsOf } from '../languages/languages.ts';
import { isNamedAsTest } from '../languages/test-files.ts';
import { slugify } from '../records/ids.ts';
import type { Node } from './part.ts';
import type { TestCode } from './test-code.ts';

const DATA_FOLDER = /(^|\/)(_*fixtures?_*|test[-_]?data|data|goldens?|expected|cases|samples|_*snapshots_*)(\/|$)/i;

export const isInDataFolder = (path: string): boolean => DATA_FOLDER.test(folderOf(path));

const stemOf = (path: string): string => nameOf(path).replace(/(?<=.)\..*/, '');

/** Those of some paths that share the most folders with a file. */
function nearest(file: string, paths: readonly string[]): string[] {
  for (const folder of foldersAbove(file)) {
    const within = paths.filter((path) => isWithin(path, folder));
    if (within.length > 0) return within;
  }
  return [];
}

/** Finds the test-support files that a test reads by path, going by the strings in its guarded text and by its name. */
export function dataFileFinder(code: TestCode): (test: Node, reached: readonly Node[]) => string[] {
  const index = once(() => {
    const files = code.supportFiles().filter((path) => isInDataFolder(path) || !isNamedAsTest(path));
    const inDataFolders = files.filter((path) => isInDataFolder(path) && !/\.(snap|ambr)$/.test(path));
    const folders = [...new Set(files.flatMap(foldersAbove))].filter((folder) => code.isSupport(`${folder}/_`));
    return {
      files,
      byName: groupBy(files, nameOf),
      byStem: groupBy(inDataFolders, stemOf),
      folders: groupBy(folders, nameOf),
    };
  });

  const namedFrom = memoize((file: string) =>
    memoize((text: string): { files: string[]; folders: string[] } => {
      const { files, byName, byStem, folders } = index();
      const tail = joinPath(text).replace(/^(\.\.\/|\/)+/, '');
      const endingIn = (paths: readonly string[] = []): string[] =>
        nearest(
          file,
          paths.filter((path) => `/${path}`.endsWith(`/${tail}`)),
        );
      if (tail.includes('*'))
        return {
          files: nearest(file, files.filter(isInDataFolder).filter(compileGlob(`**/${tail}`))),
          folders: [],
        };
      const isPath = (folder: string): boolean =>
        (text.includes('/') || DATA_FOLDER.test(folder)) && !isWithin(file, folder);
      // A bare word fits the data of another package by chance.
      const isInReach = (path: string): boolean => {
        const owner = path.slice(0, DATA_FOLDER.exec(path)?.index);
        return isWithin(file, owner) || code.isSupport(`${owner}/_`);
      };
      return {
        files: [...endingIn(byName.get(nameOf(tail))), ...nearest(file, byStem.get(tail)?.filter(isInReach) ?? [])],
        folders: endingIn(folders.get(nameOf(tail))).filter(isPath),
      };
    }),
  );

  /** Go's golden files, and the files of Playwright, syrupy and pytest-regressions, are named after their test. */
  const storedBeside = memoize((file: string): { path: string; name: string }[] => {
    const stem = nameOf(file).replace(/\.\w+$/, '');
    const homes = ['testdata', 'testdata/fuzz', `${nameOf(file)}-snapshots`, `__snapshots__/${stem}`, stem].map(
      (home) => joinPath(folderOf(file), home),
    );
    return homes.flatMap((home) =>
      index()
        .files.filter((path) => isWithin(path, home))
        .map((path) => ({ path, name: path.slice(home.length + 1) })),
    );
  });

  function namedAfter({ file, unit }: Node): string[] {
    const title = unit?.title ?? '';
    const slug = testsOf(file).titlesAreNames ? '' : slugify(title, title.length);
    const literals = (unit?.paths ?? []).map(stemOf);
    const isOwn = (name: string): boolean => {
      if (name.split(/[./[]/).includes(title)) return true;
      const words = name.toLowerCase();
      return (
        slug !== '' &&
        (new RegExp(`(^|-)${slug}-\\d+[-.]`).test(words) || literals.some((stem) => name.startsWith(`${stem}-`)))
      );
    };
    return storedBeside(file)
      .filter(({ name }) => isOwn(name))
      .map(({ path }) => path);
  }

  return (test, reached) => {
    const named = reached.flatMap(({ file, unit }) =>
      (unit?.paths ?? []).filter((text) => text !== unit?.title).map(namedFrom(file)),
    );
    const files = [...namedAfter(test), ...named.flatMap((each) => each.files)];
    // A folder counts as a whole only where the test says of no file or folder in it that it is the one.
    const folders = [...new Set(named.flatMap((each) => each.folders))];
    const whole = folders.filter(
      (folder) => ![...files, ...folders].some((path) => path !== folder && isWithin(path, folder)),
    );
    const contents = whole.flatMap((folder) => index().files.filter((path) => isWithin(path, folder)));
    return [...new Set([...files, ...contents])].filter((path) => path !== test.file);
  };
}
