import { isBuiltin } from 'node:module';
import { folderOf, joinPath } from '../../paths.ts';
import type { Snapshot } from '../../store/snapshot.ts';
import { asStrings } from './config-json.ts';
import { moduleFinder } from './module-files.ts';
import { type Package, type Packages, packageName } from './packages.ts';
import { matchPattern, subpathTargets } from './subpaths.ts';
import type { TsConfig } from './tsconfig.ts';

export interface Target {
  readonly to: string;
  readonly inferred?: boolean;
}

export interface Request {
  readonly from: string;
  readonly specifier: string;
  readonly config: TsConfig | undefined;
  readonly condition: 'import' | 'require';
}

const BUILD_FOLDER = /^(\.\/)?(dist|build|lib|out|esm|cjs)(\/(esm|cjs|es|types|dts|src))*\//;

function firstOf<T, R>(items: readonly T[], attempt: (item: T) => R | undefined): R | undefined {
  for (const item of items) {
    const result = attempt(item);
    if (result) return result;
  }
  return undefined;
}

/** Resolves a specifier as the compiler does or, with `types` off, as a runtime does. */
export function specifierResolver(
  snapshot: Snapshot,
  packages: Packages,
  types: boolean,
): (request: Request) => Target {
  const findModule = moduleFinder(snapshot, packages, types);
  const at = (path: string, onlyFolder?: boolean): Target | undefined => {
    const to = findModule(path, onlyFolder);
    return to === undefined ? undefined : { to };
  };
  const inferred = (target: Target | undefined): Target | undefined => target && { to: target.to, inferred: true };

  /** The source behind a package's unbuilt output. */
  function sourceOf({ folder }: Package, output: string): Target | undefined {
    if (!BUILD_FOLDER.test(output)) return undefined;
    const stem = output.replace(BUILD_FOLDER, '').replace(/(\.d)?\.[cm]?[jt]sx?$/, '');
    return inferred(at(joinPath(folder, 'src', stem)) ?? at(joinPath(folder, stem)));
  }

  function throughMap(
    owner: Package,
    field: 'exports' | 'imports',
    subpath: string,
    request: Request,
  ): Target | undefined {
    const conditions = [
      request.condition,
      'default',
      'node',
      ...(types ? ['types'] : []),
      ...(request.config?.customConditions ?? []),
    ];
    const preferred = subpathTargets(owner.manifest[field], subpath, (condition) => conditions.includes(condition));
    const all = subpathTargets(owner.manifest[field], subpath, () => true);
    const follow = (target: string): Target | undefined => {
      if (target.startsWith('.')) return at(joinPath(owner.folder, target));
      return field === 'imports' && !target.startsWith('#') ? bare({ ...request, specifier: target }) : undefined;
    };
    return (
      firstOf(preferred, follow) ?? inferred(firstOf(all, follow)) ?? firstOf(all, (target) => sourceOf(owner, target))
    );
  }

  function inPackage(owner: Package, subpath: string, request: Request): Target | undefined {
    const { exports, source, module, main } = owner.manifest;
    if (exports) return throughMap(owner, 'exports', subpath, request);
    const outputs = subpath === '.' ? asStrings([source, module, main, 'dist/index']) : [subpath, `dist/${subpath}`];
    return (
      at(joinPath(owner.folder, subpath)) ??
      firstOf(outputs, (output) => at(joinPath(owner.folder, output)) ?? sourceOf(owner, output))
    );
  }

  function bare(request: Request): Target {
    const { specifier } = request;
    const name = packageName(specifier);
    const own = packages.around(folderOf(request.from));
    const external = { to: `external:${name}` };
    if (own?.manifest.name === name && own.manifest.exports) {
      return (
        throughMap(own, 'exports', `.${specifier.slice(name.length)}`, request) ?? { to: `unresolved:${specifier}` }
      );
    }
    const workspace = isBuiltin(specifier) ? undefined : packages.named(specifier);
    // The package manager makes the link, so even a direct hit follows from convention.
    return (workspace && inferred(inPackage(workspace.package, workspace.subpath, request))) ?? external;
  }

  return (request) => {
    const { from, config } = request;
    const specifier = request.specifier.replace(/(?<=.)[?#].*$/, '');
    const unresolved = { to: `unresolved:${request.specifier}` };
    if (/^\.\.?(\/|$)/.test(specifier))
      return at(joinPath(folderOf(from), specifier), /(^|\/)\.{0,2}$/.test(specifier)) ?? unresolved;

    const alias = config?.paths && matchPattern(config.paths.map, specifier);
    const aliasRoot = config?.baseUrl ?? config?.paths?.folder ?? '';
    const aliased =
      alias &&
      firstOf(asStrings(alias.value), (path) =>
        at(
          joinPath(
            aliasRoot,
            path.replace('*', () => alias.star),
          ),
        ),
      );
    const configured =
      aliased ??
      (config?.baseUrl === undefined || specifier.startsWith('/')
        ? undefined
        : at(joinPath(config.baseUrl, specifier)));
    if (configured) return configured;

    const own = packages.around(folderOf(from));
    if (specifier.startsWith('#')) return (own && throughMap(own, 'imports', specifier, request)) ?? unresolved;
    if (specifier.startsWith('/')) return inferred(at(joinPath(own?.folder ?? '', specifier.slice(1)))) ?? unresolved;
    if (/^https?:/.test(specifier)) return { to: `external:${specifier}` };
    if (/^(@\/|~|\$lib\b|$)/.test(specifier)) return unresolved;
    return bare({ ...request, specifier });
  };
}
