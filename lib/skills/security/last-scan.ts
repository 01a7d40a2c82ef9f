import type { Ledger } from '../../../schemas/security-ledger.ts';
import { shortId } from '../../base/output/words.ts';
import { isWithin, KNOWLEDGE_BASE } from '../../base/paths.ts';
import { impactOfChange } from '../../graph/impact.ts';
import { readTracking } from '../../records/tracking.ts';
import { changeBetween } from '../../repo/change.ts';
import { git, type Repository } from '../../repo/git/git.ts';
import { lastCommitTouching } from '../../repo/git/history.ts';
import { findCommit } from '../../repo/git/repository.ts';
import { commitSnapshot } from '../../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { EMPTY_SNAPSHOT, type Snapshot } from '../../repo/snapshot.ts';
import { SECURITY_FOLDER } from './ledger.ts';
import { isScannable } from './scope.ts';

export const TRACKING_FILE = `${SECURITY_FOLDER}/.security-last-scan`;

/** The offline finders and the worker each have a mark, so that a scan without a worker hides nothing from one. */
interface LastScan {
  readonly commit: string;
  readonly judgedCommit: string | undefined;
}

export function readLastScan(snapshot: Snapshot): LastScan | undefined {
  // freya has one mark, and always had a model.
  const { commit, judged_commit = commit } = readTracking(snapshot, TRACKING_FILE) ?? {};
  return commit ? { commit, judgedCommit: judged_commit === 'none' ? undefined : judged_commit } : undefined;
}

/** Changes to the knowledge base do not count, or each artifact commit would call for another scan. */
export const callsForScan = (path: string): boolean => !isWithin(path, KNOWLEDGE_BASE);

/** The newest commit that changed more than the knowledge base. Its code is HEAD's. */
export function codeCommit(repository: Repository): string | undefined {
  const head = findCommit(repository, 'HEAD');
  const args = ['rev-list', '-1', 'HEAD', '--', '.', `:(exclude)${KNOWLEDGE_BASE}`];
  return head && (git(repository, args, { env: { GIT_LITERAL_PATHSPECS: '0' } }) || head);
}

/** Where flagged code can have moved since the ledger was written: a file that is as it was holds only an old copy. */
export function changedSinceLedger({ repository }: Project, snapshot: Snapshot, ledger: Ledger): string[] {
  const commit = repository && ledger.scanned_commit && findCommit(repository, ledger.scanned_commit);
  const before = repository && commit ? commitSnapshot(repository, commit) : EMPTY_SNAPSHOT;
  return [...changeBetween(before, snapshot).paths].filter((path) => snapshot.files.has(path) && isScannable(path));
}

interface UpdateScope {
  /** Absent when there is nothing to compare with. */
  readonly files: readonly string[] | undefined;
  readonly notes: readonly string[];
}

/** The blast radius of all that changed since a scanned commit. `uncommitted` differed from it even then. */
export async function scopeSince(
  project: Project,
  snapshot: Snapshot,
  mark: string,
  uncommitted: readonly string[],
): Promise<UpdateScope> {
  const repository = requireRepository(project);
  const scanned = findCommit(repository, mark);
  const base = scanned ?? lastCommitTouching(repository, TRACKING_FILE);
  const lost = `the last scanned commit, ${mark.slice(0, 12)}, is not in this repository`;
  if (!base) return { files: undefined, notes: [lost] };
  const change = changeBetween(commitSnapshot(repository, base), snapshot);
  const paths = new Set([...change.paths, ...uncommitted].filter(callsForScan));
  const files = paths.size > 0 ? (await impactOfChange(project, { ...change, paths })).all_affected : [];
  return { files, notes: scanned ? [] : [`${lost}; comparing with ${shortId(base)}, which recorded that scan`] };
}
