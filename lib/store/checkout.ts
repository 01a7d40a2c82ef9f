import { copyFileSync, lstatSync, mkdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TrothError } from '../errors.ts';
import { git, type Repository } from '../git/git.ts';
import { isWithin, KNOWLEDGE_BASE } from '../paths.ts';
import type { Project } from '../project.ts';
import { changeBetween } from './change.ts';
import { digest } from './digest.ts';
import { linkIgnoredInputs } from './ignored-inputs.ts';
import { tryLock } from './lock.ts';
import type { Snapshot } from './snapshot.ts';

/** Outside the repository, since under `.git/` or `node_modules/` some runners find no tests. */
function homeOf(repository: Repository): string {
  const user = process.getuid?.();
  const shared = join(realpathSync(tmpdir()), `troth-${user ?? 'user'}`);
  mkdirSync(shared, { recursive: true, mode: 0o700 });
  if (user !== undefined && lstatSync(shared).uid !== user)
    throw new TrothError(`${shared} belongs to another user`, 'Set TMPDIR to a folder of your own.');
  return join(shared, digest(repository.gitDir).slice(0, 12));
}

function treeOf(repository: Repository, snapshot: Snapshot, home: string): string {
  if (snapshot.commit) return snapshot.commit;
  // write-tree updates the index that it reads, and that one is the user's.
  const copy = join(home, 'staged-index');
  copyFileSync(repository.env.GIT_INDEX_FILE ?? join(repository.gitDir, 'index'), copy);
  return git(repository, ['write-tree'], { env: { GIT_INDEX_FILE: copy } });
}

function refresh(repository: Repository, snapshot: Snapshot, home: string): string {
  const top = join(home, 'tree');
  mkdirSync(top, { recursive: true });
  const inCopy = {
    cwd: top,
    env: { GIT_DIR: repository.gitDir, GIT_WORK_TREE: top, GIT_INDEX_FILE: join(home, 'index') },
  };
  const plain = [
    'core.sparseCheckout=false',
    'core.fsmonitor=false',
    'core.splitIndex=false',
    'submodule.recurse=false',
  ].flatMap((setting) => ['-c', setting]);
  git(repository, [...plain, 'clean', '-ffdxq'], inCopy);
  git(repository, [...plain, 'read-tree', '--reset', '-u', treeOf(repository, snapshot, home)], inCopy);
  linkIgnoredInputs(repository, top);
  return join(top, repository.prefix, '.');
}

/**
 * Calls `use` with a folder that holds a snapshot's files. That is the project itself where it has no other changes,
 * and otherwise a copy that is kept for the next run. The user's files, index and stash are never touched.
 */
export async function withCheckout<T>(
  project: Project,
  snapshot: Snapshot,
  use: (root: string) => Promise<T>,
): Promise<T> {
  const { repository } = project;
  if (!repository || snapshot.kind === 'work-tree') return use(project.root);
  const differences = changeBetween(snapshot, await project.workTree()).paths;
  if ([...differences].every((path) => isWithin(path, KNOWLEDGE_BASE))) return use(project.root);
  for (let slot = 0; ; slot++) {
    const home = `${homeOf(repository)}-${slot}`;
    mkdirSync(home, { recursive: true });
    const release = tryLock(join(home, 'lock'));
    if (!release) continue;
    try {
      return await use(refresh(repository, snapshot, home).replace(/[\\/]$/, ''));
    } finally {
      release();
    }
  }
}
