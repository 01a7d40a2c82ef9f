import { groupBy, sortedUnique } from '../../../base/collections.ts';
import { count, sample } from '../../../base/output/words.ts';
import { compareSeverity, LENSES } from '../../../base/vocabulary/security.ts';
import type { Sources } from '../../../findings/line-anchor.ts';
import type { Project } from '../../../repo/project.ts';
import type { Pool } from '../../../workers/pool.ts';
import type { Followed } from '../follow.ts';
import { matchSightings } from '../reconcile.ts';
import { isNear, placeFault, type Sighting, settle } from '../sighting.ts';
import { readBackground } from './background.ts';
import { type Challenged, challenge, votesFor } from './challenge.ts';
import { type Gap, runFinders } from './find.ts';
import { batchesOf, openMaterial } from './material.ts';

interface JudgeRequest {
  readonly pool: Pool;
  readonly sources: Sources;
  readonly files: readonly string[];
  readonly known: readonly Followed[];
  readonly offline: readonly Sighting[];
  /** Given for an audit. */
  readonly maxRounds: number | undefined;
}

export interface Judged {
  /** The worker's and the offline ones. */
  readonly sightings: readonly Sighting[];
  /** Candidates that all three challengers refuted. */
  readonly dropped: readonly Sighting[];
  /** The files that a worker may be sent. */
  readonly files: ReadonlySet<string>;
  /** Those of them on which all six searches finished. */
  readonly searched: ReadonlySet<string>;
  readonly gaps: readonly Gap[];
  readonly missing: readonly string[];
  readonly notes: readonly string[];
}

function describeMissing(gaps: readonly Gap[], challenged: readonly Challenged[]): string[] {
  const searches = [...groupBy(gaps, (gap) => gap.reason)].map(([reason, group]) => {
    const categories = [...new Set(group.map((gap) => gap.category))].join(', ');
    return `not judged for ${categories}: ${sample(sortedUnique(group.flatMap((gap) => gap.files)), 3)} (${reason})`;
  });
  const silent = challenged.flatMap(({ votes }) => votes.filter((vote) => vote.verdict === 'no-answer'));
  const votes = [...groupBy(silent, (vote) => vote.reason)];
  return [...searches, ...votes.map(([reason, group]) => `${count(group.length, 'challenge')} unanswered (${reason})`)];
}

/** Open findings whose line is still there, but which no finder reported this time. A model's lapse must not close them. */
function overlooked(
  known: readonly Followed[],
  candidates: readonly Sighting[],
  files: ReadonlySet<string>,
): Sighting[] {
  const pairs = matchSightings(known, candidates);
  return known
    .filter((old) => old.now.source === 'worker' && old.now.status === 'open' && !old.isLost && !pairs.has(old))
    .filter(({ now }) => files.has(now.file))
    .map(({ now: { id, status, first_seen, resolution, behavior_ref, spec_ref, ...seen } }) => seen);
}

/** The finders, then the challengers. */
export async function judge(project: Project, request: JudgeRequest): Promise<Judged> {
  const { pool, sources, known, offline, maxRounds } = request;
  const { snapshot } = sources;
  const material = await openMaterial(project, sources);
  const background = await readBackground(project, snapshot, material);
  const files = new Set(request.files.filter(material.isReviewable));
  const finds = await runFinders(project, pool, background, batchesOf(material, [...files]), maxRounds);
  const candidates = await settle(project, sources, finds.candidates);
  const canBeShown = (each: Sighting): boolean => !placeFault(sources, each) && material.isReviewable(each.file);
  const missed = new Set(finds.gaps.flatMap((gap) => gap.files));
  const searched = new Set([...files].filter((file) => !missed.has(file)));
  const recalled = overlooked(known, candidates, searched).filter(canBeShown);
  const fresh = candidates.filter(canBeShown).sort((a, b) => compareSeverity(a.severity, b.severity));
  const challenged = await challenge({ project, snapshot, pool, material, background }, [...fresh, ...recalled]);

  const sightings = [...offline];
  const dropped: Sighting[] = [];
  for (const [index, candidate] of challenged.entries()) {
    const { votes, review, claim, note } = candidate;
    const twin = offline.findIndex((each) => each.category === candidate.category && isNear(each, candidate));
    const isRecalled = index >= fresh.length;
    // A finding that the finders no longer report needs most of the challengers behind it.
    const isRefuted = votesFor(candidate, 'refuted') >= (isRecalled ? LENSES.length - 1 : LENSES.length);
    if (twin !== -1 && !isRecalled) sightings[twin] = { ...(offline[twin] as Sighting), votes, review, claim, note };
    else if (isRefuted && !claim) dropped.push(candidate);
    else sightings.push(candidate);
  }
  const unseen = candidates.filter((each) => !canBeShown(each));
  return {
    sightings: [...sightings, ...unseen.map((each) => ({ ...each, review: 'needs-review' as const }))],
    dropped,
    files,
    searched,
    gaps: finds.gaps,
    missing: describeMissing(finds.gaps, challenged),
    notes: background.notes,
  };
}
