import { sortedUnique } from '../../base/collections.ts';
import type { Sources } from '../../findings/line-anchor.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import { changeBetween } from '../../repo/change.ts';
import { commitSnapshot } from '../../repo/git-snapshots.ts';
import type { Project } from '../../repo/project.ts';
import { followFindings } from './follow.ts';
import { callsForScan, changedSinceLedger, codeCommit } from './last-scan.ts';
import { LEDGER_FILE, presentFindings, REPORTS_FOLDER, type SecurityFinding } from './ledger.ts';
import { findingIds, freshLedger, writeLedger } from './ledger-writer.ts';
import { type Reconciled, reconcile, type Survey } from './reconcile.ts';
import { formatSecurityReport, type RunAccount } from './report.ts';

interface Recording extends Omit<RunAccount, 'commit' | 'uncommitted'> {
  readonly dryRun: boolean;
  /** Whether the survey brings the whole project up to date. */
  readonly advances: boolean;
  /** Write no report unless a finding has changed. */
  readonly isRoutine: boolean;
}

export interface Recorded extends Omit<Reconciled, 'findings'> {
  readonly commit: string | undefined;
  /** All of the ledger, as it stands now. */
  readonly findings: readonly SecurityFinding[];
  /** The files that changed. */
  readonly written: readonly string[];
}

/** Folds a survey into the ledger, and writes the day's report. */
export async function recordSurvey(
  project: Project,
  sources: Sources,
  survey: Survey,
  run: Recording,
): Promise<Recorded> {
  const { repository, root } = project;
  const commit = repository && codeCommit(repository);
  const dirt = repository && commit ? changeBetween(commitSnapshot(repository, commit), sources.snapshot).paths : [];
  const uncommitted = [...dirt].filter(callsForScan);
  const ledger = await freshLedger(project);
  const known = followFindings(sources, ledger.findings, () => changedSinceLedger(project, sources.snapshot, ledger));
  const { findings: stored, ...moves } = reconcile(known, survey, run.date, findingIds(project, ledger));
  const present = () => presentFindings(project, sources.snapshot, stored, run.dryRun ? 'never' : 'unproved');
  if (run.dryRun) return { ...moves, commit, findings: await present(), written: [] };

  const hasNews = Object.values(moves).some((ids) => ids.length > 0) || run.missing.length > 0;
  const report = hasNews || !run.isRoutine ? `${REPORTS_FOLDER}/${run.date}.md` : undefined;
  const owed = run.advances ? uncommitted : sortedUnique([...(ledger.uncommitted ?? []), ...uncommitted]);
  const written: string[] = [];
  const next = {
    ...ledger,
    scanned_commit: commit,
    uncommitted: owed.length > 0 ? owed : undefined,
    report: report ?? ledger.report,
    findings: stored,
  };
  if (writeLedger(project, next)) written.push(LEDGER_FILE);
  const findings = await present();
  if (report && writeProjectFile(root, report, formatSecurityReport({ ...run, commit, uncommitted }, findings)))
    written.push(report);
  return { ...moves, commit, findings, written };
}
