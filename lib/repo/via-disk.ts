import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { blobId } from '../base/digest.ts';
import { lstatOrNothing } from './file-id.ts';
import type { Snapshot } from './snapshot.ts';

const MAX_BYTES = 200e3;

/** The same snapshot, read without starting git where the work tree has the very bytes, as it mostly does at a commit. */
export function viaDisk(root: string, snapshot: Snapshot): Snapshot {
  function onDisk(path: string): Buffer | undefined {
    const [file, id] = [join(root, path), snapshot.files.get(path)];
    const stats = lstatOrNothing(file);
    const bytes = stats?.isFile() && stats.size <= MAX_BYTES && stats.mode & 0o400 ? readFileSync(file) : undefined;
    return bytes && blobId(bytes, id) === id ? bytes : undefined;
  }
  return {
    ...snapshot,
    read(paths, budget) {
      const found = paths.length * MAX_BYTES <= (budget ?? Infinity) ? paths.flatMap((path) => onDisk(path) ?? []) : [];
      return found.length === paths.length ? found : snapshot.read(paths, budget);
    },
  };
}
