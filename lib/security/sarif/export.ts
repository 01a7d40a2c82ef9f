import type { SarifResult } from '../../output/sarif.ts';
import { isClosed } from '../follow.ts';
import type { SecurityFinding } from '../ledger.ts';
import type { Severity } from '../terms.ts';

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

/** What is still in the code. Intentional findings and false positives are suppressed results. */
export function sarifResults(findings: readonly SecurityFinding[]): SarifResult[] {
  return findings
    .filter((finding) => !isClosed(finding))
    .map((finding) => {
      const { id, title, severity, file, line, rule, category = 'security', description, source, review } = finding;
      const [level, securitySeverity] = RANKS[severity];
      return {
        rule: rule
          ? { id: rule, title, help: finding.recommendation, securitySeverity }
          : { id: `${category}/${severity}`, title: `A finding in the category ${category}`, securitySeverity },
        level,
        message: `${id}: ${title}${description ? `\n${description}` : ''}`,
        file,
        line,
        fingerprint: id,
        suppression: suppressionOf(finding),
        properties: { id, severity, source, review },
      };
    });
}
