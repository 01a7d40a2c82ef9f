import type { GateReport } from '../../base/finding.ts';
import { causesOf } from '../../base/output/findings.ts';
import { formatSarif } from '../../base/output/sarif.ts';
import { lines } from '../../base/output/words.ts';
import { SETTINGS_FILE } from '../../repo/settings.ts';

/** A gate's findings as SARIF. GitHub drops a result with no place, so one that has none is put on the settings file. */
export function gateSarif({ findings, notes }: GateReport, version: string, prefix: string): string {
  const results = causesOf(findings).map(
    ({ gate, rule, behavior, test, subject, message, detail, fix, file, line, unverified }) => ({
      rule: { id: `${gate}/${rule}`, title: `${gate}: ${rule.replaceAll('-', ' ')}` },
      level: unverified ? ('warning' as const) : ('error' as const),
      message: lines(subject ? `${subject}: ${message}` : message, detail, fix),
      file: file ?? SETTINGS_FILE,
      line,
      fingerprint: (behavior ?? test) && `${gate}/${rule}/${behavior ?? test}`,
    }),
  );
  return formatSarif({ version, prefix, results, notes, complete: !findings.some((finding) => finding.unverified) });
}
