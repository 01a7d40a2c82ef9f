import { TrothError } from '../../base/errors.ts';
import { shortId } from '../../base/output/words.ts';
import { isGenerated } from '../../records/generated.ts';
import { isTrackingFile } from '../../records/tracking.ts';
import { type Commit, changedFiles, isPushed, readCommit, type TreeEdit, treeWith } from '../../repo/git/commits.ts';
import { git, type Repository } from '../../repo/git/git.ts';
import { requireCommit } from '../../repo/git/repository.ts';
import { codeCommitAt } from './artifact-commit.ts';
import { operationUnderWay } from './deferral.ts';
import { moveHead } from './move-head.ts';

export interface Undo {
  readonly head: string;
  /** The same as `head` where the last commit got no artifact commit. */
  readonly code: Commit;
  /** Absent for the first commit. */
  readonly parent: string | undefined;
}

export function planUndo(repository: Repository): Undo {
  const operation = operationUnderWay(repository);
  if (operation) throw new TrothError(`cannot take a commit back while ${operation}`, 'git status');
  const head = requireCommit(repository, 'HEAD');
  const code = codeCommitAt(repository, head);
  const [parent, second] = code.parents;
  const name = shortId(code.id);
  if (second) throw new TrothError(`${name} is a merge`, `To drop it:  git reset --merge ${name}~1`);
  if (isPushed(repository, code.id)) throw new TrothError(`${name} is already pushed`, `git revert ${name}`);
  return { head, code, parent: parent && requireCommit(repository, parent) };
}

/**
 * Like `git reset --soft`: the user's changes stay staged, and so do the records that wrap-up committed. The generated
 * files go back to what they were, and so do the tracking files, which would name a commit that is gone.
 */
export function undo(repository: Repository, { head, code, parent }: Undo): void {
  const reverts = changedFiles(repository, code.id, head)
    .filter(({ path }) => isGenerated(path) || isTrackingFile(path))
    .map(({ path, before }): TreeEdit => [path, before]);
  const files = treeWith(repository, readCommit(repository, head).tree, reverts);
  moveHead(repository, { from: head, files, to: parent, reason: 'undo' });
  git(repository, ['update-ref', 'ORIG_HEAD', code.id]);
}
