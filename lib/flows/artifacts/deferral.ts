import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage } from '../../base/errors.ts';
import { oneLine } from '../../base/output/words.ts';
import { askGit, type Repository } from '../../repo/git/git.ts';

/** Set while wrap-up makes its code commit: it makes the artifact commit too, later. */
export const WRAP_UP_VARIABLE = 'TROTH_WRAP_UP';

const OPERATIONS: Readonly<Record<string, string>> = {
  'rebase-merge': 'a rebase',
  'rebase-apply': 'a rebase',
  CHERRY_PICK_HEAD: 'a cherry-pick',
  REVERT_HEAD: 'a revert',
  sequencer: 'a cherry-pick or revert',
  BISECT_LOG: 'a bisect',
  MERGE_HEAD: 'a merge',
};

/** The git operation that is under way, if any. The shim looks for the same files, to start no runtime. */
export function operationUnderWay(repository: Repository): string | undefined {
  const marker = Object.keys(OPERATIONS).find((name) => existsSync(join(repository.gitDir, name)));
  return marker && `${OPERATIONS[marker]} is under way`;
}

/** Why no commit may be added to HEAD now, if there is a reason. */
export function reasonToWait(repository: Repository): string | undefined {
  const isDetached = (): boolean => !askGit(repository, ['symbolic-ref', '--quiet', 'HEAD']);
  return operationUnderWay(repository) ?? (isDetached() ? 'HEAD is detached' : undefined);
}

export function describeDeferral(error: unknown): string {
  return `troth: generated files wait for "troth sync": ${oneLine(errorMessage(error))}`;
}
