import { createHash, type Hash } from 'node:crypto';

export function digest(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}

/**
 * The id that git gives these bytes, so that a file has one id in the work tree, the index and a commit. `like` is any id
 * from the repository, whose length shows the hash that it uses.
 */
export function blobId(bytes: Uint8Array, like = ''): string {
  return blobHash(bytes.length, like).update(bytes).digest('hex');
}

/** A hash that gives a blob's id once it has been fed the blob's `size` bytes. */
export function blobHash(size: number, like: string): Hash {
  return createHash(like.length > 40 ? 'sha256' : 'sha1').update(`blob ${size}\0`);
}

/** Line ends do not count, since git may change them on checkout. */
export function sourceDigest(code: string): string {
  return digest(code.replace(/\r\n?/g, '\n').trimEnd());
}
