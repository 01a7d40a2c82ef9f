import { TrothError } from '../../base/errors.ts';
import { git, type Repository } from '../../repo/git/git.ts';
import { isAncestor } from '../../repo/git/history.ts';
import { findCommit, isShallow } from '../../repo/git/repository.ts';

export interface PushedRange {
  readonly ref: string;
  /** Absent when no remote has any of this history. */
  readonly base: string | undefined;
  readonly head: string;
  /** Published commits that were merged in since the base. What they changed was judged when they were pushed. */
  readonly merged: readonly string[];
}

/** The published commits that unpublished work starts from or merges in, the newest first. Nothing if all is published. */
function publishedUnder(repository: Repository, head: string, remote: readonly string[]): string[] | undefined {
  const listed = git(repository, ['rev-list', '--boundary', '--topo-order', head, '--not', '--remotes', ...remote]);
  if (listed === '') return undefined;
  const boundary = listed.match(/(?<=^-)\w+/gm) ?? [];
  if (boundary.length < 2) return boundary;
  const independent = git(repository, ['merge-base', '--independent', ...boundary]);
  return boundary.filter((commit) => independent.includes(commit));
}

function rangeOf(repository: Repository, ref: string, head: string, remote: string | undefined): PushedRange[] {
  const published = publishedUnder(repository, head, remote ? [remote] : []);
  // A ref that moves forward is judged from where it stood, even if another branch already has the commits.
  if (remote && isAncestor(repository, remote, head))
    return remote === head ? [] : [{ ref, base: remote, head, merged: published?.filter((id) => id !== remote) ?? [] }];
  if (!published) return [];
  const [base, ...merged] = published;
  if (!base && isShallow(repository))
    throw new TrothError(`base unknown: this shallow clone lacks the history of ${ref}`, 'git fetch --unshallow');
  return [{ ref, base, head, merged }];
}

/**
 * What a push adds to the remote, from the lines that git gives the pre-push hook. A deletion adds nothing, nor does a
 * tag on a blob or on a published commit. Refs that add the same commits are judged once.
 */
export function pushedRanges(repository: Repository, input: string): PushedRange[] {
  const known = (id: string): string | undefined => (/^0*$/.test(id) ? undefined : findCommit(repository, id));
  const ranges = input.split('\n').flatMap((line) => {
    // The local name comes first, and may hold spaces.
    const [localId = '', ref = '', remoteId = ''] = line.trim().split(' ').slice(-3);
    const head = known(localId);
    return head ? rangeOf(repository, ref, head, known(remoteId)) : [];
  });
  return ranges.filter(
    (range) => ranges.find(({ base, head }) => base === range.base && head === range.head) === range,
  );
}
