import { memoize } from '../../../base/collections.ts';
import { compileGlob } from '../../../base/glob.ts';
import { folderOf, foldersAbove, joinPath } from '../../../base/paths.ts';
import type { Edge } from '../../contract.ts';
import { edgeTo, type ImportReader, impliedEdge, type Target } from '../../imports.ts';
import { packageFinder } from './modules.ts';
import { type GoScan, scanGo } from './scan.ts';

interface GoPackage {
  readonly isLibrary: boolean;
  readonly files: readonly string[];
  readonly tests: readonly string[];
  /** The C and assembly files that are compiled with it. */
  readonly native: readonly string[];
}

const NATIVE = /\.(c|cc|cpp|cxx|h|hh|hpp|m|s|S|syso)$/;

/**
 * The files of a package need no import to use each other. The first leads to the rest and they lead to the first,
 * which connects them all with edges that grow with the package and not with its square.
 */
function peersOf(path: string, group: readonly string[]): readonly string[] {
  return path === group[0] ? group.slice(1) : group.slice(0, 1);
}

export const imports: ImportReader<GoScan> = {
  scan: scanGo,
  resolver(sources, scans) {
    const findPackage = packageFinder(sources);

    const packageAt = memoize((folder: string): GoPackage => {
      const built = sources.filesIn(folder).filter((path) => sources.covers(path) && !/(^|\/)[_.][^/]*$/.test(path));
      const code = built.filter((path) => path.endsWith('.go') && !path.endsWith('_test.go'));
      // A `package main` file beside a library is a generator that is run by itself.
      const library = [...scans(code)].filter(([, scan]) => scan.declares !== 'main').map(([path]) => path);
      return {
        isLibrary: library.length > 0,
        files: library.length > 0 ? library : code,
        tests: built.filter((path) => path.endsWith('_test.go')),
        native: built.filter((path) => NATIVE.test(path)),
      };
    });

    function imported(from: string, importPath: string): Target[] {
      const found = findPackage(from, importPath);
      const files = found ? packageAt(found.folder).files : [];
      if (files.length > 0) return files.map((to) => ({ to, inferred: found?.inferred === true }));
      const outside = found && sources.outsideFolder(found.folder);
      return [{ to: outside ?? `${found?.isOwn ? 'unresolved' : 'external'}:${importPath}` }];
    }

    /** A pattern that names a folder embeds all of it, less the hidden files unless it starts with `all:`. */
    function embedded(folder: string, pattern: string): Target[] {
      const glob = joinPath(folder, pattern.replace(/^all:/, ''));
      const matches = compileGlob(glob);
      const isEmbedded = (path: string): boolean => {
        const match = [path, ...foldersAbove(path)].find(matches);
        return match !== undefined && (pattern.startsWith('all:') || !/\/[_.]/.test(path.slice(match.length)));
      };
      const files = sources.filesUnder(folder).filter(isEmbedded);
      return files.length > 0 ? files.map((to) => ({ to })) : [{ to: `unresolved:${pattern}` }];
    }

    function companions(path: string, scan: GoScan): readonly string[] {
      const folder = folderOf(path);
      const { files, tests, native, isLibrary } = packageAt(folder);
      if (path.endsWith('_test.go')) {
        const data = path === tests[0] ? sources.filesUnder(joinPath(folder, 'testdata')) : [];
        return [...peersOf(path, tests), ...files.slice(0, 1), ...data];
      }
      if (isLibrary && scan.declares === 'main') return [];
      return [...peersOf(path, files), ...(path === files[0] ? native : [])];
    }

    function edges(path: string, scan: GoScan): Edge[] {
      const folder = folderOf(path);
      return [
        ...scan.imports.flatMap(([name, line]) =>
          imported(folder, name).map((target) => edgeTo(target, 'imports', line, name)),
        ),
        ...scan.embeds.flatMap(([pattern, line]) =>
          embedded(folder, pattern).map((target) => edgeTo(target, 'references', line, pattern)),
        ),
        ...companions(path, scan).map(impliedEdge),
      ];
    }

    return { edges };
  },
};
