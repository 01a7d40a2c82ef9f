import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../base/digest.ts';
import { INTENT_MARKER } from '../../records/intents.ts';
import { formatTracking, readTracking } from '../../records/tracking.ts';
import { writeAtomically } from '../../repo/atomic-write.ts';
import { askGit, git, type Repository } from '../../repo/git/git.ts';
import { isAncestor } from '../../repo/git/history.ts';
import { findCommit, requireCommit, requireMergeBase } from '../../repo/git/repository.ts';
import { refOf, TRUNKS } from '../../repo/git/trunk.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { codeCommitAt } from '../artifacts/artifact-commit.ts';

export interface Start {
  /** Absent when the work begins with the first commit. */
  readonly base: string | undefined;
  readonly why: string;
  readonly isResuming: boolean;
}

const NO_COMMIT = 'none';

export function branchOf(repository: Repository): string {
  return askGit(repository, ['symbolic-ref', '--quiet', '--short', 'HEAD']) ?? 'HEAD';
}

/** Under the git directory: a committed marker would change in every wrap-up, and be lost in every squash. */
function progressFile(repository: Repository): string {
  return join(repository.commonDir, 'troth', 'wrap-up', digest(`${repository.prefix} ${branchOf(repository)}`));
}

/** What a wrap-up could not have judged: the phases, and where that work began. */
export interface Unjudged {
  readonly phases: readonly string[];
  readonly base: string | undefined;
}

export function saveProgress(
  repository: Repository,
  state: 'pending' | 'done',
  commit: string | undefined,
  unjudged?: Unjudged,
): void {
  const owed = unjudged?.phases.length ? [unjudged.base ?? NO_COMMIT, ...unjudged.phases].join(' ') : undefined;
  writeAtomically(
    progressFile(repository),
    formatTracking('Where wrap-up starts next', { [state]: commit ?? NO_COMMIT, ...(owed && { unjudged: owed }) }),
  );
}

function readProgress(repository: Repository): { pending?: string; done?: string; unjudged?: string } {
  const file = progressFile(repository);
  const fields = (existsSync(file) ? readFileSync(file, 'utf8') : '').matchAll(/^(\w+): ([\w ]+)$/gm);
  return Object.fromEntries([...fields].map(([, key, value]) => [key, value]));
}

/** What the last wrap-up left unjudged, if there has been no commit since. */
export function stillUnjudged(repository: Repository): Unjudged | undefined {
  const { pending, done = pending, unjudged } = readProgress(repository);
  if (!unjudged || done !== findCommit(repository, 'HEAD')) return undefined;
  const [base, ...phases] = unjudged.split(' ');
  return { phases, base: base === NO_COMMIT ? undefined : forkOf(repository, base) };
}

/** Whether HEAD is where the last wrap-up left it. */
export function isWrappedUp(repository: Repository): boolean {
  const { done } = readProgress(repository);
  return done !== undefined && done === findCommit(repository, 'HEAD');
}

/** Where a revision's history meets HEAD's. A merge base still finds the place after an amend or a rebase. */
function forkOf(repository: Repository, revision: string | undefined): string | undefined {
  const commit = revision && findCommit(repository, revision);
  return commit && askGit(repository, ['merge-base', commit, 'HEAD']);
}

function otherTrunks(repository: Repository): string[] {
  const branch = branchOf(repository);
  const refs = TRUNKS.map(refOf);
  const present = git(repository, ['for-each-ref', '--format=%(refname:lstrip=2)', ...refs]).split('\n');
  return TRUNKS.filter((trunk) => trunk !== branch && present.includes(trunk));
}

/** The newest commit that is known to lie behind the work. */
function newestLandmark(repository: Repository, snapshot: Snapshot, done: string | undefined) {
  const landmarks = [
    { revision: done, why: 'the last wrap-up' },
    { revision: readTracking(snapshot, INTENT_MARKER)?.commit, why: '.intent-last-verified' },
    ...otherTrunks(repository).map((trunk) => ({ revision: trunk, why: trunk })),
  ];
  let newest: { base: string; why: string } | undefined;
  for (const { revision, why } of landmarks) {
    const base = forkOf(repository, revision);
    if (!base || base === newest?.base) continue;
    if (!newest || isAncestor(repository, newest.base, base)) newest = { base, why };
  }
  return newest;
}

/** Where the work to wrap up began: where a stopped run began, or else at the newest landmark. */
export function findStart(
  repository: Repository,
  snapshot: Snapshot,
  given: string | undefined,
  hasNewCode: boolean,
): Start {
  const head = findCommit(repository, 'HEAD');
  const { pending, done } = readProgress(repository);
  const isResuming = pending !== undefined;
  if (given !== undefined) {
    const base = requireMergeBase(repository, requireCommit(repository, given), requireCommit(repository, 'HEAD'));
    return { base, why: `--base ${given}`, isResuming };
  }
  if (!head || pending === NO_COMMIT) return { base: undefined, why: 'the first commit', isResuming };
  const stopped = forkOf(repository, pending);
  if (stopped) return { base: stopped, why: 'the run that stopped', isResuming };
  const landmark = newestLandmark(repository, snapshot, done);
  if (landmark) return { ...landmark, isResuming };
  if (hasNewCode) return { base: head, why: 'HEAD', isResuming };
  const [parent] = codeCommitAt(repository, head).parents;
  return { base: parent && requireCommit(repository, parent), why: 'the last commit', isResuming };
}
