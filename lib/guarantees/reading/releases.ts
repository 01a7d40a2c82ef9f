import { decode, readEach, type Snapshot } from '../../repo/snapshot.ts';
import { MAX_TEXT_BYTES } from '../part.ts';

// A test that pins the project's own version follows a release as it would a rename.

export const VERSION = /\d+\.\d+\.\d+(?:[-+.]?[a-z][\w.+-]*)?/gi;

/** As a manifest or a module states it. */
const STATED = /^\W*(?:(?:export|pub|const|var) )*_{0,2}version_{0,2}\W{1,8}(\d[\w.+-]*)["']/im;

/** Whether one of some files went from stating one version to stating another. */
export function isRelease(
  before: Snapshot,
  after: Snapshot,
  files: readonly string[],
  old: string,
  current: string,
): boolean {
  function stating(snapshot: Snapshot, paths: readonly string[], version: string): string[] {
    const present = paths.filter((path) => snapshot.files.has(path));
    return [...readEach(snapshot, present, MAX_TEXT_BYTES)].flatMap(([path, bytes]) =>
      bytes && STATED.exec(decode(bytes))?.[1] === version ? path : [],
    );
  }
  return stating(after, stating(before, files, old), current).length > 0;
}
