import { closeSync, lstatSync, openSync, readSync, type Stats } from 'node:fs';
import { blobHash, blobId } from '../base/digest.ts';

/** A file could change twice within one tick of its file system's clock. Some clocks tick only every two seconds. */
const TICK_MS = { fine: 20, coarse: 2000 };
const CHUNK_BYTES = 1 << 20;
/** A tracked file gets more room, since its id is compared with those that git has for it. */
const MAX_HASHED_BYTES = { tracked: 64e6, untracked: 8e6 };

/** What changes whenever the file does, found without reading it. A file that has only just changed has none. */
export function stampOf({ dev, ino, size, ctimeMs }: Stats): string | undefined {
  const isSettled = Date.now() - ctimeMs > (ctimeMs % 10 === 0 ? TICK_MS.coarse : TICK_MS.fine);
  return isSettled && ino > 0 ? `${dev}:${ino}:${size}:${Math.floor(ctimeMs)}` : undefined;
}

/** The id that git gives a file, read a piece at a time. */
export function hashFile(path: string, { size }: Stats, like = ''): string {
  const hash = blobHash(size, like);
  const chunk = Buffer.allocUnsafe(Math.min(size, CHUNK_BYTES));
  const descriptor = openSync(path, 'r');
  try {
    for (let left = size; left > 0; left -= chunk.length)
      hash.update(chunk.subarray(0, readSync(descriptor, chunk, 0, Math.min(left, chunk.length), null)));
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('hex');
}

/** Git's id of a file on disk. A large one, such as a dump or a video, is not read: its id is made from its stamp. */
export function fileId(path: string, stats: Stats, { like = '', isTracked = false } = {}): string {
  if (stats.size <= MAX_HASHED_BYTES[isTracked ? 'tracked' : 'untracked']) return hashFile(path, stats, like);
  // A file that is still being written gets an id that nothing else has, so no result is remembered for it.
  return blobId(Buffer.from(stampOf(stats) ?? `${process.pid}:${process.hrtime.bigint()}`), like);
}

export function lstatOrNothing(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    // Deleted, or one of its folders has become a file.
    return undefined;
  }
}
