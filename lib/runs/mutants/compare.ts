import { allOf, groupBy } from '../../base/collections.ts';
import type { Attempt } from './attempts.ts';
import { locatorsOf } from './groups.ts';
import { type Comparison, fails, failsCheck, judge, missedIn, type Sighting } from './judgment.ts';
import type { Lab } from './lab.ts';
import type { Mutant } from './mutants.ts';
import { isNoticed, type Outcome } from './outcome.ts';
import { idsAround, keepsChecks, type Pair } from './pair.ts';
import { firstSamples, type Samples, secondSamples } from './samples.ts';
import type { Subject } from './strength.ts';
import type { Survey } from './survey.ts';

interface Labs {
  readonly old: Lab;
  readonly current: Lab;
}

/** The largest share of the old test's mutants that the new one may leave to its neighbours. */
const MOST_TRADED = 1 / 4;
const MOST_RETRIED = 3;

/** Gives what each file's tests, run together, made of each of its mutants. */
async function tryOn(
  lab: Lab,
  wanted: ReadonlyMap<Subject, readonly Mutant[]>,
): Promise<(subject: Subject, mutant: Mutant) => Outcome | undefined> {
  const attempts = [...groupBy(wanted.keys(), ({ survey }) => survey)].flatMap(([survey, subjects]) => {
    const tests = [...new Set(subjects.map(({ test }) => test))];
    return [...new Set(subjects.flatMap((subject) => wanted.get(subject) ?? []))].map(
      (mutant): Attempt => ({ survey, mutant, tests }),
    );
  });
  const first = await lab.attempt(attempts);
  const whole = await lab.attempt(
    attempts.filter((each) => first.get(each) === 'unsound').map((each) => ({ ...each, tests: undefined })),
  );
  const keyOf = ({ target }: Survey, mutant: Mutant | undefined): string => `${target.file}\0${mutant?.id}`;
  const outcomes = new Map(
    [...first, ...whole].flatMap(([{ survey, mutant }, result]) =>
      result === 'unsound' ? [] : [[keyOf(survey, mutant), result]],
    ),
  );
  return ({ survey }, mutant) => outcomes.get(keyOf(survey, mutant));
}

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

/** Whether every old check stands, and the test's neighbours notice the few mutants that it now lets pass. */
async function isCovered(lab: Lab, pair: Pair, seen: readonly Sighting[]): Promise<boolean> {
  const [{ old, current }, missed] = [pair, missedIn(pair, seen)];
  if (!pair.mayTrade || !keepsChecks(pair) || current.test.idleChecks > old.test.idleChecks) return false;
  if (missed.length > seen.filter((each) => each.isNoticed).length * MOST_TRADED) return false;
  const tried = await lab.attempt(missed.map((mutant) => ({ survey: current.survey, mutant, bail: true })));
  return [...tried.values()].filter((each) => each !== 'unsound' && isNoticed(each)).length === missed.length;
}

/** Compares each test with its new version. `isShared` says that both labs have a mutant. */
export async function compareByMutants(
  labs: Labs,
  pairs: readonly Pair[],
  isShared: (mutant: Mutant) => boolean,
): Promise<Map<Pair, Comparison>> {
  const isUsable = (mutant: Mutant): boolean => isShared(mutant) && !labs.old.invalid.has(mutant.id);
  const samples = firstSamples(pairs, isUsable);
  const sightings = await sightingsOf(labs, samples);
  const open = [...sightings].flatMap(([pair, seen]) => {
    const found = judge(pair, seen);
    // The others that share its edit can vouch for one that runs just what it did.
    return found.verdict === 'unknown' && found.wantsMore && !(found.isUnmoved && pair.sharesEdit) ? pair : [];
  });
  for (const [pair, more] of await sightingsOf(labs, secondSamples(open, samples, isUsable)))
    sightings.get(pair)?.push(...more);

  for (const [pair, seen] of sightings) sightings.set(pair, await withSureMisses(labs, pair, seen));
  const covered = new Set<Pair>();
  for (const [pair, seen] of sightings) if (await isCovered(labs.current, pair, seen)) covered.add(pair);
  const flaky = new Set([...labs.old.flaky(), ...labs.current.flaky()]);

  function comparisonOf(pair: Pair): Comparison {
    const seen = sightings.get(pair);
    if (!seen) return { verdict: 'unknown', reason: 'too many tests were rewritten to try mutants on each' };
    if ([pair.old.test, pair.current.test].flatMap(locatorsOf).some((locator) => flaky.has(locator)))
      return { verdict: 'unknown', reason: 'it is flaky' };
    if (seen.some(({ mutant: { id } }) => labs.old.untried.has(id) || labs.current.untried.has(id)))
      return { verdict: 'unknown', reason: 'a run failed before it had reached its mutant' };
    const judged = judge(pair, seen);
    return judged.verdict === 'weaker' ? { ...judged, isCovered: covered.has(pair) } : judged;
  }
  return new Map(pairs.map((pair) => [pair, comparisonOf(pair)]));
}
