import { groupBy, memoize, perObject } from '../../base/collections.ts';
import { wordsIn } from '../../base/text.ts';
import type { FunctionTable } from '../../syntax/functions.ts';
import { distance } from '../nearness.ts';
import type { Mutant } from './mutants.ts';
import type { Survey, Surveyed } from './survey.ts';

const crowdOf = perObject((survey: Survey) =>
  memoize((mutant: Mutant) => survey.tests.filter((test) => test.mark && survey.reaches(mutant, test)).length),
);

/** Spreads mutants that rank alike over their files, the same way everywhere. */
const scatter = ({ ordinal }: Mutant): number => (ordinal * 0.618_033_988_75) % 1;

/**
 * The mutants that a test may notice, those that say most about it first: in the code that its file is about, and
 * there in what the fewest of its neighbours run.
 */
export function mostTelling(survey: Survey, test: Surveyed): Mutant[] {
  const far = memoize((file: string) => distance(survey.target, file));
  const ranked = survey.around(test).map((mutant) => {
    const isReached = survey.reaches(mutant, test);
    const crowd = (crowdOf(survey)(mutant) || (isReached && test.mark ? 1 : survey.tests.length)) + Number(!isReached);
    // Code that only a few tests run is what those are about, wherever it lies.
    const isOwn = crowd <= 3 && survey.tests.length > 6;
    return { mutant, rank: (isOwn ? 0 : far(mutant.file)) * 1e6 + crowd + scatter(mutant) };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ mutant }) => mutant);
}

/** Each word stands between blanks, so that only whole words are found. */
const spaced = (text: string): string => ` ${wordsIn(text).join(' ')} `;

/** The mutants that a test may notice in the functions that its locator names, those of the shortest function first. */
export function titledBy(survey: Survey, test: Surveyed, tables: ReadonlyMap<string, FunctionTable>): Mutant[] {
  const [title, reached] = [spaced(test.locator), groupBy(survey.around(test), ({ file }) => file)];
  const functions = [...reached].flatMap(([file, mutants]) =>
    (tables.get(file)?.functions ?? [])
      .filter(({ name, isNamed }) => isNamed && title.includes(spaced(name.split('.').at(-1) as string)))
      .map(({ lines: [first, last] }) => mutants.filter(({ line }) => line >= first && line <= last)),
  );
  return [...new Set(functions.sort((a, b) => a.length - b.length).flat())];
}
