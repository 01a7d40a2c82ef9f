import * as z from 'zod/mini';
import { withLineFeeds } from '../../lib/base/line-ends.ts';
import { cleaned } from '../fields.ts';
import { damage, type Parsed } from '../parsed.ts';
import { readYaml } from '../yaml.ts';
import { dependencyLists, needsIn } from './dependency-lists.ts';
import { isVersion, type Locked, type Lockfile, newerFormat, readLocked, splitSpec } from './lockfile.ts';

const NEWEST = 9;

const orEmpty = <T extends z.ZodMiniType>(schema: T) => cleaned((value) => value || {}, schema);
const mapOf = <T extends z.ZodMiniType>(entry: T) => z.optional(orEmpty(z.record(z.string(), orEmpty(entry))));
const lists = z.object(dependencyLists);
const lockSchema = z.object({
  lockfileVersion: z.string(),
  ...dependencyLists,
  importers: mapOf(lists),
  packages: mapOf(
    z.object({
      name: z.optional(z.string()),
      version: z.optional(z.string()),
      resolution: z.optional(z.object({ type: z.optional(z.string()) })),
      ...dependencyLists,
    }),
  ),
  snapshots: mapOf(lists),
});

/** A key is `/name/1.0.0_peer` in version 5, `/name@1.0.0(peer)` in 6 and `name@1.0.0(peer)` in 9. */
function splitKey(key: string, format: number): [name: string, version: string] {
  if (format >= 6) return splitSpec(key.replace(/^\/|\(.*/g, ''));
  const [, name = key, version = ''] = /^[^/]*\/((?:@[^/]+\/)?[^/]+)\/([^_/]+)/.exec(key) ?? [];
  return [name, version];
}

function packagesOf(lock: z.output<typeof lockSchema>): Locked[] {
  const { packages = {}, importers = { '.': lock } } = lock;
  const format = Number.parseInt(lock.lockfileVersion, 10);
  const installed = lock.snapshots ?? packages;

  // Peers that were installed are among the dependencies. Those under their own key are only ranges.
  const needsOf = (entry: z.output<typeof lists>): Locked['needs'] =>
    needsIn({ ...entry, peerDependencies: undefined }, (name, version) => {
      const keys = [`${name}@${version}`, `/${name}@${version}`, `/${name}/${version}`, version];
      return keys.find((each) => Object.hasOwn(installed, each));
    });

  const own = Object.entries(importers).map(
    ([folder, entry]): Locked => ({ key: `importer ${folder}`, name: folder, origin: 'own', needs: needsOf(entry) }),
  );
  const described = new Set(Object.keys(installed).map((key) => key.replace(/\(.*/, '')));
  const unlisted = Object.entries(packages).filter(([key]) => !described.has(key.replace(/\(.*/, '')));
  const others = [...Object.entries(installed), ...unlisted].map(([key, entry]): Locked => {
    const [name, version] = splitKey(key, format);
    const stated = packages[key] ?? packages[key.replace(/\(.*/, '')];
    const isRegistry = isVersion(version) && !stated?.resolution?.type;
    return {
      key,
      name: stated?.name ?? name,
      origin: isRegistry ? 'registry' : 'elsewhere',
      version: stated?.version ?? version,
      needs: needsOf(entry),
    };
  });
  return [...own, ...others];
}

/** pnpm-lock.yaml, versions 5 to 9. Recent ones hold two documents, the first for pnpm's own packages. */
export function parse(source: string): Parsed<Lockfile> {
  const damaged = damage(source);
  if (damaged) return damaged;
  const packages: Locked[] = [];
  const documents = withLineFeeds(source).split(/^---[ \t]*$/m);
  let linesBefore = 0;
  for (const [index, document] of documents.entries()) {
    const text = '\n'.repeat(linesBefore) + document;
    linesBefore += document.split('\n').length - 1;
    if (index < documents.length - 1 && !/^\w/m.test(document)) continue;
    const parsed = readLocked(
      readYaml(text, 'failsafe'),
      lockSchema,
      (lock) => newerFormat(lock.lockfileVersion, NEWEST) ?? packagesOf(lock),
    );
    if (!parsed.ok) return parsed;
    for (const each of parsed.value.packages) packages.push(each);
  }
  return { ok: true, value: { packages } };
}
