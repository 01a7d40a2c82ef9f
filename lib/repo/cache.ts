import {
  appendFileSync,
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { digest } from '../base/digest.ts';
import { writeAtomically } from './atomic-write.ts';

/** Values of one kind. They must survive JSON, and a key must cover everything that its value depends on. */
export interface Shelf<T> {
  get(key: string): T | undefined;
  set(key: string, value: T): void;
}

/** One large value: a header, and rows that are each parsed only if asked for. */
export interface LazyIndex<Header, Row> {
  readonly header: Header;
  row(number: number): Row;
}

/** Holds one index, which is replaced whole. */
export interface Slot<Header, Row> {
  /** With `header`, no row may be asked for. */
  read(part?: 'header'): LazyIndex<Header, Row> | undefined;
  write(header: Header, rows: readonly Row[]): void;
}

export interface Cache {
  shelf<T>(name: string): Shelf<T>;
  slot<Header, Row>(name: string): Slot<Header, Row>;
  /** A text that changes whenever a shelf's file does. */
  stamp(name: string): string;
  flush(): void;
  clear(): void;
}

interface OpenShelf {
  readonly entries: Map<string, unknown>;
  readonly added: Map<string, unknown>;
  readonly used: Set<string>;
  needsRewrite: boolean;
}

const MAX_SEGMENTS = 64;
/** How many entries that this run did not use outlive a rewrite, for the branches that it did not visit. */
const SPARE_ENTRIES = 2000;
/** Every run reads a whole shelf, so few entries past this size are spared, and only so much is appended. */
const LARGE = { characters: 8000, spared: 8 };
const MAX_APPENDED_CHARACTERS = 300_000;
const CHECKSUM_LENGTH = 32;

const LENGTH_BYTES = 4;

/** Gzip with no compression, whose checksum is faster than a hash. */
const packed = (values: readonly unknown[]): Buffer =>
  gzipSync(values.map((value) => `${JSON.stringify(value)}\n`).join(''), { level: 0, chunkSize: 1 << 20 });

function unpacked(stored: Buffer): (line: number) => never {
  const [bytes, starts] = [gunzipSync(stored, { chunkSize: Math.max(stored.length, 64) }), [0]];
  return (line) => {
    while (starts.length <= line + 1) starts.push(bytes.indexOf(10, starts.at(-1)) + 1);
    return JSON.parse(bytes.toString('utf8', starts[line], starts[line + 1])) as never;
  };
}

function readStart(file: string): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const first = (length: number): Buffer => {
      const bytes = Buffer.allocUnsafe(Math.min(length, fstatSync(descriptor).size));
      return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, 0));
    };
    return first(first(LENGTH_BYTES).readUInt32BE());
  } finally {
    closeSync(descriptor);
  }
}

/** The offset of the rows, then the version and the header, then the rows. Each value is a line of JSON. */
function openSlot<Header, Row>(file: string | undefined, versions: readonly string[]): Slot<Header, Row> {
  return {
    read(part) {
      try {
        const stored = part === 'header' ? readStart(file as string) : readFileSync(file as string);
        const line = unpacked(stored.subarray(LENGTH_BYTES, stored.readUInt32BE()));
        const row = unpacked(part === 'header' ? packed([]) : stored.subarray(stored.readUInt32BE()));
        return versions.includes(line(0)) ? { header: line(1), row } : undefined;
      } catch {
        return undefined;
      }
    },
    write(header, rows) {
      const [offset, start] = [Buffer.alloc(LENGTH_BYTES), packed([versions[0], header])];
      offset.writeUInt32BE(LENGTH_BYTES + start.length);
      try {
        if (file) writeAtomically(file, Buffer.concat([offset, start, packed([...rows, null])]));
      } catch {
        // As for a shelf: it costs time on the next run, and nothing else.
      }
    },
  };
}

/**
 * A shelf is a file of appended lines, each a checksum and a batch of entries. The checksum covers the first of
 * `versions`, and a line is read if it fits any. So a torn, damaged or foreign line is simply absent. Without a folder the cache lasts for one run.
 */
export function openCache(folder: string | undefined, ...versions: readonly string[]): Cache {
  const shelves = new Map<string, OpenShelf>();
  const segment = (entries: Iterable<[string, unknown]>): string => {
    const body = JSON.stringify([...entries]);
    return `${digest(versions[0] + body)}${body}\n`;
  };

  function load(name: string): OpenShelf {
    const shelf: OpenShelf = { entries: new Map(), added: new Map(), used: new Set(), needsRewrite: false };
    let lines: string[] = [];
    try {
      if (folder) lines = readFileSync(join(folder, name), 'utf8').split('\n').filter(Boolean);
    } catch {
      return shelf;
    }
    const [first = 0, ...appended] = lines.map((line) => line.length);
    const growth = appended.reduce((sum, length) => sum + length, 0);
    shelf.needsRewrite = lines.length >= MAX_SEGMENTS || growth > Math.max(first, MAX_APPENDED_CHARACTERS);
    for (const line of lines) {
      const body = line.slice(CHECKSUM_LENGTH);
      if (!versions.some((version) => line.startsWith(digest(version + body)))) shelf.needsRewrite = true;
      else for (const [key, value] of JSON.parse(body) as [string, unknown][]) shelf.entries.set(key, value);
    }
    return shelf;
  }

  function save(file: string, { entries, added, used, needsRewrite }: OpenShelf): void {
    if (!needsRewrite) {
      appendFileSync(file, segment(added));
      return;
    }
    const unused = [...entries].filter(([key]) => !used.has(key));
    const large = unused.filter(([, value]) => JSON.stringify(value).length > LARGE.characters);
    // A few large entries are old versions of one value. Very many stand for many long files, which are still wanted.
    const dropped = new Set(large.length > MAX_SEGMENTS ? [] : large.slice(0, -LARGE.spared));
    const spare = unused.filter((entry) => !dropped.has(entry)).slice(-Math.max(SPARE_ENTRIES, used.size));
    writeAtomically(file, segment([...spare, ...[...entries].filter(([key]) => used.has(key))]));
  }

  return {
    shelf<T>(name: string): Shelf<T> {
      const shelf = shelves.get(name) ?? load(name);
      shelves.set(name, shelf);
      return {
        get(key) {
          const value = shelf.entries.get(key);
          if (shelf.needsRewrite && value !== undefined) shelf.used.add(key);
          return value as T | undefined;
        },
        set(key, value) {
          shelf.entries.set(key, value);
          shelf.added.set(key, value);
          shelf.used.add(key);
        },
      };
    },
    slot: (name) => openSlot(folder && join(folder, name), versions),
    stamp(name) {
      try {
        const { size, mtimeMs } = statSync(join(folder as string, name));
        return `${size} ${mtimeMs}`;
      } catch {
        return '';
      }
    },
    flush() {
      for (const [name, shelf] of shelves) {
        if (!folder || shelf.added.size === 0) continue;
        try {
          mkdirSync(folder, { recursive: true });
          save(join(folder, name), shelf);
        } catch {
          // An unwritable cache costs time on the next run, and nothing else.
        }
        shelf.added.clear();
      }
    },
    clear() {
      shelves.clear();
      if (folder) rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** The stored value for a key, computed and stored if there is none. */
export function remember<T>(cache: Cache, shelfName: string, key: string, compute: () => T): T {
  const shelf = cache.shelf<T>(shelfName);
  const stored = shelf.get(key);
  if (stored !== undefined) return stored;
  const value = compute();
  shelf.set(key, value);
  return value;
}
