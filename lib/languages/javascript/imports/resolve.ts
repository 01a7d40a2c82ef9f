import { isBuiltin } from 'node:module';
import { memoize } from '../../../base/collections.ts';
import { extensionOf, folderOf, isWithin, joinPath, leavesProject } from '../../../base/paths.ts';
import type { Target } from '../../imports.ts';
import type { Sources } from '../../resolving/sources.ts';
import { asStrings } from './config-json.ts';
import type { Deno } from './deno.ts';
import { moduleFinder } from './module-files.ts';
import { type Package, type Packages, packageName } from './packages.ts';
import { matchPattern, subpathTargets } from './subpaths.ts';
import type { TsConfig, TsConfigs } from './tsconfig.ts';
import { BUILD_FOLDER, sourcesOfOutput, sourcesOfSubpath } from './unbuilt.ts';

/** Everything about an importing file that its specifiers depend on. */
export interface Importer {
  readonly folder: string;
  readonly config: TsConfig | undefined;
  readonly deno: Deno | undefined;
  readonly condition: 'import' | 'require';
  /** Set for an ES module under Node's rules, where the compiler adds no extension and only a bundler would. */
  readonly needsExtension: boolean;
}

/** Only a bundler finds such a file when its extension is left out. */
const BUNDLER_EXTENSION = /\.([cm][jt]s|vue|svelte)$/;
/** SvelteKit, Nuxt and many bundler setups define these aliases in generated files or in code. */
const FRAMEWORK_ALIAS = /^(?:(\$lib)(?=\/|$)|(?:@@?|~~?)(?=\/))/;
const REGISTRY_SPECIFIER = /^(?:npm|jsr):\/?(@?[^@/]+(?:\/[^@/]+)?)(?:@[^/]*)?/;

function firstOf<T, R>(items: readonly T[], attempt: (item: T) => R | undefined): R | undefined {
  for (const item of items) {
    const result = attempt(item);
    if (result) return result;
  }
  return undefined;
}

/** `joinPath` for a relative specifier, without the cost of normalising the usual kind: some `../` and a clean rest. */
function pathFrom(folder: string, specifier: string): string {
  let [base, start] = [folder, specifier.startsWith('./') ? 2 : 0];
  for (; base !== '' && specifier.startsWith('../', start); start += 3) base = folderOf(base);
  const rest = specifier.slice(start);
  return base === '' || /(^|\/)\.{0,2}(\/|$)/.test(rest) ? joinPath(folder, specifier) : `${base}/${rest}`;
}

const inferred = (target: Target | undefined): Target | undefined => target && { to: target.to, inferred: true };

