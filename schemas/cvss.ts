import * as calculator from 'ae-cvss-calculator';
import { memoize } from '../lib/base/collections.ts';
import { type Severity, severityOfScore } from '../lib/base/vocabulary/security.ts';

// Node gives this package's exports as its default, and the bundler gives them by name.
const cvss: Omit<typeof calculator, 'default'> = calculator.default ?? calculator;

const VERSIONS = [
  [/^CVSS:4\.0\//, cvss.Cvss4P0],
  [/^CVSS:3\.1\//, cvss.Cvss3P1],
  [/^CVSS:3\.0\//, cvss.Cvss3P0],
  [/^(CVSS:2\.0\/)?AV:/, cvss.Cvss2],
] as const;

/** The rating of a vector's base score, and how new its version is. Nothing for text that is no whole vector. */
const rate = memoize((vector: string): { severity: Severity; age: number } | undefined => {
  const age = VERSIONS.findIndex(([start]) => start.test(vector));
  const Version = VERSIONS[age]?.[1];
  if (!Version) return undefined;
  try {
    // Version 4 has one score, which the maturity of exploits would lower.
    const parsed = new Version(vector.replace(/\/E:\w+/, ''));
    if (!parsed.isBaseFullyDefined()) return undefined;
    const scores = parsed.calculateScores();
    const severity = severityOfScore(scores.base ?? scores.overall);
    // Version 2 has no rating above high.
    return { severity: Version === cvss.Cvss2 && severity === 'critical' ? 'high' : severity, age };
  } catch {
    return undefined;
  }
});

/** The rating by the newest version of CVSS that the vectors have. */
export function rateVectors(vectors: readonly string[]): Severity | undefined {
  const ratings = vectors.flatMap((vector) => rate(vector.trim().replace(/^\(|\/?\)$|\/$/g, '')) ?? []);
  return ratings.sort((a, b) => a.age - b.age)[0]?.severity;
}
