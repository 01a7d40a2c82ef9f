import { foldersAbove, joinPath } from '../../paths.ts';
import type { Snapshot } from '../../store/snapshot.ts';

/** The nearest folder above a file that holds one of these names. */
export function nearestWith(snapshot: Snapshot, file: string, names: readonly string[]): string | undefined {
  return foldersAbove(file).find((folder) => names.some((name) => snapshot.files.has(joinPath(folder, name))));
}
