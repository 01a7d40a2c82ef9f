import { count } from '../../base/output/words.ts';
import { isWithin } from '../../base/paths.ts';
import { CATEGORIES, type Category } from '../../base/vocabulary/security.ts';
import { openSources } from '../../findings/line-anchor.ts';
import { formatTracking } from '../../records/tracking.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import type { Project } from '../../repo/project.ts';
import { requireFilesUnder, type Snapshot } from '../../repo/snapshot.ts';
import { NO_WORKER, type Pool } from '../../workers/pool.ts';
import { type Followed, followFindings } from './follow.ts';
import { type Judged, judge } from './judgment/judge.ts';
import { changedSinceLedger, readLastScan, scopeSince, TRACKING_FILE } from './last-scan.ts';
import { loadFindings } from './ledger.ts';
import { requireLedger } from './ledger-writer.ts';
import { runOfflineFinders } from './offline/finders.ts';
import { type Recorded, recordSurvey } from './record-survey.ts';
import { describeTally, tally } from './report.ts';
import { exclusionMatcher, isScannable } from './scope.ts';
import { type Sighting, settle } from './sighting.ts';

interface ScanOptions {
  readonly date: string;
  /** Without one, only the offline finders run. A pool asks for consent itself. */
  readonly pool: Pool | undefined;
  readonly dryRun: boolean;
}

export interface ScanResult extends Recorded {
  /** `unverified`: something is `missing`. `skipped`: an update had no earlier scan to start from. */
  readonly status: 'complete' | 'unverified' | 'skipped';
  /** One sentence on what happened. */
  readonly summary: string;
  readonly files: number;
  /** Who searched each category. Absent when nothing was searched. */
  readonly coverage?: Readonly<Record<Category, 'offline' | 'partial' | 'worker'>>;
  readonly dropped: readonly Sighting[];
  readonly missing: readonly string[];
  readonly notes: readonly string[];
}

interface Plan extends ScanOptions {
  readonly type: 'full' | 'audit' | 'incremental';
  /** Files and folders, which may no longer exist. */
  readonly reaches: (path: string) => boolean;
  /** False when the user named paths. */
  readonly isWhole: boolean;
  readonly maxRounds?: number | undefined;
  readonly notes?: readonly string[];
}

function coverageOf(judged: Judged | undefined): NonNullable<ScanResult['coverage']> {
  const entries = CATEGORIES.map((category) => {
    const missed = new Set(judged?.gaps.flatMap((gap) => (gap.category === category ? gap.files : [])));
    if (!judged || (missed.size > 0 && missed.size === judged.files.size)) return [category, 'offline'];
    return [category, missed.size > 0 ? 'partial' : 'worker'];
  });
  return Object.fromEntries(entries);
}

function workerAbsence({ now, isLost }: Followed, judged: Judged | undefined, isGone: boolean): string | undefined {
  if (!judged) return undefined;
  if (isGone) return judged.gaps.length === 0 ? 'its file is gone' : undefined;
  // A finder may well pass over what the project's documents call intended.
  return judged.searched.has(now.file) && (isLost || now.status === 'open')
    ? 'the worker no longer finds it'
    : undefined;
}

function describeScan({ type, pool, dryRun }: Plan, files: number, judged: Judged | undefined): string {
  const done = `${{ full: 'Scanned', audit: 'Audited', incremental: 'Rescanned' }[type]} ${count(files, 'file')}`;
  if (!pool || !judged || dryRun) return `${done}.`;
  return `${done}; ${pool.record().worker} judged ${judged.searched.size} of ${count(judged.files.size, 'source file')}.`;
}

/** Moves the marks that the next update starts from, and gives the file if it changed. */
function markScan(
  project: Project,
  snapshot: Snapshot,
  { pool, type, date, dryRun, isWhole }: Plan,
  { commit, findings, files, advances }: Recorded & { files: number; advances: boolean },
): string[] {
  if (!isWhole || !commit || dryRun) return [];
  const last = readLastScan(snapshot);
  // A worker with no mark of its own updates from the offline one. If it does not finish, that becomes its mark.
  const borrowed = pool && type === 'incremental' ? last?.commit : undefined;
  const tracking = formatTracking('The last security scan', {
    commit,
    judged_commit: pool && advances ? commit : (last?.judgedCommit ?? borrowed ?? 'none'),
    timestamp: date,
    files_scanned: files,
    findings: tally(findings).open,
    scan_type: type,
  });
  return writeProjectFile(project.root, TRACKING_FILE, tracking) ? [TRACKING_FILE] : [];
}

