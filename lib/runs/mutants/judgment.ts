import { linesAt } from '../../syntax/mutation.ts';
import { locatorsOf } from './groups.ts';
import { type Mutant, rankOf } from './mutants.ts';
import { failingIn, type Outcome } from './outcome.ts';
import { gainsSetUp, type Pair, runsAsMuch, runsEveryCheck } from './pair.ts';
import { onlyReroutes, unprovedLine } from './proof.ts';
import type { Subject } from './strength.ts';

export type Comparison =
  /** It has `left` so many other mutants to other tests. */
  | { readonly verdict: 'equivalent'; readonly noticed: number; readonly left: number; readonly tried: number }
  /**
   * It `isCovered` if every old check stands, and its neighbours notice all the mutants that it now lets pass, and
   * `isOfOneCheck` if the test still notices the witness, by other checks.
   */
  | { readonly verdict: 'weaker'; readonly witness: Mutant; readonly isCovered?: boolean; readonly isOfOneCheck?: true }
  /**
   * `reason` stands alone. It `isUnmoved` if no mutant tells anything of the test, and it runs all that it did,
   * and `wantsMore` if other mutants might settle it. Where it fails for all that it did, `lacks` names the checks of
   * which a failure is missing.
   */
  | {
      readonly verdict: 'unknown';
      readonly reason: string;
      readonly isUnmoved?: boolean;
      readonly wantsMore?: true;
      readonly lacks?: 'any' | 'edited';
    };

/** What the two versions of a test made of one mutant. */
export interface Sighting {
  readonly mutant: Mutant;
  readonly before: Outcome | undefined;
  readonly after: Outcome | undefined;
  /** By the old version. */
  readonly isNoticed: boolean;
  /** Set if the new version lets it pass and may leave it to other tests: in any case, or if it is aimed at new code. */
  readonly cover?: 'whole' | 'if-aimed' | undefined;
}

export const failsCheck = (outcome: Outcome | undefined, { test }: Subject): boolean =>
  locatorsOf(test).some((locator) => outcome?.checked.includes(locator));

export const fails = (outcome: Outcome | undefined, { test }: Subject): boolean =>
  locatorsOf(test).some((locator) => failingIn(outcome).includes(locator));

/** The places of the new checks that failed. */
export const placesIn = (seen: readonly Sighting[]): string[] => seen.flatMap(({ after }) => after?.places ?? []);

export const missedIn = ({ current }: Pair, seen: readonly Sighting[]): Mutant[] =>
  seen.flatMap(({ mutant, after, isNoticed }) => (isNoticed && !fails(after, current) && !after?.end ? mutant : []));

/**
 * The new version of a test must notice each mutant that the old one does and no other test covers, and its checks must be what notices.
 * `keepsUp` says that no more mutants are to come, and that its edited checks failed wherever those did which they replace.
 */
export function judge(pair: Pair, seen: readonly Sighting[], keepsUp = false): Comparison {
  const { old, current } = pair;
  const own = seen.filter(({ cover }) => cover !== 'whole');
  const missed = missedIn(pair, own).sort(
    (a, b) => Number(b.kind === 'boundary') - Number(a.kind === 'boundary') || rankOf(a) - rankOf(b),
  );
  const isCovered =
    missedIn(
      pair,
      seen.filter(({ cover }) => !cover),
    ).length === 0;
  if (missed[0]) return { verdict: 'weaker', witness: missed[0], isCovered };
  const noticed = own.filter(({ isNoticed }) => isNoticed);
  // Mutants that only make code crash say nothing of the checks.
  const [checked, checks] = [
    noticed.some(({ before }) => failsCheck(before, old)),
    noticed.some(({ after }) => failsCheck(after, current)),
  ];
  const equivalent = {
    verdict: 'equivalent',
    noticed: noticed.length,
    left: seen.length - own.length,
    tried: seen.length,
  } as const;
  const asksAll =
    pair.dropsRepeats ||
    (pair.checksStand && runsEveryCheck(pair)) ||
    gainsSetUp(pair) ||
    (keepsUp && onlyReroutes(pair));
  if (asksAll && noticed.length > 0 && checked === checks) return equivalent;
  if (noticed.length === 0 || (old.test.checks > 0 && !checked))
    return {
      verdict: 'unknown',
      reason: 'no check of the old test fails for a mutant',
      isUnmoved: runsAsMuch(pair),
      wantsMore: true,
    };
  if (old.test.checks > 0 && !checks)
    return { verdict: 'unknown', reason: 'no check of the new test fails for a mutant', lacks: 'any' };
  if (current.test.idleChecks > old.test.idleChecks)
    return { verdict: 'unknown', reason: 'a check of the new test never runs' };
  const { file } = current.survey.target;
  const isRewritten = current.test.places.some((place) => linesAt(place, file).some(pair.isEditedAt));
  if (current.test.checks < old.test.checks && !isRewritten)
    return { verdict: 'unknown', reason: 'it runs fewer checks, and no new one' };
  const line = unprovedLine(pair, placesIn(seen));
  const reason = `its edited check at line ${line} fails for none of the mutants`;
  return line ? { verdict: 'unknown', reason, wantsMore: true, lacks: 'edited' } : equivalent;
}
