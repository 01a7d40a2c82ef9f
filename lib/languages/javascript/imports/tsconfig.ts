import { memoize } from '../../../base/collections.ts';
import { TrothError } from '../../../base/errors.ts';
import { compileGlob } from '../../../base/glob.ts';
import { cleanPath, folderOf, foldersAbove, isWithin, joinPath } from '../../../base/paths.ts';
import { asObject, asStrings, type JsonObject, type ReadConfig } from './config-json.ts';
import { type Packages, packageName } from './packages.ts';
import { subpathTargets } from './subpaths.ts';

/** The part of a tsconfig or jsconfig that resolution needs, with `extends` applied and every path a project path. */
export interface TsConfig {
  readonly baseUrl: string | undefined;
  readonly paths: Readonly<Record<string, readonly string[]>>;
  readonly rootDirs: readonly string[];
  readonly rootDir: string | undefined;
  readonly outDir: string | undefined;
  readonly customConditions: readonly string[];
  readonly followsNode: boolean;
  readonly references: readonly string[];
  owns(path: string): boolean;
}

export interface TsConfigs {
  /** The config that governs a file: the nearest one, or the project that it references and that owns the file. */
  governing(path: string): TsConfig | undefined;
  /** The configs that may build the package in a folder. */
  building(folder: string): TsConfig[];
}

/** Each option, with the folder of the config that set it, which its paths are relative to. */
type Options = ReadonlyMap<string, { readonly value: unknown; readonly folder: string }>;

const MAX_EXTENDS = 100;

function matcher(patterns: readonly string[]): (path: string) => boolean {
  const globs = patterns.flatMap((pattern) => [pattern, joinPath(pattern, '**')]).map(compileGlob);
  return (path) => globs.some((matches) => matches(path));
}

function interpret(folder: string, options: Options, references: readonly string[]): TsConfig {
  const anchor = (base: string, path: string): string => {
    const [, inLeaf] = /^\$\{configDir\}(.*)/.exec(path) ?? [];
    return inLeaf === undefined ? joinPath(base, cleanPath(path)) : joinPath(folder, `.${inLeaf}`);
  };
  const pathsIn = (name: string): string[] => {
    const option = options.get(name);
    return asStrings(option?.value).map((path) => anchor(option?.folder ?? '', path));
  };
  const [baseUrl] = pathsIn('baseUrl');
  const aliasRoot = baseUrl ?? options.get('paths')?.folder ?? '';
  const aliases = Object.entries(asObject(options.get('paths')?.value));
  const [files, included, excluded] = [
    new Set(pathsIn('files')),
    matcher(pathsIn('include')),
    matcher(pathsIn('exclude')),
  ];
  const isListed = options.has('include') || options.has('files') ? included : (path: string) => isWithin(path, folder);
  return {
    baseUrl,
    paths: Object.fromEntries(
      aliases.map(([alias, targets]) => [alias, asStrings(targets).map((path) => anchor(aliasRoot, path))]),
    ),
    rootDirs: pathsIn('rootDirs'),
    rootDir: pathsIn('rootDir')[0],
    outDir: pathsIn('outDir')[0],
    customConditions: asStrings(options.get('customConditions')?.value),
    followsNode: /^node(next|1[6-9]|[2-9]\d)$/i.test(
      String((options.get('moduleResolution') ?? options.get('module'))?.value),
    ),
    references,
    owns: (path) => files.has(path) || (isListed(path) && !excluded(path)),
  };
}

export function findTsConfigs(read: ReadConfig, packages: Packages): TsConfigs {
  function parentPath(folder: string, name: string): string | undefined {
    const owner = name.startsWith('.') ? undefined : packages.linked(folder, packageName(name));
    const subpath = `.${name.slice(packageName(name).length)}`;
    const paths = owner
      ? [...subpathTargets(owner.manifest.exports, subpath, () => true), subpath].map((path) =>
          joinPath(owner.folder, path),
        )
      : [joinPath(folder, cleanPath(name))];
    return paths
      .flatMap((path) => [path, `${path}.json`, joinPath(path, 'tsconfig.json')])
      .find((path) => /\.jsonc?$/.test(path) && read(path));
  }

  const chain: string[] = [];
  const optionsOf: (file: string) => Options = memoize((file) => {
    if (chain.includes(file) || chain.length > MAX_EXTENDS) {
      const [first, ...rest] = chain;
      const fault =
        rest.length < MAX_EXTENDS
          ? `${file} extends itself: ${[first, ...rest, file].join(' -> ')}`
          : `${first} extends a chain of more than ${MAX_EXTENDS} configs`;
      throw new TrothError(fault, 'Remove one "extends" from it.');
    }
    const folder = folderOf(file);
    const { extends: parents, compilerOptions, files, include, exclude } = read(file) ?? {};
    chain.push(file);
    try {
      const inherited = asStrings(parents)
        .flatMap((name) => parentPath(folder, name) ?? [])
        .flatMap((parent) => [...optionsOf(parent)]);
      const own: JsonObject = { ...asObject(compilerOptions), files, include, exclude };
      const set = Object.entries(own).filter(([, value]) => value !== undefined);
      return new Map([...inherited, ...set.map(([name, value]) => [name, { value, folder }] as const)]);
    } finally {
      chain.pop();
    }
  });

  const load = memoize((file: string): TsConfig => {
    const folder = folderOf(file);
    const references = [read(file)?.references]
      .flat()
      .flatMap((reference) => asStrings(asObject(reference).path))
      .map((path) => joinPath(folder, cleanPath(path), path.endsWith('.json') ? '' : 'tsconfig.json'));
    return interpret(folder, optionsOf(file), references.filter(read));
  });

  const nearest = memoize((folder: string) =>
    foldersAbove(joinPath(folder, '_'))
      .flatMap((above) => [joinPath(above, 'tsconfig.json'), joinPath(above, 'jsconfig.json')])
      .find(read),
  );

  return {
    governing(path) {
      const file = nearest(folderOf(path));
      const config = file === undefined ? undefined : load(file);
      if (!config || config.references.length === 0 || config.owns(path)) return config;
      return config.references.map(load).find((candidate) => candidate.owns(path)) ?? config;
    },
    building: (folder) =>
      ['tsconfig.build.json', 'tsconfig.lib.json', 'tsconfig.json']
        .map((name) => joinPath(folder, name))
        .filter(read)
        .map(load),
  };
}
