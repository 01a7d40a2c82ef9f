import { groupBy, memoize } from '../../../base/collections.ts';
import { qualify } from '../../tree-sitter/facts.ts';
import type { Module } from '../modules.ts';
import { type Crates, isTestOnly } from './crates.ts';
import type { Declared } from './scan.ts';
import { EXAMPLE_SCOPE } from './specifier.ts';

/** A name in a module. */
export interface Place {
  readonly file: string;
  readonly scope: string;
  readonly name: string;
}

/** What a path stands for. With neither `module` nor `item`, it is from beyond the project, or a macro made it. */
export interface Found {
  readonly name: string;
  readonly module?: Module | undefined;
  readonly item?: (Place & { readonly isTest: boolean }) | undefined;
  readonly outside?: string | undefined;
  /** Where the way to it first meets product code. From there on, the product decides where it leads. */
  readonly entry?: Place | undefined;
}

export interface Names {
  /** The last step of the path ends in `!` for a macro. `globs` are those of the function that it stands in. */
  resolve(
    file: string,
    scope: string,
    path: readonly string[],
    globs?: readonly (readonly string[])[],
  ): Found | undefined;
  isModule(file: string, scope: string, path: readonly string[]): boolean;
  /** What a module has under a name, by itself or through its imports. */
  at(place: Place): Found | undefined;
  /** What the files that one is built with declare under a name, such as `.method`. */
  visibleTo(file: string, name: string): (Declared & { readonly file: string })[];
}

const MAX_RE_EXPORTS = 100;

