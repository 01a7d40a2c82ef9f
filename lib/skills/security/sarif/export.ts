import type { SarifResult } from '../../../base/output/sarif.ts';
import type { Severity } from '../../../base/vocabulary/security.ts';
import { isClosed } from '../follow.ts';
import { LEDGER_FILE, type SecurityFinding } from '../ledger.ts';

const RANKS: Readonly<Record<Severity, readonly [SarifResult['level'], number]>> = {
  critical: ['error', 9.5],
  high: ['error', 8],
  medium: ['warning', 5.5],
  low: ['note', 2],
  info: ['note', 0],
};

function suppressionOf({ status, behavior_ref, spec_ref, resolution }: SecurityFinding): string | undefined {
  if (status === 'open') return undefined;
  const cited = behavior_ref ?? spec_ref;
  const label = status === 'intentional' ? `Intentional${cited ? ` (${cited})` : ''}` : 'False positive';
  return resolution ? `${label}: ${resolution.reason}` : label;
}

/**
 * The open findings. GitHub shows a suppressed result as open and closes one that an upload lacks, so intentional
 * findings and false positives are given, as suppressed results, only `withAnswered`.
 */
export function sarifResults(findings: readonly SecurityFinding[], withAnswered: boolean): SarifResult[] {
  return findings
    .filter((finding) => (withAnswered ? !isClosed(finding) : finding.status === 'open'))
    .map((finding) => {
      const { id, title, severity, file, line, rule, category = 'security', description, source, review } = finding;
      const [level, securitySeverity] = RANKS[severity];
      return {
        rule: rule
          ? { id: rule, title, help: finding.recommendation, securitySeverity }
          : { id: `${category}/${severity}`, title: `A finding in the category ${category}`, securitySeverity },
        level,
        message: `${id}: ${title}${description ? `\n${description}` : ''}`,
        // GitHub rejects a result that has no place.
        file: file || LEDGER_FILE,
        line,
        fingerprint: id,
        suppression: suppressionOf(finding),
        properties: { id, severity, source, review },
      };
    });
}
