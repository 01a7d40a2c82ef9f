import * as z from 'zod/mini';
import { readJson } from '../json.ts';
import { failed, type Parsed } from '../parsed.ts';
import { dependencyLists, needsIn } from './dependency-lists.ts';
import { isVersion, type Locked, type Lockfile, newerFormat, readLocked, splitSpec } from './lockfile.ts';

const NEWEST = 3;
const MAX_DEPTH = 100;

const entrySchema = z.object({
  name: z.optional(z.string()),
  version: z.optional(z.string()),
  resolved: z.catch(z.optional(z.string()), undefined),
  link: z.optional(z.boolean()),
  ...dependencyLists,
});
const nestedSchema = z.record(
  z.string(),
  z.object({
    version: z.optional(z.string()),
    requires: dependencyLists.dependencies,
    dependencies: z.optional(z.unknown()),
  }),
);
const lockSchema = z.object({
  lockfileVersion: z.optional(z.number()),
  packages: z.optional(z.record(z.string(), entrySchema)),
  dependencies: z.optional(z.unknown()),
});

type Entries = Map<string, z.output<typeof entrySchema>>;

/** Version 1 nests packages where later versions list their folders. False if it is not of that shape. */
function flatten(nested: unknown, entries: Entries, folders: readonly string[] = []): boolean {
  const level = nestedSchema.safeParse(nested ?? {}).data;
  if (!level || folders.length > MAX_DEPTH) return false;
  return Object.entries(level).every(([installed, { version = '', requires, dependencies }]) => {
    const path = [...folders, `node_modules/${installed}`];
    const [name, pinned] = version.startsWith('npm:') ? splitSpec(version.slice('npm:'.length)) : [installed, version];
    entries.set(path.join('/'), { name, version: pinned, dependencies: requires });
    return flatten(dependencies, entries, path);
  });
}

function packagesOf(entries: Entries): Locked[] {
  /** Looks upward through `node_modules` folders, as Node does. */
  function resolve(from: string, name: string): string | undefined {
    const key = `${from && `${from}/`}node_modules/${name}`;
    const entry = entries.get(key);
    if (entry) return entry.link ? entry.resolved : key;
    return from ? resolve(from.slice(0, Math.max(0, from.lastIndexOf('/'))), name) : undefined;
  }

  return [...entries]
    .filter(([, { link }]) => !link)
    .map(([key, entry]): Locked => {
      const installed = /^(?:.*\/)?node_modules\/(.+)/.exec(key)?.[1];
      const { version, resolved } = entry;
      const isElsewhere = /^(git|file:)/.test(resolved ?? '') || (version && !isVersion(version));
      const needs = needsIn(entry, (name) => resolve(key, name));
      if (installed === undefined) return { key, name: key || (entry.name ?? '.'), origin: 'own', needs };
      return {
        key,
        name: entry.name ?? installed,
        origin: isElsewhere ? 'elsewhere' : 'registry',
        version: version || undefined,
        needs,
      };
    });
}

/** package-lock.json and npm-shrinkwrap.json, versions 1 to 3. */
export function parse(source: string): Parsed<Lockfile> {
  return readLocked(readJson(source), lockSchema, ({ lockfileVersion, packages, dependencies }) => {
    const entries: Entries = new Map(Object.entries(packages ?? {}));
    const isLockfile = (lockfileVersion ?? packages ?? dependencies) !== undefined;
    if (!isLockfile || (!packages && !flatten(dependencies, entries))) return failed(1, 'this is not an npm lockfile');
    return newerFormat(lockfileVersion ?? 1, NEWEST) ?? packagesOf(entries);
  });
}