export function nameFinder(crates: Crates, isTestCode: (path: string) => boolean): Names {
  const { scans, modules } = crates;
  const isWhole = memoize((file: string) => isTestOnly(crates, file) || isTestCode(file));
  const indexOf = memoize((file: string) => {
    const { declared = [], uses = [] } = scans.get(file) ?? {};
    const keyOf = ({ scope, name }: Omit<Place, 'file'>): string => qualify(scope, name);
    return {
      declared: groupBy(
        declared.filter(({ owner }) => owner === undefined),
        keyOf,
      ),
      uses: groupBy(uses, keyOf),
    };
  });
  const declaredIn = memoize((file: string) => groupBy(scans.get(file)?.declared ?? [], ({ name }) => name));
  const builtWith = memoize((file: string): string[] => {
    const targets = crates.membershipsOf(file).map(({ target }) => target);
    const libraries = targets
      .flatMap(({ owner }) => crates.neededBy(owner))
      .flatMap((each) => each.targets.filter(({ kind }) => kind === 'lib'));
    return [...new Set([file, ...[...targets, ...libraries].flatMap((target) => [...crates.filesOf(target).keys()])])];
  });
  const visible = memoize((file: string) =>
    memoize((name: string) => {
      const isOwnCrate = (other: string): boolean =>
        other === file || crates.membershipsOf(file).some(({ target }) => crates.filesOf(target).has(other));
      return builtWith(file).flatMap((other) =>
        (declaredIn(other).get(name) ?? [])
          .filter(({ isTest }) => isOwnCrate(other) || !(isTest || isTestOnly(crates, other)))
          .map((each) => ({ ...each, file: other, isTest: each.isTest || isWhole(other) })),
      );
    }),
  );
  const members = memoize((_: Module) => new Map<string, Found | undefined>());
  const unsettled: (() => unknown)[] = [];
  let depth = 0;

  /** A module and a function may have one name, so `isLast` says which is meant. */
  function member(module: Module, name: string, isLast: boolean): Found | undefined {
    const [known, key] = [members(module), `${name} ${isLast}`];
    if (!known.has(key) && depth < MAX_RE_EXPORTS) {
      // Globs may import each other, so a name that is being looked for counts as absent meanwhile.
      known.set(key, undefined);
      depth++;
      const found = findMember(module, name, isLast);
      depth--;
      // What was absent only meanwhile must be looked for again.
      if (found || depth === 0) known.set(key, found);
      else unsettled.push(() => known.delete(key));
      if (depth === 0) for (const forget of unsettled.splice(0)) forget();
    }
    return known.get(key);
  }

  function findMember(module: Module, name: string, isLast: boolean): Found | undefined {
    const { file, scope, children } = module;
    const [{ declared, uses }, place] = [indexOf(file), { file, scope, name }];
    if (!isLast && children.has(name)) return { name, module: children.get(name) };
    const through = (isTest: boolean, found: Found | undefined): Found | undefined =>
      found && (isTest || isWhole(file) ? found : { ...found, entry: place });
    const items = declared.get(qualify(scope, name));
    const isTest = isWhole(file) || !!items?.some((each) => each.isTest);
    if (items) return through(isTest, { name, item: { ...place, isTest } });
    const bang = name.endsWith('!') ? '!' : '';
    const named = (uses.get(qualify(scope, name.replace('!', ''))) ?? []).toSorted(
      (a, b) => Number(b.isTest) - Number(a.isTest),
    );
    for (const { path, isTest } of named) {
      const found = follow(module, path.with(-1, path.at(-1) + bang), isLast, true);
      if (found) return through(isTest, found);
    }
    for (const { path, isTest } of uses.get(qualify(scope, '*')) ?? []) {
      const opened = follow(module, path, false, true)?.module;
      const found = opened && member(opened, name, isLast);
      if (found) return through(isTest, found);
    }
    return undefined;
  }

  /** A macro is known wherever the text has passed its definition, which is taken to be all of its crate. */
  function macroNamed({ file, scope }: Module, name: string): Found | undefined {
    const all = visible(file)(name).filter(({ isTest, isShared }) => scope !== EXAMPLE_SCOPE || (isShared && !isTest));
    const own = all.filter((each) => each.file === file && `${scope}.`.startsWith(each.scope && `${each.scope}.`));
    const item = own.toSorted((a, b) => b.scope.length - a.scope.length)[0] ?? all.find(({ isShared }) => isShared);
    return item && { name, item };
  }

  function start(from: Module, name: string, isLast: boolean, isImport: boolean): Found | undefined {
    const root = from.root ?? from;
    if (/^(\$?crate|self|super)$/.test(name))
      return { name, module: name === 'self' ? from : name === 'super' ? from.parent : root };
    const isOld = crates.membershipsOf(from.file)[0]?.target.owner.is2015;
    const near =
      (isOld && isImport && member(root, name, isLast)) ||
      member(from, name, isLast) ||
      (isOld && !isLast && member(root, name, false));
    if (near || isLast) return near || (name.endsWith('!') ? macroNamed(from, name) : undefined);
    const module = modules.libraryNamed(from, name);
    return module ? { name, module } : { name, outside: name };
  }

  function follow(from: Module, path: readonly string[], isLast: boolean, isImport: boolean): Found | undefined {
    let found: Found | undefined;
    for (const [at, name] of path.entries()) {
      const isEnd = isLast && at === path.length - 1;
      if (at === 0) found = start(from, name, isEnd, isImport);
      else if (!found?.module) found = found && (found.item ? found : { name, outside: found.outside });
      else if (name === 'super') found = { name, module: found.module.parent };
      else
        found = member(found.module, name, isEnd) ?? (name.endsWith('!') ? macroNamed(found.module, name) : undefined);
    }
    return found;
  }

  const exampleIn = memoize((file: string): Module => ({ file, scope: EXAMPLE_SCOPE, children: new Map() }));
  const moduleAt = (file: string, scope: string): Module =>
    scope === EXAMPLE_SCOPE ? exampleIn(file) : modules.moduleAt(file, scope);

  return {
    resolve: (file, scope, path, globs = []) =>
      [...globs.map((glob) => [...glob, ...path]), path]
        .map((each) => follow(moduleAt(file, scope), each, true, false))
        .find((found, at) => found?.item || at === globs.length),
    isModule: (file, scope, path) => !!follow(modules.moduleAt(file, scope), path, false, true)?.module,
    at: ({ file, scope, name }) => (scans.has(file) ? member(modules.moduleAt(file, scope), name, true) : undefined),
    visibleTo: (file, name) => visible(file)(name),
  };
}