async function runScan(project: Project, snapshot: Snapshot, plan: Plan): Promise<ScanResult> {
  const { pool, date, dryRun, type, maxRounds } = plan;
  const ledger = await requireLedger(project, snapshot);
  const sources = openSources(snapshot);
  const isExcluded = await exclusionMatcher(project, snapshot);
  const files = [...snapshot.files.keys()].filter(
    (path) => plan.reaches(path) && isScannable(path) && !isExcluded(path),
  );
  const offline = await runOfflineFinders(project, snapshot, files.sort());
  const known = followFindings(sources, pool ? ledger.findings : [], () =>
    changedSinceLedger(project, snapshot, ledger),
  );
  const judged = pool && (await judge(project, { pool, sources, files, known, offline: offline.sightings, maxRounds }));

  function absence(old: Followed): string | undefined {
    const { source, file } = old.now;
    if ((source !== 'offline' && source !== 'worker') || !plan.reaches(file)) return undefined;
    if (file !== '' && isExcluded(file)) return 'security.exclude leaves its file out';
    const isGone = !snapshot.files.has(file);
    if (source === 'worker') return workerAbsence(old, judged, isGone);
    if (isGone) return 'its file is gone';
    if (offline.mayStand(old)) return undefined;
    return offline.covered.has(file) ? 'the offline finders no longer find it' : undefined;
  }

  const coverage = coverageOf(judged);
  const offlineOnly = CATEGORIES.filter((category) => coverage[category] === 'offline');
  const missing = dryRun ? [] : (judged?.missing ?? []);
  const notes = [...(plan.notes ?? []), ...offline.notes, ...(judged?.notes ?? [])];
  if (!pool)
    notes.push(`${NO_WORKER}: ${offlineOnly.join(', ')} got only the offline finders, which have no rule for auth`);
  else if (offlineOnly.length > 0 && !dryRun) notes.push(`${offlineOnly.join(', ')} got only the offline finders`);
  const fact = describeScan(plan, files.length, judged);
  const advances = plan.isWhole && missing.length === 0;
  const dropped = await settle(project, sources, judged?.dropped ?? []);
  const survey = { sightings: await settle(project, sources, judged?.sightings ?? offline.sightings), absence };
  const run = { date, dryRun, advances, missing, notes, dropped, facts: [fact], isRoutine: type === 'incremental' };
  const recorded = await recordSurvey(project, sources, survey, run);

  const written = [
    ...recorded.written,
    ...markScan(project, snapshot, plan, { ...recorded, files: files.length, advances }),
  ];
  const status = missing.length > 0 ? 'unverified' : 'complete';
  const summary = `${fact} Findings: ${describeTally(recorded.findings)}.`;
  return { ...recorded, written, status, summary, files: files.length, coverage, dropped, missing, notes };
}

/** Scans the project, or some paths of it. With `maxRounds` it is an audit. */
export async function scanProject(
  project: Project,
  options: ScanOptions & { readonly paths: readonly string[]; readonly maxRounds?: number },
): Promise<ScanResult> {
  const snapshot = await project.workTree();
  requireFilesUnder(snapshot, options.paths);
  const isWhole = options.paths.length === 0 || options.paths.includes('');
  const reaches = (file: string): boolean => isWhole || options.paths.some((path) => isWithin(file, path));
  return runScan(project, snapshot, { ...options, type: options.maxRounds ? 'audit' : 'full', reaches, isWhole });
}

/** Scans the blast radius of what changed since the last scan. With no last scan to compare with, it scans nothing. */
export async function incrementalScan(project: Project, options: ScanOptions): Promise<ScanResult> {
  const snapshot = await project.workTree();
  const { uncommitted = [] } = await requireLedger(project, snapshot);
  const last = project.repository && readLastScan(snapshot);
  const mark = (options.pool && last?.judgedCommit) ?? last?.commit;
  const scope = mark ? await scopeSince(project, snapshot, mark, uncommitted) : undefined;
  const notes = [...(scope?.notes ?? [])];
  if (options.pool && last && !last.judgedCommit)
    notes.push('no worker has judged the code that did not change; troth security scan would');
  if (scope?.files?.length) {
    const reached = new Set(scope.files);
    const reaches = (path: string): boolean => reached.has(path);
    return runScan(project, snapshot, { ...options, type: 'incremental', reaches, isWhole: true, notes });
  }
  const { findings, scannedCommit: commit } = await loadFindings(project, snapshot);
  const idle = {
    commit,
    findings,
    notes,
    files: 0,
    opened: [],
    reopened: [],
    closed: [],
    written: [],
    dropped: [],
    missing: [],
  };
  if (scope?.files)
    return {
      ...idle,
      status: 'complete',
      summary: `Nothing has changed since the last scan. Findings: ${describeTally(findings)}.`,
    };
  return { ...idle, status: 'skipped', summary: 'There is no scanned commit to start from. Run: troth security scan' };
}
