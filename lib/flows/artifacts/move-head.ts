import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { TrothError } from '../../base/errors.ts';
import { changedFiles, type FileChange } from '../../repo/git/commits.ts';
import { git, gitList, type Repository, spawnGit } from '../../repo/git/git.ts';
import { withProjectAt } from '../../repo/git/repository.ts';
import { addToJournal, readJournal } from './journal.ts';

/** An empty file holds nothing to lose, and is what git leaves when it is killed while writing one. */
function blobOnDisk(whole: Repository, path: string): string | undefined {
  const stats = lstatSync(join(whole.top, path), { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new TrothError(`${path} is not a regular file`, 'Move it away, then run: troth sync');
  return stats.size === 0 ? '' : git(whole, ['hash-object', '--', path]);
}

/** The files that hold troth's own earlier output. It is an error for one to hold anything of the user's. */
function findLeftovers(whole: Repository, changes: readonly FileChange[]): FileChange[] {
  const journal = readJournal(whole);
  return changes.filter(({ path, before, after }) => {
    const staged = gitList(whole, ['ls-files', '--stage', '-z', '--', path])[0]?.split(' ')[1];
    // This is checked here because `read-tree` would replace an ignored file without a word.
    const onDisk = blobOnDisk(whole, path) ?? before;
    if ([staged, onDisk].some((blob) => ![before, after, '', ...journal].includes(blob)))
      throw new TrothError(
        `${path} has changes that are not committed`,
        'Commit or discard them, then run: troth sync',
      );
    return staged !== before || onDisk !== before;
  });
}

function overwrite(whole: Repository, { path, after }: FileChange): void {
  if (after) {
    git(whole, ['update-index', '--add', '--cacheinfo', `100644,${after},${path}`]);
    git(whole, ['checkout-index', '--force', '--index', '--', path]);
  } else {
    git(whole, ['update-index', '--force-remove', '--', path]);
    rmSync(join(whole.top, path), { force: true });
  }
}

/** Takes the index and the work tree from one commit to another that differs from it only in generated files. */
function switchFiles(whole: Repository, from: string, to: string, changes: readonly FileChange[]): void {
  if (changes.length === 0) return;
  const leftovers = findLeftovers(whole, changes);
  addToJournal(
    whole,
    changes.flatMap(({ before, after }) => [before, after].filter((blob) => blob !== undefined)),
  );
  for (const change of leftovers) overwrite(whole, change);
  // This exits 1 when any file is modified, which is no concern here.
  spawnGit(whole, ['update-index', '-q', '--refresh']);
  git(whole, ['read-tree', '--no-recurse-submodules', '-m', '-u', from, to]);
}

export interface Move {
  /** Where HEAD must still be. */
  readonly from: string;
  /** The commit or tree whose generated files the index and the work tree get. */
  readonly files: string;
  /** Where HEAD goes. Absent to leave the branch unborn. */
  readonly to: string | undefined;
  readonly reason: string;
}

/**
 * Files go first, then the branch: in the other order, a crash between the two would make the next commit revert the
 * generated files. `git commit --only` is no use here, as it overwrites a user's edit to the paths that it is given.
 */
export function moveHead(repository: Repository, { from, files, to, reason }: Move): void {
  const whole = withProjectAt(repository, repository.top);
  const changes = changedFiles(whole, from, files);
  switchFiles(whole, from, files, changes);
  try {
    git(whole, ['update-ref', '-m', `troth: ${reason}`, ...(to ? ['HEAD', to] : ['-d', 'HEAD']), from]);
  } catch (error) {
    // Unless another commit has taken the staged files along, they go back.
    const since = changedFiles(whole, from, 'HEAD').map(({ path }) => path);
    if (changes.length > 0 && !changes.some(({ path }) => since.includes(path)))
      spawnGit(whole, ['read-tree', '--no-recurse-submodules', '-m', '-u', files, from]);
    throw error;
  }
}
