import { memoize } from '../../../base/collections.ts';
import { folderOf, foldersAbove, isWithin, joinPath } from '../../../base/paths.ts';
import type { Sources } from '../../resolving/sources.ts';
import { asObject, asStrings, type JsonObject, type ReadConfig } from './config-json.ts';
import { memberMatcher, type Package } from './packages.ts';

const CONFIG_NAMES = ['deno.json', 'deno.jsonc'];

interface ImportMap {
  /** What its relative targets are relative to. */
  readonly folder: string;
  readonly entries: JsonObject;
}

/** A project path, or another specifier such as `npm:chalk@5`. */
export type Mapped = { readonly path: string } | { readonly specifier: string };

export interface Deno {
  mapped(specifier: string): Mapped | undefined;
  /** The member of the workspace that has this name. */
  member(name: string): Package | undefined;
}

function applyMap({ folder, entries }: ImportMap, specifier: string): Mapped | undefined {
  for (let key = specifier; key !== ''; key = folderOf(key)) {
    const rest = specifier.slice(key.length);
    const [exact] = asStrings(entries[key]);
    const [prefix] = rest ? asStrings(entries[`${key}/`]) : [];
    // Deno lets the entry for a registry's package stand for its subpaths too.
    const isWhole = exact !== undefined && (!rest || /^(npm|jsr):/.test(exact));
    const target = prefix === undefined ? isWhole && exact + rest : prefix + rest.slice(1);
    if (target) return /^\.{0,2}\//.test(target) ? { path: joinPath(folder, `./${target}`) } : { specifier: target };
  }
  return undefined;
}

/** Finds the import maps and the workspace that Deno applies to the files of a folder. */
export function denoFinder(sources: Sources, read: ReadConfig): (folder: string) => Deno | undefined {
  const configAt = memoize((folder: string): Package | undefined => {
    const manifest = CONFIG_NAMES.map((name) => read(joinPath(folder, name))).find(Boolean);
    return manifest && { folder, manifest };
  });

  /** The scopes that hold `importer`, the narrowest first, and then the top-level entries. */
  function mapsOf(config: Package, importer: string): ImportMap[] {
    const [file] = asStrings(config.manifest.importMap).map((path) => joinPath(config.folder, path));
    const folder = file ? folderOf(file) : config.folder;
    const { imports, scopes } = (file ? read(file) : config.manifest) ?? {};
    const scoped = Object.entries(asObject(scopes))
      .filter(([scope]) => isWithin(importer, joinPath(folder, `./${scope}`)))
      .sort(([a], [b]) => b.length - a.length);
    return [...scoped.map(([, entries]) => entries), imports].map((entries) => ({
      folder,
      entries: asObject(entries),
    }));
  }

  const membersOf = memoize(({ folder, manifest }: Package): Map<unknown, Package> => {
    const isMember = memberMatcher(folder, [
      ...asStrings(manifest.workspace),
      ...asStrings(asObject(manifest.workspace).members),
    ]);
    const members = CONFIG_NAMES.flatMap(sources.named)
      .map(folderOf)
      .filter(isMember)
      .flatMap((member) => configAt(member) ?? []);
    return new Map(members.map((member) => [member.manifest.name, member]));
  });

  return memoize((folder) => {
    const configs = foldersAbove(joinPath(folder, '_')).flatMap((above) => configAt(above) ?? []);
    if (configs.length === 0) return undefined;
    const maps = configs.flatMap((config) => mapsOf(config, folder));
    return {
      mapped: (specifier) => maps.map((map) => applyMap(map, specifier)).find(Boolean),
      member: (name) => configs.map((config) => membersOf(config).get(name)).find(Boolean),
    };
  });
}
