import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type CheckResult, check } from '../../gates/check.ts';
import { uncommittedFindings } from '../../gates/findings.ts';
import { changeBetween } from '../../repo/change.ts';
import { findCommit } from '../../repo/git/repository.ts';
import { commitSnapshot } from '../../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { isGoverned } from '../../repo/range.ts';
import { SETTINGS_FILE } from '../../repo/settings.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { PushedRange } from './pushed-ranges.ts';

/**
 * Gives nothing for a clean range that leaves the project as it was, or that has no knowledge base, such as `gh-pages`.
 * The commits of such a range are published all the same, so they are read.
 */
export async function checkPush(project: Project, range: PushedRange): Promise<CheckResult | undefined> {
  const snapshotOf = (commit: string | undefined): Snapshot => commitSnapshot(requireRepository(project), commit);
  const history = { tip: range.head, merging: range.merged.map(snapshotOf), pushedTo: range.ref };
  const change = changeBetween(snapshotOf(range.base), snapshotOf(range.head), history);
  // Between `troth init` and its commit, only the work tree has a knowledge base.
  const isStarting = (): boolean =>
    existsSync(join(project.root, SETTINGS_FILE)) &&
    !isGoverned(snapshotOf(findCommit(requireRepository(project), 'HEAD')));
  if (change.paths.size === 0 || !([change.head, change.base].some(isGoverned) || isStarting())) {
    const result = await check(project, change, { only: ['secrets', 'intent'] });
    return result.findings.length > 0 ? result : undefined;
  }
  const result = await check(project, change);
  const inLogs = await uncommittedFindings(project, change.head);
  return { ...result, findings: [...result.findings, ...inLogs.findings], notes: [...result.notes, ...inLogs.notes] };
}
