import { TrothError } from '../../base/errors.ts';
import { count, oneLine, sample, shortId } from '../../base/output/words.ts';
import { KNOWLEDGE_BASE } from '../../base/paths.ts';
import { INTENT_MARKER } from '../../records/intents.ts';
import { formatTracking } from '../../records/tracking.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import { type Change, changeBetween, openChange } from '../../repo/change.ts';
import { findCommit, requireCommit } from '../../repo/git/repository.ts';
import { commitSnapshot } from '../../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { filesUnder } from '../../repo/snapshot.ts';
import { changedCode } from '../../skills/governance/judgment/diff.ts';
import { describeArtifactCommit } from '../artifacts/artifact-commit.ts';
import { reasonToWait } from '../artifacts/deferral.ts';
import { commitCode, commitRecords, findRecords } from './commits.ts';
import { askAbout, INCLUDE_UNTRACKED, objectionsTo, secretsIn } from './consent.ts';
import { factsPhase, reviewPhase, surfacePhase } from './governance.ts';
import { learnPhase } from './learn.ts';
import { markersOf, saveMarkers } from './markers.ts';
import { type PhaseResult, type Run, skipped } from './phase.ts';
import { findStart, isWrappedUp, saveProgress, stillUnjudged } from './progress.ts';
import { docsPhase, graphPhase, securityPhase, specsPhase } from './upkeep.ts';
import { findWork, type Work } from './work.ts';

export const OPTIONAL_PHASES = ['graph', 'docs', 'specs', 'security'] as const;

interface WrapUpRequest extends Pick<Run, 'date' | 'dryRun' | 'pool'> {
  readonly base: string | undefined;
  readonly message: string | undefined;
  readonly includeUntracked: boolean;
  /** Consent to keep every lesson. */
  readonly learn: boolean;
  /** Absent when nobody is there to answer. */
  readonly confirm: ((question: string) => Promise<boolean>) | undefined;
  readonly without: readonly (typeof OPTIONAL_PHASES)[number][];
}

interface Commits {
  code: string | null;
  artifacts: string | null;
}

export interface WrapUp {
  readonly status: 'complete' | 'planned' | 'blocked' | 'unverified';
  readonly base: string | null;
  /** Why the work is taken to begin there. */
  readonly since: string;
  /** Those that ran, in order. */
  readonly phases: readonly (PhaseResult & { readonly phase: string })[];
  readonly commits: Readonly<Commits>;
  /** Every change that neither commit takes. */
  readonly left: readonly string[];
}

const MAX_LISTED = 50;

/** The work, with the untracked files that the user agrees to. One that holds a secret is never offered. */
async function agreeOnWork(
  project: Project,
  change: Change,
  isResuming: boolean,
  request: WrapUpRequest,
): Promise<Work> {
  const { includeUntracked, confirm, dryRun } = request;
  const repository = requireRepository(project);
  const work = findWork(repository, isResuming);
  const ask = dryRun ? undefined : confirm;
  if (work.untracked.length === 0 || !(includeUntracked || ask)) return work;
  const secret = new Set((await secretsIn(project, change, work.untracked)).map(({ file }) => file));
  for (const file of secret) project.progress(`! ${file} holds a secret, so it stays untracked`);
  const offered = work.untracked.filter((path) => !secret.has(path));
  const agrees =
    offered.length > 0 && (includeUntracked || (await project.aside(async () => ask?.(askAbout(offered)))));
  const agreed = findWork(repository, isResuming, new Set(agrees ? offered : []));
  return { ...agreed, untracked: agreed.untracked.filter((path) => !secret.has(path)) };
}

async function codePhase(
  { project, dryRun }: Run,
  work: Work,
  message: string | undefined,
  commits: Commits,
): Promise<PhaseResult> {
  const detail = [
    ...(work.left.length > 0 ? [`left uncommitted: ${sample(work.left, MAX_LISTED)}`] : []),
    ...(work.untracked.length > 0 && !work.isStaged
      ? [`to commit ${count(work.untracked.length, 'untracked file')} of these:  ${INCLUDE_UNTRACKED}`]
      : []),
  ];
  if (work.files.length === 0) return { ...skipped('nothing to commit'), detail };
  const files = count(work.files.length, work.isStaged ? 'staged file' : 'file');
  const findings = await objectionsTo(project, work);
  if (findings.length > 0) return { outcome: 'blocked', summary: 'nothing was committed', detail, findings };
  if (dryRun) return { outcome: 'done', summary: `would commit ${files}: ${sample(work.files)}`, detail };
  const made = await project.aside(async () => commitCode(project, work, message));
  if ('refusal' in made)
    return { outcome: 'blocked', summary: 'git refused the commit', detail: made.refusal.split('\n') };
  commits.code = made.commit;
  return { outcome: 'done', summary: `committed ${files} as ${shortId(made.commit)}: ${sample(work.files)}`, detail };
}

