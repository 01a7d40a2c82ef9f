import { groupBy } from '../../base/collections.ts';
import { toReport } from '../../base/finding.ts';
import { type Cause, causesOf, detailLines } from '../../base/output/findings.ts';
import { markdownCode, markdownFence, markdownTable, markdownText } from '../../base/output/markdown.ts';
import type { Redact } from '../../base/output/redaction.ts';
import { clipped, count, fileLine, paragraphs, sample } from '../../base/output/words.ts';
import { isWithin, KNOWLEDGE_BASE } from '../../base/paths.ts';
import type { CheckResult } from '../../gates/check.ts';
import type { Impact } from '../../graph/impact.ts';
import type { GuaranteeChange } from '../../guarantees/changes.ts';
import { type Behavior, isUnspecified } from '../../records/specs.ts';
import type { WeakTests } from '../status/weak-tests.ts';

const HEADINGS = {
  pass: '✅ troth: every gate passes',
  loosened: '⚠️ troth: passes, and loosens a gate',
  blocked: '❌ troth: blocked',
  unverified: '⚠️ troth: could not check',
};
/** GitHub refuses a comment past 65,536 characters, and a step summary past 1 MiB. The sections' shares fit the first. */
const SHARES = { findings: 24_000, guarantees: 14_000, strength: 3000, behaviors: 6000, files: 5000, notes: 6000 };
const MAX_TEXT_LENGTH = 600;
const MAX_FINDINGS = 20;
const MAX_ROWS = 60;
const MAX_ITEMS = 100;

type Text = (words: string) => string;

/** On a code host `@name` would notify a person, and `#1` would link an issue. */
const textWith =
  (redact: Redact): Text =>
  (words) =>
    markdownText(clipped(redact(words), MAX_TEXT_LENGTH)).replace(/([@#])(?=\w)/g, '$1&#8203;');

/** The first items that fit a share, and a line that counts the rest. */
function fitting<T>(items: readonly T[], share: number, most: number): { shown: T[]; more: string[] } {
  let left = share;
  const over = items.findIndex((item, index) => {
    left -= Buffer.byteLength([item].flat().join(' | ')) + 6;
    return left < 0 || index === most;
  });
  if (over === -1) return { shown: [...items], more: [] };
  return { shown: items.slice(0, over), more: [`And ${items.length - over} more.`] };
}

function table(headings: readonly string[], rows: readonly string[][], share: number): string | undefined {
  const { shown, more } = fitting(rows, share, MAX_ROWS);
  return rows.length > 0 ? [markdownTable(headings, shown) ?? [], more].flat().join('\n\n') : undefined;
}

function list(items: readonly string[], share: number): string {
  const { shown, more } = fitting(items, share, MAX_ITEMS);
  return [...shown, ...more].map((item) => `- ${item}`).join('\n');
}

const folded = (summary: string, body: string): string =>
  `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;

function findingBlock({ subject, file, line, message, detail, fix, gate }: Cause, redact: Redact): string {
  const text = textWith(redact);
  const heading = subject ? `**${text(subject)}** ` : '';
  const place = file ? `${markdownCode(fileLine({ file, line }))} ` : '';
  const shown = detailLines(detail?.map(redact));
  return paragraphs(
    `${heading}${place}${text(message)}`,
    shown.length > 0 && markdownFence(shown, gate === 'intent' ? 'diff' : ''),
    fix && text(fix),
  );
}

/** Never cut: it is what a reviewer must not miss. */
function looseningsSection({ gates: { settings } }: CheckResult, text: Text): string[] {
  const items = (settings?.loosened ?? []).map(
    ({ message, record }) =>
      `- ${text(message)}: ${record ? `${record.id}: ${text(record.rationale)}` : '**Not declared**'}`,
  );
  return items.length > 0 ? [items.join('\n')] : [];
}

const nameOf = (behavior: Behavior): string =>
  isUnspecified(behavior) ? behavior.id : `${behavior.id} ${behavior.title}`;

function guaranteesSection({ gates: { intent } }: CheckResult, text: Text): string {
  if (!intent) return 'The intent gate did not run.';
  const causes = groupBy(intent.changes, ({ behavior, verdict, rule, file, line, evidence }) =>
    JSON.stringify([verdict, file, rule === 'test-removed' || line, evidence, intent.declared.get(behavior.id)?.file]),
  );
  const rows = [...causes.values()].map((group) => {
    const { behavior, verdict, evidence } = group[0] as GuaranteeChange;
    const names = group.map((each) => nameOf(each.behavior));
    const record = intent.declared.get(behavior.id);
    const approval = record?.approver ? ` (approved by ${text(record.approver)})` : '';
    return [
      text(names.length > 1 ? `${count(names.length, 'test')}: ${sample(names)}` : nameOf(behavior)),
      text(`${verdict}: ${evidence}`),
      record ? `${record.id}: ${text(record.rationale)}${approval}` : '**Not declared**',
    ];
  });
  const changed = table(['Behavior or test', 'Change', 'Rationale'], rows, SHARES.guarantees) ?? 'None.';
  return paragraphs(changed, intent.summary && `${intent.summary}.`);
}

function strengthSection({ no_check, hollow, proved }: WeakTests, text: Text): string[] {
  const items = [
    ...no_check.map((locator) => `${text(locator)} is new, and has no check`),
    ...hollow.map(({ locator, reason }) => `${text(locator)} is hollow: ${text(reason)}`),
  ];
  return [
    ...(items.length > 0 ? [list(items, SHARES.strength)] : []),
    ...(proved > 0 ? [`\`troth prove\` has shown that ${count(proved, 'test')} in the changed files can fail.`] : []),
  ];
}

