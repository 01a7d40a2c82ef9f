import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../git/git.ts';
import { type Project, requireRepository } from '../project.ts';
import { blobId } from './digest.ts';
import { lstatOrNothing } from './file-id.ts';
import type { Snapshot } from './snapshot.ts';

const BATCH_BYTES = 50_000_000;

/**
 * Yields each file with its bytes, or with none if it is over `limit`, in which case it is never read. A file that the
 * work tree holds unchanged is read from there, so that a commit as a rule starts no git for it.
 */
export function* readSmallFiles(
  project: Project,
  snapshot: Snapshot,
  paths: readonly string[],
  limit: number,
): Generator<[path: string, bytes: Buffer | undefined]> {
  const isOnDisk = snapshot.kind === 'work-tree' || snapshot.kind === 'folder';
  const stored: string[] = [];
  for (const path of paths) {
    const [file, id] = [join(project.root, path), snapshot.files.get(path)];
    const stats = snapshot.kind === 'commit' ? undefined : lstatOrNothing(file);
    const isSmall = stats?.isFile() && stats.size <= limit;
    if (isOnDisk && (stats || !project.repository)) {
      yield [path, stats && stats.size > limit ? undefined : snapshot.read([path])[0]];
      continue;
    }
    const bytes = isSmall ? readFileSync(file) : undefined;
    if (bytes && blobId(bytes, id) === id) yield [path, bytes];
    else stored.push(path);
  }
  if (stored.length === 0) return;

  const input = stored.map((path) => `${snapshot.files.get(path)}\n`).join('');
  const sizes = git(requireRepository(project), ['cat-file', '--batch-check=%(objectsize)'], { input }).split('\n');
  const batches: string[][] = [];
  let total = 0;
  for (const [index, path] of stored.entries()) {
    const size = Number(sizes[index]) || 0;
    if (size > limit) yield [path, undefined];
    else {
      total += size;
      const at = Math.floor(total / BATCH_BYTES);
      batches[at] ??= [];
      batches[at].push(path);
    }
  }
  for (const batch of batches.filter(Boolean))
    for (const [index, bytes] of snapshot.read(batch).entries()) yield [batch[index] as string, bytes];
}
