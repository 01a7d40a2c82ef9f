import { TrothError } from '../base/errors.ts';

/** Words that say that a test was changed, or that it had to be, and never why. */
const EMPTY_WORDS = new Set(
  `a an the this that these those it its is are was were be been to so of for in on and or as now again just only some all
  i we my our have has had do did not no because since with new old up
  test tests testing spec specs suite case cases check checks assertion assertions expectation expectations code
  fix fixes fixed fixing update updates updated updating change changes changed changing adjust adjusted edit edited
  make makes made making get got keep match matches tweak tweaked remove removed delete deleted skip skipped
  pass passes passing passed fail fails failing failed broken broke red green work works working ci build commit hook gate troth
  need needs needed required necessary intended intentional expected deliberate ok okay fine yes done minor small quick
  reason reasons rationale why here wip todo tbd misc stuff things na none foo bar baz asdf xxx blah lorem ipsum`.split(
    /\s+/,
  ),
);

/** Whether a text could tell a reviewer why a promise changes. That it does is for the reviewer to judge. */
export function saysWhy(rationale: string): boolean {
  const segments = [...new Intl.Segmenter('en', { granularity: 'word' }).segment(rationale.toLowerCase())];
  const words = segments.filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
  const tells = (word: string): boolean => !EMPTY_WORDS.has(word) && !/^([a-z])\1*$/.test(word);
  return words.length > 1 && words.some(tells);
}

export const ASK_WHY = 'Say what is now true of the product, as in "Refunds no longer have a deadline".';

export function requireRationale(rationale: string): void {
  if (!saysWhy(rationale)) throw new TrothError('--rationale must say why the guarantee changes', ASK_WHY);
}
