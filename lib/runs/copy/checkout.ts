import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { digest } from '../../base/digest.ts';
import { TrothError } from '../../base/errors.ts';
import { shortId } from '../../base/output/words.ts';
import { isWithin, KNOWLEDGE_BASE } from '../../base/paths.ts';
import { changeBetween } from '../../repo/change.ts';
import { git, gitBytes, gitList, type Repository } from '../../repo/git/git.ts';
import {
  findCommit,
  findRepository,
  indexFile,
  withoutGitLocals,
  withProjectAt,
  writeStagedTree,
} from '../../repo/git/repository.ts';
import { commitSnapshot } from '../../repo/git-snapshots.ts';
import { isInstalled } from '../../repo/installed-folders.ts';
import { type Project, type RunProgram, requireRepository } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { redirectEditableInstalls } from '../../runners/shared/python/editable-installs.ts';
import { withHome } from './copy-homes.ts';
import { addRepository } from './copy-repository.ts';
import { addIgnoredInputs, addUncommitted } from './ignored-inputs.ts';
import { overlaid, overlayOf, writeOverlay } from './overlay.ts';
import { mayRewrite, undoRewrites, watchTracked } from './tracked-writes.ts';

/**
 * Whether the work tree holds the snapshot and nothing else. The whole repository counts, since a project in a
 * sub-folder may load code from beside it.
 */
function isOnDisk(repository: Repository, snapshot: Snapshot, untracked: 'all' | 'no'): boolean {
  const whole = withProjectAt(repository, repository.top);
  const matters = (path: string): boolean => !isWithin(path, repository.prefix + KNOWLEDGE_BASE) && !isInstalled(path);
  const status = [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--ignore-submodules=none',
    `--untracked-files=${untracked}`,
  ];
  // "<index><work tree> <path>"
  if (gitList(whole, status).some((entry) => entry[1] !== ' ' && matters(entry.slice(3)))) return false;
  // Status says nothing of a file that a sparse checkout leaves out, or that is marked as unchanged.
  if (/(^|\0)[^H]/.test(gitBytes(whole, ['ls-files', '-z', '-v']).toString('latin1'))) return false;
  if (!snapshot.commit) return true;
  return !gitList(whole, ['diff-index', '--cached', '--name-only', '-z', snapshot.commit]).some(matters);
}

function stagedTree(repository: Repository, snapshot: Snapshot, home: string): string {
  const tree = writeStagedTree(repository, join(home, 'staged-index'));
  if (changeBetween(snapshot, commitSnapshot(repository, tree)).paths.size > 0)
    throw new TrothError('the staged files changed while they were being checked', 'Try again.');
  return tree;
}

