import { askGit, git, gitBytes, type Repository, spawnGit } from './git.ts';

const BLAME = ['blame', '--porcelain', '--no-ignore-revs-file'];

function commitsByLine(porcelain: Buffer): (string | undefined)[] {
  const commits: (string | undefined)[] = [];
  for (const [, commit = '', line] of porcelain.toString('latin1').matchAll(/(?<=^|\n)([0-9a-f]{40,64}) \d+ (\d+)/g))
    commits[Number(line) - 1] = /^0+$/.test(commit) ? undefined : commit;
  return commits;
}

/** The commit that wrote each line of a work tree file, from line 1 at index 0. A line that is not committed has none. */
export function blame(repository: Repository, path: string): (string | undefined)[] {
  const { status, stdout } = spawnGit(repository, [...BLAME, '--', path]);
  // Git refuses a file that it does not track.
  return status === 0 ? commitsByLine(stdout) : [];
}

/** The same for a file as a commit has it, where a change of white space does not count as writing a line. */
export function blameWords(repository: Repository, commit: string, path: string): (string | undefined)[] {
  return commitsByLine(gitBytes(repository, [...BLAME, '-w', commit, '--', path]));
}

/** The newest commit on this branch that changed a file or a folder. */
export function lastCommitTouching(repository: Repository, path: string): string | undefined {
  return git(repository, ['rev-list', '-1', '--ignore-missing', 'HEAD', '--', path]) || undefined;
}

/** A commit counts as its own ancestor. */
export function isAncestor(repository: Repository, ancestor: string, commit: string): boolean {
  return askGit(repository, ['merge-base', '--is-ancestor', ancestor, commit]) !== undefined;
}

export function commitTime(repository: Repository, commit: string): number {
  return Number(git(repository, ['log', '-1', '--no-show-signature', '--format=%ct', commit, '--']));
}
