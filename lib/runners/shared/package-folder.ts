import { dirname } from 'node:path';
import { foldersAbove, joinPath } from '../../base/paths.ts';
import type { Snapshot } from '../../repo/snapshot.ts';

/** The nearest folder above a file that holds one of these names. */
function nearestWith(snapshot: Snapshot, file: string, names: readonly string[]): string | undefined {
  return foldersAbove(file).find((folder) => names.some((name) => snapshot.files.has(joinPath(folder, name))));
}

/** A `packageOf` that tries each list of names in turn, and ends at the project's root. */
export function byNearest(...choices: readonly (readonly string[])[]): (snapshot: Snapshot, file: string) => string {
  return (snapshot, file) =>
    choices.map((names) => nearestWith(snapshot, file, names)).find((folder) => folder !== undefined) ?? '';
}

/** The folders on disk from this one up to the top. */
export function foldersUpFrom(start: string): string[] {
  const folders = [start];
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) folders.push(dirname(folder));
  return folders;
}
