import { type Behavior, loadSpecs } from '../behaviors/specs.ts';
import { type CheckResult, check } from '../gates/check.ts';
import type { Finding, Judgment } from '../gates/finding.ts';
import { uncommittedFindings } from '../gates/findings.ts';
import { git } from '../git/git.ts';
import { count } from '../output/words.ts';
import { KNOWLEDGE_BASE } from '../paths.ts';
import { type Project, requireRepository } from '../project.ts';
import { type Change, changeBetween } from '../store/change.ts';
import { commitSnapshot } from '../store/git-snapshots.ts';
import { filesUnder, type Snapshot } from '../store/snapshot.ts';
import type { PushedRange } from './pushed-ranges.ts';

/** How many of a push's newest changes to the specs are searched for the commit that accepted a behavior. */
const MAX_SPEC_COMMITS = 100;

/** With the title, since before `spec renumber` an id may have been another behavior's. */
const identityOf = ({ id, title }: Behavior): string => `${id} ${title}`;

async function acceptedIn(project: Project, snapshot: Snapshot): Promise<Behavior[]> {
  return (await loadSpecs(project, snapshot)).behaviors.filter(({ state }) => state === 'accepted');
}

/**
 * The intent gate guards what the base had accepted, and a first push has no base. So a behavior that was accepted
 * within the push is judged from the commit that accepted it.
 */
async function checkLateGuarantees(project: Project, change: Change, range: PushedRange): Promise<Judgment> {
  const repository = requireRepository(project);
  const pending = new Set((await acceptedIn(project, change.head)).map(identityOf));
  for (const published of [change.base, ...change.merging])
    for (const behavior of await acceptedIn(project, published)) pending.delete(identityOf(behavior));
  if (pending.size === 0) return { findings: [], notes: [] };

  const excluded = [range.base ?? [], range.merged].flat().map((commit) => `^${commit}`);
  const { folder } = await loadSpecs(project, change.head);
  const listed = git(repository, ['rev-list', '--topo-order', range.head, ...excluded, '--', folder]);
  const commits = listed.split('\n').filter((commit) => commit && commit !== range.head);
  const findings: Finding[] = [];
  for (const commit of commits.slice(0, MAX_SPEC_COMMITS).reverse()) {
    const then = commitSnapshot(repository, commit);
    const fresh = (await acceptedIn(project, then)).filter((behavior) => pending.delete(identityOf(behavior)));
    if (fresh.length === 0) continue;
    const since = await check(project, changeBetween(then, change.head, { tip: range.head }), { only: 'intent' });
    findings.push(...since.findings.filter((finding) => fresh.some(({ id }) => id === finding.behavior)));
  }
  const unseen = commits.length - MAX_SPEC_COMMITS;
  return {
    findings,
    notes: unseen > 0 ? [`intent was not judged across the ${count(unseen, 'oldest change')} to the specs`] : [],
  };
}

/** Gives nothing for a range that does not touch the project, or that has no knowledge base, such as `gh-pages`. */
export async function checkPush(project: Project, range: PushedRange): Promise<CheckResult | undefined> {
  const snapshotOf = (commit: string | undefined): Snapshot => commitSnapshot(requireRepository(project), commit);
  const history = { tip: range.head, merging: range.merged.map(snapshotOf) };
  const change = changeBetween(snapshotOf(range.base), snapshotOf(range.head), history);
  const isGoverned = [change.head, change.base].some((side) => filesUnder(side, KNOWLEDGE_BASE).length > 0);
  if (change.paths.size === 0 || !isGoverned) return undefined;
  const result = await check(project, change);
  const late = await checkLateGuarantees(project, change, range);
  const inLogs = await uncommittedFindings(project, change.head);
  const isNew = (finding: Finding): boolean =>
    !result.findings.some(({ gate, behavior }) => gate === finding.gate && behavior === finding.behavior);
  return {
    ...result,
    findings: [...result.findings, ...late.findings.filter(isNew), ...inLogs.findings],
    notes: [...result.notes, ...late.notes, ...inLogs.notes],
  };
}
