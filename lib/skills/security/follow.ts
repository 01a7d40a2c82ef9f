import type { StoredFinding } from '../../../schemas/security-ledger.ts';
import { groupBy } from '../../base/collections.ts';
import { extensionOf, nameOf } from '../../base/paths.ts';
import {
  hasSameLine,
  type Sources,
  type Spot,
  splitLines,
  spotsAmongOthers,
  spotsIn,
} from '../../findings/line-anchor.ts';
import { isTestCode } from '../../languages/test-files.ts';
import { decode, readEach } from '../../repo/snapshot.ts';
import { hasCallRules } from './offline/dangerous-calls.ts';
import { isOwnCode } from './scope.ts';

/** No finder searches a larger file. */
const MAX_FILE_BYTES = 5_000_000;

/** A finding and where its line stands now. `isLost` when that line was edited or removed. */
export interface Followed {
  readonly stored: StoredFinding;
  readonly now: StoredFinding;
  readonly isLost: boolean;
}

type Anchored = StoredFinding & { readonly anchor: string };

/** Resolved because its code went or was mended, so that to see it again is to reopen it. */
export function isClosed({ status, resolution }: StoredFinding): boolean {
  return status === 'resolved' && resolution?.kind !== 'false-positive';
}

/** Two findings of one kind on one line are the same finding. */
export function kindOf({ source, rule, category }: Pick<StoredFinding, 'source' | 'rule' | 'category'>): string {
  return `${source} ${rule ?? category}`;
}

/** Code does not move into prose or a test: what stands there is a copy. */
function couldHold(from: string, to: string): boolean {
  const isSameKind = extensionOf(from) === extensionOf(to) || (hasCallRules(from) && hasCallRules(to));
  return isSameKind && isTestCode(from) === isTestCode(to) && isOwnCode(from) === isOwnCode(to);
}

/** Finds each finding's line again: in its own file and, failing that, in one of the `destinations`. */
export function followFindings(
  { snapshot, lines }: Sources,
  findings: readonly StoredFinding[],
  destinations: () => readonly string[] = () => [],
): Followed[] {
  const anchored = findings.filter((finding): finding is Anchored => finding.anchor !== undefined);
  const placed = new Map<StoredFinding, Spot>();
  const taken = new Set<string>();

  function place(finding: Anchored, spots: readonly Spot[], fits: (spot: Spot) => boolean): void {
    if (placed.has(finding)) return;
    const keyOf = (spot: Spot): string => `${kindOf(finding)} ${spot.file}:${spot.line}`;
    const distance = (spot: Spot): number => Math.abs(spot.line - (finding.line ?? 0));
    const nearest = spots.filter(fits).sort((a, b) => distance(a) - distance(b));
    const isHome = (spot: Spot): boolean => spot.file === finding.file && spot.anchor === finding.anchor;
    const spot = nearest.find((each) => !taken.has(keyOf(each))) ?? nearest.find(isHome);
    if (!spot) return;
    placed.set(finding, spot);
    taken.add(keyOf(spot));
  }

  const anchorsOf = (group: readonly Anchored[]): string[] => group.map((finding) => finding.anchor);
  for (const [file, group] of groupBy(anchored, (finding) => finding.file)) {
    const spots = spotsIn(file, lines(file) ?? [], anchorsOf(group));
    const liveFirst = group.toSorted((a, b) => Number(isClosed(a)) - Number(isClosed(b)));
    for (const finding of liveFirst) place(finding, spots, (spot) => spot.anchor === finding.anchor);
    for (const finding of liveFirst) place(finding, spots, (spot) => hasSameLine(spot.anchor, finding.anchor));
    // An answer excuses only the line that it was given on, so this is for open findings alone.
    for (const finding of group.filter((each) => each.status === 'open' && !placed.has(each)))
      place(finding, spotsAmongOthers(file, lines(file) ?? [], finding.anchor), () => true);
  }

  const strays = anchored.filter((finding) => !placed.has(finding) && !isClosed(finding));
  const spots: Spot[] = [];
  for (const [file, bytes] of readEach(snapshot, strays.length > 0 ? destinations() : [], MAX_FILE_BYTES))
    for (const spot of spotsIn(file, bytes ? splitLines(decode(bytes)) : [], anchorsOf(strays))) spots.push(spot);
  for (const finding of strays)
    place(finding, spots, (spot) => spot.anchor === finding.anchor && couldHold(finding.file, spot.file));
  for (const finding of strays.filter(({ file }) => !snapshot.files.has(file))) {
    const twins = spots.filter(
      (spot) => hasSameLine(spot.anchor, finding.anchor) && couldHold(finding.file, spot.file),
    );
    place(finding, twins, (spot) => twins.length === 1 || nameOf(spot.file) === nameOf(finding.file));
  }

  return findings.map((stored) => ({
    stored,
    now: { ...stored, ...placed.get(stored) },
    isLost: stored.anchor !== undefined && !placed.has(stored),
  }));
}
