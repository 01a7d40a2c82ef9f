import type { GateReport } from '../../base/finding.ts';
import { formatSarif } from '../../base/output/sarif.ts';
import { lines } from '../../base/output/words.ts';
import { SETTINGS_FILE } from '../../repo/settings.ts';

/** A gate's findings as SARIF. GitHub drops a result with no place, so one that has none is put on the settings file. */
export function gateSarif({ findings, notes }: GateReport, version: string, prefix: string): string {
  const results = findings.map(({ gate, rule, behavior, title, message, detail, fix, file, line, unverified }) => ({
    rule: { id: `${gate}/${rule}`, title: `${gate}: ${rule.replaceAll('-', ' ')}` },
    level: unverified ? ('warning' as const) : ('error' as const),
    message: lines(behavior ? `${behavior} ${title}: ${message}` : message, detail, fix),
    file: file ?? SETTINGS_FILE,
    line,
    fingerprint: behavior && `${gate}/${rule}/${behavior}`,
  }));
  return formatSarif({ version, prefix, results, notes, complete: !findings.some((finding) => finding.unverified) });
}
