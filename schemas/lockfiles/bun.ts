import * as z from 'zod/mini';
import { readJson } from '../json.ts';
import type { Parsed } from '../parsed.ts';
import { dependencyLists, needsIn } from './dependency-lists.ts';
import { isVersion, type Locked, type Lockfile, readLocked, splitSpec } from './lockfile.ts';

const lists = z.object({ name: z.optional(z.string()), ...dependencyLists });
const lockSchema = z.object({
  lockfileVersion: z.number(),
  workspaces: z.optional(z.record(z.string(), lists)),
  packages: z.optional(z.record(z.string(), z.tuple([z.string()], z.unknown()))),
});

function packagesOf({ workspaces = {}, packages = {} }: z.output<typeof lockSchema>): Locked[] {
  /** A key is the names that lead to a package, as in `a/@scope/b`. The longest that exists wins. */
  function needsOf(from: string, entry: z.output<typeof lists>): Locked['needs'] {
    const parents = from.match(/(@[^/]+\/)?[^/]+/g) ?? [];
    return needsIn(entry, (name) => {
      const keys = [name, ...parents.map((_, index) => [...parents.slice(0, index + 1), name].join('/'))];
      return keys.findLast((each) => Object.hasOwn(packages, each));
    });
  }

  const own = Object.entries(workspaces).map(([folder, entry]): Locked => {
    const name = entry.name ?? (folder || '.');
    return { key: `workspace ${folder}`, name, origin: 'own', needs: needsOf(folder && name, entry) };
  });
  const others = Object.entries(packages).flatMap(([key, [spec, ...rest]]): Locked[] => {
    const [name, version] = splitSpec(spec);
    if (/^(workspace|root):/.test(version)) return [];
    const needs = needsOf(key, lists.safeParse(rest.find((item) => typeof item === 'object')).data ?? {});
    return [{ key, name, origin: isVersion(version) ? 'registry' : 'elsewhere', version, needs }];
  });
  return [...own, ...others];
}

/** bun.lock, the text lockfile of Bun 1.2 and later. */
export function parse(source: string): Parsed<Lockfile> {
  return readLocked(readJson(source), lockSchema, packagesOf);
}
