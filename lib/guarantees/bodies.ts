import { memoize } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import { type Meaning, partsIn } from '../syntax/meaning.ts';
import { linesOf } from './compare.ts';
import type { Listed } from './listing.ts';
import type { Bodies } from './pairing.ts';
import { meaningFinder } from './reading/meanings.ts';
import type { TestCode } from './test-code.ts';

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? [];

function spell(whole: Meaning): string {
  const locals = new Map<unknown, number>();
  const spellPart = ({ kind, label, parts, binding }: Meaning): string => {
    if (binding && !locals.has(binding)) locals.set(binding, locals.size);
    return `${kind} ${JSON.stringify(binding ? locals.get(binding) : label)}(${parts.map(spellPart).join()})`;
  };
  return spellPart(whole);
}

/** Reads the bodies of one snapshot's tests. A file is parsed when one of its tests is first asked about. */
export async function bodyReader(code: TestCode, tests: readonly Listed[]): Promise<Bodies> {
  const meaningOf = await meaningFinder(code, [...new Set(tests.map(({ node }) => node.file))]);
  const textOf = ({ node, unit }: Listed): string =>
    linesOf(code.snapshot, [{ what: 'its test', file: node.file, ...unit }])
      .join('\n')
      .replace(unit.title ?? '', '');
  return {
    keyOf: memoize((test: Listed) => {
      const meaning = meaningOf(test.node);
      return digest(meaning ? spell(meaning) : textOf(test));
    }),
    valuesOf: memoize((test: Listed) => {
      const meaning = meaningOf(test.node);
      return meaning && new Set(partsIn(meaning, ({ kind }) => kind === 'literal').map(({ label }) => label));
    }),
    phrasesOf: memoize((test: Listed) => {
      // An example is titled by what it shows, so the two are renamed together.
      const own = test.unit.standsAlone ? wordsIn(test.unit.title ?? '') : [];
      const words = wordsIn(textOf(test)).map((word) => (own.includes(word) ? '' : word));
      return new Set(words.map((word, at) => `${words[at - 1]} ${word}`));
    }),
  };
}
