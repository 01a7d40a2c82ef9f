import { TrothError } from '../../lib/base/errors.ts';
import { EXIT_CODES, toReport } from '../../lib/base/finding.ts';
import { formatReport } from '../../lib/base/output/findings.ts';
import { count, lines, oneLine, shellWord } from '../../lib/base/output/words.ts';
import { applyFix } from '../../lib/flows/apply-fix.ts';
import { type Patch, proposeFix } from '../../lib/skills/security/judgment/fix.ts';
import { locateFinding, requireFinding } from '../../lib/skills/security/triage.ts';
import { NO_WORKER } from '../../lib/workers/pool.ts';
import { describeRecord } from '../../lib/workers/record.ts';
import { verb } from '../support/cli/command.ts';
import { say } from '../support/cli/print.ts';
import { openPool, WORKER_OPTIONS } from '../support/workers.ts';
import { ID, scannedFindings } from './findings.ts';

/** Indented, with a space after each mark, as changed lines are everywhere else. */
function describePatch({ file, explanation, diff }: Patch): string {
  return lines(`${file}: ${oneLine(explanation)}`, diff.replace(/^[-+ ]/gm, '$& ').replace(/^/gm, '  '), '');
}

export const fix = verb({
  summary: 'Have a worker propose a patch; on approval, apply it and run the affected behaviors',
  example: 'troth security-resolver fix SEC-001 --agent claude',
  writes: true,
  options: {
    id: ID,
    apply: { type: 'flag', help: 'approve the patch without being asked; --yes does not' },
    ...WORKER_OPTIONS,
  },
  async run(project, input, io) {
    const snapshot = await project.workTree();
    const known = await scannedFindings(project, snapshot);
    const { finding, isLost } = locateFinding(snapshot, known, requireFinding(known, input.id));
    const { id } = finding;
    if (finding.status !== 'open') throw new TrothError(`${id} is ${finding.status}, not open`);
    if (isLost)
      throw new TrothError(`the line that ${id} flagged has changed since the last scan`, 'troth security update');
    const pool = await openPool(project, input, io);
    if (!pool)
      throw new TrothError(
        `a patch needs a worker, and ${NO_WORKER}`,
        `To mend it yourself:  troth security-resolver show ${id}`,
      );

    const proposal = await proposeFix(project, snapshot, pool, finding);
    const workers = pool.record();
    const answer = { id, applied: false, workers };
    if (!proposal.ok && input['dry-run'])
      return { data: { ...answer, status: 'planned' }, text: describeRecord(workers) };
    if (!proposal.ok) {
      const text = lines(`? no patch for ${id}: ${proposal.reason}`, describeRecord(workers));
      return { data: { ...answer, status: 'unverified', notes: [proposal.reason] }, text, exit: 2 };
    }

    const { content, ...patch } = proposal.patch;
    const confirm = input.apply || input['dry-run'] ? undefined : io.confirm;
    if (confirm) say(io, 'stderr', describePatch(proposal.patch));
    const shown = !confirm && describePatch(proposal.patch);
    const isApproved = !input['dry-run'] && (input.apply || (await confirm?.(`Apply this patch to ${patch.file}?`)));
    if (!isApproved) {
      const text = lines(shown, describeRecord(workers), 'Not applied. To apply it, run this again with --apply.');
      return { data: { ...answer, status: 'proposed', patch }, text };
    }

    const judgment = await applyFix(project, snapshot, proposal.patch);
    const report = toReport(judgment);
    const ran = judgment.files.reduce((sum, { passed }) => sum + passed, judgment.observations.size);
    const text = lines(
      shown,
      `Applied to ${patch.file}.`,
      ran > 0 || report.status !== 'pass'
        ? formatReport(report, `${count(ran, 'affected behavior')} passed`)
        : '! no accepted behavior runs this code, so no test was run',
      report.status === 'pass'
        ? `To close ${id}:  troth security update`
        : `To take it back:  git restore --patch ${shellWord(patch.file)}`,
    );
    return { data: { ...answer, ...report, applied: true, patch }, text, exit: EXIT_CODES[report.status] };
  },
});
