import { allOf } from '../../base/collections.ts';
import { linesAt } from '../../syntax/mutation.ts';
import { failsCheck, type Sighting } from './judgment.ts';
import type { Lab } from './lab.ts';
import type { Mutant } from './mutants.ts';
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

/**
 * The same sightings, with the checks that fail behind others. These count only if the edited checks fail for every
 * mutant that those did which they replace.
 */
export async function withShadowedChecks(
  labs: Readonly<Record<'old' | 'current', Lab>>,
  sightings: ReadonlyMap<Pair, readonly Sighting[]>,
): Promise<Map<Pair, Sighting[]>> {
  const samples = [...sightings].map(([pair, seen]) => {
    const failing = seen.filter(({ after }) => failsCheck(after, pair.current) && !after?.end);
    return [
      pair,
      spread(
        failing.map(({ mutant }) => mutant),
        MOST_MUTANTS,
      ),
    ] as const;
  });
  const goOn = (side: 'old' | 'current') =>
    tryOn(labs[side], new Map(samples.map(([pair, mutants]) => [pair[side], mutants])), outermostChecks);
  const [before, after] = await allOf([goOn('old'), goOn('current')]);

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
