import { type Change, changeBetween } from '../../repo/change.ts';
import { isPushed, readCommit } from '../../repo/git/commits.ts';
import { findCommit } from '../../repo/git/repository.ts';
import { commitSnapshot } from '../../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { codeCommitAt } from '../artifacts/artifact-commit.ts';

/** What the commit that an amend makes will change: the index against the parents of the commit that it replaces. */
export function amendedChange(project: Project, staged: Change): Change | undefined {
  const repository = requireRepository(project);
  const tip = staged.base.commit;
  if (!tip) return undefined;
  const code = codeCommitAt(repository, tip);
  // An amend of the generated files reaches the code commit under them, unless that is published.
  const replaced = code.id !== tip && isPushed(repository, code.id) ? readCommit(repository, tip) : code;
  const [first, ...others] = replaced.parents;
  // A shallow clone may lack the parent.
  if (first && !findCommit(repository, first)) return undefined;
  const merging = others.map((parent) => commitSnapshot(repository, parent));
  const change = changeBetween(commitSnapshot(repository, first), staged.head, { merging });
  return { ...change, atCommit: staged.atCommit, isAmend: true };
}
