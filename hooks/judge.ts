import { check, describePass } from '../lib/gates/check.ts';
import { EXIT_CODES, type Judgment, toReport } from '../lib/gates/finding.ts';
import { formatReport } from '../lib/output/findings.ts';
import type { Project } from '../lib/project.ts';
import type { Change } from '../lib/store/change.ts';
import type { Io } from '../scripts/support/cli/command.ts';
import { say } from '../scripts/support/cli/print.ts';

/** Runs the gates for a hook and gives its exit code. `label` says what was judged, and `more` what the hook found itself. */
export async function judge(
  project: Project,
  change: Change,
  label: string,
  io: Io,
  more: Judgment = { findings: [], notes: [] },
): Promise<number> {
  const result = await check(project, change);
  const report = toReport({
    findings: [...result.findings, ...more.findings],
    notes: [...result.notes, ...more.notes],
  });
  say(io, 'stderr', formatReport(report, `${label}: ${describePass(result)}`));
  return EXIT_CODES[report.status];
}
