import { createHash } from 'node:crypto';

export function digest(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}

/**
 * The id that git gives these bytes, so that a file has one id in the work tree, the index and a commit. `like` is any id
 * from the repository, whose length shows the hash that it uses.
 */
export function blobId(bytes: Uint8Array, like = ''): string {
  return createHash(like.length > 40 ? 'sha256' : 'sha1')
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest('hex');
}
