import { memoize, perObject } from '../../base/collections.ts';
import type { Mutant } from './mutants.ts';
import { distance } from './nearness.ts';
import type { Survey, Surveyed } from './survey.ts';

const crowdOf = perObject((survey: Survey) =>
  memoize(
    (mutant: Mutant) =>
      survey.tests.filter((test) => test.mark && survey.reaches(mutant, test)).length || survey.tests.length,
  ),
);

/**
 * The mutants that a test may notice, those that say most about it first: in the code that its file is about, and
 * there in what the fewest of its neighbours run.
 */
export function mostTelling(survey: Survey, test: Surveyed): Mutant[] {
  const far = memoize((file: string) => Math.max(1, distance(survey.target, file)));
  const ranked = survey.around(test).map((mutant) => {
    const rank = far(mutant.file) * 1e6 + crowdOf(survey)(mutant) + (survey.reaches(mutant, test) ? 0 : 0.5);
    return { mutant, rank: rank + (mutant.isWritten ? 1e5 : 0) };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ mutant }) => mutant);
}
