import { perObject } from '../../base/collections.ts';
import { distance } from '../nearness.ts';
import type { Attempt } from './attempts.ts';
import type { Lab } from './lab.ts';
import type { Mutant } from './mutants.ts';
import type { Survey, Surveyed } from './survey.ts';
import type { Tally } from './tally.ts';

/** A file with no more tests than this runs whole from the start. */
const FEW_TESTS = 8;
/** Each round tries this many times the files of the one before. */
const GROWTH = 5;

const usable = perObject(({ tests }: Survey) => tests.filter(({ doubt }) => !doubt));

/** The files that reach a mutant, the likeliest to notice it first. */
function filesFor({ surveys }: Lab, mutant: Mutant): Survey[] {
  const ranked = surveys
    .filter((survey) => survey.reaches(mutant) && usable(survey).length > 0)
    .map((survey) => ({
      survey,
      distance: distance(survey.target, mutant.file),
      tests: usable(survey).filter((test) => survey.reaches(mutant, test)).length,
    }));
  return ranked.sort((a, b) => a.distance - b.distance || b.tests - a.tests).map(({ survey }) => survey);
}

/**
 * Gives each mutant to the tests that reach it, until one notices. One test is tried first. After that files run
 * whole, since a test can fail by what an earlier one left behind.
 */
export async function hunt(lab: Lab, mutants: readonly Mutant[], tally: Tally): Promise<void> {
  const isOpen = ({ id }: Mutant): boolean => !tally.noticed.has(id) && !lab.invalid.has(id);
  const files = new Map(mutants.filter(isOpen).map((mutant) => [mutant, filesFor(lab, mutant)]));
  for (const [{ id }, own] of files) if (own.length > 0) tally.reached.add(id);
  const chosen = new Map<Surveyed, number>();

  const firstTries = [...files].flatMap(([mutant, [survey]]): Attempt[] => {
    if (!survey || survey.tests.length <= FEW_TESTS || survey.isDear(mutant)) return [];
    // Spread over the tests, so that many are proved on the way.
    const [test] = usable(survey)
      .filter((each) => each.mark && each.checks > 0 && survey.reaches(mutant, each))
      .sort((a, b) => (chosen.get(a) ?? 0) - (chosen.get(b) ?? 0));
    if (test) chosen.set(test, (chosen.get(test) ?? 0) + 1);
    return test ? [{ survey, mutant, tests: [test] }] : [];
  });
  tally.add(await lab.attempt(firstTries));

  for (let [from, size] = [0, 1]; ; [from, size] = [from + size, size * GROWTH]) {
    const open = [...files].filter(([mutant, own]) => isOpen(mutant) && own.length > from);
    if (open.length === 0) return;
    tally.add(
      await lab.attempt(
        open.flatMap(([mutant, own]) => own.slice(from, from + size).map((survey) => ({ survey, mutant, bail: true }))),
      ),
    );
  }
}
