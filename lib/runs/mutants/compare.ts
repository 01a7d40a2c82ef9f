import { allOf } from '../../base/collections.ts';
import { withCover } from './cover.ts';
import type { Elsewhere } from './elsewhere.ts';
import { locatorsOf } from './groups.ts';
import { type Comparison, fails, failsCheck, judge, missedIn, placesIn, type Sighting } from './judgment.ts';
import type { Lab } from './lab.ts';
import type { Mutant } from './mutants.ts';
import type { Outcome } from './outcome.ts';
import { idsAround, keepsChecks, type Pair, runsAsMuch } from './pair.ts';
import { onlyReroutes, unprovedHelper } from './proof.ts';
import { firstSamples, type Samples, secondSamples } from './samples.ts';
import { dulledBy, withShadowedChecks } from './shadows.ts';
import type { Subject } from './strength.ts';
import { tryOn } from './together.ts';

export interface Labs {
  readonly old: Lab;
  readonly current: Lab;
  /** The rest of the suite, at the head. */
  readonly elsewhere: Elsewhere;
}

const MOST_RETRIED = 3;

/** Gives both versions of each test its sample. Where a trial is dear, the new one gets only what the old one notices. */
async function sightingsOf(labs: Labs, samples: Samples): Promise<Map<Pair, Sighting[]>> {
  const cheapOf = ({ old, current }: Pair, mutants: readonly Mutant[]): Mutant[] =>
    current.survey.target.adapter.trials
      ? mutants.filter((each) => !old.survey.isDear(each) && !current.survey.isDear(each))
      : [];
  const [before, early] = await allOf([
    tryOn(labs.old, new Map([...samples].map(([{ old }, mutants]) => [old, mutants]))),
    tryOn(labs.current, new Map([...samples].map(([pair, mutants]) => [pair.current, cheapOf(pair, mutants)]))),
  ]);
  // A crash for a mutant that only another test ran is that test's doing, such as a file that it left open.
  const noticedBy = (old: Subject, mutants: readonly Mutant[]): Mutant[] => {
    const run = idsAround(old);
    return mutants.filter((mutant) => (run.has(mutant.id) ? fails : failsCheck)(before(old, mutant), old));
  };
  const noticed = new Map([...samples].map(([pair, mutants]) => [pair, noticedBy(pair.old, mutants)]));
  const after = await tryOn(labs.current, new Map([...noticed].map(([{ current }, mutants]) => [current, mutants])));
  const sighting = (pair: Pair, mutant: Mutant): Sighting => ({
    mutant,
    before: before(pair.old, mutant),
    after: after(pair.current, mutant) ?? early(pair.current, mutant),
    isNoticed: !!noticed.get(pair)?.includes(mutant),
  });
  return new Map([...samples].map(([pair, mutants]) => [pair, mutants.map((mutant) => sighting(pair, mutant))]));
}

/** A busy machine can change what a test makes of a mutant, so the few on which the two differ are tried again. */
async function withSureMisses(labs: Labs, pair: Pair, seen: Sighting[]): Promise<Sighting[]> {
  const missed = missedIn(pair, seen);
  if (missed.length === 0 || missed.length > MOST_RETRIED) return seen;
  const retry = async (lab: Lab, { survey, test }: Subject): Promise<Map<Mutant | undefined, Outcome>> => {
    const results = await lab.attempt(missed.map((mutant) => ({ survey, mutant, tests: [test], isRetry: true })));
    return new Map(
      [...results].flatMap(([{ mutant }, each]) => (each === 'unsound' || each.end ? [] : [[mutant, each]])),
    );
  };
  const [befores, afters] = await allOf([retry(labs.old, pair.old), retry(labs.current, pair.current)]);
  return seen.map((each) => {
    const [before, after] = [befores.get(each.mutant), afters.get(each.mutant)];
    if (fails(after, pair.current)) return { ...each, after };
    return before && !fails(before, pair.old) ? { ...each, before, isNoticed: false } : each;
  });
}

