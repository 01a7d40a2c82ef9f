import { fileAt, linesAt } from '../../syntax/mutation.ts';
import { type Pair, runsEveryCheck } from './pair.ts';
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

const linesOfChecks = ({ test, survey }: Subject): number[][] =>
  test.places.map((place) => linesAt(place, survey.target.file));

/**
 * The first line of an edited check that never failed. One that is new takes nothing away, if for each old check that
 * is gone another has failed.
 */
export function unprovedLine(pair: Pair, failed: readonly string[]): number | undefined {
  const failing = failedLines(pair.current, failed);
  const isRewritten = (line: number): boolean => pair.isEditedAt(line) && !pair.isRespelledAt(line);
  const edited = linesOfChecks(pair.current).filter((lines) => lines.some(isRewritten));
  const unproved = edited.filter((lines) => !lines.some((line) => failing.has(line)));
  const gone = linesOfChecks(pair.old).filter((lines) => lines.some(pair.isGoneAt));
  const areReplaced = pair.old.test.places.length > 0 && edited.length - unproved.length >= gone.length;
  return unproved.find((lines) => !(areReplaced && pair.areAllNew(lines)))?.[0];
}

/** Whether every edited check is in the test's own text, where it pins the value that its forerunner did. */
export function onlyReroutes(pair: Pair): boolean {
  const { line: first = 0, endLine: last = 0 } = pair.current.test;
  const edited = linesOfChecks(pair.current).flat().filter(pair.isEditedAt);
  return pair.pinsAlike && runsEveryCheck(pair) && edited.every((line) => line >= first && line <= last);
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
