import { copyFileSync, existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { perObject } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { shortId } from '../../base/output/words.ts';
import { projectPath } from '../../base/paths.ts';
import { askGit, type Environment, git, type Repository, spawnGit } from './git.ts';

/** Git hands a hook paths that hold only in the hook's own folder. This makes them hold in any folder. */
export function anchorGitEnvironment(env: Environment, cwd: string): Environment {
  const anchored = { ...env };
  if (env.GIT_DIR) anchored.GIT_WORK_TREE ??= cwd;
  for (const name of ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE']) {
    const path = anchored[name];
    if (path) anchored[name] = resolve(cwd, path);
  }
  return anchored;
}

/** The repository around a folder, with the project at its top. Any failure other than "there is none" is an error. */
export function findRepository(cwd: string, env: Environment): Repository | undefined {
  const result = spawnGit({ cwd, env }, ['rev-parse', '--show-toplevel', '--absolute-git-dir', '--git-common-dir']);
  if (result.status !== 0) {
    if (result.stderr.includes('not a git repository (or any')) return undefined;
    throw new TrothError(`git cannot read the repository at ${cwd}: ${result.stderr}`);
  }
  const [shownTop = '', gitDir = '', commonDir = ''] = result.stdout.toString().split('\n');
  const top = realpathSync.native(shownTop);
  return { cwd: top, env, top, prefix: '', gitDir: resolve(gitDir), commonDir: resolve(cwd, commonDir) };
}

/** The same repository, seen from a project folder inside it. */
export function withProjectAt(repository: Repository, root: string): Repository {
  const folder = projectPath(repository.top, root);
  return { ...repository, cwd: root, prefix: folder ? `${folder}/` : '' };
}

export function findCommit(repository: Repository, revision: string): string | undefined {
  if (revision.startsWith('-')) return undefined;
  return askGit(repository, ['rev-parse', '--verify', '--quiet', `${revision}^{commit}`]);
}

const FETCH_HISTORY = 'git fetch --unshallow';

export function isShallow(repository: Repository): boolean {
  return existsSync(join(repository.commonDir, 'shallow'));
}

export function requireCommit(repository: Repository, revision: string): string {
  const commit = findCommit(repository, revision);
  if (commit) return commit;
  if (isShallow(repository))
    throw new TrothError(`base unknown: this shallow clone has no commit "${revision}"`, FETCH_HISTORY);
  throw new TrothError(`"${revision}" is not a commit in this repository`, 'git log --oneline');
}

export function requireMergeBase(repository: Repository, a: string, b: string): string {
  const base = askGit(repository, ['merge-base', a, b]);
  if (base) return base;
  const message = `base unknown: ${shortId(a)} and ${shortId(b)} share no history here`;
  throw new TrothError(message, isShallow(repository) ? FETCH_HISTORY : undefined);
}

const MERGE_VARIABLE = /^githead_([0-9a-f]{40,64})$/;

/** The commits being merged into HEAD. Until `pre-merge-commit` has passed, git names them only in the environment. */
export function mergeHeads(repository: Repository): string[] {
  const file = join(repository.gitDir, 'MERGE_HEAD');
  if (existsSync(file)) return readFileSync(file, 'utf8').split('\n').filter(Boolean);
  return Object.keys(repository.env).flatMap((name) => MERGE_VARIABLE.exec(name.toLowerCase())?.[1] ?? []);
}

export function gitConfig(repository: Repository, key: string, type?: 'bool' | 'path'): string | undefined {
  return askGit(repository, ['config', ...(type ? [`--type=${type}`] : []), '--get', key]);
}

const localsOf = perObject(
  (repository: Repository) => new Set(git(repository, ['rev-parse', '--local-env-vars']).split('\n')),
);

/** The environment without what ties git to this repository. With it, a test's own `git init` would act on ours. */
export function withoutGitLocals(repository: Repository | undefined, env: Environment): Environment {
  if (!repository) return env;
  // The rest describe the commit or merge that is being made.
  const isLocal = (name: string): boolean =>
    (name.startsWith('GIT_') && localsOf(repository).has(name)) ||
    /^(GITHEAD_|GIT_AUTHOR_DATE|GIT_REFLOG_ACTION)/.test(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isLocal(name)));
}

/** Inside a hook this may be a temporary file. */
export function indexFile(repository: Repository): string {
  return repository.env.GIT_INDEX_FILE ?? join(repository.gitDir, 'index');
}

/** Stores the staged tree. `write-tree` updates the index that it reads, so it gets a copy, at `scratch`. */
export function writeStagedTree(repository: Repository, scratch: string): string {
  rmSync(`${scratch}.lock`, { force: true });
  copyFileSync(indexFile(repository), scratch);
  return git(repository, ['-c', 'core.splitIndex=false', 'write-tree'], { env: { GIT_INDEX_FILE: scratch } });
}
