import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TrothError } from '../../base/errors.ts';
import { shortId } from '../../base/output/words.ts';
import { changedFiles } from '../../repo/git/commits.ts';
import { git, type Repository, spawnGit } from '../../repo/git/git.ts';
import { findCommit, writeStagedTree } from '../../repo/git/repository.ts';
import { codeCommitAt } from './artifact-commit.ts';

const REVERTED = /^This reverts commit ([0-9a-f]{4,64})/m;
const REPLAYING = ['rebase-merge', 'rebase-apply', 'CHERRY_PICK_HEAD'];

/** Whether the code commit has been reverted, or is to be by the same command. */
function isRevertedToo(repository: Repository, code: string): boolean {
  const todo = join(repository.gitDir, 'sequencer', 'todo');
  const planned = existsSync(todo) ? readFileSync(todo, 'utf8') : '';
  const done = git(repository, ['log', '--no-show-signature', '--format=%b', `${code}..HEAD`, '--']);
  const named = `${planned}\n${done}`.matchAll(/^(?:revert|This reverts commit) ([0-9a-f]{4,64})/gm);
  return [...named].some(([, id]) => code.startsWith(id as string));
}

/**
 * Reverting only an artifact commit leaves the feature in place, which is never what was meant. `message` is git's draft.
 * Where the index holds nothing but that revert, it is taken back, so that the right one can be run at once.
 */
export function refuseArtifactRevert(repository: Repository, message: string): void {
  const isThere = (name: string): boolean => existsSync(join(repository.gitDir, name));
  const named = REVERTED.exec(message)?.[1];
  const artifact = named && findCommit(repository, named);
  if (!artifact || REPLAYING.some(isThere)) return;
  const code = codeCommitAt(repository, artifact);
  if (code.id === artifact || isRevertedToo(repository, code.id)) return;
  mkdirSync(join(repository.gitDir, 'troth'), { recursive: true });
  const tree = writeStagedTree(repository, join(repository.gitDir, 'troth', 'revert-index'));
  const staged = changedFiles(repository, 'HEAD', tree);
  const reverse = new Map(changedFiles(repository, artifact, `${artifact}~1`).map(({ path, after }) => [path, after]));
  if (staged.some(({ path }) => !reverse.has(path))) return;

  const succeeds = (...args: string[]): boolean => spawnGit(repository, args, { cwd: repository.top }).status === 0;
  const isTakenBack =
    !isThere('sequencer') &&
    staged.every(({ path, after }) => reverse.get(path) === after) &&
    succeeds('update-index', '-q', '--refresh') &&
    succeeds('read-tree', '--no-recurse-submodules', '-m', '-u', tree, 'HEAD') &&
    succeeds('revert', '--quit');
  const stop = isThere('sequencer') ? 'git revert --abort' : 'git reset --merge';
  const revert = `git revert ${code.parents.length > 1 ? '-m 1 ' : ''}${shortId(code.id)}`;
  throw new TrothError(
    `${shortId(artifact)} is an artifact commit, so reverting it would leave your change in ${shortId(code.id)} in place`,
    `To revert that:  ${isTakenBack ? revert : `${stop} && ${revert}`}`,
  );
}
