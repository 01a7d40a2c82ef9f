import { type Cache, remember } from '../../repo/cache.ts';
import { git, type Repository, readBlobs } from '../../repo/git/git.ts';
import { decode, readText, type Snapshot } from '../../repo/snapshot.ts';

interface CodeChange {
  /** How many lines were added or removed, white space aside. */
  readonly lines: number;
  /** Identifiers that the file had and has lost. */
  readonly lostNames: readonly string[];
}

/** The content ids of `<commit>:<path>` pairs. Null where the commit had no such file. */
export function idsInHistory(
  repository: Repository,
  cache: Cache,
  places: readonly (readonly [commit: string, path: string])[],
): (commit: string, path: string) => string | null {
  const shelf = cache.shelf<string | null>('ids-in-history');
  const nameOf = (commit: string, path: string): string => `${commit}:${repository.prefix}${path}`;
  const unknown = [...new Set(places.map(([commit, path]) => nameOf(commit, path)))].filter(
    (name) => shelf.get(name) === undefined,
  );
  if (unknown.length > 0) {
    const answers = git(repository, ['cat-file', '--batch-check'], { input: `${unknown.join('\n')}\n` }).split('\n');
    for (const [index, name] of unknown.entries())
      shelf.set(name, /^(\w+) blob /.exec(answers[index] ?? '')?.[1] ?? null);
  }
  return (commit, path) => shelf.get(nameOf(commit, path)) ?? null;
}

function countMissing(items: ReadonlySet<string>, from: ReadonlySet<string>): number {
  return [...items].filter((item) => !from.has(item)).length;
}

function compare(before: string, after: string): CodeChange {
  const linesOf = (text: string): Set<string> => new Set(text.replace(/[^\S\n]+/g, '').match(/[^\n]+/g));
  const namesOf = (text: string): Set<string> => new Set(text.match(/[A-Za-z_$][\w$]{2,}/g));
  const [old, current, names] = [linesOf(before), linesOf(after), namesOf(after)];
  return {
    lines: countMissing(old, current) + countMissing(current, old),
    lostNames: [...namesOf(before)].filter((name) => !names.has(name)),
  };
}

/** How a file in a snapshot differs from an older content of it. */
export function changeSince(
  repository: Repository,
  cache: Cache,
  oldId: string,
  snapshot: Snapshot,
  path: string,
): CodeChange {
  return remember(cache, 'code-changes', `${oldId} ${snapshot.files.get(path)}`, () =>
    compare(decode(readBlobs(repository, [oldId])[0] as Buffer), readText(snapshot, path) ?? ''),
  );
}
