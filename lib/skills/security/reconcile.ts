import type { StoredFinding } from '../../../schemas/security-ledger.ts';
import { compareText, groupBy } from '../../base/collections.ts';
import { compareSeverity } from '../../base/vocabulary/security.ts';
import { hasSameNeighbours } from '../../findings/line-anchor.ts';
import { type Followed, isClosed, kindOf } from './follow.ts';
import { isNear, type Sighting } from './sighting.ts';

/** What one or more sources saw, and where they looked. */
export interface Survey {
  readonly sightings: readonly Sighting[];
  /** Why a finding that was not sighted is gone, or nothing if this survey cannot say. */
  absence(finding: Followed): string | undefined;
}

export interface Reconciled {
  readonly findings: readonly StoredFinding[];
  readonly opened: readonly string[];
  readonly reopened: readonly string[];
  readonly closed: readonly string[];
}

/** A finding from freya has no category, and fits any. */
const isKin = ({ now }: Followed, sighting: Sighting): boolean =>
  kindOf(now) === kindOf(sighting) || (now.source === sighting.source && !now.rule && !now.category);

/** From the surest way to know a finding again to the least sure. */
const LIKENESSES: readonly ((old: Followed, sighting: Sighting) => boolean)[] = [
  ({ now, isLost }, seen) => !isLost && now.line === seen.line && now.description === seen.description,
  ({ now, isLost }, seen) => !isLost && now.line === seen.line,
  ({ now, isLost }, seen) => !isLost && now.source === 'worker' && isNear(now, seen),
  ({ now, isLost }, seen) => isLost && !isClosed(now) && hasSameNeighbours(now.anchor, seen.anchor),
  ({ now, isLost }, seen) => isLost && !isClosed(now) && isNear(now, seen),
];

/** Pairs findings with sightings, one to one. */
export function matchSightings(known: readonly Followed[], sightings: readonly Sighting[]): Map<Followed, Sighting> {
  const unpaired = groupBy(sightings, (sighting) => sighting.file);
  const pairs = new Map<Followed, Sighting>();
  const liveFirst = known.toSorted((a, b) => Number(isClosed(a.now)) - Number(isClosed(b.now)));
  for (const isLike of LIKENESSES) {
    for (const old of liveFirst.filter((each) => !pairs.has(each))) {
      const candidates = unpaired.get(old.now.file) ?? [];
      const index = candidates.findIndex((sighting) => isKin(old, sighting) && isLike(old, sighting));
      if (index !== -1) pairs.set(old, candidates.splice(index, 1)[0] as Sighting);
    }
  }
  return pairs;
}

export function asOpen(finding: StoredFinding): StoredFinding {
  return { ...finding, status: 'open', resolution: undefined, behavior_ref: undefined, spec_ref: undefined };
}

/** A person's decision to reopen outranks any claim. */
function withClaim(finding: StoredFinding, { claim }: Sighting, date: string): StoredFinding {
  if (!claim || finding.status !== 'open' || finding.resolution?.kind === 'reopened') return finding;
  const { by, reason, ...cited } = claim;
  return { ...finding, ...cited, status: 'intentional', resolution: { kind: 'intentional', by, date, reason } };
}

function sightedAgain({ now, isLost }: Followed, sighting: Sighting, date: string): StoredFinding {
  const { claim, votes, review, note, ...seen } = sighting;
  // A model words one finding differently each time, and a run that did not challenge it unsays no earlier vote.
  const keepsWording = now.source === 'worker' && !isLost && now.anchor !== undefined;
  const keepsVotes = now.votes && !isLost && !votes?.some((vote) => vote.verdict !== 'no-answer');
  const updated = { ...now, ...(!keepsWording && seen), ...(!keepsVotes && { votes, review, note }) };
  const isUnsuppressed = now.resolution?.by === 'scanner' && !claim;
  // What was excused was the old line, not whatever has replaced it.
  const reopens = isClosed(now) || (isLost && now.status !== 'open') || isUnsuppressed;
  return withClaim(reopens ? asOpen(updated) : updated, sighting, date);
}

function byImportance(a: Sighting, b: Sighting): number {
  return compareSeverity(a.severity, b.severity) || compareText(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0);
}

/** Folds a survey into the findings. None is ever removed. */
export function reconcile(known: readonly Followed[], survey: Survey, date: string, nextId: () => string): Reconciled {
  const pairs = matchSightings(known, survey.sightings);
  const reopened: string[] = [];
  const closed: string[] = [];
  const kept = known.map((old): StoredFinding => {
    const sighting = pairs.get(old);
    if (sighting) {
      const finding = sightedAgain(old, sighting, date);
      if (finding.status === 'open' && old.stored.status !== 'open') reopened.push(finding.id);
      return finding;
    }
    if (isClosed(old.stored)) return old.stored;
    const isDismissed = old.stored.status === 'resolved' && !old.isLost;
    const reason = isDismissed ? undefined : survey.absence(old);
    if (!reason) return old.now;
    closed.push(old.stored.id);
    return { ...old.stored, status: 'resolved', resolution: { kind: 'gone', by: 'scan', date, reason } };
  });
  const paired = new Set(pairs.values());
  const added = survey.sightings
    .filter((sighting) => !paired.has(sighting))
    .sort(byImportance)
    .map((sighting) => {
      const { claim, title, severity, ...seen } = sighting;
      return withClaim({ id: nextId(), title, severity, status: 'open', ...seen, first_seen: date }, sighting, date);
    });
  return { findings: [...kept, ...added], opened: added.map((finding) => finding.id), reopened, closed };
}
