import { fileLine } from '../../../base/output/words.ts';
import { type Change, changeBetween } from '../../../repo/change.ts';
import { git } from '../../../repo/git/git.ts';
import { findCommit } from '../../../repo/git/repository.ts';
import { commitSnapshot } from '../../../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { absentFrom } from './new-breaches.ts';
import { type Breach, loadRules, type Rule } from './rules.ts';

// Over a range of commits, each rule judges only those for which it stood.

async function binds(project: Project, snapshot: Snapshot, rule: Rule): Promise<boolean> {
  return (await loadRules(project, snapshot)).some(({ key }) => key === rule.key);
}

/** The step within a range, the work tree included, at which a rule came to bind or ceased to. */
async function turningPoint(project: Project, change: Change, rule: Rule): Promise<Change> {
  if (!change.tip) return change;
  const repository = requireRepository(project);
  const range = change.base.commit ? `${change.base.commit}..${change.tip}` : change.tip;
  const commits = git(repository, ['rev-list', '--reverse', '--topo-order', range, '--', rule.source.file]);
  const boundAtBase = await binds(project, change.base, rule);
  for (const commit of commits.split('\n').filter(Boolean)) {
    const snapshot = commitSnapshot(repository, commit);
    if ((await binds(project, snapshot, rule)) !== boundAtBase)
      return changeBetween(commitSnapshot(repository, findCommit(repository, `${commit}^`)), snapshot);
  }
  return change.head.kind === 'commit' ? change : changeBetween(commitSnapshot(repository, change.tip), change.head);
}

/** Over a range, a rule that was added on the way spares what was there before it. */
export async function sinceAdded(
  project: Project,
  change: Change,
  rule: Rule,
  found: readonly Breach[],
): Promise<Breach[]> {
  if (found.length === 0) return [];
  return absentFrom(project, (await turningPoint(project, change, rule)).base, rule, found, change.head);
}

/**
 * A rule that was dropped or edited still judges the commit that did so. What came after is free of it, and so is what
 * came before, unless the rule that took its place forbids that too.
 */
export async function untilDropped(
  project: Project,
  change: Change,
  rule: Rule,
  found: readonly Breach[],
  stillForbidden: ReadonlySet<string>,
): Promise<Breach[]> {
  if (found.length === 0) return [];
  const step = await turningPoint(project, change, rule);
  const later = new Set(await absentFrom(project, step.head, rule, found, change.head));
  const notEarlier = new Set(await absentFrom(project, step.base, rule, found, change.head));
  return found.filter(
    (breach) => !later.has(breach) && (notEarlier.has(breach) || stillForbidden.has(fileLine(breach))),
  );
}