/** Resolves a specifier as the compiler does or, with `types` off, as a runtime does. */
export function specifierResolver(
  sources: Sources,
  packages: Packages,
  configs: TsConfigs,
  types: boolean,
): (importer: Importer, specifier: string) => Target {
  const findModule = moduleFinder(sources, packages, types);
  const at = (path: string, onlyFolder?: boolean): Target | undefined => {
    const to = findModule(path, onlyFolder);
    return to === undefined ? undefined : { to, inferred: BUNDLER_EXTENSION.test(to) && !BUNDLER_EXTENSION.test(path) };
  };

  const guess = (paths: readonly string[]): Target | undefined => inferred(firstOf(paths, at));
  const sourcesIn = memoize((owner: Package) =>
    memoize((output: string) => guess(sourcesOfOutput(sources, configs, owner, output))),
  );
  const sourceOf = (owner: Package, output: string): Target | undefined => sourcesIn(owner)(output);

  function throughMap(
    owner: Package,
    field: 'exports' | 'imports',
    subpath: string,
    importer: Importer,
  ): Target | undefined {
    const conditions = [
      importer.condition,
      'default',
      'node',
      ...(types ? ['types'] : []),
      ...(importer.config?.customConditions ?? []),
    ];
    const preferred = subpathTargets(owner.manifest[field], subpath, (condition) => conditions.includes(condition));
    const all = subpathTargets(owner.manifest[field], subpath, () => true);
    const follow = (target: string): Target | undefined => {
      // Node and the compiler refuse a target outside the package, which bundlers accept.
      if (target.startsWith('../')) return inferred(at(joinPath(owner.folder, target)));
      if (target.startsWith('.')) return at(joinPath(owner.folder, target));
      return field === 'imports' && !target.startsWith('#') ? bare(importer, target) : undefined;
    };
    return (
      firstOf(preferred, follow) ??
      firstOf(preferred, (target) => sourceOf(owner, target)) ??
      inferred(firstOf(all, follow)) ??
      firstOf(all, (target) => sourceOf(owner, target)) ??
      (all.length > 0 ? guess(sourcesOfSubpath(owner, subpath)) : undefined)
    );
  }

  function inPackage(owner: Package, subpath: string, importer: Importer): Target | undefined {
    const { exports, module, main } = owner.manifest;
    if (exports) return throughMap(owner, 'exports', subpath, importer);
    const outputs = subpath === '.' ? asStrings([module, main]) : [subpath];
    return (
      at(joinPath(owner.folder, subpath), subpath === '.') ??
      firstOf(outputs, (output) => at(joinPath(owner.folder, output)) ?? sourceOf(owner, output)) ??
      guess(sourcesOfSubpath(owner, subpath))
    );
  }

  function bare(importer: Importer, written: string): Target {
    const specifier = written.replace(REGISTRY_SPECIFIER, '$1');
    if (/^https?:/.test(specifier)) return { to: `external:${specifier}` };
    const name = packageName(specifier);
    const subpath = `.${specifier.slice(name.length)}`;
    const unresolved = { to: `unresolved:${written}` };
    const member = written.startsWith('npm:') ? undefined : importer.deno?.member(name);
    const own = packages.around(importer.folder);
    if (specifier === written && own?.manifest.name === name && own.manifest.exports)
      return throughMap(own, 'exports', subpath, importer) ?? unresolved;
    // The package manager makes the link, so even a direct hit follows from convention.
    const linked = member ?? (isBuiltin(specifier) ? undefined : packages.linked(importer.folder, name));
    if (!linked) return { to: `external:${name}` };
    const outside = sources.outsideFolder(linked.folder);
    return inferred(inPackage(linked, subpath, importer)) ?? (outside ? { to: outside } : unresolved);
  }

  function relative({ folder, config, needsExtension }: Importer, specifier: string): Target | undefined {
    const path = pathFrom(folder, specifier);
    const onlyFolder = /(^|\/)\.{0,2}$/.test(specifier);
    const found = at(path, onlyFolder);
    if (found) return needsExtension && !extensionOf(path) ? inferred(found) : found;
    const rootDirs = config?.rootDirs ?? [];
    const root = rootDirs.findLast((candidate) => isWithin(path, candidate));
    const merged = root === undefined ? [] : rootDirs.map((other) => joinPath(other, `./${path.slice(root.length)}`));
    const owner = leavesProject(path) ? undefined : packages.around(folderOf(path));
    const output = joinPath(`./${path.slice(owner?.folder.length)}`);
    return (
      firstOf(merged, (other) => at(other, onlyFolder)) ??
      (owner && BUILD_FOLDER.test(output) ? sourceOf(owner, output) : undefined)
    );
  }

  function configured({ config, needsExtension }: Importer, specifier: string): Target | undefined {
    if (!config) return undefined;
    const alias = matchPattern(config.paths, specifier);
    const paths = asStrings(alias?.value).map((path) => joinPath(path.replace('*', () => alias?.star ?? '')));
    if (config.baseUrl !== undefined && !specifier.startsWith('/')) paths.push(joinPath(config.baseUrl, specifier));
    return firstOf(paths, (path) => (needsExtension && !extensionOf(path) ? inferred(at(path)) : at(path)));
  }

  function byConvention(root: string, specifier: string): Target | undefined {
    const [alias = '', svelteKit] = FRAMEWORK_ALIAS.exec(specifier) ?? [];
    const folders = svelteKit ? ['src/lib'] : ['src', 'app', ''];
    return inferred(
      firstOf(alias ? folders : ['', 'public'], (folder) =>
        at(joinPath(root, folder, `.${specifier.slice(alias.length)}`)),
      ),
    );
  }

  function resolve(importer: Importer, specifier: string): Target | undefined {
    if (/^\.\.?(\/|$)/.test(specifier)) return relative(importer, specifier);
    const mapped = importer.deno?.mapped(specifier);
    const found = configured(importer, specifier);
    if (found || specifier === '') return found;
    if (mapped) return 'path' in mapped ? at(mapped.path) : bare(importer, mapped.specifier);
    const own = packages.around(importer.folder);
    if (specifier.startsWith('#')) return own && throughMap(own, 'imports', specifier, importer);
    if (specifier.startsWith('/') || FRAMEWORK_ALIAS.test(specifier)) return byConvention(own?.folder ?? '', specifier);
    return specifier.startsWith('~') ? undefined : bare(importer, specifier);
  }

  return (importer, specifier) => {
    // A bundler's `?query` or `#fragment` is no part of the path, unless a file is really named so.
    const suffix = specifier.slice(1).search(/[?#]/);
    const literal = suffix !== -1 && specifier.startsWith('.') ? relative(importer, specifier) : undefined;
    const path = suffix === -1 ? specifier : specifier.slice(0, suffix + 1);
    return literal ?? resolve(importer, path) ?? { to: `unresolved:${specifier}` };
  };
}
