import type { Elsewhere } from './elsewhere.ts';
import { missedIn, type Sighting } from './judgment.ts';
import type { Lab } from './lab.ts';
import type { Mutant } from './mutants.ts';
import { failingIn } from './outcome.ts';
import { idsAround, keepsChecks, type Pair } from './pair.ts';
import type { Subject } from './strength.ts';
import type { Surveyed } from './survey.ts';
import { tryOn } from './together.ts';

// A mutant that a rewritten test now lets pass may still be noticed by other tests. Its neighbours are those of its file.

/** The largest share of the old test's mutants that the new one may leave to tests that were there before. */
const MOST_LEFT = 1 / 4;
/** A fault that this many other tests notice is not what one test is about. */
const CROWD = 2;
const MOST_NEIGHBOURS = 40;

/** A test that tries a boundary is about that boundary, whoever else does. */
const mayBeIncidental = ({ kind }: Mutant): boolean => kind !== 'boundary';

/** Whether every old check stands, and the new test misses only a few mutants. */
function isSlight(pair: Pair, seen: readonly Sighting[]): boolean {
  const noticed = seen.filter(({ isNoticed }) => isNoticed);
  return (
    keepsChecks(pair) &&
    pair.current.test.idleChecks <= pair.old.test.idleChecks &&
    missedIn(pair, seen).length <= noticed.length * MOST_LEFT
  );
}

/** Those that run a mutant and could cover it, the added ones first. */
function neighboursFor(pair: Pair, seen: readonly Sighting[], { isGuarded }: Elsewhere): Map<Mutant, Surveyed[]> {
  const [{ survey, test }, missed, mayBeOld] = [pair.current, missedIn(pair, seen), isSlight(pair, seen)];
  if (missed.length === 0 || (pair.isNamed && !pair.mayTrade)) return new Map();
  const others = survey.tests
    .filter((each) => each !== test && !each.doubt && (mayBeOld || pair.isAdded(each)))
    .filter((each) => isGuarded({ survey, test: each }))
    .map((each) => ({ each, runs: idsAround({ survey, test: each }) }))
    .sort((a, b) => Number(pair.isAdded(b.each)) - Number(pair.isAdded(a.each)));
  const runnersOf = ({ id }: Mutant): Surveyed[] => others.flatMap(({ each, runs }) => (runs.has(id) ? each : []));
  return new Map(missed.map((mutant) => [mutant, runnersOf(mutant).slice(0, MOST_NEIGHBOURS)]));
}

/** Adds to each mutant that a new test lets pass whether other tests cover it. */
export async function withCover(
  lab: Lab,
  elsewhere: Elsewhere,
  sightings: ReadonlyMap<Pair, readonly Sighting[]>,
): Promise<Map<Pair, Sighting[]>> {
  const neighbours = new Map([...sightings].map(([pair, seen]) => [pair, neighboursFor(pair, seen, elsewhere)]));
  const wanted = [...neighbours].flatMap(([{ current }, own]) =>
    [...own].flatMap(([mutant, tests]) => tests.map((test) => [{ ...current, test }, [mutant]] as const)),
  );
  const outcomeOf = await tryOn(lab, new Map(wanted));

  function covered(pair: Pair, seen: readonly Sighting[], further?: (mutant: Mutant) => Subject[]): Sighting[] {
    const [mayLeave, { file }] = [isSlight(pair, seen), pair.current.survey.target];
    const coverOf = ({ mutant }: Sighting): Sighting['cover'] => {
      const failing = failingIn(outcomeOf(pair.current, mutant));
      const near = neighbours.get(pair)?.get(mutant);
      if (!near) return undefined;
      const keepers = near.filter(({ locator }) => failing.includes(locator));
      const far = further?.(mutant).filter(({ survey }) => survey.target.file !== file) ?? [];
      const isIncidental = mayLeave && mayBeIncidental(mutant) && keepers.length + far.length >= CROWD;
      if (!pair.isNamed && (isIncidental || keepers.some(pair.isAdded))) return 'whole';
      return mayLeave && pair.mayTrade && keepers.length > 0 ? 'if-aimed' : undefined;
    };
    return seen.map((each) => ({ ...each, cover: coverOf(each) }));
  }
  const open = [...sightings].flatMap(([pair, seen]) => {
    const missed = missedIn(
      pair,
      covered(pair, seen).filter(({ cover }) => cover !== 'whole'),
    );
    return !pair.isNamed && isSlight(pair, seen) && missed.every(mayBeIncidental) ? missed : [];
  });
  const further =
    open.length > 0 ? await elsewhere.noticing([...new Map(open.map((each) => [each.id, each])).values()]) : undefined;
  return new Map([...sightings].map(([pair, seen]) => [pair, covered(pair, seen, further)]));
}
