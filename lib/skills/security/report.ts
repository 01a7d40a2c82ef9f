import { markdownPage, markdownText } from '../../base/output/markdown.ts';
import { count, lines } from '../../base/output/words.ts';
import type { SecurityFinding } from './ledger.ts';
import { placeOf, type Sighting } from './sighting.ts';

/** What a report says of the run that wrote it. */
export interface RunAccount {
  readonly date: string;
  readonly commit: string | undefined;
  readonly uncommitted: readonly string[];
  /** What was run, on what, and by whom each category was searched. */
  readonly facts: readonly string[];
  readonly missing: readonly string[];
  readonly notes: readonly string[];
  readonly dropped: readonly Sighting[];
}

/** What is known about a finding beyond its title, as label and text. */
export function detailsOf(finding: SecurityFinding): [label: string, text: string][] {
  const { category, source, rule, review, votes = [], resolution, behavior_ref, spec_ref } = finding;
  const settled = resolution && `${resolution.kind} (${resolution.by}, ${resolution.date}): ${resolution.reason}`;
  const details: [string, string | undefined][] = [
    ['Where', placeOf(finding)],
    ['Found by', [source, category, rule].filter(Boolean).join(', ')],
    ['What', finding.description],
    ['Remedy', finding.recommendation],
    ['Review', review],
    ...votes.map(({ lens, verdict, reason }): [string, string] => [lens, `${verdict}: ${reason}`]),
    ['Cites', behavior_ref ? `${behavior_ref}, a behavior with a test` : spec_ref && `${spec_ref}, which no test pins`],
    ['Resolution', settled],
    ['Open again', finding.reopened],
    ['Note', finding.note],
    ['Note', finding.confirmed_ref && `${finding.confirmed_ref} describes this, but was confirmed only, not accepted`],
  ];
  return details.filter((detail): detail is [string, string] => !!detail[1]);
}

export function tally(findings: readonly SecurityFinding[]): Record<SecurityFinding['status'], number> {
  const having = (status: string): number => findings.filter((finding) => finding.status === status).length;
  return { open: having('open'), intentional: having('intentional'), resolved: having('resolved') };
}

export function describeTally(findings: readonly SecurityFinding[]): string {
  const { open, intentional, resolved } = tally(findings);
  return `${open} open, ${intentional} intentional, ${resolved} resolved`;
}

const bullets = (items: readonly string[]): string => lines(items.map((item) => `- ${markdownText(item)}`));

function entry(finding: SecurityFinding): string {
  const details = detailsOf(finding).map(([label, text]) => `- **${label}:** ${markdownText(text)}`);
  return lines(`### ${finding.id} (${finding.severity}) ${markdownText(finding.title)}`, '', details);
}

export function formatSecurityReport(account: RunAccount, findings: readonly SecurityFinding[]): string {
  const { date, commit, uncommitted, facts, missing, notes, dropped } = account;
  const having = (status: string) => findings.filter((finding) => finding.status === status);
  const dirt = uncommitted.length > 0 ? `, with uncommitted changes to ${count(uncommitted.length, 'file')}` : '';
  const resolved = having('resolved').map(
    ({ id, title, resolution }) => `${id} ${title} (${resolution?.kind ?? 'resolved'})`,
  );
  const sections = {
    'This run': bullets([...facts, ...notes]),
    'Not checked': bullets(missing),
    Open: having('open').map(entry).join('\n\n'),
    Intentional: having('intentional').map(entry).join('\n\n'),
    Resolved: bullets(resolved),
    'Refuted by the challengers': bullets(dropped.map((sighting) => `${placeOf(sighting)} ${sighting.title}`)),
  };
  const parts = [
    `# Security report, ${date}`,
    `${commit ? `Code commit \`${commit}\`${dirt}.` : 'The code is in no commit.'} Findings: ${describeTally(findings)}.`,
    ...Object.entries(sections),
  ];
  return `${markdownPage(parts)}\n`;
}
