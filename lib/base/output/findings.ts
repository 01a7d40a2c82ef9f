import { groupBy } from '../collections.ts';
import type { Finding, GateReport } from '../finding.ts';
import { clipped, count, fileLine, lines } from './words.ts';

const MAX_DETAIL_LINES = 12;
const MAX_LINE_LENGTH = 200;
const MAX_HEADINGS = 10;

/** As much of a finding's detail as is worth showing. */
export function detailLines(detail: readonly string[] = []): string[] {
  const shown = detail.slice(0, MAX_DETAIL_LINES).map((line) => clipped(line, MAX_LINE_LENGTH));
  return detail.length > shown.length ? [...shown, `… ${count(detail.length - shown.length, 'more line')}`] : shown;
}

/** Findings with one cause, such as a changed hook, are told once under all their headings. */
function formatGroup(group: readonly Finding[], fix: string | undefined): string {
  const first = group[0] as Finding;
  const mark = first.unverified ? '?' : '✗';
  const message = first.file ? `${fileLine(first)}  ${first.message}` : first.message;
  const body = [...message.split('\n'), ...detailLines(first.detail), ...(fix ? [fix] : [])];
  const headings = group
    .filter((finding) => finding.behavior)
    .map((finding) => `${mark} ${finding.behavior}  ${finding.title ?? ''}`.trimEnd());
  const more = headings.length - MAX_HEADINGS;
  const top = headings.length > 0 ? headings.slice(0, MAX_HEADINGS) : [`${mark} ${body.shift()}`];
  return lines(
    top,
    more > 0 && `${mark} and ${more} more`,
    body.map((line) => `  ${line}`),
  );
}

/** A fix that several behaviors share names them all. */
function sharedFix(group: readonly Finding[]): string | undefined {
  const { fix, behavior } = group[0] as Finding;
  const all = group.map((finding) => finding.behavior).join(' ');
  return fix?.replace(`--behavior ${behavior}`, () => `--behavior ${all}`);
}

export function formatFindings(findings: readonly Finding[]): string {
  const groups = groupBy(findings, (finding) =>
    JSON.stringify([finding.rule, finding.file, finding.line, finding.message, finding.detail]),
  );
  return [...groups.values()].map((group) => formatGroup(group, sharedFix(group))).join('\n\n');
}

/** `passed` is the line to show when nothing was found. */
export function formatReport({ status, findings, notes }: GateReport, passed: string): string {
  const blocking = findings.filter((finding) => !finding.unverified).length;
  const verdict = {
    pass: `✓ ${passed}`,
    blocked: `Blocked: ${count(blocking, 'finding')}.`,
    unverified: 'Could not check. That is not a pass.',
  };
  return lines(
    findings.length > 0 && `${formatFindings(findings)}\n`,
    notes.map((note) => `! ${note}`),
    verdict[status],
  );
}
