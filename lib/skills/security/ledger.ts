import type { Ledger, StoredFinding } from '../../../schemas/security-ledger.ts';
import type { FileProblem } from '../../base/finding.ts';
import { KNOWLEDGE_BASE } from '../../base/paths.ts';
import { compareSeverity } from '../../base/vocabulary/security.ts';
import { compareIds } from '../../records/ids.ts';
import { collectRecords } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { perSnapshot, type Snapshot } from '../../repo/snapshot.ts';
import type { RunPolicy } from '../../runs/observe.ts';
import { citationFaults } from './citations.ts';

export const SECURITY_FOLDER = `${KNOWLEDGE_BASE}/security`;
export const REPORTS_FOLDER = `${SECURITY_FOLDER}/codebase-security`;
export const LEDGER_FILE = `${REPORTS_FOLDER}/findings.json`;

/** A finding as it stands now. `status` is what holds today, whatever the ledger says. */
export interface SecurityFinding extends StoredFinding {
  /** Set when it was intentional and is open again: the fact that stopped holding. */
  readonly reopened?: string | undefined;
}

interface SecurityFindings {
  /** False when there is no ledger: no finding then means that nobody has looked. */
  readonly scanned: boolean;
  readonly scannedCommit: string | undefined;
  /** Of every status, the gravest first. */
  readonly findings: readonly SecurityFinding[];
  /** Why the ledger could not be read. */
  readonly problems: readonly FileProblem[];
}

/** Checks what each intentional finding cites. One whose facts hold again is intentional again. */
export async function presentFindings(
  project: Project,
  snapshot: Snapshot,
  stored: Ledger['findings'],
  policy: RunPolicy,
): Promise<SecurityFinding[]> {
  // A suppression in a scanner's own file cites nothing. It holds until an import says otherwise.
  const claims = stored.filter(({ status, resolution }) => status === 'intentional' && resolution?.by !== 'scanner');
  const faults = await citationFaults(project, snapshot, claims, policy);
  const faultOf = new Map(claims.map((finding, index) => [finding, faults[index]]));
  return stored
    .map((finding): SecurityFinding => {
      const reopened = faultOf.get(finding);
      return reopened ? { ...finding, status: 'open', reopened } : finding;
    })
    .sort((a, b) => compareSeverity(a.severity, b.severity) || compareIds(a.id, b.id));
}

/** The ledger of a snapshot. It runs no test, and a ledger that cannot be read is a problem, not an error. */
export const loadFindings = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<SecurityFindings> => {
  const { records, problems } = await collectRecords(project, snapshot, 'security-ledger', [LEDGER_FILE]);
  return {
    scanned: snapshot.files.has(LEDGER_FILE),
    scannedCommit: records[0]?.scanned_commit,
    findings: await presentFindings(project, snapshot, records[0]?.findings ?? [], 'never'),
    problems,
  };
});
