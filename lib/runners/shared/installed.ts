import { lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { memoize, sortedUnique } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import { folderOf } from '../../base/paths.ts';
import type { RunTimeImports } from '../../graph/run-time-imports.ts';
import { isInternal } from '../../languages/contract.ts';
import { type Cache, remember } from '../../repo/cache.ts';
import type { Project } from '../../repo/project.ts';
import type { Runner } from '../runner.ts';
import { foldersUpFrom } from './package-folder.ts';

// A lockfile says what should be installed. A stored pass rests on what is.

/** Of a package that the project imports itself, this many entries are looked at, which shows a patch too. */
const PACKAGE_ENTRIES = 200;
export const VIRTUAL_ENVIRONMENTS = ['.venv', 'venv'];

export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    // It lies below a file, or out of reach.
    return undefined;
  }
}

/** A larger file, such as a runtime or a database, is not worth reading. */
const MAX_READ_BYTES = 8e6;

/**
 * A digest of some files that git does not hold, which is the same after a fresh install or on another machine. They are
 * read only when the size or time of one has changed. Of a folder, only the names count.
 */
export function contentStamp(cache: Cache, paths: readonly string[]): string {
  const all = paths.map((path) => [path, statsOf(path)] as const);
  const stamps = all.map(([path, stats]) => stats && [path, stats.ino, stats.size, stats.mtimeMs]);
  const contentOf = ([path, stats]: (typeof all)[number]): unknown => {
    if (!stats?.isFile()) return stats?.isDirectory() && readdirSync(path).sort();
    return stats.size > MAX_READ_BYTES ? [stats.size, stats.mtimeMs] : digest(readFileSync(path));
  };
  return remember(cache, 'content-stamps', digest(JSON.stringify(stamps)), () =>
    digest(JSON.stringify(all.map(contentOf))),
  );
}

/** Runners and interpreters keep their caches in the folders that this leaves out. */
const namesIn = (folder: string): string[] =>
  statsOf(folder)?.isDirectory() ? readdirSync(folder).filter((name) => !/^\.|^__pycache__$/.test(name)) : [];

/** An installer writes each package's manifest anew. A workspace package is left out, since git knows its files. */
function packagesIn(cache: Cache, folder: string): string {
  const names = namesIn(folder).flatMap((name) =>
    name.startsWith('@') ? namesIn(join(folder, name)).map((inner) => `${name}/${inner}`) : name,
  );
  const manifests = folder.endsWith('node_modules') ? ['/package.json'] : ['', '/RECORD', '/__init__.py'];
  const files = names
    .sort()
    .filter((name) => !isWorkspace(`${folder}/${name}`))
    .flatMap((name) => manifests.map((file) => `${folder}/${name}${file}`).filter((path) => statsOf(path)?.isFile()));
  const locks = ['.package-lock.json', '.pnpm/lock.yaml'].map((name) => join(folder, name));
  return digest(names.join() + contentStamp(cache, [...files, ...locks]));
}

const isWorkspace = (path: string): boolean =>
  path.includes('node_modules') &&
  !!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() &&
  !!statsOf(path) &&
  !realpathSync.native(path).includes('node_modules');

function filesOfPackage(cache: Cache, folder: string): string {
  const paths = [folder];
  for (const path of paths)
    if (paths.length < PACKAGE_ENTRIES)
      for (const name of namesIn(path).sort()) if (name !== 'node_modules') paths.push(join(path, name));
  const files = paths.slice(0, PACKAGE_ENTRIES).filter((path) => statsOf(path)?.isFile());
  return contentStamp(cache, files);
}

/** Gives a digest of the packages and programs that a test file runs on. `folders` are those that its probe named. */
export function installedState(
  { root, env, cache }: Project,
  imports: RunTimeImports,
): (
  target: { adapter: Runner; file: string; code: readonly string[] },
  folders: readonly string[],
  program: string | undefined,
) => string {
  const ofFolder = memoize((folder: string) => packagesIn(cache, folder));
  const ofPackage = memoize((folder: string) => filesOfPackage(cache, folder));
  const ofEnvironment = memoize((folder: string) =>
    contentStamp(
      cache,
      VIRTUAL_ENVIRONMENTS.map((name) => join(folder, name, 'pyvenv.cfg')),
    ),
  );
  const modulesAbove = memoize((folder: string) =>
    foldersUpFrom(join(root, folder))
      .map((above) => join(above, 'node_modules'))
      .filter(statsOf),
  );
  const importedBy = memoize((path: string) =>
    imports.edges(path).flatMap(({ to, specifier, typeOnly }) => {
      const [name] = (!typeOnly && !isInternal(to) && /^(@[^/]+\/)?\w[^/:]*(?=\/|$)/.exec(specifier)) || [];
      const places = name ? modulesAbove(folderOf(path)).map((folder) => join(folder, name)) : [];
      return places.find(statsOf) ?? [];
    }),
  );
  const ofProgram = memoize((name: string) => {
    const places = (env.PATH ?? '')
      .split(delimiter)
      .flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)]);
    const path = (/[\\/]/.test(name) ? [name] : places).find(statsOf) ?? '';
    // Two builds of a runtime do not have one size.
    const { size = 0 } = statsOf(path) ?? {};
    return size > MAX_READ_BYTES ? size : contentStamp(cache, [path]);
  });
  const ofToolchain = memoize(({ toolchainFiles }: Runner) =>
    toolchainFiles ? [contentStamp(cache, toolchainFiles(env))] : [],
  );

  return ({ adapter, file, code }, folders, program) => {
    const modules = sortedUnique(sortedUnique(code.map(folderOf)).flatMap(modulesAbove));
    const environments = foldersUpFrom(dirname(join(root, file))).map(ofEnvironment);
    return digest(
      JSON.stringify([
        [...modules, ...folders].map(ofFolder),
        sortedUnique(code.flatMap(importedBy)).map(ofPackage),
        environments,
        ofProgram(program ?? adapter.program ?? 'node'),
        ...ofToolchain(adapter),
      ]),
    );
  };
}
