import { once, sortedUnique } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import { type Cache, remember } from '../../repo/cache.ts';
import { git, gitList, type Repository } from '../../repo/git/git.ts';
import { blameWords } from '../../repo/git/history.ts';

export interface Edit {
  readonly commit: string;
  readonly date: string;
}

/** For each line of a file, the index of the last edit to it in `edits`, which run from newest to oldest. */
interface Blame {
  readonly edits: readonly Edit[];
  readonly lines: readonly number[];
}

/** The newest commit that touched each of some paths, from one walk of the history. */
function lastCommits(repository: Repository, head: string, paths: readonly string[]): Record<string, string> {
  const input = [head, '--', ...paths, ''].join('\n');
  const listing = ['-z', '--format=%x01%H', '--name-only', '--relative', '--no-renames', '--no-show-signature'];
  const args = ['log', '--stdin', '-c', ...listing];
  const last: Record<string, string> = {};
  let commit = head;
  for (const record of gitList(repository, args, { input })) {
    if (record.startsWith('\x01')) commit = record.slice(1);
    else last[record.replace(/^\n/, '')] ??= commit;
  }
  return last;
}

interface Moment {
  readonly seconds: number;
  /** Its time or, since times can tie or run backwards, just after its latest parent. Later commits leave it the same. */
  readonly order: number;
}

function momentsOf(repository: Repository, head: string): Map<string, Moment> {
  const moments = new Map<string, Moment>();
  const listing = git(repository, ['rev-list', '--topo-order', '--reverse', '--timestamp', '--parents', head, '--']);
  for (const line of listing.split('\n')) {
    const [time, id = '', ...parents] = line.split(' ');
    const after = parents.map((parent) => (moments.get(parent)?.order ?? 0) + 1);
    moments.set(id, { seconds: Number(time), order: Math.max(Number(time), ...after) });
  }
  return moments;
}

function blame(repository: Repository, commit: string, path: string, moments: ReadonlyMap<string, Moment>): Blame {
  const writers = blameWords(repository, commit, path);
  const edits = sortedUnique(writers.flatMap((id) => id ?? []))
    .map((id) => ({ id, ...(moments.get(id) as Moment) }))
    .sort((a, b) => b.order - a.order)
    .map(({ id, seconds }) => ({ commit: id, date: new Date(seconds * 1000).toISOString().slice(0, 10) }));
  return { edits, lines: writers.map((id) => edits.findIndex((edit) => edit.commit === id)) };
}

/** Gives the commit that last changed a range of lines in one of the documents, as `head` has them. */
export function lastEditFinder(
  repository: Repository,
  cache: Cache,
  head: string,
  documents: readonly string[],
): (file: string, line: number, endLine: number) => Edit | undefined {
  if (documents.length === 0) return () => undefined;
  const last = remember(cache, 'last-commits', digest([head, repository.prefix, ...documents].join('\0')), () =>
    lastCommits(repository, head, documents),
  );
  const moments = once(() => momentsOf(repository, head));
  return (file, line, endLine) => {
    const commit = last[file] ?? head;
    const { edits, lines } = remember(cache, 'blame', `${commit}:${repository.prefix}${file}`, () =>
      blame(repository, commit, file, moments()),
    );
    return edits[lines.slice(line - 1, endLine).reduce((newest, index) => Math.min(newest, index), edits.length)];
  };
}
