import {
  type Commit,
  changedFiles,
  isPushed,
  readCommit,
  type Signature,
  subjectOf,
  type TreeEdit,
  treeWith,
  writeCommit,
} from '../../repo/git/commits.ts';
import { type Repository, spawnGit } from '../../repo/git/git.ts';
import { requireCommit } from '../../repo/git/repository.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import {
  ARTIFACT_SUBJECT,
  type ArtifactCommit,
  codeCommitAt,
  staleFiles,
  writeArtifactCommit,
} from './artifact-commit.ts';
import { describeDeferral } from './deferral.ts';
import { moveHead } from './move-head.ts';

// After an artifact commit, HEAD is not the commit that the user made. `--amend` and `--fixup HEAD` mean that one.

/** A draft that git took from an artifact commit at HEAD, as it would be had git taken it from the code commit. */
export function redirectMessage(repository: Repository, draft: Buffer): Buffer {
  const head = readCommit(repository, requireCommit(repository, 'HEAD'));
  const code = codeCommitAt(repository, head.id);
  if (code.id === head.id) return draft;
  const [subject, message] = [Buffer.from(subjectOf(code)), code.message].map((bytes) => bytes.toString('latin1'));
  // Git has added its comments by now, and perhaps a trailer, so only the two parts that troth wrote are replaced.
  const text = draft
    .toString('latin1')
    .replace(/^((?:fixup|squash|amend)! )(.*)/, (line, mark, rest) =>
      rest === ARTIFACT_SUBJECT ? mark + subject : line,
    )
    .replace(head.message.toString('latin1'), () => message as string);
  return Buffer.from(text, 'latin1');
}

type Fold =
  | { readonly outcome: 'not-needed' }
  | { readonly outcome: 'pushed'; readonly code: string }
  | { readonly outcome: 'folded'; readonly code: string; readonly artifacts: ArtifactCommit | undefined };

/** Git gave the amended commit the artifact commit's author, unless `--author`, `--date` or `--reset-author` was used. */
function authorOf(code: Commit, artifact: Commit, amended: Commit): Signature {
  const pick = (part: keyof Signature): string =>
    (amended.author[part] === artifact.author[part] ? code : amended).author[part];
  return { who: pick('who'), when: pick('when') };
}

/** Where git has just amended an artifact commit, makes it as if the code commit under it had been amended. */
export async function foldAmend(project: Project, oldId: string, newId: string): Promise<Fold> {
  const repository = requireRepository(project);
  const code = codeCommitAt(repository, oldId);
  if (code.id === oldId || requireCommit(repository, 'HEAD') !== newId) return { outcome: 'not-needed' };
  if (isPushed(repository, code.id)) return { outcome: 'pushed', code: code.id };
  const amended = readCommit(repository, newId);
  const ownEdits = changedFiles(repository, oldId, newId).map(({ path }) => path);
  const withoutArtifacts = changedFiles(repository, code.id, oldId)
    .filter(({ path }) => !ownEdits.includes(path))
    .map(({ path, before }): TreeEdit => [path, before]);
  const draft = {
    ...amended,
    tree: treeWith(repository, amended.tree, withoutArtifacts),
    parents: code.parents,
    author: authorOf(code, readCommit(repository, oldId), amended),
  };
  const folded = { ...draft, id: writeCommit(repository, draft) };
  spawnGit(repository, ['notes', 'copy', '--for-rewrite=amend'], { input: `${code.id} ${folded.id}\n` });

  const finish = (tree: string): Fold => {
    const artifacts = tree === folded.tree ? undefined : writeArtifactCommit(repository, folded, tree);
    const tip = artifacts?.commit ?? folded.id;
    moveHead(repository, { from: newId, files: tip, to: tip, reason: 'amend the code commit' });
    return { outcome: 'folded', code: folded.id, artifacts };
  };
  try {
    return finish(treeWith(repository, amended.tree, await staleFiles(project, newId, 'hook')));
  } catch (error) {
    // The amend must reach the code commit even when the generated files have to stay as they are.
    const fold = finish(amended.tree);
    project.progress(describeDeferral(error));
    return fold;
  }
}
