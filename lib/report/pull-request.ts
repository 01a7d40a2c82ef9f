import type { CheckResult } from '../gates/check.ts';
import { type Finding, toReport } from '../gates/finding.ts';
import type { Impact } from '../graph/impact.ts';
import { detailLines } from '../output/findings.ts';
import { markdownCode, markdownFence, markdownTable, markdownText } from '../output/markdown.ts';
import { count, fileLine } from '../output/words.ts';
import { isWithin, KNOWLEDGE_BASE } from '../paths.ts';

const HEADINGS = {
  pass: '✅ troth: every gate passes',
  blocked: '❌ troth: blocked',
  unverified: '⚠️ troth: could not check',
};
/** A code host cuts a comment at about 65,000 characters. */
const MAX_FINDINGS = 20;
const MAX_FILES = 100;

/** On a code host `@name` would notify a person, and `#1` would link an issue. */
const text = (words: string): string => markdownText(words).replace(/([@#])(?=\w)/g, '$1&#8203;');

const folded = (summary: string, body: string): string =>
  `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;

function findingBlock({ behavior, title, file, line, message, detail, fix, gate }: Finding): string {
  const subject = behavior ? `**${behavior} ${text(title ?? '')}** ` : '';
  const place = file ? `${markdownCode(fileLine({ file, line }))} ` : '';
  const shown = detailLines(detail);
  return [
    `${subject}${place}${text(message)}`,
    shown.length > 0 && markdownFence(shown, gate === 'intent' ? 'diff' : ''),
    fix && text(fix),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function guaranteesSection({ gates: { intent } }: CheckResult): string {
  if (!intent) return 'The intent gate did not run.';
  const rows = intent.changes.map(({ behavior, message }) => {
    const record = intent.declared.get(behavior.id);
    const approval = record?.approver ? ` (approved by ${text(record.approver)})` : '';
    return [
      `${behavior.id} ${text(behavior.title)}`,
      text(message),
      record ? `${record.id}: ${text(record.rationale)}${approval}` : '**Not declared**',
    ];
  });
  return markdownTable(['Behavior', 'Change', 'Rationale'], rows) ?? 'None.';
}

function behaviorsSection({ gates: { behaviors } }: CheckResult): string {
  if (!behaviors) return 'The behaviors gate did not run.';
  const runs = [...behaviors.observations].sort(
    ([, a], [, b]) => Number(a.verdict === 'passed') - Number(b.verdict === 'passed'),
  );
  const rows = runs.map(([behavior, { verdict }]) => [
    `${behavior.id} ${text(behavior.title)}`,
    verdict,
    text(behaviors.reasons.get(behavior) ?? ''),
  ]);
  const passed = runs.filter(([, { verdict }]) => verdict === 'passed').length;
  const summary = `${runs.length} of ${count(behaviors.accepted, 'accepted behavior')} affected; ${passed} passed`;
  const table = markdownTable(['Behavior', 'Verdict', 'Why it ran'], rows);
  return table ? folded(summary, table) : `${summary}.`;
}

function blastRadiusSection({ input_files, direct_dependents, transitive_dependents }: Impact): string {
  const changed = input_files.filter((path) => !isWithin(path, KNOWLEDGE_BASE));
  const direct = count(direct_dependents.length, 'direct dependent');
  const summary = `${count(changed.length, 'file')} changed, with ${direct} and ${transitive_dependents.length} indirect`;
  const reached = [...direct_dependents, ...transitive_dependents];
  const items = reached.slice(0, MAX_FILES).map((path) => `- ${markdownCode(path)}`);
  if (reached.length > MAX_FILES) items.push(`- and ${reached.length - MAX_FILES} more`);
  return items.length > 0 ? folded(summary, items.join('\n')) : `${summary}.`;
}

/** What a reviewer needs to know of a change, as Markdown. */
export function pullRequestSummary(result: CheckResult, impact: Impact): string {
  const { status, findings, notes } = toReport(result);
  const section = (heading: string, ...blocks: string[]): string[] =>
    blocks.length > 0 ? [`### ${heading}`, ...blocks] : [];
  const more = findings.length > MAX_FINDINGS ? [`And ${findings.length - MAX_FINDINGS} more.`] : [];
  return [
    `## ${HEADINGS[status]}`,
    ...section('Findings', ...findings.slice(0, MAX_FINDINGS).map(findingBlock), ...more),
    ...section('Guarantees changed', guaranteesSection(result)),
    ...section('Behaviors run', behaviorsSection(result)),
    ...section('Blast radius', blastRadiusSection(impact)),
    ...section('Notes', ...(notes.length > 0 ? [notes.map((note) => `- ${text(note)}`).join('\n')] : [])),
  ].join('\n\n');
}
