import { append, memoize } from '../../base/collections.ts';
import { folderOf, foldersAbove, joinPath, nameOf } from '../../base/paths.ts';
import { readRecords } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { Edge } from '../contract.ts';
import { type Import, qualify } from '../tree-sitter/facts.ts';
import { nearest } from '../tree-sitter/file-index.ts';

/** A file, or an inline `mod` within one. The root of a crate has no `root` or `parent`. */
export interface Module {
  readonly file: string;
  readonly scope: string;
  readonly root?: Module;
  readonly parent?: Module;
  readonly children: Map<string, Module>;
}

export interface ModuleTree {
  moduleAt(file: string, scope: string): Module;
  /** The library of this repository that a module's package knows by this name. */
  libraryNamed(from: Module, name: string): Module | undefined;
  /** The edges of a file's `mod` declarations. */
  declaredBy(file: string): readonly Edge[];
}

const CONVENTIONAL_ROOT = /(^|\/)(src\/(lib|main)|build|(src\/bin|tests|examples|benches)\/([^/]+\/main|[^/]+))\.rs$/;

export const manifestsIn = ({ files }: Snapshot): string[] =>
  [...files.keys()].filter((path) => nameOf(path) === 'Cargo.toml').sort();

/** Follows `mod` declarations from the root of every crate, as the compiler does, under every `cfg`. */
export async function findModules(
  project: Project,
  snapshot: Snapshot,
  facts: ReadonlyMap<string, { readonly imports: readonly Import[] }>,
): Promise<ModuleTree> {
  const parsed = await readRecords(project, snapshot, 'cargo-manifest', manifestsIn(snapshot));
  const manifests = new Map(
    [...parsed].flatMap(([path, each]) => (each.ok ? [[folderOf(path), each.value] as const] : [])),
  );
  const modules = new Map<string, Module>();
  const edges = new Map<string, Edge[]>();
  const pending: [module: Module, folder: string][] = [];

  function addModule(file: string, scope: string, parent?: Module): Module {
    const module: Module = { file, scope, children: new Map(), ...(parent && { parent, root: parent.root ?? parent }) };
    modules.set(`${file}\0${scope}`, module);
    return module;
  }

  /** `folder` is where the file's own child modules are. */
  function addFile(file: string, folder: string, parent?: Module): Module {
    const known = modules.get(`${file}\0`);
    if (known) return known;
    const module = addModule(file, '', parent);
    pending.push([module, folder]);
    return module;
  }

  function addChildren(top: Module, folder: string): void {
    const { file } = top;
    const folders = new Map([['', folder]]);
    let paths: string[] = [];
    for (const { specifier, form, scope: within, line } of facts.get(file)?.imports ?? []) {
      if (form === 'path') paths.push(specifier);
      if (form === 'path' || form === 'file') continue;
      const name = specifier.replace(/^r#/, '');
      // The name of an inline module is already within its scope.
      const scope = form === 'inline' ? within.replace(/\.?[^.]*$/, '') : within;
      const parent = modules.get(`${file}\0${scope}`) ?? top;
      const here = folders.get(scope) ?? folder;
      if (form === 'inline') {
        parent.children.set(name, addModule(file, qualify(scope, name), parent));
        folders.set(
          qualify(scope, name),
          paths[0] ? joinPath(scope ? here : folderOf(file), paths[0]) : joinPath(here, name),
        );
      } else {
        const stated = paths.map((path) => joinPath(scope ? here : folderOf(file), path));
        const usual = [joinPath(here, `${name}.rs`), joinPath(here, name, 'mod.rs')];
        const found = (stated.length > 0 ? stated : usual).filter((path) => snapshot.files.has(path));
        for (const to of found) {
          const child = addFile(to, stated.length > 0 ? folderOf(to) : joinPath(here, name), parent);
          if (!parent.children.has(name)) parent.children.set(name, child);
        }
        for (const to of found.length > 0 || form === 'macro' ? found : [`unresolved:${name}`])
          append(edges, file, { to, kind: 'imports', provenance: 'extracted', line, specifier: name });
      }
      paths = [];
    }
  }

  function addCrate(file: string, folder = folderOf(file)): void {
    addFile(file, folder);
    for (let next = pending.pop(); next; next = pending.pop()) addChildren(...next);
  }

  const libraries = new Map<string, string[]>();
  for (const [folder, { library, targets }] of manifests) {
    for (const root of [library.path, ...targets.flatMap(({ path }) => path ?? [])])
      if (facts.has(joinPath(folder, root))) addCrate(joinPath(folder, root));
    if (library.name) append(libraries, library.name, joinPath(folder, library.path));
  }
  for (const file of facts.keys()) if (CONVENTIONAL_ROOT.test(file)) addCrate(file);
  // What no crate reaches is read as a crate of its own, outermost first.
  const strays = [...facts.keys()].sort(
    (a, b) => a.replace(/(mod|lib|main)?\.rs$/, '').length - b.replace(/(mod|lib|main)?\.rs$/, '').length,
  );
  for (const file of strays)
    addCrate(file, /^(mod|lib|main)\.rs$/.test(nameOf(file)) ? folderOf(file) : file.slice(0, -3));

  const renamesOf = memoize((file: string) =>
    foldersAbove(file).flatMap((folder) => manifests.get(folder)?.renames ?? []),
  );
  return {
    moduleAt: (file, scope) => modules.get(`${file}\0${scope}`) ?? (modules.get(`${file}\0`) as Module),
    libraryNamed({ file }, name) {
      const real = renamesOf(file).find(([alias]) => alias === name)?.[1] ?? name;
      return modules.get(`${nearest(file, libraries.get(real) ?? [])[0]}\0`);
    },
    declaredBy: (file) => edges.get(file) ?? [],
  };
}
