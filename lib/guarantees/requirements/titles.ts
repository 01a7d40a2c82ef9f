import { groupBy } from '../../base/collections.ts';
import { wordsIn } from '../../base/text.ts';
import type { Requirement } from '../../records/foreign/requirements.ts';
import type { FoundTest } from './citing-tests.ts';

const FILLERS = new Set(
  `the and for with that this from into not are has have its any all when then given shall must should system test tests
  user users spec src each only does can will`.split(/\s+/),
);

/** The words that tell one text from another, without their endings. */
export const stemsOf = (text: string): Set<string> =>
  new Set(
    wordsIn(text)
      .filter((word) => word.length > 2 && !FILLERS.has(word))
      .map((word) => word.replace(/(?<=...)(ing|ed|es|e|s)$/, '')),
  );

export const sharedStems = (a: ReadonlySet<string>, b: ReadonlySet<string>): string[] =>
  [...a].filter((stem) => b.has(stem));

/** A title without its case, its punctuation, a tag before it and the word with which tests begin. */
export const plainTitle = (title: string): string =>
  wordsIn(title.replace(/^\s*\[[A-Z][A-Z\d-]*\d\]/, ''))
    .join(' ')
    .replace(/^(?:(?:test|it|should|scenario) )+/, '')
    .replaceAll(' ', '');

/** Gives the requirement with a title. Among namesakes, it is the one that the test's path and suites speak of most. */
export function titleFinder(
  requirements: readonly Requirement[],
): (title: string, test: Pick<FoundTest, 'file' | 'titles'>) => Requirement[] {
  const byTitle = groupBy(requirements, (each) => plainTitle(each.title === each.name ? each.name : each.text));
  byTitle.delete('');
  return (title, { file, titles }) => {
    const found = byTitle.get(plainTitle(title)) ?? [];
    if (found.length < 2) return found;
    const around = stemsOf([file, ...titles.slice(0, -1)].join(' '));
    const scores = found.map(
      ({ feature, parent }) => sharedStems(stemsOf(`${feature} ${parent?.name ?? ''}`), around).length,
    );
    return found.filter((_, at) => scores[at] === Math.max(...scores));
  };
}