const PLAIN_CHECKOUT = [
  'core.sparseCheckout=false',
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.ignoreStat=false',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting]);

type Use<T> = (root: string, runProgram: RunProgram) => Promise<T>;

interface Copy {
  readonly home: string;
  /** What is to be in it. */
  readonly kind: Snapshot['kind'];
  readonly forBuild: boolean;
}

/** The tree to lay the work tree's edits over. An index that is absent, or holds a conflict, gives none. */
function nearestTree(repository: Repository, home: string): string {
  if (
    existsSync(indexFile(repository)) &&
    gitList(repository, ['ls-files', '--unmerged', '-z'], { cwd: repository.top }).length === 0
  )
    return writeStagedTree(repository, join(home, 'staged-index'));
  return findCommit(repository, 'HEAD') ?? git(repository, ['hash-object', '-t', 'tree', '--stdin'], { input: '' });
}

/** Makes `copy` hold a tree of a repository, with its submodules as that tree records them. Only what differs is written. */
function refresh(repository: Repository, tree: string, copy: string, plan: Copy): void {
  const { home, kind, forBuild } = plan;
  const index = join(home, `index-${digest(copy).slice(0, 8)}`);
  const inCopy = { cwd: copy, env: { GIT_DIR: repository.gitDir, GIT_WORK_TREE: copy, GIT_INDEX_FILE: index } };
  mkdirSync(copy, { recursive: true });
  // The home is locked, so this is what a killed run left.
  rmSync(`${index}.lock`, { force: true });
  git(repository, [...PLAIN_CHECKOUT, 'clean', '-ffdxq'], inCopy);
  git(repository, [...PLAIN_CHECKOUT, 'read-tree', '--reset', '-u', tree], inCopy);
  const entries = existsSync(join(copy, '.gitmodules'))
    ? gitList(repository, ['ls-files', '--stage', '-z'], inCopy)
    : [];
  for (const [, commit = '', path = ''] of entries.map((entry) => /^160000 (\w+) 0\t(.*)/s.exec(entry) ?? [])) {
    if (!commit || !existsSync(join(repository.top, path, '.git'))) continue;
    const inner = findRepository(join(repository.top, path), withoutGitLocals(repository, repository.env));
    const wanted = inner && findCommit(inner, kind === 'work-tree' ? 'HEAD' : commit);
    if (!inner || !wanted)
      throw new TrothError(`the submodule ${path} lacks its commit ${shortId(commit)}`, 'git submodule update');
    refresh(inner, wanted, join(copy, path), { ...plan, kind: kind === 'index' ? 'commit' : kind });
  }
  if (kind === 'work-tree') addUncommitted(repository, copy, tree);
  addIgnoredInputs(repository, copy, forBuild);
  addRepository(repository, copy, index, { tree, isCommit: kind === 'commit' });
}

/**
 * Calls `use` with a folder that holds a snapshot's files, and a way to run programs there. That is the project itself
 * where it has no other changes and its tests leave tracked files alone, and otherwise
 * a copy that is kept for the next run.
 * The user's files, index and stash are never touched.
 */
export async function withCheckout<T>(project: Project, snapshot: Snapshot, use: Use<T>): Promise<T> {
  const { repository } = project;
  const inPlace = (): Promise<T> => use(project.root, project.runProgram);
  if (!repository) return inPlace();
  const isWorkTree = snapshot.kind === 'work-tree';
  if (overlayOf(snapshot) || mayRewrite(project, snapshot) || !(isWorkTree || isOnDisk(repository, snapshot, 'all')))
    return withCopy(project, repository, snapshot, false, use);
  const changed = watchTracked(repository);
  const result = await inPlace();
  const originals = changed();
  if (originals.size === 0 && (isWorkTree || isOnDisk(repository, snapshot, 'no'))) return result;
  // A file was saved or rewritten in the meantime, so the result is not the snapshot's.
  return withCopy(project, repository, overlaid(snapshot, originals), false, async (root, runProgram) => {
    const again = await use(root, runProgram);
    undoRewrites(project, root, originals);
    return again;
  });
}

/** The same, always in a copy, where a build may write what it likes. */
export function withBuildCopy<T>(project: Project, snapshot: Snapshot, use: Use<T>): Promise<T> {
  return withCopy(project, requireRepository(project), snapshot, true, use);
}

/** The same as `withCheckout`, but in a copy wherever there is a repository to make one from. */
export function withOwnCopy<T>(project: Project, snapshot: Snapshot, use: Use<T>): Promise<T> {
  const { repository } = project;
  return repository ? withCopy(project, repository, snapshot, false, use) : withCheckout(project, snapshot, use);
}

function withCopy<T>(
  project: Project,
  repository: Repository,
  snapshot: Snapshot,
  forBuild: boolean,
  use: Use<T>,
): Promise<T> {
  const overlay = overlayOf(snapshot);
  const under = overlay?.under ?? snapshot;
  const { kind, commit } = under;
  return withHome(repository, (home) => {
    const copy = join(home, 'tree');
    const tree = commit ?? (kind === 'work-tree' ? nearestTree(repository, home) : stagedTree(repository, under, home));
    refresh(repository, tree, copy, { home, kind, forBuild });
    if (overlay) writeOverlay(resolve(copy, repository.prefix), overlay);
    const redirect = redirectEditableInstalls(repository.top, copy, join(home, 'python'));
    return use(resolve(copy, repository.prefix), (program) =>
      project.runProgram({ ...program, env: redirect(program.env) }),
    );
  });
}
