import { formatSarif } from '../../lib/base/output/sarif.ts';
import { clipped, count, lines, oneLine, table } from '../../lib/base/output/words.ts';
import { compareSeverity, SEVERITIES, type Severity } from '../../lib/base/vocabulary/security.ts';
import type { Project } from '../../lib/repo/project.ts';
import type { SecurityFinding } from '../../lib/skills/security/ledger.ts';
import { tally } from '../../lib/skills/security/report.ts';
import { sarifResults } from '../../lib/skills/security/sarif/export.ts';
import type { ScanResult } from '../../lib/skills/security/scan.ts';
import { placeOf } from '../../lib/skills/security/sighting.ts';
import type { Pool } from '../../lib/workers/pool.ts';
import { describeRecord } from '../../lib/workers/record.ts';
import { VERSION } from '../support/build-info.ts';
import type { Result } from '../support/cli/command.ts';

const MAX_ROWS = 30;
const MAX_TITLE_LENGTH = 80;

export const FAIL_OPTION = {
  'fail-on': { type: 'text', choices: SEVERITIES, help: 'exit 1 if a finding this grave or graver is open' },
} as const;

export function failing(findings: readonly SecurityFinding[], threshold: Severity | undefined): SecurityFinding[] {
  return findings.filter(
    ({ status, severity }) => threshold && status === 'open' && compareSeverity(severity, threshold) <= 0,
  );
}

export function describeBlocking(
  blocking: readonly SecurityFinding[],
  threshold: Severity | undefined,
): string | false {
  return blocking.length > 0 && `Blocked: ${count(blocking.length, 'open finding')} of severity ${threshold} or above.`;
}

/** The title, and what a reader must know beside it. */
export function headline(finding: SecurityFinding): string {
  const { status, review, reopened, behavior_ref, spec_ref } = finding;
  const title = clipped(oneLine(finding.title), MAX_TITLE_LENGTH);
  if (reopened) return `${title} (open again: ${reopened})`;
  const cited = behavior_ref ?? spec_ref;
  if (status === 'intentional') return `${title} (intentional${cited ? `: ${cited}` : ''})`;
  if (status === 'resolved') return `${title} (resolved)`;
  return review ? `${title} (${review.replace('-', ' ')})` : title;
}

export function sarifFormat(
  project: Project,
  findings: readonly SecurityFinding[],
  complete: boolean,
  notes: readonly string[],
  withAnswered = false,
) {
  const prefix = project.repository?.prefix;
  return {
    sarif: () =>
      formatSarif({ version: VERSION, results: sarifResults(findings, withAnswered), complete, notes, prefix }),
  };
}

interface ScanInput {
  readonly 'fail-on': Severity | undefined;
  readonly 'dry-run': boolean;
}

export function scanResult(project: Project, scan: ScanResult, input: ScanInput, pool?: Pool): Result {
  const { summary, findings, opened, reopened, closed, dropped, missing, notes, written, ...facts } = scan;
  const blocking = failing(findings, input['fail-on']);
  const isComplete = scan.status === 'complete';
  const fresh = new Set([...opened, ...reopened]);
  const shown = findings.filter((finding) => finding.status !== 'resolved');
  const rows = shown
    .toSorted((a, b) => Number(fresh.has(b.id)) - Number(fresh.has(a.id)))
    .slice(0, MAX_ROWS)
    .map((each) => [fresh.has(each.id) ? 'new' : '', each.id, each.severity, placeOf(each), headline(each)]);
  const workers = pool?.record();
  const text = lines(
    rows.length > 0 && table(rows),
    shown.length > MAX_ROWS && `… and ${shown.length - MAX_ROWS} more: troth security-resolver list`,
    rows.length > 0 && '',
    closed.length > 0 && `Closed: ${closed.join(', ')}.`,
    dropped.length > 0 && `${count(dropped.length, 'candidate')} refuted by the challengers.`,
    notes.map((note) => `! ${note}`),
    missing.map((gap) => `? ${gap}`),
    workers && workers.questions.length > 0 && describeRecord(workers),
    input['dry-run'] && workers && 'Each candidate that the finders report takes three more calls.',
    summary,
    input['dry-run'] && 'Nothing was written.',
    written.filter((path) => path.endsWith('.md')).map((path) => `Report: ${path}`),
    scan.status === 'unverified' && 'Incomplete. That is not a pass.',
    describeBlocking(blocking, input['fail-on']),
  );
  const status = blocking.length > 0 && isComplete ? 'blocked' : scan.status;
  const moves = { opened, reopened, closed, dropped };
  return {
    data: { ...facts, status, counts: tally(findings), findings, ...moves, missing, notes, written, workers },
    text,
    exit: ({ complete: 0, blocked: 1, unverified: 2, skipped: 2 } as const)[status],
    formats: sarifFormat(project, findings, isComplete, [...missing, ...notes]),
  };
}
