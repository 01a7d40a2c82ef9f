/** Gravest first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low', 'info'] as const;
export const CATEGORIES = ['auth', 'injection', 'secrets', 'api', 'config', 'file'] as const;
export const LENSES = ['exploitability', 'compensating-controls', 'spec-intentional'] as const;

export type Severity = (typeof SEVERITIES)[number];
export type Category = (typeof CATEGORIES)[number];
export type Lens = (typeof LENSES)[number];

/** Negative when `a` is the graver. */
export function compareSeverity(a: Severity, b: Severity): number {
  return SEVERITIES.indexOf(a) - SEVERITIES.indexOf(b);
}

/** One step up, if there is one. */
export function graver(severity: Severity): Severity {
  return SEVERITIES[SEVERITIES.indexOf(severity) - 1] ?? severity;
}

/** The bands of CVSS 3 and 4, which are also GitHub's. */
export function severityOfScore(score: number): Severity {
  if (score >= 7) return score >= 9 ? 'critical' : 'high';
  if (score > 0) return score >= 4 ? 'medium' : 'low';
  return 'info';
}
