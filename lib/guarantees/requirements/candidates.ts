import type { Requirement } from '../../records/foreign/requirements.ts';
import type { FoundTest } from './citing-tests.ts';
import { sharedStems, stemsOf } from './titles.ts';

export interface Candidate {
  readonly test: string;
  /** From 0 to 1: how alike the words of the two are, with rare words counting most. */
  readonly score: number;
}

const MAX_CANDIDATES = 5;
/** What a word counts for when it is only in the path, a suite, or the steps of a scenario. */
const ASIDE = 0.4;

/** Gives the tests whose titles are most like a requirement. These are for a person to choose from, and link nothing. */
export function candidateFinder(tests: readonly FoundTest[]): (requirement: Requirement) => Candidate[] {
  const uses = new Map<string, number>();
  const wordsOf = (main: string, rest: string) => ({ main: stemsOf(main), all: stemsOf(`${main} ${rest}`) });
  const read = tests.map(({ locator, titles }) => ({ locator, words: wordsOf(titles.at(-1) ?? '', locator) }));
  for (const { words } of read) for (const stem of words.all) uses.set(stem, (uses.get(stem) ?? 0) + 1);
  type Words = ReturnType<typeof wordsOf>;
  const weigh = ({ main }: Words, stem: string): number =>
    Math.log(1 + tests.length / (uses.get(stem) ?? 1)) * (main.has(stem) ? 1 : ASIDE);
  const product = (a: Words, b: Words): number =>
    sharedStems(a.all, b.all).reduce((sum, stem) => sum + weigh(a, stem) * weigh(b, stem), 0);
  const sizes = read.map(({ words }) => product(words, words));
  return ({ title, text, feature, parent }) => {
    const own = wordsOf(title, `${text} ${feature} ${parent?.name ?? ''}`);
    const size = product(own, own);
    return read
      .map(({ locator, words }, at) => ({
        test: locator,
        score: product(words, own) / Math.sqrt(size * (sizes[at] ?? 0)),
      }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_CANDIDATES)
      .map(({ test, score }) => ({ test, score: Math.round(score * 100) / 100 }));
  };
}
