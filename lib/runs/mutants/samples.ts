import { groupBy } from '../../base/collections.ts';
import type { Mutant } from './mutants.ts';
import { idsAround, type Pair } from './pair.ts';
import type { Survey } from './survey.ts';
import { mostTelling } from './telling.ts';

export type Samples = ReadonlyMap<Pair, readonly Mutant[]>;
type IsUsable = (mutant: Mutant) => boolean;

/**
 * The mutants for one file: for its first test, for each further one, and at most. `started` is for a runner that
 * starts anew for each. These are counts and not times, so that every machine gives one verdict.
 */
const CAPS = { live: { first: 80, further: 15, most: 160 }, started: { first: 40, further: 10, most: 80 } };
/** Many tests that share one edit may each bring fewer, since all of them are tried on what any brings. */
const FEWER = [8, 4];
const MAX_MUTANTS = 500;
/** The share that is spread over all that a test runs, and not taken from the top. */
const SPREAD = 1 / 4;
/** The largest share for those that each take a start or a build. */
const DEAR = 1 / 16;

/** How many tests may get a second sample. */
const MAX_SECOND = 4;

const capsOf = ({ target }: Survey) => (target.adapter.trials ? CAPS.live : CAPS.started);

/** So many of some mutants, evenly spaced. */
const spread = (all: readonly Mutant[], count: number): Mutant[] =>
  all.length <= count
    ? [...all]
    : Array.from({ length: count }, (_, index) => all[Math.floor((index * all.length) / count)] as Mutant);

/** What the old test runs and the new one does not comes first. */
function sampleFor({ old, current }: Pair, size: number, isUsable: IsUsable): Mutant[] {
  const telling = mostTelling(old.survey, old.test).filter(isUsable);
  const dear = telling.filter(old.survey.isDear).slice(0, Math.ceil(size * DEAR));
  const all = telling.filter((mutant) => !old.survey.isDear(mutant) || dear.includes(mutant));
  if (all.length <= size) return all;
  const still = idsAround(current);
  const lost = all.filter(({ id }) => !still.has(id)).slice(0, size / 3);
  const top = [...new Set([...lost, ...all])].slice(0, Math.ceil(size * (1 - SPREAD)));
  const rest = all.filter((mutant) => !top.includes(mutant));
  return [...top, ...spread(rest, size - top.length)];
}

/** The tests of one file share a sample. Those past the limits get none. */
export function firstSamples(pairs: readonly Pair[], isUsable: IsUsable): Samples {
  const samples = new Map<Pair, readonly Mutant[]>();
  let left = MAX_MUTANTS;
  for (const [survey, own] of groupBy(pairs, ({ old }) => old.survey)) {
    const { first, further, most } = capsOf(survey);
    const size = Math.ceil(Math.min(most, first + further * (own.length - 1)) / own.length);
    const unionWith = (shared: number): Mutant[] => [
      ...new Set(own.flatMap((pair) => sampleFor(pair, Math.max(size, pair.sharesEdit ? shared : further), isUsable))),
    ];
    const limit = Math.min(left, most * 2);
    let union = unionWith(further);
    for (const fewer of FEWER) if (union.length > limit) union = unionWith(fewer);
    if (union.length > limit) continue;
    left -= union.length;
    for (const pair of own) samples.set(pair, union);
  }
  return samples;
}

/** For tests of which their sample told too little: more of what the new test itself runs, from each file alike. */
export function secondSamples(pairs: readonly Pair[], tried: Samples, isUsable: IsUsable): Samples {
  const sampleOf = (pair: Pair): Mutant[] => {
    const [{ survey, test }, known] = [pair.current, new Set(tried.get(pair)?.map(({ id }) => id))];
    const isOpen = (mutant: Mutant): boolean =>
      isUsable(mutant) && !known.has(mutant.id) && survey.reaches(mutant, test) && !survey.isDear(mutant);
    const files = [...groupBy(mostTelling(survey, test).filter(isOpen), ({ file }) => file).values()];
    // A small file gets all that it has, and leaves the rest of its share to the larger ones.
    const sample: Mutant[] = [];
    for (const [done, own] of files.sort((a, b) => a.length - b.length).entries())
      sample.push(...spread(own, Math.floor((capsOf(survey).first - sample.length) / (files.length - done))));
    return sample;
  };
  return new Map(pairs.length > MAX_SECOND ? [] : pairs.map((pair) => [pair, sampleOf(pair)]));
}
