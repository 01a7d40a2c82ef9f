import { git } from '../git/git.ts';
import { findCommit } from '../git/repository.ts';
import { absentFrom, newBreaches } from '../governance/rules/new-breaches.ts';
import { type Breach, describeRule, describeUnresolved, loadRules, type Rule } from '../governance/rules/rules.ts';
import { idleNote, unreadNote } from '../governance/rules/violations.ts';
import { count } from '../output/words.ts';
import { type Project, requireRepository } from '../project.ts';
import { type Change, changeBetween } from '../store/change.ts';
import { commitSnapshot } from '../store/git-snapshots.ts';
import type { Snapshot } from '../store/snapshot.ts';
import type { Finding, Judgment } from './finding.ts';

const MAX_FINDINGS_PER_RULE = 50;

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
async function sinceAdded(project: Project, change: Change, rule: Rule, found: readonly Breach[]): Promise<Breach[]> {
  return absentFrom(project, (await turningPoint(project, change, rule)).base, rule, found, change.head);
}

/**
 * A rule that was dropped or edited still judges the commit that did so. What came after is free of it, and so is what
 * came before, unless the rule that took its place forbids that too.
 */
async function untilDropped(
  project: Project,
  change: Change,
  rule: Rule,
  found: readonly Breach[],
  stillForbidden: ReadonlySet<string>,
): Promise<Breach[]> {
  const step = await turningPoint(project, change, rule);
  const later = new Set(await absentFrom(project, step.head, rule, found, change.head));
  const notEarlier = new Set(await absentFrom(project, step.base, rule, found, change.head));
  return found.filter(
    (breach) => !later.has(breach) && (notEarlier.has(breach) || stillForbidden.has(placeOf(breach))),
  );
}

const placeOf = ({ file, line }: Breach): string => `${file}:${line}`;

function toFindings(rule: Rule, breaches: readonly Breach[], isDropped: boolean): Finding[] {
  const { id, title, file: record } = rule.source;
  const fix = isDropped
    ? `A commit cannot loosen the rule that judges it. Commit the change to ${record} on its own first.`
    : `Change the code, or change the rule at ${record}:${rule.line} in a commit of its own.`;
  const why = [`${id} (${title}): ${describeRule(rule)}`, ...(rule.reason ? [rule.reason] : [])];
  const more = breaches.length - MAX_FINDINGS_PER_RULE;
  return breaches.slice(0, MAX_FINDINGS_PER_RULE).map(({ file, line, message, detail }, index) => ({
    gate: 'rules',
    rule: rule.kind.replace('_', '-'),
    decision: id,
    title,
    file,
    line,
    message:
      [message, ...why].join('\n') + (more > 0 && index === 0 ? `\n${count(more, 'more violation')} not shown` : ''),
    detail,
    fix,
  }));
}

function distinct(rules: readonly Rule[]): Map<string, Rule> {
  return new Map(
    rules
      .toReversed()
      .map((rule) => [rule.key, rule] as const)
      .reverse(),
  );
}

/** No new violation of a rule, whether it binds at the base or at the head. */
export async function rulesGate(project: Project, change: Change): Promise<Judgment> {
  const [current, old] = [
    distinct(await loadRules(project, change.head)),
    distinct(await loadRules(project, change.base)),
  ];
  const findings: Finding[] = [];
  const notes: string[] = [];
  const unresolved = new Set<string>();
  const stillForbidden = new Set<string>();
  const reported = new Set<string>();
  for (const rule of [...current.values(), ...[...old.values()].filter(({ key }) => !current.has(key))]) {
    const { id, title, file: record } = rule.source;
    const isDropped = !current.has(rule.key);
    const found = await newBreaches(project, change, rule);
    let { breaches } = found;
    if (!isDropped) for (const breach of breaches) stillForbidden.add(placeOf(breach));
    if (breaches.length > 0 && !old.has(rule.key)) breaches = await sinceAdded(project, change, rule, breaches);
    if (breaches.length > 0 && isDropped) {
      const untold = breaches.filter((breach) => !reported.has(placeOf(breach)));
      breaches = await untilDropped(project, change, rule, untold, stillForbidden);
    }
    if (!isDropped) for (const breach of breaches) reported.add(placeOf(breach));
    findings.push(...toFindings(rule, breaches, isDropped));

    for (const { file, line } of found.unresolved) unresolved.add(`${file}:${line}`);
    for (const { file, reason } of found.unchecked) {
      const message = `was not checked against ${id}: ${reason}`;
      // A rule that cannot be checked must not stand in the way of the commit that mends it.
      if (isDropped) notes.push(`${file} ${message}`);
      else {
        const fix = `Correct the file, or the rule at ${record}:${rule.line}.`;
        findings.push({
          gate: 'rules',
          rule: 'rule-unchecked',
          decision: id,
          title,
          file,
          message,
          fix,
          unverified: true,
        });
      }
    }
    const mayBeIdle = !isDropped && (!old.has(rule.key) || change.deleted.length > 0);
    const idle = mayBeIdle && (await idleNote(project, change.head, rule));
    const gap = idle || (await unreadNote(project, rule, change.paths));
    if (gap) notes.push(gap);
  }
  return { findings, notes: [...notes, ...describeUnresolved([...unresolved])] };
}
