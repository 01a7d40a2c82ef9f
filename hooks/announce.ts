import { EXIT_CODES, toReport } from '../lib/base/finding.ts';
import { formatReport } from '../lib/base/output/findings.ts';
import { redacted } from '../lib/base/output/redaction.ts';
import { type CheckResult, describePass } from '../lib/gates/check.ts';
import type { Project } from '../lib/repo/project.ts';
import { SETTINGS_FILE } from '../lib/repo/settings.ts';
import type { Io } from '../scripts/support/cli/command.ts';
import { advise } from '../scripts/support/cli/print.ts';

const WAY_OUT = `To pass with a notice instead, set gates.unverified to "warn" in ${SETTINGS_FILE}, and commit that by itself first, with:  troth intent new --changed --rationale "…"`;

/** Prints what the gates found, and gives the hook's exit code. `label` says what was judged. */
export async function announce({ schemas }: Project, result: CheckResult, label: string, io: Io): Promise<number> {
  const report = await redacted(schemas, toReport(result));
  advise(io, 'stderr', formatReport(report, `${label}: ${describePass(result)}`), report);
  if (report.status === 'unverified') advise(io, 'stderr', WAY_OUT);
  return EXIT_CODES[report.status];
}
