import { bodyOf } from '../../base/markdown-sections.ts';
import { count, sample, shellWord } from '../../base/output/words.ts';
import { blindSpots, describeBlindSpots, loadGraph } from '../../graph/code-graph.ts';
import { saveGraph } from '../../graph/graph-file.ts';
import { impactOfChange } from '../../graph/impact.ts';
import { loadSpecs, type Spec } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import { describeSection, loadDocGraph } from '../../skills/docs/doc-graph.ts';
import { updateDocs } from '../../skills/docs/update.ts';
import { loadFindings } from '../../skills/security/ledger.ts';
import { incrementalScan } from '../../skills/security/scan.ts';
import { updateSpecs } from '../../skills/specs/upkeep/update.ts';
import { NO_WORKER } from '../../workers/pool.ts';
import { type PhaseResult, type Run, skipped } from './phase.ts';

// Of these only the security phase gets the worker, since nothing may be spent before the facts hold.

const MAX_LISTED = 5;

function firstOf(items: readonly string[], command: string): string[] {
  const more = items.length - MAX_LISTED;
  return more > 0 ? [...items.slice(0, MAX_LISTED), `and ${more} more:  ${command}`] : [...items];
}

export async function graphPhase({ project, dryRun, change: open }: Run): Promise<PhaseResult> {
  const change = await open();
  const graph = await loadGraph(project, change.head);
  if (!dryRun) saveGraph(project.root, graph);
  const radius = (await impactOfChange(project, change)).all_affected.filter((path) => graph.files.has(path));
  return {
    outcome: 'done',
    summary: `${radius.length} of ${count(graph.files.size, 'file')} in the blast radius`,
    notes: describeBlindSpots(blindSpots(graph)),
  };
}

export async function docsPhase({ project, dryRun }: Run): Promise<PhaseResult> {
  if ((await loadDocGraph(project, await project.workTree())).files.length === 0)
    return skipped('there are no docs; troth docs init writes some');
  const { refreshed, rewrites, stale, notes } = await updateDocs(project, { dryRun });
  return {
    outcome: 'done',
    summary: `${count(refreshed.length, 'document')} ${dryRun ? 'to refresh' : 'refreshed'}; ${count(stale.length, 'section')} may be stale`,
    detail: [
      ...firstOf(stale.map(describeSection), 'troth docs stale'),
      ...rewrites.map(({ file }) => `${file} has a derived part that was edited by hand:  troth docs update`),
    ],
    notes,
    written: refreshed,
  };
}

/** Whether a spec has no words that a change could make untrue: only headings, prompts and what its tests check anyway. */
function isStub(snapshot: Snapshot, { file, intentional_decisions: decisions, behaviors }: Spec): boolean {
  const prose = bodyOf(readText(snapshot, file) ?? '').replace(/<!--[\s\S]*?-->|^#+ .*/gm, '');
  return prose.trim() === '' && decisions.length === 0 && behaviors.every(({ locator }) => locator);
}

export async function specsPhase({ project, dryRun, change: open }: Run): Promise<PhaseResult> {
  const { specs, problems } = await loadSpecs(project, await project.workTree());
  if (specs.length + problems.length === 0) return skipped('there are no specs in knowledge-base/ to keep current');
  const { renamed, written, notes, ...update } = await updateSpecs(project, { dryRun });
  // The update's marker may lie before this work, since it gets no commit of its own.
  const change = await open();
  const radius = new Set([...change.paths, ...(await impactOfChange(project, change)).all_affected]);
  const toAdopt = update.to_adopt.filter((path) => change.paths.has(path));
  const toReview = update.to_review.filter(
    ({ file, changed, reached, gone }) =>
      [...changed, ...reached, ...gone].some((path) => radius.has(path)) &&
      !specs.some((spec) => spec.file === file && isStub(change.head, spec)),
  );
  const rereading = toReview.map(
    ({ spec, title, changed, reached, gone }) => `${spec} ${title}: ${sample([...changed, ...gone, ...reached], 3)}`,
  );
  return {
    outcome: 'done',
    summary: `${count(toReview.length, 'spec')} to read again; ${count(renamed.length, 'rename')} ${dryRun ? 'to follow' : 'followed'}`,
    // No command would list these again.
    detail: [
      ...rereading,
      ...(toAdopt.length > 0
        ? [`tests that no behavior names:  troth spec adopt ${toAdopt.map(shellWord).join(' ')}`]
        : []),
    ],
    notes: notes.filter((note) => !/^there is no \S+ yet;/.test(note)),
    written,
  };
}

/** The project as a worker may see it. */
function withoutFiles(project: Project, hidden: ReadonlySet<string>): Project {
  if (hidden.size === 0) return project;
  return {
    ...project,
    async workTree() {
      const whole = await project.workTree();
      return { ...whole, files: new Map([...whole.files].filter(([path]) => !hidden.has(path))) };
    },
  };
}

/** A worker that does not finish stops nothing: its mark stays, so the next scan asks about the same files. */
export async function securityPhase({ project, date, dryRun, pool: given, outside }: Run): Promise<PhaseResult> {
  const hidden = new Set(outside);
  const { findings } = await loadFindings(project, await project.workTree());
  // A scan that did not see the file would close its finding.
  const held = given && findings.find(({ file, status }) => status !== 'resolved' && hidden.has(file));
  const pool = held ? undefined : given;
  const { status, summary, notes, missing, written, opened, reopened } = await incrementalScan(
    pool ? withoutFiles(project, hidden) : project,
    { date, dryRun, pool },
  );
  const fresh = [...opened, ...reopened];
  const unasked = `the worker was not asked, since ${held?.id} is in an untracked file (troth security update asks it)`;
  return {
    outcome: ({ complete: 'done', unverified: 'not-judged', skipped: 'skipped' } as const)[status],
    summary,
    detail: [
      ...(fresh.length > 0 ? [`new: ${sample(fresh)};  troth security-resolver list`] : []),
      ...firstOf(missing, 'troth security update'),
    ],
    notes: held ? notes.map((note) => note.replace(NO_WORKER, unasked)) : notes,
    written,
  };
}
