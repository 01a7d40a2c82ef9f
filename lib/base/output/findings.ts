import { groupBy } from '../collections.ts';
import type { Finding, GateReport } from '../finding.ts';
import { escaped, inLine } from './terminal.ts';
import { count, fileLine, firstLines, lines, sample } from './words.ts';

const MAX_DETAIL_LINES = 12;
const MAX_LINE_LENGTH = 200;
const MAX_HEADINGS = 10;
const MAX_NAMED_TESTS = 3;

/** Two lines of a diff that differ only by one of these would look the same. */
const UNSEEN_SPACE = /[\u00a0\u2000-\u200b\u202f\u2060]/g;

/** As much of a finding's detail as is worth showing. */
export function detailLines(detail: readonly string[] = []): string[] {
  return firstLines(
    detail.map((line) => line.replace(UNSEEN_SPACE, escaped)),
    MAX_DETAIL_LINES,
    MAX_LINE_LENGTH,
  );
}

/** The behavior or the test that a finding is about. */
function subjectOf({ behavior, title, test }: Finding, gap = ' '): string {
  return behavior ? [behavior, title].filter(Boolean).join(gap) : test ? inLine(title ?? test) : '';
}

const namesOf = (group: readonly Finding[]): string[] =>
  group.flatMap((each) => (each.behavior ? subjectOf(each) : (each.tests ?? each.test ?? [])));

/** Findings with one cause, such as a changed helper. Edits that redefine or weaken a test come first. */
function byCause(findings: readonly Finding[]): Finding[][] {
  const rankOf = ({ verdict }: Finding): number => (verdict === 'redefined' ? 0 : verdict === 'weaker' ? 1 : 2);
  const groups = groupBy(
    findings.toSorted((a, b) => rankOf(a) - rankOf(b)),
    ({ cause, rule, file, line, message, detail }) => cause ?? JSON.stringify([rule, file, line, message, detail]),
  );
  return [...groups.values()];
}

/** A fix that several behaviors share names them all. */
function sharedFix(group: readonly Finding[]): string | undefined {
  const { fix, behavior, cause } = group[0] as Finding;
  const all = group.flatMap((finding) => finding.behavior ?? []).join(' ');
  return cause ? fix : fix?.replace(`--behavior ${behavior}`, () => `--behavior ${all}`);
}

/** A finding's message, with its verdict and evidence if it has them. */
function explanationOf({ verdict, evidence = '', message }: Finding): string {
  if (!verdict) return message;
  return message.includes(evidence) ? `${message} (${verdict})` : `${message} (${verdict}: ${evidence})`;
}

/** A line for each of the first few requirements that the tests of some findings are linked to. */
function requirementLines(group: readonly Finding[]): string[] {
  const all = new Map(group.flatMap(({ requirements = [] }) => requirements).map((each) => [each.key, each]));
  const shown = [...all.values()]
    .slice(0, MAX_NAMED_TESTS)
    .map((each) => `Requirement ${inLine(each.key)}: ${inLine(each.title)}  ${fileLine(each)}`);
  return all.size > shown.length ? [...shown, `and ${count(all.size - shown.length, 'more requirement')}`] : shown;
}

export interface Cause extends Finding {
  /** The one behavior or test concerned, or how many there are and the first few. */
  readonly subject: string;
}

/** One finding for each cause, for the formats that have a subject and a message. */
export function causesOf(findings: readonly Finding[]): Cause[] {
  return byCause(findings).flatMap((group) => {
    const names = namesOf(group);
    if (names.length === 0) return group.map((each) => ({ ...each, subject: '' }));
    const first = group[0] as Finding;
    const subject =
      names.length > 1 ? `${count(names.length, 'test')}: ${sample(names, MAX_NAMED_TESTS)}` : subjectOf(first);
    return {
      ...first,
      subject,
      message: [explanationOf(first), ...requirementLines(group)].join('. '),
      fix: sharedFix(group),
    };
  });
}

const indented = (body: readonly (string | false | undefined)[]): string[] =>
  body.flatMap((text) => (text ? text.split('\n').map((line) => `  ${line}`) : []));

export const sentence = (text: string): string =>
  text.replace(/^(?:a|an|the|its?|no)\b/, (word) => word.charAt(0).toUpperCase() + word.slice(1));

function formatEdit(group: readonly Finding[]): string {
  const first = group[0] as Finding;
  const { verdict, evidence = '', message, title, test, unverified } = first;
  const mark = unverified ? '?' : '✗';
  const total = namesOf(group).length;
  const behaviors = group.flatMap(({ behavior }) => behavior ?? []);
  const tests = namesOf(group.filter(({ behavior }) => !behavior));
  const subject = total > 1 ? count(total, 'test') : inLine(title ?? test ?? '');
  return lines(
    `${mark} ${[verdict, subject, fileLine(first)].filter(Boolean).join('  ')}`,
    indented([
      !message.includes(evidence) && sentence(evidence),
      ...detailLines(first.detail),
      behaviors.length > 0 ? `${mark} ${sample(behaviors, MAX_HEADINGS)}: ${message}` : sentence(message),
      total > 1 && tests.length > 0 && `Tests: ${sample(tests, MAX_NAMED_TESTS)}`,
      ...requirementLines(group),
      sharedFix(group),
    ]),
  );
}

function formatGroup(group: readonly Finding[]): string {
  const first = group[0] as Finding;
  if (first.verdict) return formatEdit(group);
  const mark = first.unverified ? '?' : '✗';
  const fix = sharedFix(group);
  const message = first.file ? `${fileLine(first)}  ${first.message}` : first.message;
  const body = [
    ...message.split('\n'),
    ...detailLines(first.detail),
    ...requirementLines(group),
    ...(fix ? [fix] : []),
  ];
  // A test that several classes inherit has one title in them all.
  const sharesTitle = group.some(({ title, test }) => title === first.title && test !== first.test);
  const headings = group
    .flatMap(
      (finding) => subjectOf(sharesTitle && !finding.behavior ? { ...finding, title: undefined } : finding, '  ') || [],
    )
    .map((subject) => `${mark} ${subject}`);
  const more = headings.length - MAX_HEADINGS;
  const top = headings.length > 0 ? headings.slice(0, MAX_HEADINGS) : [`${mark} ${body.shift()}`];
  return lines(
    top,
    more > 0 && `${mark} and ${more} more`,
    body.map((line) => `  ${line}`),
  );
}

export function formatFindings(findings: readonly Finding[]): string {
  return byCause(findings).map(formatGroup).join('\n\n');
}

/** `passed` is the line to show when nothing was found. */
export function formatReport({ status, findings, notes, summary }: GateReport, passed: string): string {
  const blocking = causesOf(findings.filter((finding) => !finding.unverified)).length;
  const verdict = {
    pass: `✓ ${passed}`,
    blocked: `Blocked: ${count(blocking, 'finding')}.`,
    unverified: 'Could not check. That is not a pass.',
  };
  return lines(
    findings.length > 0 && `${formatFindings(findings)}\n`,
    summary !== undefined && `✓ ${summary}`,
    notes.map((note) => `! ${note}`),
    verdict[status],
  );
}
