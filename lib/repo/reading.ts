import { readFileSync, statSync } from 'node:fs';
import { TrothError } from '../base/errors.ts';
import { git, type Repository, readBlobs, spawnGit } from './git/git.ts';
import { BATCH_BYTES, MAX_FILE_BYTES, tooLarge } from './snapshot.ts';

/** How many of the paths, from the first, a read takes. See `Snapshot.read`. */
function countWithin(paths: readonly string[], sizeOf: (index: number) => number, budget: number | undefined): number {
  let total = 0;
  for (const [index, path] of paths.entries()) {
    const size = sizeOf(index);
    total += size;
    if (budget === undefined && size > MAX_FILE_BYTES) throw tooLarge(path);
    if (budget !== undefined && total > budget) return index;
  }
  return paths.length;
}

export function readFromDisk(paths: readonly string[], onDisk: (path: string) => string, budget?: number): Buffer[] {
  const files = paths.map(onDisk);
  const taken = countWithin(paths, (index) => statSync(files[index] as string).size, budget);
  return files.slice(0, taken).map((file) => readFileSync(file));
}

/** The size in a line "<id> blob <size>". */
function sizeIn(header: string): number {
  const [id, , size] = header.split(' ');
  if (size === undefined) throw new TrothError(`git object ${id} is missing`, 'git fsck');
  return Number(size);
}

const linesOf = (ids: readonly string[]): string => `${ids.join('\n')}\n`;

/** Nothing, if they are too large together. */
function smallBatch(repository: Repository, ids: readonly string[], budget = BATCH_BYTES): Buffer[] | undefined {
  const request = { input: linesOf(ids), maxBytes: Math.min(budget, BATCH_BYTES) };
  const { status, stdout } = spawnGit(repository, ['cat-file', '--batch', '--buffer'], request);
  if (status !== 0 || stdout.length > request.maxBytes) return undefined;
  let offset = 0;
  return ids.map(() => {
    const start = stdout.indexOf(10, offset) + 1;
    offset = start + sizeIn(stdout.toString('latin1', offset, start - 1)) + 1;
    return stdout.subarray(start, offset - 1);
  });
}

/** Nearly every batch is small, so git is asked for sizes, which takes another process, only once one has overflowed. */
function largeBatch(
  repository: Repository,
  paths: readonly string[],
  ids: readonly string[],
  budget?: number,
): Buffer[] {
  const headers = git(repository, ['cat-file', '--batch-check', '--buffer'], { input: linesOf(ids) }).split('\n');
  return readBlobs(
    repository,
    ids.slice(
      0,
      countWithin(paths, (index) => sizeIn(headers[index] as string), budget),
    ),
  );
}

const KEPT_BYTES = 4e6;
const recent = new WeakMap<Repository, { readonly blobs: Map<string, Buffer>; bytes: number }>();

const sizeOfAll = (blobs: readonly Buffer[]): number => blobs.reduce((sum, { length }) => sum + length, 0);

function keep(repository: Repository, ids: readonly string[], blobs: readonly Buffer[]): void {
  const bytes = sizeOfAll(blobs);
  if (bytes > KEPT_BYTES) return;
  const known = recent.get(repository);
  const kept = known && known.bytes + bytes <= KEPT_BYTES ? known : { blobs: new Map<string, Buffer>(), bytes: 0 };
  for (const [at, blob] of blobs.entries()) kept.blobs.set(ids[at] as string, blob);
  kept.bytes += bytes;
  recent.set(repository, kept);
}

/**
 * Several gates read the same edited files, each time at the cost of a process, so the last blobs are kept. `next` are
 * the ids of others that are likely to be asked for soon.
 */
export function readFromGit(
  repository: Repository,
  paths: readonly string[],
  idOf: (path: string) => string,
  budget?: number,
  next: readonly string[] = [],
): Buffer[] {
  const ids = paths.map(idOf);
  const known = ids.flatMap((id) => recent.get(repository)?.blobs.get(id) ?? []);
  if (known.length === ids.length && sizeOfAll(known) <= (budget ?? Number.POSITIVE_INFINITY)) return known;
  const all = [...ids, ...next];
  const blobs = smallBatch(repository, all, budget) ?? largeBatch(repository, paths, ids, budget);
  keep(repository, all, blobs);
  return blobs.slice(0, ids.length);
}
