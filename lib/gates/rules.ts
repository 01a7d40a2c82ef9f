import { groupBy } from '../base/collections.ts';
import type { Finding, Judgment } from '../base/finding.ts';
import { count, fileLine, lines } from '../base/output/words.ts';
import type { Change } from '../repo/change.ts';
import { findRenames } from '../repo/git/renames.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { newBreaches } from '../skills/governance/rules/new-breaches.ts';
import { sinceAdded, untilDropped } from '../skills/governance/rules/over-range.ts';
import {
  type Breach,
  describeRule,
  describeUnresolved,
  type Inspection,
  loadRules,
  pathTest,
  type Rule,
} from '../skills/governance/rules/rules.ts';
import { idleNote, unreadNote } from '../skills/governance/rules/violations.ts';

const MAX_FINDINGS_PER_RULE = 50;

function toFindings(rule: Rule, breaches: readonly Breach[], fix: string): Finding[] {
  const { id, title } = rule.source;
  const more = breaches.length - MAX_FINDINGS_PER_RULE;
  return breaches.slice(0, MAX_FINDINGS_PER_RULE).map(({ file, line, message, detail }, index) => ({
    gate: 'rules',
    rule: rule.kind.replace('_', '-'),
    decision: id,
    title,
    file,
    line,
    message: lines(
      message,
      `${id} (${title}): ${describeRule(rule)}`,
      rule.reason,
      more > 0 && index === 0 && `${count(more, 'more violation')} not shown`,
    ),
    detail,
    fix,
  }));
}

function uncheckedFindings({ source, line }: Rule, { unchecked }: Inspection): Finding[] {
  return unchecked.map(({ file, reason }) => ({
    gate: 'rules',
    rule: 'rule-unchecked',
    decision: source.id,
    title: source.title,
    file,
    message: `was not checked against ${source.id}: ${reason}`,
    fix: `Correct the file that could not be read, or the rule at ${source.file}:${line}.`,
    unverified: true,
  }));
}

/** A rename must not retire a rule, or the part of it that named the old path. */
async function escapes(project: Project, change: Change, rule: Rule): Promise<Finding[]> {
  const { head, added, deleted } = change;
  const isCovered = await pathTest(project, rule.files);
  if (!project.repository || added.length === 0 || !deleted.some(isCovered)) return [];
  const moved = [...findRenames(project.repository, change)].filter(([from, to]) => isCovered(from) && !isCovered(to));
  const findings: Finding[] = [];
  for (const pattern of moved.length > 0 ? rule.files.filter((each) => !each.startsWith('!')) : []) {
    const matches = await pathTest(project, [pattern]);
    const [from, to] = moved.find(([path]) => matches(path)) ?? [];
    if (!to || [...head.files.keys()].some(matches)) continue;
    const { id, title, file } = rule.source;
    findings.push({
      gate: 'rules',
      rule: 'rule-outrun',
      decision: id,
      title,
      file,
      line: rule.line,
      message: `${from} has moved to ${to}, so "${pattern}" in this rule of ${id} matches no file`,
      fix: 'Give the rule the new path in the same commit, or take that path out of it.',
    });
  }
  return findings;
}

/** Of rules that forbid the same things, the first speaks for all. */
async function rulesByKey(project: Project, snapshot: Snapshot): Promise<Map<string, Rule>> {
  const groups = groupBy(await loadRules(project, snapshot), ({ key }) => key);
  return new Map([...groups].map(([key, [first]]) => [key, first as Rule]));
}

/** No new violation of a rule, whether it binds at the base or at the head. */
export async function rulesGate(project: Project, change: Change): Promise<Judgment> {
  const current = await rulesByKey(project, change.head);
  const old = await rulesByKey(project, change.base);
  const findings: Finding[] = [];
  const notes: (string | undefined)[] = [];
  const unresolved: string[] = [];
  const stillForbidden = new Set<string>();
  const reported = new Set<string>();

  for (const rule of current.values()) {
    const found = await newBreaches(project, change, rule);
    const isAdded = !old.has(rule.key);
    const breaches = isAdded ? await sinceAdded(project, change, rule, found.breaches) : found.breaches;
    for (const breach of found.breaches) stillForbidden.add(fileLine(breach));
    for (const breach of breaches) reported.add(fileLine(breach));
    const fix = `Change the code, or change the rule at ${rule.source.file}:${rule.line} in a commit of its own.`;
    findings.push(...toFindings(rule, breaches, fix), ...uncheckedFindings(rule, found));
    if (!isAdded && change.deleted.length > 0) findings.push(...(await escapes(project, change, rule)));
    unresolved.push(...found.unresolved.map(fileLine));
    const idle = isAdded || change.deleted.length > 0 ? await idleNote(project, change.head, rule) : undefined;
    notes.push(idle ?? (await unreadNote(project, rule, change.paths)));
  }

  for (const rule of [...old.values()].filter(({ key }) => !current.has(key))) {
    const found = await newBreaches(project, change, rule);
    const untold = found.breaches.filter((breach) => !reported.has(fileLine(breach)));
    const fix = `A commit cannot loosen the rule that judges it. Commit the change to ${rule.source.file} on its own first.`;
    findings.push(...toFindings(rule, await untilDropped(project, change, rule, untold, stillForbidden), fix));
    unresolved.push(...found.unresolved.map(fileLine));
    // A rule that cannot be checked must not stand in the way of the commit that mends it.
    notes.push(...uncheckedFindings(rule, found).map(({ file, message }) => `${file} ${message}`));
    notes.push(await unreadNote(project, rule, change.paths));
  }

  const gaps = notes.filter((note) => note !== undefined);
  return { findings, notes: [...gaps, ...describeUnresolved([...new Set(unresolved)])] };
}
