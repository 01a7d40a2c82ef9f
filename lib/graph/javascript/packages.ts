import { memoize } from '../../collections.ts';
import { folderOf, joinPath, nameOf } from '../../paths.ts';
import type { Snapshot } from '../../store/snapshot.ts';
import type { JsonObject, ReadConfig } from './config-json.ts';

export interface Package {
  readonly folder: string;
  readonly manifest: JsonObject;
}

export interface Packages {
  at(folder: string): Package | undefined;
  /** The package that a folder belongs to. */
  around(folder: string): Package | undefined;
  /** The package in this project that a bare specifier names, and the rest of the specifier as `.` or `./…`. */
  named(specifier: string): { readonly package: Package; readonly subpath: string } | undefined;
}

export function packageName(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

export function findPackages(snapshot: Snapshot, read: ReadConfig): Packages {
  const at = memoize((folder: string): Package | undefined => {
    const manifest = read(joinPath(folder, 'package.json'));
    return manifest && { folder, manifest };
  });
  const around: Packages['around'] = memoize((folder) => at(folder) ?? (folder ? around(folderOf(folder)) : undefined));
  let byName: Map<unknown, Package> | undefined;
  const index = (): Map<unknown, Package> => {
    const manifests = [...snapshot.files.keys()].filter(
      (path) => nameOf(path) === 'package.json' && !path.includes('node_modules/'),
    );
    // Longest path first, so that a fixture deep in the tree does not take the name of a real package.
    const packages = manifests
      .sort()
      .sort((a, b) => b.length - a.length)
      .flatMap((path) => at(folderOf(path)) ?? []);
    return new Map(packages.map((found) => [found.manifest.name, found]));
  };
  return {
    at,
    around,
    named(specifier) {
      byName ??= index();
      const name = packageName(specifier);
      const found = byName.get(name);
      return found && { package: found, subpath: `.${specifier.slice(name.length)}` };
    },
  };
}
