import { groupBy, memoize } from '../../base/collections.ts';
import type { Mutant } from './mutants.ts';
import { idsAround, type Pair, runsAsMuch } from './pair.ts';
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
const FEWER = [8, 4, 2, 1];
const MAX_MUTANTS = 500;
/** The share that is spread over all that a test runs, and not taken from the top. */
const SPREAD = 1 / 4;
/** The largest share for those that each take a start or a build. */
const DEAR = 1 / 16;

/** How many files speak for an edit that many share, and how many tests of each. */
const SPEAKERS = { files: 6, tests: 6 };

/** How many tests may get a second sample. */
const MAX_SECOND = 4;

const capsOf = ({ target }: Survey) => (target.adapter.trials ? CAPS.live : CAPS.started);

/** So many of a list, evenly spaced. */
export const spread = <T>(all: readonly T[], count: number): T[] =>
  all.length <= count
    ? [...all]
    : Array.from({ length: count }, (_, index) => all[Math.floor((index * all.length) / count)] as T);

/** What the old test runs and the new one does not comes first, and then what it is named for. */
function sampleFor({ old, current, titled }: Pair, size: number, isUsable: IsUsable): Mutant[] {
  const telling = mostTelling(old.survey, old.test).filter(isUsable);
  const dear = [...new Set([...titled.filter(isUsable), ...telling])]
    .filter(old.survey.isDear)
    .slice(0, Math.ceil(size * DEAR));
  const all = telling.filter((mutant) => !old.survey.isDear(mutant) || dear.includes(mutant));
  if (all.length <= size) return all;
  const still = idsAround(current);
  const lost = all.filter(({ id }) => !still.has(id)).slice(0, Math.ceil(size / 3));
  const own = titled.filter((mutant) => all.includes(mutant)).slice(0, Math.ceil(size / 2));
  const top = [...new Set([...lost, ...own, ...all])].slice(0, Math.ceil(size * (1 - SPREAD)));
  const rest = all.filter((mutant) => !top.includes(mutant));
  return [...top, ...spread(rest, size - top.length)];
}

/** The samples that the tests of one file could share, from the largest down. None, if even the least is too large. */
function unionsFor(own: readonly Pair[], isUsable: IsUsable): (step: number) => Mutant[] | undefined {
  const { first, further, most } = capsOf((own[0] as Pair).old.survey);
  const size = Math.ceil(Math.min(most, first + further * (own.length - 1)) / own.length);
  const unionAt = memoize((step: number): Mutant[] | undefined => {
    const sizeOf = ({ sharedEdit }: Pair): number =>
      Math.max(size, (sharedEdit !== undefined && FEWER[step - 1]) || further);
    const union = [...new Set(own.flatMap((pair) => sampleFor(pair, sizeOf(pair), isUsable)))];
    if (union.length <= most * 2) return union;
    return step < FEWER.length ? unionAt(step + 1) : undefined;
  });
  return unionAt;
}

/** The tests that get mutants. For those that may go untried and run all that they did, a few speak. */
function speakersAmong(pairs: readonly Pair[]): Pair[] {
  const idle = pairs.filter((pair) => pair.mayGoUntried && runsAsMuch(pair));
  const speakers = [...groupBy(idle, ({ sharedEdit }) => sharedEdit).values()].flatMap((sharers) =>
    spread([...groupBy(sharers, ({ old }) => old.survey).values()], SPEAKERS.files).flatMap((own) =>
      spread(own, SPEAKERS.tests),
    ),
  );
  const untried = new Set(idle.filter((pair) => !speakers.includes(pair)));
  return pairs.filter((pair) => !untried.has(pair));
}

/** The tests of one file share a sample. All files make do with less before one gets none. */
export function firstSamples(pairs: readonly Pair[], isUsable: IsUsable): Samples {
  const files = [...groupBy(speakersAmong(pairs), ({ old }) => old.survey).values()].map((own) => ({
    own,
    unionAt: unionsFor(own, isUsable),
  }));
  const totalAt = (step: number): number => files.reduce((sum, { unionAt }) => sum + (unionAt(step)?.length ?? 0), 0);
  let [step, left] = [0, MAX_MUTANTS];
  while (step < FEWER.length && totalAt(step) > MAX_MUTANTS) step++;
  const samples = new Map<Pair, readonly Mutant[]>();
  for (const { own, unionAt } of files) {
    const union = unionAt(step);
    if (!union || union.length > left) continue;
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
      isUsable(mutant) && !known.has(mutant.id) && survey.reaches(mutant, test);
    // A mutant that is on from the start may keep the tests from loading, and so never reach a check.
    const withLate = (mutant: Mutant): Mutant[] =>
      survey.isDear(mutant) && !mutant.isWritten && isUsable(mutant)
        ? [mutant, { ...mutant, id: `${mutant.id} late`, lateOf: mutant }]
        : [mutant];
    const open = mostTelling(survey, test).flatMap(withLate).filter(isOpen);
    const files = [
      ...groupBy(
        open.filter((mutant) => !survey.isDear(mutant)),
        ({ file }) => file,
      ).values(),
    ];
    // A small file gets all that it has, and leaves the rest of its share to the larger ones.
    const sample = open.filter(survey.isDear).slice(0, capsOf(survey).first * DEAR * 2);
    for (const [done, own] of files.sort((a, b) => a.length - b.length).entries())
      sample.push(...spread(own, Math.floor((capsOf(survey).first - sample.length) / (files.length - done))));
    return sample;
  };
  return new Map(pairs.length > MAX_SECOND ? [] : pairs.map((pair) => [pair, sampleOf(pair)]));
}
