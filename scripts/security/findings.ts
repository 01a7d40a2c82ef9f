import { TrothError } from '../../lib/base/errors.ts';
import { count, lines, table } from '../../lib/base/output/words.ts';
import { compareSeverity, SEVERITIES } from '../../lib/base/vocabulary/security.ts';
import { describeProblems } from '../../lib/repo/derive.ts';
import type { Project } from '../../lib/repo/project.ts';
import type { Snapshot } from '../../lib/repo/snapshot.ts';
import { loadFindings, type SecurityFinding } from '../../lib/skills/security/ledger.ts';
import { describeTally, detailsOf, tally } from '../../lib/skills/security/report.ts';
import { placeOf } from '../../lib/skills/security/sighting.ts';
import {
  behaviorsOnFile,
  flaggedCode,
  locateFinding,
  rankFindings,
  requireFinding,
} from '../../lib/skills/security/triage.ts';
import { verb } from '../support/cli/command.ts';
import { describeBlocking, FAIL_OPTION, failing, headline, sarifFormat } from './output.ts';

export const ID = {
  type: 'text',
  positional: true,
  required: true,
  value: 'ID',
  help: 'a finding, such as SEC-001',
} as const;

/** With no ledger, an empty list would pass for a clean project. */
export async function scannedFindings(project: Project, snapshot: Snapshot): Promise<readonly SecurityFinding[]> {
  const { scanned, findings, problems } = await loadFindings(project, snapshot);
  if (problems.length > 0) throw new TrothError(describeProblems(problems).join('\n'));
  if (!scanned) throw new TrothError('this project has not been scanned', 'troth security scan');
  return findings;
}

export const list = verb({
  summary: 'List the findings by severity, then by blast radius',
  example: 'troth security-resolver list --severity high',
  formats: ['sarif'],
  options: {
    all: { type: 'flag', help: 'also the resolved ones' },
    status: { type: 'text', choices: ['open', 'intentional', 'resolved'], help: 'only findings of this status' },
    severity: { type: 'text', choices: SEVERITIES, help: 'only findings this grave or graver' },
    ...FAIL_OPTION,
  },
  async run(project, { all, status, severity = 'info', 'fail-on': threshold }) {
    const snapshot = await project.workTree();
    const known = await scannedFindings(project, snapshot);
    const chosen = known.filter(
      (each) => (!status || each.status === status) && compareSeverity(each.severity, severity) <= 0,
    );
    const listed = chosen.filter((each) => all || status || each.status !== 'resolved');
    const findings = await rankFindings(project, snapshot, listed);
    const rows = findings.map((each) => [
      each.id,
      each.severity,
      count(each.blast_radius, 'dependent'),
      placeOf(each),
      headline(each),
    ]);
    const blocking = failing(known, threshold);
    return {
      data: { counts: tally(known), findings },
      text: lines(
        rows.length > 0 && `${table(rows)}\n`,
        `${describeTally(known)}.`,
        describeBlocking(blocking, threshold),
      ),
      exit: blocking.length > 0 ? 1 : 0,
      formats: sarifFormat(project, chosen, true, [], all || status !== undefined),
    };
  },
});

function describeCitable(
  finding: SecurityFinding,
  citable: readonly { id: string; title: string }[],
): string | undefined {
  if (citable.length === 0) return undefined;
  const rows = citable.map(({ id, title }) => [id, title]);
  const cited = citable.length === 1 ? citable[0]?.id : 'ID';
  return lines(
    '\nThese behaviors run this file. Cite one only if it describes what the finding objects to:',
    table(rows, '  '),
    finding.status === 'open' &&
      `  troth security-resolver resolve ${finding.id} --intentional --behavior ${cited} --reason "…"`,
  );
}

export const show = verb({
  summary: 'Show a finding, its code, and the behaviors that could be cited for it',
  example: 'troth security-resolver show SEC-001',
  options: { id: ID },
  async run(project, { id }) {
    const snapshot = await project.workTree();
    const known = await scannedFindings(project, snapshot);
    const { finding, isLost } = locateFinding(snapshot, known, requireFinding(known, id));
    const code = isLost ? [] : await flaggedCode(project, snapshot, known, finding);
    const behaviors = (await behaviorsOnFile(project, snapshot, finding.file)).map(({ behavior, fault }) => ({
      id: behavior.id,
      title: behavior.title,
      citable: !fault,
      reason: fault,
    }));
    const codeRows = code.map(({ line, text }) => [line === finding.line ? '>' : '', `${line}`, text]);
    const text = lines(
      `${finding.id}  ${finding.severity}  ${finding.status}  ${finding.title}\n`,
      table(detailsOf(finding), '  '),
      code.length > 0 && `\n${table(codeRows, '  ')}`,
      isLost && finding.status !== 'resolved' && '\n! the flagged line has changed since; run: troth security update',
      describeCitable(
        finding,
        behaviors.filter((behavior) => behavior.citable),
      ),
      behaviors.flatMap(({ reason }) => (reason ? [`! cannot be cited: ${reason}`] : [])),
    );
    return { data: { ...finding, line_changed: isLost, code, behaviors }, text };
  },
});
