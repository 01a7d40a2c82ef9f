import { memoize } from '../../collections.ts';
import { TrothError } from '../../errors.ts';
import { folderOf, foldersAbove, isWithin, joinPath } from '../../paths.ts';
import { compileGlob } from '../glob.ts';
import { asObject, asStrings, type ReadConfig } from './config-json.ts';
import type { Packages } from './packages.ts';

/** The part of a tsconfig or jsconfig that resolution needs, with `extends` applied and every path a project path. */
export interface TsConfig {
  readonly baseUrl?: string;
  readonly paths?: { readonly folder: string; readonly map: Readonly<Record<string, unknown>> };
  readonly customConditions?: readonly string[];
  readonly files?: readonly string[];
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
}

interface OwnedConfig extends TsConfig {
  readonly references: readonly string[];
  owns(path: string): boolean;
}

function matcher(patterns: readonly string[] = []): (path: string) => boolean {
  const globs = patterns.flatMap((pattern) => [pattern, joinPath(pattern, '**')]).map(compileGlob);
  return (path) => globs.some((matches) => matches(path));
}

/** Finds the config that governs a file: the nearest one, or the project that it references and that owns the file. */
export function tsconfigFinder(read: ReadConfig, packages: Packages): (path: string) => TsConfig | undefined {
  function parentPath(folder: string, name: string): string | undefined {
    const workspace = name.startsWith('.') ? undefined : packages.named(name);
    const path = workspace ? joinPath(workspace.package.folder, workspace.subpath) : joinPath(folder, name);
    return [path, `${path}.json`, joinPath(path, 'tsconfig.json')].find(read);
  }

  function merged(chain: readonly string[]): TsConfig {
    const file = chain.at(-1) as string;
    if (chain.indexOf(file) < chain.length - 1)
      throw new TrothError(`${file} extends itself: ${chain.join(' -> ')}`, 'Remove one "extends" from that loop.');
    const folder = folderOf(file);
    const json = read(file) ?? {};
    const options = asObject(json.compilerOptions);
    const anchor = (path: string): string => {
      const [, inLeaf] = /^\$\{configDir\}(.*)/.exec(path) ?? [];
      return inLeaf === undefined ? joinPath(folder, path) : joinPath(folderOf(chain[0] as string), `.${inLeaf}`);
    };
    const parents = asStrings(json.extends).flatMap((name) => parentPath(folder, name) ?? []);
    return Object.assign(
      {},
      ...parents.map((parent) => merged([...chain, parent])),
      typeof options.baseUrl === 'string' && { baseUrl: anchor(options.baseUrl) },
      options.paths && { paths: { folder, map: asObject(options.paths) } },
      options.customConditions && { customConditions: asStrings(options.customConditions) },
      ...['files', 'include', 'exclude'].map((key) => json[key] && { [key]: asStrings(json[key]).map(anchor) }),
    );
  }

  const load = memoize((file: string): OwnedConfig => {
    const config = merged([file]);
    const folder = folderOf(file);
    const references = [read(file)?.references].flat().flatMap((reference) => asStrings(asObject(reference).path));
    const [included, excluded] = [matcher(config.include), matcher(config.exclude)];
    const isListed = config.include || config.files ? included : (path: string) => isWithin(path, folder);
    return {
      ...config,
      references: references
        .map((path) => joinPath(folder, path, path.endsWith('.json') ? '' : 'tsconfig.json'))
        .filter(read),
      owns: (path) => config.files?.includes(path) || (isListed(path) && !excluded(path)),
    };
  });

  const nearest = memoize((folder: string) =>
    foldersAbove(joinPath(folder, '_'))
      .flatMap((above) => [joinPath(above, 'tsconfig.json'), joinPath(above, 'jsconfig.json')])
      .find(read),
  );

  return (path) => {
    const file = nearest(folderOf(path));
    const config = file === undefined ? undefined : load(file);
    if (!config || config.references.length === 0) return config;
    return [config, ...config.references.map(load)].find((candidate) => candidate.owns(path)) ?? config;
  };
}
