import { TrothError } from '../base/errors.ts';
import { findCommit, mergeHeads, requireCommit, requireMergeBase } from './git/repository.ts';
import { commitAndIndex, commitSnapshot, commitUnder } from './git-snapshots.ts';
import { type Project, requireRepository } from './project.ts';
import type { Snapshot } from './snapshot.ts';

/** What a gate judges: the way from one snapshot to another. */
export interface Change {
  readonly base: Snapshot;
  readonly head: Snapshot;
  /** During a merge, the commits being merged in. */
  readonly merging: readonly Snapshot[];
  /** Set when commits lie between base and head: the newest of them. */
  readonly tip: string | undefined;
  readonly added: readonly string[];
  readonly deleted: readonly string[];
  /** Added, deleted and modified paths. */
  readonly paths: ReadonlySet<string>;
  /** Set by the pre-commit hook, where a missing runner must not stop work on tests that no spec names. */
  readonly atCommit?: boolean | undefined;
  /** Set when the base is the parent of a commit that is being amended. */
  readonly isAmend?: boolean | undefined;
  /** The commit that was named as the base, of which `base` is the part that the head shares. */
  readonly target?: string | undefined;
  /** Set by the pre-push hook: the remote's ref. */
  readonly pushedTo?: string | undefined;
}

export interface ChangeRequest {
  readonly staged?: boolean | undefined;
  readonly base?: string | undefined;
  readonly head?: string | undefined;
}

export function changeBetween(
  base: Snapshot,
  head: Snapshot,
  history: Partial<Pick<Change, 'merging' | 'tip' | 'target' | 'pushedTo'>> = {},
): Change {
  const added: string[] = [];
  const deleted: string[] = [];
  const modified: string[] = [];
  for (const kind of ['files', 'links'] as const) {
    const addedBefore = added.length;
    for (const [path, id] of head[kind]) {
      const before = base[kind].get(path);
      if (before !== id) (before === undefined ? added : modified).push(path);
    }
    const kept = head[kind].size - (added.length - addedBefore);
    if (kept < base[kind].size) for (const path of base[kind].keys()) if (!head[kind].has(path)) deleted.push(path);
  }
  const paths = new Set([...added, ...deleted, ...modified].sort());
  return {
    ...history,
    base,
    head,
    merging: history.merging ?? [],
    tip: history.tip,
    added: added.sort(),
    deleted: deleted.sort(),
    paths,
  };
}

/** The work tree or the index against HEAD, or any of the three against its merge base with `base`. */
export async function openChange(project: Project, request: ChangeRequest = {}): Promise<Change> {
  const repository = requireRepository(project);
  if (request.head !== undefined && request.base === undefined) throw new TrothError('--head needs --base');
  if (request.head !== undefined && request.staged)
    throw new TrothError('--head and --staged name different things to check; give one');
  const tip = request.head === undefined ? findCommit(repository, 'HEAD') : requireCommit(repository, request.head);
  const named = request.base === undefined ? undefined : requireCommit(repository, request.base);
  const base = named && tip ? requireMergeBase(repository, named, tip) : (named ?? tip);
  const history = { tip: base === tip ? undefined : tip, target: named };
  if (request.head !== undefined)
    return changeBetween(commitSnapshot(repository, base), commitSnapshot(repository, tip), history);
  const workTree = request.staged ? undefined : await project.workTree();
  const [before, head] = workTree
    ? [commitUnder(repository, base, workTree), workTree]
    : commitAndIndex(repository, base);
  const merging = mergeHeads(repository).map((commit) => commitSnapshot(repository, commit));
  return changeBetween(before, head, { ...history, merging });
}

/** For an edit that waited on a worker or a person: it must not undo what was saved meanwhile. */
export async function requireUnchanged(project: Project, before: Snapshot, file: string): Promise<void> {
  if ((await project.workTree()).files.get(file) !== before.files.get(file))
    throw new TrothError(`${file} has changed since this edit to it was proposed`, 'Run this command again.');
}
