import * as z from 'zod/mini';
import { withLineFeeds } from '../../lib/base/line-ends.ts';
import { damage, failed, type Located, type Parsed } from '../parsed.ts';
import { readYaml } from '../yaml.ts';
import { dependencyLists, needsIn } from './dependency-lists.ts';
import { type Locked, type Lockfile, readLocked, splitSpec } from './lockfile.ts';

const entrySchema = z.object({
  version: z.string(),
  resolution: z.optional(z.string()),
  resolved: z.optional(z.string()),
  ...dependencyLists,
});

type Entry = z.output<typeof entrySchema>;

const unquote = (text: string): string => text.replaceAll('"', '');

/** Yarn 1 writes a format of its own: indented like YAML, with a space for the colon between a key and its value. */
function readClassic(source: string): Parsed<Located> {
  const data: Record<string, unknown> = Object.create(null);
  const open = [data];
  const lines = new Map<PropertyKey | undefined, number>();
  for (const [index, line] of source.split('\n').entries()) {
    const text = line.trim();
    if (text === '' || text.startsWith('#')) continue;
    const depth = line.search(/\S/) / 2;
    const parent = open[depth];
    const [, key, value] = /^("[^"]*"|\S+) +(.+)$/.exec(text) ?? [];
    if (parent && text.endsWith(':')) {
      const child: Record<string, unknown> = Object.create(null);
      parent[unquote(text.slice(0, -1))] = child;
      open.splice(depth + 1, open.length, child);
      if (depth === 0) lines.set(unquote(text.slice(0, -1)), index + 1);
    } else if (parent && depth > 0 && key && value) parent[unquote(key)] = unquote(value);
    else return failed(index + 1, 'this line is not part of a Yarn lockfile');
  }
  return { ok: true, value: { data, lineOf: ([key]) => lines.get(key) ?? 1 } };
}

function identify(descriptor: string, { resolution, resolved = '' }: Entry): Pick<Locked, 'name' | 'origin'> {
  const [name, range] = splitSpec(resolution ?? descriptor);
  // Yarn 1 records no resolution, but a registry's tarball has an address of one shape.
  const isTarball = /\/-\/.*\.tgz/.test(resolved);
  if (/^(workspace|link|portal):/.test(range) && !isTarball) return { name, origin: 'own' };
  if (resolution) return { name, origin: /^(npm:|patch:.*@npm(:|%3A))/.test(range) ? 'registry' : 'elsewhere' };
  if (/^npm:.+@/.test(range)) return { name: splitSpec(range.slice('npm:'.length))[0], origin: 'registry' };
  const isRange = !/[:/]/.test(range.replace(/^npm:/, '')) && !resolved.startsWith('git');
  return { name, origin: isTarball || isRange ? 'registry' : 'elsewhere' };
}

function packagesOf(lock: Record<string, Entry>): Locked[] {
  const entries = Object.entries(lock).filter(([key]) => key !== '__metadata');
  const keyOf = new Map<string, string>();
  for (const [key] of entries) {
    for (const descriptor of key.split(/, */)) keyOf.set(descriptor, key);
    // A `resolutions` field replaces the range that a package asks for.
    keyOf.set(splitSpec(key)[0], key);
  }
  return entries.map(([key, entry]): Locked => {
    const needs = needsIn(
      { ...entry, peerDependencies: undefined },
      (name, range) => keyOf.get(`${name}@${range}`) ?? keyOf.get(`${name}@npm:${range}`) ?? keyOf.get(name),
    );
    return { key, ...identify(key.split(', ')[0] as string, entry), version: entry.version, needs };
  });
}

/** yarn.lock, of Yarn 1 and of later versions. */
export function parse(text: string): Parsed<Lockfile> {
  const source = withLineFeeds(text);
  if (source.trim() === '') return failed(1, 'this file is empty');
  const document = /^"?__metadata"?:/m.test(source)
    ? readYaml(source, 'failsafe')
    : (damage(source) ?? readClassic(source));
  return readLocked(document, z.record(z.string(), entrySchema), packagesOf);
}
