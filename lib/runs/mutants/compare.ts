import { allOf, groupBy } from '../../base/collections.ts';
import { linesAt } from '../../syntax/mutation.ts';
import type { Attempt } from './attempts.ts';
import type { Lab } from './lab.ts';
import { type Mutant, rankOf } from './mutants.ts';
import { isNoticed, type Outcome } from './outcome.ts';
import type { Subject } from './strength.ts';
import type { Survey } from './survey.ts';
import { mostTelling } from './telling.ts';

/** A test before and after an edit, each in a lab with the same product code. */
export interface Pair {
  readonly old: Subject;
  readonly current: Subject;
  /** Whether the edit wrote a line of the new test's file, and whether it wrote all of some. */
  isEditedAt(line: number): boolean;
  areAllNew(lines: readonly number[]): boolean;
  /** Whether the edit took out or rewrote a line of the old test's file. */
  isGoneAt(line: number): boolean;
  /** The edit lies in set-up that other tests may have too, and not in this one. */
  readonly sharesEdit: boolean;
  /** Reading found each old check in the new test, though its line may be written another way. */
  readonly checksStand: boolean;
  /** The change touches product code too, so the new test may have been aimed at something new. */
  readonly mayTrade: boolean;
}

export type Comparison =
  | { readonly verdict: 'equivalent'; readonly noticed: number; readonly tried: number }
  /** It `isCovered` if every old check stands, and its neighbours notice all the mutants that it now lets pass. */
  | { readonly verdict: 'weaker'; readonly witness: Mutant; readonly isCovered?: boolean }
  /** `reason` stands alone. It `isUnmoved` if no mutant tells anything of the test, and it runs just what it did. */
  | { readonly verdict: 'unknown'; readonly reason: string; readonly isUnmoved?: boolean };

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

/** The largest share of the old test's mutants that the new one may leave to its neighbours. */
const MOST_TRADED = 1 / 4;

const idsAround = ({ survey, test }: Subject): Set<string> => new Set(survey.around(test).map(({ id }) => id));

/** What the old test runs and the new one does not comes first. */
function sampleFor({ old, current }: Pair, size: number, isShared: (mutant: Mutant) => boolean): Mutant[] {
  const telling = mostTelling(old.survey, old.test).filter(isShared);
  const dear = telling.filter(old.survey.isDear).slice(0, Math.ceil(size * DEAR));
  const all = telling.filter((mutant) => !old.survey.isDear(mutant) || dear.includes(mutant));
  if (all.length <= size) return all;
  const still = idsAround(current);
  const lost = all.filter(({ id }) => !still.has(id)).slice(0, size / 3);
  const top = [...new Set([...lost, ...all])].slice(0, Math.ceil(size * (1 - SPREAD)));
  const rest = all.filter((mutant) => !top.includes(mutant));
  const count = size - top.length;
  return [
    ...top,
    ...Array.from({ length: count }, (_, index) => rest[Math.floor((index * rest.length) / count)] as Mutant),
  ];
}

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

const keepsChecks = ({ old: { test, survey }, isGoneAt }: Pair): boolean =>
  test.places.length > 0 && !test.places.some((place) => linesAt(place, survey.target.file).some(isGoneAt));

