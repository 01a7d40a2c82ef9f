import { askGit, git, type Repository } from '../git/git.ts';
import { findCommit } from '../git/repository.ts';

export interface PushedRange {
  readonly ref: string;
  /** Absent when the remote has none of this history. */
  readonly base: string | undefined;
  readonly head: string;
}

/** The newest commit under `head` that some remote is known to have. */
function lastPublished(repository: Repository, head: string): string | undefined {
  const listed = git(repository, ['rev-list', '--boundary', '--topo-order', head, '--not', '--remotes']);
  return listed === '' ? head : /^-(\w+)/m.exec(listed)?.[1];
}

/** What a push adds to the remote, from the lines that git gives the pre-push hook. Deletions add nothing. */
export function pushedRanges(repository: Repository, input: string): PushedRange[] {
  return input.split('\n').flatMap((line) => {
    const [localId = '', ref = '', remoteId = ''] = line.trim().split(' ').slice(-3);
    const known = (id: string): string | undefined => (/^0*$/.test(id) ? undefined : findCommit(repository, id));
    const [head, remote] = [known(localId), known(remoteId)];
    if (!head) return [];
    const base = (remote && askGit(repository, ['merge-base', remote, head])) ?? lastPublished(repository, head);
    return base === head ? [] : [{ ref, base, head }];
  });
}
