import * as z from 'zod/mini';
import { groupBy } from '../../lib/base/collections.ts';
import { pythonName } from '../../lib/base/vocabulary/ecosystems.ts';
import type { Parsed } from '../parsed.ts';
import { readToml } from '../toml.ts';
import { type Locked, type Lockfile, readLocked } from './lockfile.ts';

const packageSchema = z.object({
  name: z.string(),
  version: z.string(),
  dependencies: z.optional(z.record(z.string(), z.unknown())),
  source: z.optional(z.object({ type: z.optional(z.string()) })),
});
const lockSchema = z.object({ package: z.array(packageSchema) });

function packagesOf(all: readonly z.output<typeof packageSchema>[]): Locked[] {
  const byName = groupBy(all, ({ name }) => pythonName(name));
  return all.map(({ name, version, dependencies = {}, source }) => ({
    key: `${name} ${version}`,
    name: pythonName(name),
    origin: /^(git|url|file|directory)$/.test(source?.type ?? '') ? 'elsewhere' : 'registry',
    version,
    needs: Object.keys(dependencies)
      .flatMap((needed) => byName.get(pythonName(needed)) ?? [])
      .map((needed) => [pythonName(needed.name), `${needed.name} ${needed.version}`]),
  }));
}

export function parse(source: string): Parsed<Lockfile> {
  return readLocked(readToml(source), lockSchema, (lock) => packagesOf(lock.package));
}
