import * as z from 'zod/mini';
import { groupBy } from '../../lib/base/collections.ts';
import type { Parsed } from '../parsed.ts';
import { readToml } from '../toml.ts';
import { type Locked, type Lockfile, newerFormat, readLocked } from './lockfile.ts';

const NEWEST = 1;

/** A dependency states its version only if the lockfile holds several. */
const needed = z.array(z.object({ name: z.string(), version: z.optional(z.string()) }));
const packageSchema = z.object({
  name: z.string(),
  version: z.optional(z.string()),
  source: z.record(z.string(), z.unknown()),
  dependencies: z.optional(needed),
  'optional-dependencies': z.optional(z.record(z.string(), needed)),
  'dev-dependencies': z.optional(z.record(z.string(), needed)),
});
const lockSchema = z.object({
  version: z.number(),
  package: z.optional(z.array(packageSchema)),
  distribution: z.optional(z.array(packageSchema)),
});

function originOf(source: Record<string, unknown>): Locked['origin'] {
  if (source.registry) return 'registry';
  return source.editable || source.virtual || source.directory ? 'own' : 'elsewhere';
}

function packagesOf(all: readonly z.output<typeof packageSchema>[]): Locked[] {
  const byName = groupBy(all, ({ name }) => name);
  return all.map((entry) => {
    const groups = [entry['optional-dependencies'], entry['dev-dependencies']].flatMap((each) =>
      Object.values(each ?? {}),
    );
    const needs = [entry.dependencies ?? [], ...groups]
      .flat()
      .flatMap(({ name, version }) => (byName.get(name) ?? []).filter((each) => !version || each.version === version))
      .map(({ name, version }) => [name, `${name} ${version}`] as const);
    const { name, version, source } = entry;
    return { key: `${name} ${version}`, name, origin: originOf(source), version, needs };
  });
}

export function parse(source: string): Parsed<Lockfile> {
  return readLocked(
    readToml(source),
    lockSchema,
    (lock) => newerFormat(lock.version, NEWEST) ?? packagesOf(lock.package ?? lock.distribution ?? []),
  );
}
