import { memoize } from '../../../base/collections.ts';
import { folderOf, foldersAbove, joinPath, nameOf } from '../../../base/paths.ts';
import type { Edge } from '../../contract.ts';
import { edgeTo, type ImportReader, impliedEdge, type Target } from '../../imports.ts';
import { findModules, type Module } from './modules.ts';
import { type PythonScan, type RawImport, scanPython } from './scan.ts';

const TEST_FILE = /(^|\/)(tests?\/|test[^/]*\.py$|conftest\.py$)|_tests?\.py$/;
/** A mention names a module and then at most a class and its member. */
const MAX_ATTRIBUTES = 2;

/** How far a dotted name leads. */
interface Lookup {
  /** The last module found. */
  readonly module: Module;
  /** The parts of the name that are left over. */
  readonly missing: number;
  readonly inferred: boolean;
}

export const imports: ImportReader<PythonScan> = {
  scan: scanPython,
  resolver(sources) {
    const modules = findModules(sources);

    function descend(start: Module, parts: readonly string[], inferred: boolean): Lookup {
      let module = start;
      for (const [index, part] of parts.entries()) {
        const child = modules.child(module.folders, part);
        if (!child) return { module, missing: parts.length - index, inferred };
        module = child;
      }
      return { module, missing: 0, inferred };
    }

    function lookUp(folder: string, name: string, member?: string): Lookup {
      const dots = name.length - name.replace(/^\.+/, '').length;
      const parts = name.slice(dots).split('.').filter(Boolean);
      if (member) parts.push(member);
      if (dots > 0) {
        const base = joinPath(folder, '../'.repeat(dots - 1));
        return descend({ file: sources.find(joinPath(base, '__init__.py')), folders: [base] }, parts, false);
      }
      const certain = descend({ file: undefined, folders: modules.searchPath(folder) }, parts, false);
      if (certain.module.file) return certain;
      const likely = descend({ file: undefined, folders: modules.likelyPath(folder) }, parts, true);
      return likely.module.file ? likely : certain;
    }

    /** What `import name` loads. A namespace package loads no file. */
    function imported(folder: string, name: string): Target[] {
      const { module, missing, inferred } = lookUp(folder, name);
      const isRelative = name.startsWith('.');
      if (missing === 0 && module.file) return [{ to: module.file, inferred }];
      if (missing === 0 && isRelative) return [];
      return [
        { to: (module.file && !inferred) || isRelative ? `unresolved:${name}` : `external:${name.split('.', 1)[0]}` },
      ];
    }

    /** What `from name import member` loads: a submodule, or else the module that holds the member. */
    function importedFrom(folder: string, name: string, member: string): Target[] {
      const { module, missing, inferred } = lookUp(folder, name, member);
      if (missing > 0 || !module.file) return imported(folder, name);
      // The stub of an extension module does not lead to its package at run time.
      return [{ to: module.file, inferred }, ...(module.file.endsWith('.py') ? [] : imported(folder, name))];
    }

    /** A string such as `shop.cart.total`, as `mock.patch` and settings files take. */
    function mentioned(folder: string, text: string): Target[] {
      const name = text.replace(':', '.');
      const { module, missing } = lookUp(folder, name);
      const depth = name.split('.').length - missing;
      const isFileName = /\.(py|txt|json|toml|ya?ml|html|md|rst|cfg|ini|log)$/.test(name);
      const isPlausible = missing <= MAX_ATTRIBUTES && !isFileName && (depth > 1 || module.folders.length === 0);
      return module.file && isPlausible ? [{ to: module.file, inferred: true }] : [];
    }

    function computed(folder: string, start: string): Target[] {
      const lastDot = start.lastIndexOf('.');
      const [parent, prefix] = [start.slice(0, lastDot + 1), start.slice(lastDot + 1)];
      const lookup = parent ? lookUp(folder, parent) : undefined;
      const folders = lookup?.missing === 0 ? lookup.module.folders : [];
      const candidates = folders.flatMap((under) =>
        sources.filesUnder(under).filter((path) => path.endsWith('.py') && path.startsWith(prefix, under.length + 1)),
      );
      return [{ to: `unresolved:${start}*` }, ...candidates.map((to) => ({ to, inferred: true }))];
    }

    function targets(folder: string, [name, form, , members]: RawImport): Target[] {
      if (form === 'mention') return mentioned(folder, name);
      if (form === 'computed') return computed(folder, name);
      if (members.length === 0) return imported(folder, name);
      const found = members.flatMap((member) => importedFrom(folder, name, member));
      return [...new Map(found.map((target) => [target.to, target])).values()];
    }

    /** The files of this name in a folder and above it, the nearest first. */
    const above = (name: string) =>
      memoize((folder: string) =>
        foldersAbove(joinPath(folder, name))
          .map((parent) => joinPath(parent, name))
          .filter((path) => sources.snapshot.files.has(path)),
      );
    const [initsAbove, conftestsAbove] = [above('__init__.py'), above('conftest.py')];

    function edges(path: string, scan: PythonScan): Edge[] {
      const folder = folderOf(path);
      const isStub = path.endsWith('.pyi');
      const named = scan.imports.flatMap((raw) => {
        const [name, form, line, , typeOnly] = raw;
        const kind = form === 'import' ? 'imports' : 'references';
        return targets(folder, raw).map((target) => edgeTo(target, kind, line, name, isStub || typeOnly === 1));
      });
      // Each `__init__.py` leads to the one above it, so one edge stands for all that run first.
      const init = initsAbove(folder).find((file) => file !== path);
      const conftests = TEST_FILE.test(path) && nameOf(path) !== '__init__.py' ? conftestsAbove(folder) : [];
      return [...named, ...[...(init ? [init] : []), ...conftests].map(impliedEdge)];
    }

    return { edges };
  },
};
