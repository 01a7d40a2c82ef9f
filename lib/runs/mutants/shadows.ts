import { allOf } from '../../base/collections.ts';
import { linesAt } from '../../syntax/mutation.ts';
import { fails, failsCheck, type Sighting } from './judgment.ts';
import type { Lab } from './lab.ts';
import type { Mutant } from './mutants.ts';
import type { Outcome } from './outcome.ts';
import type { Pair } from './pair.ts';
import { failedLines } from './proof.ts';
import { spread } from './samples.ts';
import type { Subject } from './strength.ts';
import { tryOn } from './together.ts';

// A test ends at its first failed check, so a later one may never be seen to fail. Here the test goes on.

const MOST_MUTANTS = 40;

/** The checks in a test's own text. One inside another is left to fail, since the outer one may expect that. */
function outermostChecks({ survey, test }: Subject): string[] {
  const { line: first = 0, endLine: last = 0 } = test;
  const own = test.places
    .map((place) => ({ place, lines: linesAt(place, survey.target.file) }))
    .filter(({ lines: [line = -1] }) => line >= first && line <= last);
  const isInside = (inner: readonly number[], outer: readonly number[]): boolean =>
    outer.length > inner.length && inner.every((line) => outer.includes(line));
  return own.flatMap(({ place, lines }) => (own.some((other) => isInside(lines, other.lines)) ? [] : place));
}

type Labs = Readonly<Record<'old' | 'current', Lab>>;
type Sightings = ReadonlyMap<Pair, readonly Sighting[]>;

/** Gives both versions of each test, going on after a failed check, the mutants that failed one. */
async function goOn(labs: Labs, sightings: Sightings) {
  const samples = [...sightings].map(([pair, seen]) => {
    const failing = seen.flatMap(({ mutant, after }) => (failsCheck(after, pair.current) && !after?.end ? mutant : []));
    return [pair, spread(failing, MOST_MUTANTS)] as const;
  });
  const tryIn = (side: keyof Labs) =>
    tryOn(labs[side], new Map(samples.map(([pair, mutants]) => [pair[side], mutants])), outermostChecks);
  const [before, after] = await allOf([tryIn('old'), tryIn('current')]);
  return { samples, before, after };
}

/**
 * For each test, a mutant that fewer of its checks notice than before. A check may come to pass for another reason once
 * a step before it is gone, while an earlier check notices all that it did.
 */
export async function dulledBy(labs: Labs, sightings: Sightings): Promise<Map<Pair, Mutant>> {
  const { samples, before, after } = await goOn(labs, sightings);
  const countIn = (subject: Subject, outcome: Outcome | undefined): number =>
    outermostChecks(subject).filter((place) => outcome?.places?.includes(place)).length;
  const isDulled = ({ old, current }: Pair, mutant: Mutant): boolean => {
    const [was, is] = [before(old, mutant), after(current, mutant)];
    return !!is && !is.end && !fails(is, current) && countIn(current, is) < countIn(old, was);
  };
  return new Map(
    samples.flatMap(([pair, mutants]) => {
      const witness = mutants.find((mutant) => isDulled(pair, mutant));
      return witness ? [[pair, witness]] : [];
    }),
  );
}

/**
 * The same sightings, with the checks that fail behind others. These count only if the edited checks fail for every
 * mutant that those did which they replace.
 */
export async function withShadowedChecks(labs: Labs, sightings: Sightings): Promise<Map<Pair, Sighting[]>> {
  const { samples, before, after } = await goOn(labs, sightings);

  function keepsUp({ old, current, isGoneAt, isEditedAt }: Pair, mutant: Mutant): boolean {
    const [was, is] = [before(old, mutant), after(current, mutant)];
    const failsAt = (subject: Subject, places: readonly string[] = [], isOwn: (line: number) => boolean): boolean =>
      [...failedLines(subject, places)].some(isOwn);
    return !failsAt(old, was?.places, isGoneAt) || failsAt(current, is?.places, isEditedAt) || !!is?.crashed.length;
  }
  const widened = ({ current }: Pair, each: Sighting): Sighting => {
    const places = [...(each.after?.places ?? []), ...(after(current, each.mutant)?.places ?? [])];
    return { ...each, after: each.after && { ...each.after, places } };
  };
  return new Map(
    samples
      .filter(([pair, mutants]) => mutants.every((mutant) => keepsUp(pair, mutant)))
      .map(([pair]) => [pair, (sightings.get(pair) ?? []).map((each) => widened(pair, each))]),
  );
}
