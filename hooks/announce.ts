import { type CheckResult, describePass } from '../lib/gates/check.ts';
import { EXIT_CODES, toReport } from '../lib/gates/finding.ts';
import { formatReport } from '../lib/output/findings.ts';
import { SETTINGS_FILE } from '../lib/store/settings.ts';
import type { Io } from '../scripts/support/cli/command.ts';
import { say } from '../scripts/support/cli/print.ts';

const WAY_OUT = `To pass with a notice instead, commit gates.unverified: "warn" in ${SETTINGS_FILE} by itself first.`;

/** Prints what the gates found, and gives the hook's exit code. `label` says what was judged. */
export function announce(result: CheckResult, label: string, io: Io): number {
  const report = toReport(result);
  say(io, 'stderr', formatReport(report, `${label}: ${describePass(result)}`));
  if (report.status === 'unverified') say(io, 'stderr', WAY_OUT);
  return EXIT_CODES[report.status];
}
