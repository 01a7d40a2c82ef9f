import { crc32, deflateRawSync } from 'node:zlib';

/** An OSV record for one package. Each event is written like `introduced 0` or `fixed 1.2.0`. */
export function advisory(id: string, spec: string, events: readonly string[], rest: Record<string, unknown> = {}) {
  const [ecosystem, name] = spec.split(' ');
  const type = ecosystem === 'PyPI' ? 'ECOSYSTEM' : 'SEMVER';
  const { versions, ...others } = rest;
  const ranges = [{ type, events: events.map((event) => Object.fromEntries([event.split(' ')])) }];
  const affected = [{ package: { ecosystem, name }, ranges, versions }];
  return { id, modified: '2026-01-10T08:00:00Z', summary: `Flaw in ${name}`, affected, ...others };
}

export const fixedIn = (version: string): string[] => ['introduced 0', `fixed ${version}`];

/** A zip of texts by name. `claimedSize` makes every entry lie about its size. */
export function zip(files: Readonly<Record<string, string>>, claimedSize?: number): Buffer {
  const [entries, directory]: [Buffer[], Buffer[]] = [[], []];
  let offset = 0;
  const numbers = (...fields: [bytes: number, value: number][]) =>
    Buffer.concat(fields.map(([bytes, value]) => Buffer.from(Uint32Array.of(value).buffer, 0, bytes)));
  for (const [path, text] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(text)];
    const packed = deflateRawSync(data);
    const sizes = numbers(
      [4, crc32(data)],
      [4, packed.length],
      [4, claimedSize ?? data.length],
      [2, name.length],
      [2, 0],
    );
    const header = Buffer.concat([numbers([2, 20], [2, 0], [2, 8], [4, 0]), sizes]);
    const entry = Buffer.concat([numbers([4, 0x04034b50]), header, name, packed]);
    directory.push(numbers([4, 0x02014b50], [2, 20]), header, Buffer.alloc(10), numbers([4, offset]), name);
    entries.push(entry);
    offset += entry.length;
  }
  const listing = Buffer.concat(directory);
  const end = numbers(
    [4, 0x06054b50],
    [4, 0],
    [2, entries.length],
    [2, entries.length],
    [4, listing.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...entries, listing, end]);
}

/** A package-lock.json whose project needs these `name: version` packages. */
export function npmLock(versions: Readonly<Record<string, string>>): {
  lockfileVersion: number;
  packages: Record<string, object>;
} {
  const installed = Object.entries(versions).map(([name, version]) => [`node_modules/${name}`, { version }]);
  return {
    lockfileVersion: 3,
    packages: { '': { name: 'shop', dependencies: versions }, ...Object.fromEntries(installed) },
  };
}