function behaviorsSection({ gates: { behaviors } }: CheckResult, text: Text): string {
  if (!behaviors) return 'The behaviors gate did not run.';
  const runs = [...behaviors.observations].sort(
    ([, a], [, b]) => Number(a.verdict === 'passed') - Number(b.verdict === 'passed'),
  );
  const rows = runs.map(([behavior, { verdict }]) => [
    text(nameOf(behavior)),
    verdict,
    text(behaviors.reasons.get(behavior) ?? ''),
  ]);
  const passed = runs.filter(([, { verdict }]) => verdict === 'passed').length;
  const summary = `${runs.length} of ${count(behaviors.accepted, 'accepted behavior')} affected; ${passed} passed`;
  const body = table(['Behavior', 'Verdict', 'Why it ran'], rows, SHARES.behaviors);
  return body ? folded(summary, body) : `${summary}.`;
}

function blastRadiusSection({ input_files, direct_dependents, transitive_dependents }: Impact): string {
  const changed = input_files.filter((path) => !isWithin(path, KNOWLEDGE_BASE));
  const direct = count(direct_dependents.length, 'direct dependent');
  const summary = `${count(changed.length, 'file')} changed, with ${direct} and ${transitive_dependents.length} indirect`;
  const reached = [...direct_dependents, ...transitive_dependents];
  return reached.length > 0 ? folded(summary, list(reached.map(markdownCode), SHARES.files)) : `${summary}.`;
}

/** What a reviewer needs to know of a change, as Markdown. */
export function pullRequestSummary(result: CheckResult, impact: Impact, weak: WeakTests, redact: Redact): string {
  const { status, findings, notes } = toReport(result);
  const text = textWith(redact);
  const section = (heading: string, ...blocks: string[]): string[] =>
    blocks.length > 0 ? [`### ${heading}`, ...blocks] : [];
  const { shown, more } = fitting(
    causesOf(findings).map((finding) => findingBlock(finding, redact)),
    SHARES.findings,
    MAX_FINDINGS,
  );
  const loosenings = looseningsSection(result, text);
  return [
    `## ${HEADINGS[status === 'pass' && loosenings.length > 0 ? 'loosened' : status]}`,
    ...section('Gates loosened', ...loosenings),
    ...section('Findings', ...shown, ...more),
    ...section('Guarantees changed', guaranteesSection(result, text)),
    ...section('Strength of the tests', ...strengthSection(weak, text)),
    ...section('Behaviors run', behaviorsSection(result, text)),
    ...section('Blast radius', blastRadiusSection(impact)),
    ...section('Notes', ...(notes.length > 0 ? [list(notes.map(text), SHARES.notes)] : [])),
  ].join('\n\n');
}
