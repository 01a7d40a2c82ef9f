import type { StoredFinding } from '../../../schemas/security-ledger.ts';
import { groupBy, memoize } from '../../base/collections.ts';
import { extensionOf, nameOf } from '../../base/paths.ts';
import { follow, type Way } from '../../findings/follow.ts';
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
  const byFile = groupBy(anchored, (finding) => finding.file);
  const anchorsOf = (group: readonly Anchored[] = []): string[] => group.map((finding) => finding.anchor);
  const spotsOf = memoize((file: string) => spotsIn(file, lines(file) ?? [], anchorsOf(byFile.get(file))));
  const isHome = ({ file, anchor }: Anchored, spot: Spot): boolean => spot.file === file && spot.anchor === anchor;
  let far: Spot[] | undefined;
  const elsewhere: Way<Anchored, Spot> = (finding, strays) => {
    if (isClosed(finding)) return [];
    if (!far) {
      far = [];
      for (const [file, bytes] of readEach(snapshot, destinations(), MAX_FILE_BYTES))
        for (const spot of spotsIn(file, bytes ? splitLines(decode(bytes)) : [], anchorsOf(strays))) far.push(spot);
    }
    return far.filter((spot) => hasSameLine(spot.anchor, finding.anchor) && couldHold(finding.file, spot.file));
  };
  const ways: Way<Anchored, Spot>[] = [
    (finding) => spotsOf(finding.file).filter((spot) => isHome(finding, spot)),
    ({ file, anchor }) => spotsOf(file).filter((spot) => hasSameLine(spot.anchor, anchor)),
    // An answer excuses only the line that it was given on, so this is for open findings alone.
    ({ file, anchor, status }) => (status === 'open' ? spotsAmongOthers(file, lines(file) ?? [], anchor) : []),
    (finding, strays) => elsewhere(finding, strays).filter((spot) => spot.anchor === finding.anchor),
    (finding, strays) => {
      const twins = snapshot.files.has(finding.file) ? [] : elsewhere(finding, strays);
      return twins.filter((spot) => twins.length === 1 || nameOf(spot.file) === nameOf(finding.file));
    },
  ];
  const liveFirst = anchored.toSorted((a, b) => Number(isClosed(a)) - Number(isClosed(b)));
  const placed: ReadonlyMap<StoredFinding, Spot> = follow(liveFirst, ways, kindOf, isHome);
  return findings.map((stored) => ({
    stored,
    now: { ...stored, ...placed.get(stored) },
    isLost: stored.anchor !== undefined && !placed.has(stored),
  }));
}
