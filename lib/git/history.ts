import { askGit, git, type Repository, spawnGit } from './git.ts';

/** The commit that wrote each line of a work tree file, from line 1 at index 0. A line that is not committed has none. */
export function blame(repository: Repository, path: string): (string | undefined)[] {
  const { status, stdout } = spawnGit(repository, ['blame', '--porcelain', '--ignore-revs-file=', '--', path]);
  const commits: (string | undefined)[] = [];
  // Git refuses a file that it does not track.
  if (status !== 0) return commits;
  for (const [, commit = '', line] of stdout.toString('latin1').matchAll(/(?<=^|\n)([0-9a-f]{40,64}) \d+ (\d+)/g))
    commits[Number(line) - 1] = /^0+$/.test(commit) ? undefined : commit;
  return commits;
}

/** A commit counts as its own ancestor. */
export function isAncestor(repository: Repository, ancestor: string, commit: string): boolean {
  return askGit(repository, ['merge-base', '--is-ancestor', ancestor, commit]) !== undefined;
}

export function commitTime(repository: Repository, commit: string): number {
  return Number(git(repository, ['log', '-1', '--no-show-signature', '--format=%ct', commit, '--']));
}
