import { TrothError } from '../errors.ts';
import { type Commit, isPushed } from '../git/commits.ts';
import { git, type Repository } from '../git/git.ts';
import { requireCommit } from '../git/repository.ts';
import { codeCommitAt, shortId } from './artifact-commit.ts';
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

/** Like `git reset --soft`: the user's changes stay staged. The generated files go back to what they were. */
export function undo(repository: Repository, { head, code, parent }: Undo): void {
  moveHead(repository, { from: head, files: code.id, to: parent, reason: 'undo' });
  git(repository, ['update-ref', 'ORIG_HEAD', code.id]);
}
