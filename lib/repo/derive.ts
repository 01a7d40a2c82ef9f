import type { RecordFormat, RecordOf } from '../../schemas/index.ts';
import type { Parsed } from '../../schemas/parsed.ts';
import { TrothError } from '../base/errors.ts';
import type { FileProblem } from '../base/finding.ts';
import { extensionOf } from '../base/paths.ts';
import { decode } from '../base/text.ts';
import type { Cache } from './cache.ts';
import type { Project } from './project.ts';
import { MAX_FILE_BYTES, readEach, type Snapshot, tooLarge } from './snapshot.ts';

function keyOf(snapshot: Snapshot, path: string): string {
  return `${snapshot.files.get(path)}${extensionOf(path)}`;
}

/**
 * What `compute` makes of each file, cached by content id and extension: it must depend on nothing else.
 * Paths that the snapshot lacks are left out. A file over `large.maxBytes` is not read, and gives `large.value`.
 */
export function derive<T>(
  cache: Cache,
  snapshot: Snapshot,
  shelfName: string,
  paths: Iterable<string>,
  compute: (text: string, extension: string) => T,
  large?: { readonly maxBytes: number; readonly value: T },
): Map<string, T> {
  const shelf = cache.shelf<T>(shelfName);
  const results = new Map<string, T | undefined>();
  const missing: string[] = [];
  for (const path of paths) {
    if (!snapshot.files.has(path) || results.has(path)) continue;
    const value = shelf.get(keyOf(snapshot, path));
    results.set(path, value);
    if (value === undefined) missing.push(path);
  }
  for (const [path, bytes] of readEach(snapshot, missing, large?.maxBytes)) {
    if (!bytes && !large) throw tooLarge(path);
    const value = bytes ? compute(decode(bytes), extensionOf(path)) : (large?.value as T);
    shelf.set(keyOf(snapshot, path), value);
    results.set(path, value);
  }
  return results as Map<string, T>;
}

/** The same, where `compute` needs a parser. That is loaded only if a file is not in the cache. */
export async function deriveLazily<T>(
  cache: Cache,
  snapshot: Snapshot,
  shelfName: string,
  paths: readonly string[],
  load: () => Promise<(text: string, extension: string) => T>,
  large?: { readonly maxBytes: number; readonly value: T },
): Promise<Map<string, T>> {
  const present = paths.filter((path) => snapshot.files.has(path));
  if (present.length === 0) return new Map();
  const shelf = cache.shelf<T>(shelfName);
  const isWarm = present.every((path) => shelf.get(keyOf(snapshot, path)) !== undefined);
  const compute = isWarm ? undefined : await load();
  return derive(cache, snapshot, shelfName, present, (text, extension) => compute?.(text, extension) as T, large);
}

const LARGE_RECORD = {
  maxBytes: MAX_FILE_BYTES,
  value: { ok: false, problems: [{ line: 1, message: `this file is over the limit of ${MAX_FILE_BYTES / 1e6} MB` }] },
} as const;

/** Parses files of one format. The format's parser is loaded only if one of them is not in the cache. */
export async function readRecords<F extends RecordFormat>(
  project: Project,
  snapshot: Snapshot,
  format: F,
  paths: readonly string[],
): Promise<Map<string, Parsed<RecordOf<F>>>> {
  type Result = Parsed<RecordOf<F>>;
  const load = async () => {
    const schema = (await project.schemas[format]()) as { parse(text: string): unknown };
    return (text: string) => schema.parse(text) as Result;
  };
  return deriveLazily<Result>(project.cache, snapshot, format, paths, load, LARGE_RECORD);
}

/** One record, or nothing if its file is absent. A file that cannot be read is an error. */
export async function readRecord<F extends RecordFormat>(
  project: Project,
  snapshot: Snapshot,
  format: F,
  path: string,
): Promise<RecordOf<F> | undefined> {
  const parsed = (await readRecords(project, snapshot, format, [path])).get(path);
  return parsed && requireParsed(path, parsed);
}

export function describeProblems(problems: readonly FileProblem[]): string[] {
  return problems.map(({ file, line, message }) => `${file}:${line}  ${message}`);
}

/** What was read from a file, or an error that gives each of its problems. */
export function requireParsed<T>(file: string, parsed: Parsed<T>): T {
  if (parsed.ok) return parsed.value;
  throw new TrothError(describeProblems(parsed.problems.map((problem) => ({ file, ...problem }))).join('\n'));
}

export interface Records<T> {
  readonly records: readonly (T & { readonly file: string })[];
  readonly problems: readonly FileProblem[];
}

/** Parses files of one format into those that could be read and the problems of the rest. */
export async function collectRecords<F extends RecordFormat>(
  project: Project,
  snapshot: Snapshot,
  format: F,
  paths: readonly string[],
): Promise<Records<NonNullable<RecordOf<F>>>> {
  const records: (NonNullable<RecordOf<F>> & { file: string })[] = [];
  const problems: FileProblem[] = [];
  for (const [file, parsed] of await readRecords(project, snapshot, format, paths)) {
    if (!parsed.ok) problems.push(...parsed.problems.map((problem) => ({ file, ...problem })));
    else if (parsed.value) records.push(Object.assign({ file }, parsed.value as NonNullable<RecordOf<F>>));
  }
  return { records, problems };
}
