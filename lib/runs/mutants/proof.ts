import { fileAt, linesAt } from '../../syntax/mutation.ts';
import { keepsChecks, type Pair } from './pair.ts';
import type { Subject } from './strength.ts';

// A test's other checks may notice all that an emptied one did, so each edited check has to show that it can fail.

/** The lines of a test's file at which checks failed. A runner may name only the line in a helper, and not its call. */
export function failedLines({ survey, test }: Subject, failed: readonly string[]): Set<number> {
  const linesOf = (place: string): number[] => linesAt(place, survey.target.file);
  const failing = new Set(failed.flatMap(linesOf));
  for (const [inner, outer, other] of test.relays.toReversed())
    if (outer && !other && linesOf(inner).some((line) => failing.has(line)))
      for (const line of linesOf(outer)) failing.add(line);
  return failing;
}

/** The first line of an edited check that never failed. One that only joins the old checks takes nothing away. */
export function unprovedLine(pair: Pair, failed: readonly string[]): number | undefined {
  const { test, survey } = pair.current;
  const failing = failedLines(pair.current, failed);
  const isRewritten = (line: number): boolean => pair.isEditedAt(line) && !pair.isRespelledAt(line);
  const joins = (lines: readonly number[]): boolean => keepsChecks(pair) && pair.areAllNew(lines);
  return test.places
    .map((place) => linesAt(place, survey.target.file))
    .find((lines) => lines.some(isRewritten) && !joins(lines) && !lines.some((line) => failing.has(line)))?.[0];
}

function overlap(place: string, other: string): boolean {
  const lines = linesAt(other, fileAt(place));
  return linesAt(place, fileAt(place)).some((line) => lines.includes(line));
}

/**
 * The first rewritten check in another file that failed in none of the tests which use it. A runner that names no line
 * of that file names the helper's call instead.
 */
export function unprovedHelper(pair: Pair, pairs: readonly Pair[], failed: readonly string[]): string | undefined {
  const callsOf = (place: string): string[] =>
    pairs.flatMap(({ current }) => current.test.relays.flatMap(([inner, ...outer]) => (inner === place ? outer : [])));
  return pair.helperChecks.find((place) => {
    const isNamed = failed.some((each) => fileAt(each) === fileAt(place));
    return !(isNamed ? [place] : callsOf(place)).some((each) => failed.some((other) => overlap(each, other)));
  });
}
