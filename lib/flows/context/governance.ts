import type { RuleRecord } from '../../../schemas/rule.ts';
import { fileLine, oneLine, sample } from '../../base/output/words.ts';
import { type Adr, loadAdrs } from '../../records/adrs.ts';
import { CONSTITUTION } from '../../records/foreign/files.ts';
import { loadPrinciples } from '../../records/principles.ts';
import { describeProblems } from '../../repo/derive.ts';
import { openFindings } from '../../skills/governance/findings/standing.ts';
import { describeRule, pathTest } from '../../skills/governance/rules/rules.ts';
import { loadFindings } from '../../skills/security/ledger.ts';
import { type Gathered, governs, type Item, type Need, type Subject } from './item.ts';

/** How much of a decision that may not apply is worth showing. */
const GLIMPSE_LENGTH = 200;
const MAX_CONSTITUTION_LENGTH = 3000;

export async function gatherPrinciples({ project, snapshot }: Subject): Promise<Gathered> {
  const { principles, problems } = await loadPrinciples(project, snapshot);
  // A constitution was not written to fit here, so a long one is given by its titles.
  const borrowed = principles.filter(({ file }) => file === CONSTITUTION);
  const isLong = borrowed.reduce((sum, { text }) => sum + text.length, 0) > MAX_CONSTITUTION_LENGTH;
  const items = principles.map(
    ({ number, title, text, file }): Item => ({
      id: `principle:${number}`,
      title,
      why: 'holds for every change',
      need: 'required',
      ...(isLong && file === CONSTITUTION ? { file, details: [] } : { details: text ? [oneLine(text)] : [] }),
    }),
  );
  return { items, notes: describeProblems(problems), isAbsent: items.length + problems.length === 0 };
}

/** The rules that cover a changed file, in words, and the files that they cover. */
export async function rulesOver(
  { project, changed }: Subject,
  rules: readonly RuleRecord[],
): Promise<{ details: string[]; why: string | undefined }> {
  const covered = new Set<string>();
  const details: string[] = [];
  for (const rule of rules) {
    const files = [...changed].filter(await pathTest(project, rule.files));
    for (const file of files) covered.add(file);
    if (files.length > 0) details.push(`Enforced: ${describeRule(rule)}`);
  }
  return { details, why: covered.size > 0 ? `has a rule for ${sample([...covered], 1)}` : undefined };
}

async function decisionItem(
  subject: Subject,
  { id, title, file, decision, related_code: related, rules }: Adr,
): Promise<Item[]> {
  const ruled = await rulesOver(subject, rules);
  const governed = governs(subject, related);
  const isEdited = subject.changed.has(file);
  const why = ruled.why ?? governed?.why ?? (isEdited ? 'is being changed' : undefined);
  const text = oneLine(decision);
  // Nearly every decision lies downstream of a core file, and they must not leave it with no answer.
  const need = ruled.why || governed?.isDirect || isEdited ? 'required' : 'near';
  if (why) return [{ id, title, file, why, need, details: [text, ...ruled.details].filter(Boolean) }];
  if (related.length + rules.length > 0) return [];
  const glimpse = text.length > GLIMPSE_LENGTH ? `${text.slice(0, GLIMPSE_LENGTH).replace(/\s\S*$/, '')} …` : text;
  return [
    { id, title, file, why: 'names no code, so may apply anywhere', need: 'far', details: glimpse ? [glimpse] : [] },
  ];
}

export async function gatherDecisions(subject: Subject): Promise<Gathered> {
  const { adrs, problems, notes } = await loadAdrs(subject.project, subject.snapshot);
  const items = await Promise.all(
    adrs.filter(({ status }) => status === 'accepted').map((adr) => decisionItem(subject, adr)),
  );
  return {
    items: items.flat(),
    notes: [...describeProblems(problems), ...notes],
    isAbsent: adrs.length + problems.length === 0,
  };
}

function placeOf({ changed, radius }: Subject, file = '', line?: number): { why: string; need: Need } | undefined {
  const at = `at ${fileLine({ file, line })}`;
  if (changed.has(file)) return { why: at, need: 'near' };
  return radius.has(file) ? { why: `${at}, downstream`, need: 'far' } : undefined;
}

export async function gatherFindings(subject: Subject): Promise<Gathered> {
  const { project, snapshot } = subject;
  const security = await loadFindings(project, snapshot);
  const judged = await openFindings(project, snapshot);
  const unsafe = security.findings.flatMap(({ id, title, severity, status, file, line, recommendation, reopened }) => {
    const place = status === 'open' && placeOf(subject, file, line);
    const details = [reopened && `Open again: ${reopened}`, recommendation].flatMap((text) =>
      text ? oneLine(text) : [],
    );
    return place ? { id, title: `${title} (${severity})`, ...place, details } : [];
  });
  const unanswered = judged.findings.flatMap(({ id, against, title, file, line, reason }) => {
    const place = placeOf(subject, file, line);
    return place
      ? { id, title: `Goes against ${against}${title ? `, "${title}"` : ''}`, ...place, details: [oneLine(reason)] }
      : [];
  });
  return {
    items: [...unsafe, ...unanswered],
    notes: [...describeProblems([...security.problems, ...judged.problems]), ...judged.notes],
    isAbsent: !security.scanned && judged.findings.length === 0,
  };
}
