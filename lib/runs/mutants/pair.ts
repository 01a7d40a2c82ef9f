import { linesAt } from '../../syntax/mutation.ts';
import type { Mutant } from './mutants.ts';
import type { Subject } from './strength.ts';
import type { Surveyed } from './survey.ts';

/** A test before and after an edit, each in a lab with the same product code. */
export interface Pair {
  readonly old: Subject;
  readonly current: Subject;
  /** Whether the edit wrote a line of the new test's file, and whether it wrote all of some. */
  isEditedAt(line: number): boolean;
  areAllNew(lines: readonly number[]): boolean;
  /** Whether all that it did to a check is to spell a text anew, as it did where the test feeds that text in. */
  isRespelledAt(line: number): boolean;
  /** Whether the edit took out or rewrote a line of the old test's file. */
  isGoneAt(line: number): boolean;
  /** The places of the checks in other files that it runs, and that the edit rewrote. */
  readonly helperChecks: readonly string[];
  /** The edited lines, if they lie in set-up that other tests may have too, and not in this one. */
  readonly sharedEdit: string | undefined;
  /** That edit keeps every value, and reaches too many files for each of their tests to get mutants. */
  readonly mayGoUntried: boolean;
  /** Reading found each old check in the new test, though its line may be written another way. */
  readonly checksStand: boolean;
  /** Reading found that it pins each value that it did, though it may fetch some another way. */
  readonly pinsAlike: boolean;
  /** The edit took lines out of the test, and wrote none. */
  readonly onlyDeletes: boolean;
  /** Reading found that it differs only by checks that stood twice. */
  readonly dropsRepeats: boolean;
  /** The change touches product code too, so the new test may have been aimed at something new. */
  readonly mayTrade: boolean;
  /** A spec names it, so the promise is this test's own. */
  readonly isNamed: boolean;
  /** The mutants of the functions that the old test's file or titles name, those of the shortest first. */
  readonly titled: readonly Mutant[];
  /** Whether the change brings in a test of the new file. */
  isAdded(test: Surveyed): boolean;
}

export const idsAround = ({ survey, test }: Subject): Set<string> => new Set(survey.around(test).map(({ id }) => id));

export const keepsChecks = ({ old: { test, survey }, isGoneAt }: Pair): boolean =>
  test.places.length > 0 && !test.places.some((place) => linesAt(place, survey.target.file).some(isGoneAt));

export const runsEveryCheck = ({ old, current }: Pair): boolean =>
  current.test.checks >= old.test.checks && current.test.idleChecks <= old.test.idleChecks;

/** Whether the new version runs all the checks and all the code that the old one did. */
export function runsAsMuch(pair: Pair): boolean {
  const still = idsAround(pair.current);
  return runsEveryCheck(pair) && keepsChecks(pair) && [...idsAround(pair.old)].every((id) => still.has(id));
}

/** Whether only its set-up was edited, and only by added lines that take it off none of its paths. */
export const gainsSetUp = (pair: Pair): boolean =>
  pair.sharedEdit !== undefined && !/^-/m.test(pair.sharedEdit) && runsAsMuch(pair);
