import { append } from '../../../base/collections.ts';
import { foldersAbove, isWithin, joinPath } from '../../../base/paths.ts';
import type { Edge } from '../../contract.ts';
import { edgeTo, type ImportReader, type Target } from '../../imports.ts';
import { type JavaScan, scanJava } from './scan.ts';

/** Maven and Gradle keep each source set of a module in `src/<set>/java`. */
const SOURCE_SET = /^(.*?(?:^|\/)src\/)([^/]+)\//;
const OUTSIDE_SOURCE_ROOTS = ['src/main/java', 'src', ''];
const MAX_NESTED_NAMES = 8;

const qualified = (packageName: string, name: string): string => (packageName ? `${packageName}.${name}` : name);

/** Of the files that declare one type, those that a file is compiled against: the nearest, and main code before tests. */
function nearest(from: string, candidates: readonly string[]): readonly string[] {
  if (candidates.length < 2) return candidates;
  const ownSet = SOURCE_SET.exec(from)?.[0];
  const visible = candidates.filter(
    (path) => (ownSet && path.startsWith(ownSet)) || !/test/i.test(SOURCE_SET.exec(path)?.[2] ?? ''),
  );
  const pool = visible.length > 0 ? visible : candidates;
  const shared = foldersAbove(from).find((folder) => pool.some((path) => isWithin(path, folder))) ?? '';
  return pool.filter((path) => isWithin(path, shared));
}

export const imports: ImportReader<JavaScan> = {
  scan: scanJava,
  resolver(sources, scans) {
    // Files say which package they are in, so source roots need no build file to be found.
    const filesOfType = new Map<string, string[]>();
    const packages = new Set<string>();
    for (const [path, scan] of scans(
      sources.filesUnder('').filter((file) => file.endsWith('.java') && sources.covers(file)),
    )) {
      packages.add(scan.package);
      for (const name of scan.exports) append(filesOfType, qualified(scan.package, name), path);
    }
    const outsideRoots = sources.outside.flatMap(({ path }) =>
      OUTSIDE_SOURCE_ROOTS.map((root) => joinPath(path, root)),
    );

    function declaring(from: string, type: string): Target[] {
      const files = nearest(from, filesOfType.get(type) ?? []);
      if (files.length > 0) return files.map((to) => ({ to, inferred: files.length > 1 }));
      return outsideRoots
        .flatMap((root) => sources.find(`${root}/${type.replaceAll('.', '/')}.java`) ?? [])
        .slice(0, 1)
        .map((to) => ({ to }));
    }

    /** An import may go on past its top-level type, to a nested type or a static member. */
    function imported(from: string, name: string): Target[] {
      const parts = name.split('.');
      for (let length = parts.length; length > Math.max(0, parts.length - MAX_NESTED_NAMES); length--) {
        const found = declaring(from, parts.slice(0, length).join('.'));
        if (found.length > 0) return found;
      }
      const type = parts.findIndex((part) => /^[\p{Lu}*]/u.test(part));
      const packageName = parts.slice(0, type).join('.');
      if (!packages.has(packageName)) return [{ to: `external:${packageName || name}` }];
      return parts[type] === '*' ? [] : [{ to: `unresolved:${name}` }];
    }

    function edges(path: string, scan: JavaScan): Edge[] {
      const found = scan.imports.flatMap(([name, line]) =>
        imported(path, name).map((target) => edgeTo(target, 'imports', line, name)),
      );
      const importedNames = new Set(scan.imports.map(([name]) => name.slice(name.lastIndexOf('.') + 1)));
      const onDemand = [...new Map(scan.imports.filter(([name]) => name.endsWith('.*')))].filter(
        ([name]) => outsideRoots.length > 0 || packages.has(name.slice(0, -2)),
      );

      // In the compiler's order: a type imported by name, then one of this package, then one imported on demand.
      function used(name: string, line: number): Edge[] {
        if (importedNames.has(name)) return [];
        if (name.includes('.')) return declaring(path, name).map((target) => edgeTo(target, 'references', line, name));
        const siblings = declaring(path, qualified(scan.package, name));
        if (siblings.length > 0)
          return siblings.map(({ to }) => edgeTo({ to, inferred: true }, 'references', line, name));
        return onDemand.flatMap(([pattern, importLine]) =>
          declaring(path, pattern.slice(0, -1) + name).map((target) => edgeTo(target, 'imports', importLine, pattern)),
        );
      }

      return [...found, ...scan.uses.flatMap(([name, line]) => used(name, line))];
    }

    return { edges };
  },
};