async function artifactsPhase(
  run: Run,
  work: Work,
  written: ReadonlySet<string>,
  commits: Commits,
  restoreMarkers: (markers: readonly string[]) => void,
): Promise<PhaseResult> {
  const { project, dryRun } = run;
  if (dryRun) return { outcome: 'done', summary: 'would commit the records and generated files that change' };
  const change = await run.change();
  // A project that keeps this marker has it advanced. None is made, since a squash would leave it naming a lost commit.
  if (change.head.files.has(INTENT_MARKER) && change.tip && changedCode(change).length > 0) {
    const commit = requireCommit(requireRepository(project), 'HEAD');
    writeProjectFile(project.root, INTENT_MARKER, formatTracking('Intent gate last-verified', { commit }));
  }
  const records = await findRecords(project, written, work);
  const uncommitted = await openChange(project);
  const findings = await secretsIn(project, uncommitted, records);
  if (findings.length > 0) return { outcome: 'blocked', summary: 'nothing was committed', findings };
  const markers = markersOf(uncommitted, run.pool !== undefined).filter((path) => records.includes(path));
  const made = await commitRecords(project, records, markers);
  if (!made) {
    // Left changed, they would be in the way of the next switch or pull. A later wrap-up moves them on.
    restoreMarkers(markers);
    return skipped('nothing to commit');
  }
  commits.artifacts = made.commit;
  return { outcome: 'done', summary: describeArtifactCommit(made) };
}

/** No skill needs another, so one that cannot run is passed over with its reason. */
async function orSkip<T>(phase: (run: Run) => Promise<T>, run: Run): Promise<T | PhaseResult> {
  try {
    return await phase(run);
  } catch (error) {
    if (!(error instanceof TrothError)) throw error;
    return skipped(`could not run: ${oneLine(error.message)}`);
  }
}

/** Commits the code, brings the knowledge base up to it, holds it to the facts and then to judgment, and commits the rest. */
export async function wrapUp(project: Project, request: WrapUpRequest): Promise<WrapUp> {
  const { dryRun, message, without } = request;
  const repository = requireRepository(project);
  const reason = reasonToWait(repository);
  if (reason) throw new TrothError(`cannot wrap up while ${reason}`, 'git status');
  const uncommitted = await openChange(project);
  if (filesUnder(uncommitted.head, KNOWLEDGE_BASE).length === 0)
    throw new TrothError(`this project has no ${KNOWLEDGE_BASE}/ to bring up to date`, 'troth init');
  const start = findStart(repository, uncommitted.head, request.base, uncommitted.paths.size > 0);
  const work = await agreeOnWork(project, uncommitted, start.isResuming && message === undefined, request);
  const isIdle = isWrappedUp(repository) && work.files.length === 0;
  // With no new work, what nobody judged the last time is still the work to judge.
  const owed = work.files.length === 0 && request.base === undefined ? stillUnjudged(repository) : undefined;
  if (!dryRun) saveProgress(repository, 'pending', start.base, owed);

  const restoreMarkers = saveMarkers(project, uncommitted.head);
  const runFrom = (base: string | undefined): Run => {
    const before = commitSnapshot(repository, base);
    return {
      ...request,
      project,
      outside: work.outside,
      async change() {
        const tip = findCommit(repository, 'HEAD');
        const whole = changeBetween(before, await project.workTree(), { tip: tip === base ? undefined : tip });
        // A file that stays untracked neither blocks the work nor goes to a worker.
        const outside = new Set(work.outside.filter((path) => !before.files.has(path)));
        const isWork = (path: string): boolean => !outside.has(path);
        return { ...whole, added: whole.added.filter(isWork), paths: new Set([...whole.paths].filter(isWork)) };
      },
    };
  };
  const run = runFrom(start.base);
  const commits: Commits = { code: null, artifacts: null };
  const written = new Set<string>();
  const optional = (name: WrapUpRequest['without'][number], phase: (run: Run) => Promise<PhaseResult>) => {
    if (without.includes(name)) return () => skipped(`--no-${name}`);
    // Their tracking files would move on to the last artifact commit, and so call for another, for ever.
    if (isIdle && (name === 'specs' || name === 'security') && !owed?.phases.includes(name))
      return () => skipped('no commit since the last wrap-up');
    return () => orSkip(phase, run);
  };
  const order: Record<string, () => PhaseResult | Promise<PhaseResult | undefined>> = {
    code: () => codePhase(run, work, message, commits),
    graph: optional('graph', graphPhase),
    docs: optional('docs', docsPhase),
    specs: optional('specs', specsPhase),
    facts: () => factsPhase(run),
    surface: () => orSkip(surfacePhase, run),
    review: () => reviewPhase(owed?.phases.includes('review') ? runFrom(owed.base) : run),
    security: optional('security', securityPhase),
    learn: () => orSkip(() => learnPhase(run, request), run),
    artifacts: () => artifactsPhase(run, work, written, commits, restoreMarkers),
  };

  const phases: WrapUp['phases'][number][] = [];
  const report = (status: WrapUp['status']): WrapUp => ({
    status,
    base: start.base ?? null,
    since: start.why,
    phases,
    commits,
    left: work.left,
  });
  for (const [phase, perform] of Object.entries(order)) {
    const result = await perform();
    if (!result) continue;
    phases.push({ phase, ...result });
    if (result.outcome === 'blocked' || result.outcome === 'unverified') return report(result.outcome);
    for (const path of result.written ?? []) written.add(path);
  }
  const unjudged = phases.filter(({ outcome }) => outcome === 'not-judged').map(({ phase }) => phase);
  if (!dryRun)
    saveProgress(repository, 'done', findCommit(repository, 'HEAD'), { phases: unjudged, base: (owed ?? start).base });
  return report(dryRun ? 'planned' : 'complete');
}