/** The new version of a test must notice each mutant that the old one does. `isShared` says that both labs have it. */
export async function compareByMutants(
  labs: { readonly old: Lab; readonly current: Lab },
  pairs: readonly Pair[],
  isShared: (mutant: Mutant) => boolean,
): Promise<Map<Pair, Comparison>> {
  const samples = new Map<Pair, readonly Mutant[]>();
  let left = MAX_MUTANTS;
  for (const [survey, own] of groupBy(pairs, ({ old }) => old.survey)) {
    const { first, further, most } = survey.target.adapter.trials ? CAPS.live : CAPS.started;
    const size = Math.ceil(Math.min(most, first + further * (own.length - 1)) / own.length);
    const isUsable = (mutant: Mutant): boolean => isShared(mutant) && !labs.old.invalid.has(mutant.id);
    const unionWith = (shared: number): Mutant[] => [
      ...new Set(own.flatMap((pair) => sampleFor(pair, Math.max(size, pair.sharesEdit ? shared : further), isUsable))),
    ];
    const union = [further, ...FEWER].map(unionWith).find(({ length }) => length <= Math.min(left, most * 2));
    if (!union) continue;
    left -= union.length;
    for (const pair of own) samples.set(pair, union);
  }
  // Where a trial is cheap, the new tests need not wait to learn which mutants the old ones notice.
  const cheap = [...samples].flatMap(([{ old, current }, mutants]) =>
    current.survey.target.adapter.trials
      ? [[current, mutants.filter((each) => !old.survey.isDear(each) && !current.survey.isDear(each))] as const]
      : [],
  );
  const [before] = await allOf([
    tryOn(labs.old, new Map([...samples].map(([{ old }, mutants]) => [old, mutants]))),
    tryOn(labs.current, new Map(cheap)),
  ]);
  const fails = (outcome: Outcome | undefined, { test }: Subject): boolean =>
    !!outcome && (outcome.checked.includes(test.locator) || outcome.crashed.includes(test.locator));
  // A crash for a mutant that only another test ran is that test's doing, such as a file that it left open.
  const noticedBy = (old: Subject, mutants: readonly Mutant[]): Mutant[] => {
    const run = idsAround(old);
    return mutants.filter((mutant) => {
      const outcome = before(old, mutant);
      return run.has(mutant.id) ? fails(outcome, old) : outcome?.checked.includes(old.test.locator);
    });
  };
  const noticed = new Map([...samples].map(([pair, mutants]) => [pair, noticedBy(pair.old, mutants)]));
  const after = await tryOn(labs.current, new Map([...noticed].map(([{ current }, mutants]) => [current, mutants])));
  const missedBy = (pair: Pair): Mutant[] =>
    (noticed.get(pair) ?? []).filter(
      (mutant) => !fails(after(pair.current, mutant), pair.current) && !after(pair.current, mutant)?.end,
    );
  const covered = new Set<Pair>();
  for (const pair of pairs.filter((each) => each.mayTrade && keepsChecks(each))) {
    const missed = missedBy(pair);
    if (missed.length > (noticed.get(pair)?.length ?? 0) * MOST_TRADED) continue;
    const tried = await labs.current.attempt(
      missed.map((mutant) => ({ survey: pair.current.survey, mutant, bail: true })),
    );
    if ([...tried.values()].filter((each) => each !== 'unsound' && isNoticed(each)).length === missed.length)
      covered.add(pair);
  }
  const flaky = new Set([...labs.old.flaky(), ...labs.current.flaky()]);

  const judge = (pair: Pair): Comparison => {
    const [{ old, current }, own] = [pair, noticed.get(pair)];
    if (!own) return { verdict: 'unknown', reason: 'too many tests were rewritten to try mutants on each' };
    if (flaky.has(old.test.locator) || flaky.has(current.test.locator))
      return { verdict: 'unknown', reason: 'it is flaky' };
    if (samples.get(pair)?.some(({ id }) => labs.old.untried.has(id) || labs.current.untried.has(id)))
      return { verdict: 'unknown', reason: 'a run failed before it had reached its mutant' };
    const [witness] = missedBy(pair).toSorted(
      (a, b) => Number(b.kind === 'boundary') - Number(a.kind === 'boundary') || rankOf(a) - rankOf(b),
    );
    if (witness)
      return {
        verdict: 'weaker',
        witness,
        isCovered: covered.has(pair) && current.test.idleChecks <= old.test.idleChecks,
      };
    // Mutants that only make code crash say nothing of the checks.
    const checks = (outcomeOf: typeof before, subject: Subject): boolean =>
      own.some((mutant) => outcomeOf(subject, mutant)?.checked.includes(subject.test.locator));
    const equivalent = { verdict: 'equivalent', noticed: own.length, tried: samples.get(pair)?.length ?? 0 } as const;
    const runsAll = current.test.checks >= old.test.checks && current.test.idleChecks <= old.test.idleChecks;
    if (pair.checksStand && runsAll && own.length > 0 && checks(before, old) === checks(after, current))
      return equivalent;
    if (own.length === 0 || (old.test.checks > 0 && !checks(before, old)))
      return {
        verdict: 'unknown',
        reason: 'no check of the old test fails for a mutant',
        isUnmoved: runsAll && keepsChecks(pair) && [...idsAround(old)].join() === [...idsAround(current)].join(),
      };
    if (old.test.checks > 0 && !checks(after, current))
      return { verdict: 'unknown', reason: 'no check of the new test fails for a mutant' };
    // Its other checks may notice all that an emptied one did, so each edited check has to show that it can fail.
    if (current.test.idleChecks > old.test.idleChecks)
      return { verdict: 'unknown', reason: 'a check of the new test never runs' };
    const { file } = current.survey.target;
    const isRewritten = current.test.places.some((place) => linesAt(place, file).some(pair.isEditedAt));
    if (current.test.checks < old.test.checks && !isRewritten)
      return { verdict: 'unknown', reason: 'it runs fewer checks, and no new one' };
    const failing = new Set(
      own.flatMap((mutant) => after(current, mutant)?.places ?? []).flatMap((place) => linesAt(place, file)),
    );
    // A check that only joins the old ones takes nothing away.
    const joins = (lines: readonly number[]): boolean => keepsChecks(pair) && pair.areAllNew(lines);
    const unproved = current.test.places
      .map((place) => linesAt(place, file))
      .find((lines) => lines.some(pair.isEditedAt) && !joins(lines) && !lines.some((line) => failing.has(line)));
    if (unproved)
      return { verdict: 'unknown', reason: `its edited check at line ${unproved[0]} fails for none of the mutants` };
    return equivalent;
  };
  return new Map(pairs.map((pair) => [pair, judge(pair)]));
}
