import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { askGit, git, type Repository } from '../git/git.ts';

const OPERATIONS: Readonly<Record<string, string>> = {
  'rebase-merge': 'a rebase',
  'rebase-apply': 'a rebase',
  CHERRY_PICK_HEAD: 'a cherry-pick',
  REVERT_HEAD: 'a revert',
  sequencer: 'a cherry-pick or revert',
  BISECT_LOG: 'a bisect',
  MERGE_HEAD: 'a merge',
};

/** Why no commit may be added to HEAD now, if there is a reason. */
export function reasonToWait(repository: Repository): string | undefined {
  const marker = Object.keys(OPERATIONS).find((name) => existsSync(join(repository.gitDir, name)));
  if (marker) return `${OPERATIONS[marker]} is under way`;
  return askGit(repository, ['symbolic-ref', '--quiet', 'HEAD']) ? undefined : 'HEAD is detached';
}

/** Whether HEAD was just made by a plain `git commit`. A clean revert leaves no marker file, so the reflog is asked. */
export function isPlainCommit(repository: Repository): boolean {
  const action = git(repository, ['log', '--walk-reflogs', '--no-show-signature', '-1', '--format=%gs', 'HEAD']);
  return /^commit( \((initial|merge)\))?: (?!(fixup|squash|amend)!)/.test(action);
}
