import { memoize } from '../../../base/collections.ts';
import { folderOf, foldersAbove, joinPath } from '../../../base/paths.ts';
import type { ConfigFormat, Sources } from '../../resolving/sources.ts';

interface ModuleFile {
  readonly module: string | undefined;
  readonly uses: readonly string[];
  /** The modules that are replaced by a folder. */
  readonly replaced: readonly (readonly [module: string, folder: string])[];
}

/** go.mod and go.work share one syntax: a directive to a line, or many in a bracketed block. */
function parseModuleFile(text: string): ModuleFile {
  const directives: string[][] = [];
  let block: string[] = [];
  for (const line of text.split('\n')) {
    const words = (line.replace(/\/\/.*/, '').match(/"[^"]*"|[()]|[^\s()]+/g) ?? []).map((word) =>
      word.replaceAll('"', ''),
    );
    if (words[1] === '(' && words.at(-1) !== ')') block = words.slice(0, 1);
    else if (words[0] === ')') block = [];
    else if (words.length > 0) directives.push([...block, ...words]);
  }
  const named = (name: string): string[][] => directives.filter((words) => words[0] === name);
  return {
    module: named('module')[0]?.[1],
    uses: named('use').flatMap((words) => words[1] ?? []),
    replaced: named('replace')
      .filter((words) => /^\.\.?([/\\]|$)/.test(words.at(-1) as string))
      .map((words) => [words[1] as string, (words.at(-1) as string).replaceAll('\\', '/')]),
  };
}

const MODULE_FILE: ConfigFormat<ModuleFile> = {
  shelf: 'go-module',
  expected: 'a Go module file',
  parse: parseModuleFile,
};

export interface PackageFolder {
  readonly folder: string;
  /** Set if the module is only in the same repository, so the importer may be built with a published version of it. */
  readonly inferred: boolean;
  /** Whether the path lies in the importer's own module. */
  readonly isOwn: boolean;
}

/** Finds the folder of an import path, as seen from another folder. */
export function packageFinder(sources: Sources): (from: string, importPath: string) => PackageFolder | undefined {
  const read = memoize((path: string) => sources.config(path, MODULE_FILE));
  const nearest = (folder: string, name: string): string | undefined =>
    foldersAbove(joinPath(folder, name)).find((above) => read(joinPath(above, name)));
  const declaredIn = (folder: string): [string, string][] => {
    const module = read(joinPath(folder, 'go.mod'))?.module;
    return module ? [[module, folder]] : [];
  };
  const replacedIn = (folder: string, name: string): [string, string][] =>
    (read(joinPath(folder, name))?.replaced ?? []).map(([module, target]) => [module, joinPath(folder, target)]);

  let inRepository: Map<string, string> | undefined;
  const visibleFrom = memoize((folder: string) => {
    const [own, work] = [nearest(folder, 'go.mod'), nearest(folder, 'go.work')];
    const used =
      work === undefined ? [] : (read(joinPath(work, 'go.work'))?.uses ?? []).map((path) => joinPath(work, path));
    const main = own === undefined ? used : [...used, own];
    // Later entries win.
    const modules = new Map([
      ...main.flatMap((root) => replacedIn(root, 'go.mod')),
      ...(work === undefined ? [] : replacedIn(work, 'go.work')),
      ...main.flatMap(declaredIn),
    ]);
    return { own, modules };
  });

  return (from, importPath) => {
    if (importPath.startsWith('.')) return { folder: joinPath(from, importPath), inferred: false, isOwn: true };
    const { own, modules } = visibleFrom(from);
    inRepository ??= new Map(sources.named('go.mod').map(folderOf).reverse().flatMap(declaredIn));
    // The longest module path wins.
    for (let module = importPath; module !== ''; module = folderOf(module)) {
      const root = modules.get(module) ?? inRepository.get(module);
      if (root === undefined) continue;
      return {
        folder: joinPath(root, `.${importPath.slice(module.length)}`),
        inferred: !modules.has(module),
        isOwn: root === own,
      };
    }
    return undefined;
  };
}
