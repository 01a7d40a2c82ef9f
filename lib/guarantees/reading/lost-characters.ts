import { type Meaning, partsIn } from '../../syntax/meaning.ts';
import type { Explained, Inquiry } from './inquiry.ts';

// Code seldom has a branch for such characters, and fails on them all the same. So no mutant shows that they are gone.

const HARD: readonly (readonly [RegExp, string])[] = [
  [/[^\0-\x7f]|\\x[89a-f]|\\u\{?0*([89a-f][\da-f]|[1-9a-f][\da-f]{2})/i, 'a character beyond ASCII'],
  [/\0|\\x00/, 'a NUL'],
  [/\r|\\r/, 'a carriage return'],
];

/** Says so if a test loses the last of its texts with a kind of character that code often gets wrong. */
export function judgeLostCharacters({ removed, added, heirs, oldMeaning, newMeaning }: Inquiry): Explained[] {
  const has = (pattern: RegExp, whole: Meaning | undefined, enters?: (part: Meaning) => boolean): boolean =>
    !!whole &&
    partsIn(whole, ({ kind, label }) => /^(literal|named)$/.test(kind) && pattern.test(label), enters).length > 0;
  const alwaysRuns = ({ kind }: Meaning): boolean => kind !== 'branch';
  // The text may have moved into a file of data.
  if (added.some(({ node }) => !node?.unit)) return [];
  return HARD.flatMap(([pattern, what]) => {
    const old = removed.find((part) => part.what === 'its test' && has(pattern, oldMeaning(part.node), alwaysRuns));
    const isLost = old && !added.some((part) => has(pattern, newMeaning(part.node)));
    return isLost
      ? { verdict: 'weaker', evidence: `it no longer tries a text with ${what}`, old, current: heirs.get(old) }
      : [];
  });
}
