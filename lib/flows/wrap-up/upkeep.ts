import { count, sample, shellWord } from '../../base/output/words.ts';
import { blindSpots, describeBlindSpots, loadGraph } from '../../graph/code-graph.ts';
import { saveGraph } from '../../graph/graph-file.ts';
import { impactOfChange } from '../../graph/impact.ts';
import { loadSpecs } from '../../records/specs.ts';
import { describeSection, loadDocGraph } from '../../skills/docs/doc-graph.ts';
import { updateDocs } from '../../skills/docs/update.ts';
import { incrementalScan } from '../../skills/security/scan.ts';
import { updateSpecs } from '../../skills/specs/upkeep/update.ts';
import { NO_WORKER } from '../../workers/pool.ts';
import { type PhaseResult, type Run, skipped } from './phase.ts';

// None of these gets the worker: only the review may spend, and only once the facts hold.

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

export async function specsPhase({ project, dryRun }: Run): Promise<PhaseResult> {
  const { specs, problems } = await loadSpecs(project, await project.workTree());
  if (specs.length + problems.length === 0) return skipped('there are no specs; troth spec scan proposes some');
  const { renamed, to_review: toReview, to_adopt: toAdopt, written, notes } = await updateSpecs(project, { dryRun });
  const rereading = toReview.map(
    ({ spec, title, changed, reached, gone }) => `${spec} ${title}: ${sample([...changed, ...gone, ...reached], 3)}`,
  );
  return {
    outcome: 'done',
    summary: `${count(toReview.length, 'spec')} to read again; ${count(renamed.length, 'rename')} ${dryRun ? 'to follow' : 'followed'}`,
    // The update's marker has moved on, so no command would list these again.
    detail: [
      ...rereading,
      ...(toAdopt.length > 0
        ? [`tests that no behavior names:  troth spec adopt ${toAdopt.map(shellWord).join(' ')}`]
        : []),
    ],
    notes,
    written,
  };
}

export async function securityPhase({ project, date, dryRun }: Run): Promise<PhaseResult> {
  const { status, summary, notes, written, opened, reopened } = await incrementalScan(project, {
    date,
    dryRun,
    pool: undefined,
  });
  const fresh = [...opened, ...reopened];
  return {
    outcome: status === 'complete' ? 'done' : 'skipped',
    summary,
    detail: fresh.length > 0 ? [`new: ${sample(fresh)};  troth security-resolver list`] : [],
    notes: notes.map((note) =>
      note.replace(NO_WORKER, 'wrap-up asks no worker about security (troth security update does)'),
    ),
    written,
  };
}
