import { compileGlob } from '../base/glob.ts';
import { isWithin } from '../base/paths.ts';

function compileEntry(entry: string): (path: string) => boolean {
  const target = entry.replace(/^\//, '').replace(/:\d+(-\d+)?$/, '');
  if (!/[*?{]/.test(target)) return (path) => path.startsWith(target) && isWithin(path, target);
  // As in gitignore, a pattern with no slash holds at any depth, and one that names a folder holds for all in it.
  const glob = `${entry.includes('/') ? '' : '**/'}${target}/**`;
  // The folders before the first wildcard are taken as typed: `app/[id]/` is a route, not a class of characters.
  const fixed = glob.slice(0, glob.lastIndexOf('/', glob.search(/[*?{]/)) + 1);
  const matchesRest = compileGlob(glob.slice(fixed.length));
  return (path) => path.startsWith(fixed) && matchesRest(path.slice(fixed.length));
}

/** Those of `files` that a record's `related_code` names. An entry is a file, a folder or a pattern; `!` excludes. */
export function relatedFiles(relatedCode: readonly string[], files: Iterable<string>): string[] {
  if (relatedCode.length === 0) return [];
  const entries = relatedCode.map((entry) => ({
    includes: !entry.startsWith('!'),
    matches: compileEntry(entry.replace(/^!/, '')),
  }));
  return [...files].filter((path) => entries.findLast(({ matches }) => matches(path))?.includes);
}