/** What each test and its neighbours made of its sample, after what is `known` of it. */
async function settledSightings(
  labs: Labs,
  samples: Samples,
  known?: ReadonlyMap<Pair, readonly Sighting[]>,
): Promise<Map<Pair, Sighting[]>> {
  const sure = new Map<Pair, Sighting[]>();
  for (const [pair, seen] of await sightingsOf(labs, samples))
    sure.set(pair, [...(known?.get(pair) ?? []), ...(await withSureMisses(labs, pair, seen))]);
  return withCover(labs.current, labs.elsewhere, sure);
}

/** Compares each test with its new version. `isShared` says that both labs have a mutant. */
export async function compareByMutants(
  labs: Labs,
  pairs: readonly Pair[],
  isShared: (mutant: Mutant) => boolean,
): Promise<Map<Pair, Comparison>> {
  const isUsable = (mutant: Mutant): boolean => isShared(mutant) && !labs.old.invalid.has(mutant.id);
  const samples = firstSamples(pairs, isUsable);
  const sightings = await settledSightings(labs, samples);
  const inDoubt = (isOpen: (doubt: Extract<Comparison, { verdict: 'unknown' }>, pair: Pair) => boolean | undefined) =>
    new Map(
      [...sightings].filter(([pair, seen]) => {
        const found = judge(pair, seen);
        return found.verdict === 'unknown' && isOpen(found, pair);
      }),
    );
  async function keepingUp(open: ReadonlyMap<Pair, Sighting[]>): Promise<Set<Pair>> {
    const widened = await withShadowedChecks(labs, open);
    for (const [pair, seen] of widened) sightings.set(pair, seen);
    return new Set(widened.keys());
  }
  await keepingUp(inDoubt(({ lacks }) => lacks === 'edited'));
  // The others that share its edit can vouch for one that runs all that it did.
  const open = inDoubt(
    ({ wantsMore, isUnmoved }, { sharedEdit }) => wantsMore && !(isUnmoved && sharedEdit !== undefined),
  );
  const more = await settledSightings(labs, secondSamples([...open.keys()], samples, isUsable), sightings);
  for (const [pair, seen] of more) sightings.set(pair, seen);
  const abreast = await keepingUp(
    inDoubt(({ lacks, wantsMore }, pair) => lacks === 'edited' || (wantsMore && onlyReroutes(pair))),
  );
  const mayBeDulled = ([pair, seen]: readonly [Pair, Sighting[]]): boolean =>
    pair.onlyDeletes &&
    keepsChecks(pair) &&
    pair.old.test.places.length > 1 &&
    judge(pair, seen).verdict === 'equivalent';
  const dulled = await dulledBy(labs, new Map([...sightings].filter(mayBeDulled)));
  const failed = [...new Set([...sightings.values()].flatMap(placesIn))];
  const flaky = new Set([...labs.old.flaky(), ...labs.current.flaky()]);

  function comparisonOf(pair: Pair): Comparison {
    const seen = sightings.get(pair);
    if (!seen)
      return {
        verdict: 'unknown',
        reason: 'too many tests were rewritten to try mutants on each',
        isUnmoved: runsAsMuch(pair),
      };
    if ([pair.old.test, pair.current.test].flatMap(locatorsOf).some((locator) => flaky.has(locator)))
      return { verdict: 'unknown', reason: 'it is flaky', isUnmoved: runsAsMuch(pair) };
    if (seen.some(({ mutant: { id } }) => labs.old.untried.has(id) || labs.current.untried.has(id)))
      return { verdict: 'unknown', reason: 'a run failed before it had reached its mutant' };
    const witness = dulled.get(pair);
    if (witness) return { verdict: 'weaker', witness, isOfOneCheck: true };
    const found = judge(pair, seen, abreast.has(pair));
    const helper = found.verdict === 'equivalent' ? unprovedHelper(pair, pairs, failed) : undefined;
    return helper
      ? {
          verdict: 'unknown',
          reason: `its edited check at ${helper.replace(/-\d+$/, '')} fails for none of the mutants`,
        }
      : found;
  }
  return new Map(pairs.map((pair) => [pair, comparisonOf(pair)]));
}
