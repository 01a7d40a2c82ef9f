import { memoize } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import { holds, type Meaning, partsIn, steps } from '../syntax/meaning.ts';
import type { Unit } from '../syntax/outline.ts';
import { linesOf } from './compare.ts';
import type { Listed } from './listing.ts';
import { nameFinder } from './names.ts';
import type { Bodies } from './pairing.ts';
import type { Node } from './part.ts';
import { meaningFinder } from './reading/meanings.ts';
import type { TestCode } from './test-code.ts';

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? [];

const literalsIn = (whole: Meaning): string[] =>
  partsIn(whole, ({ kind }) => kind === 'literal').map(({ label }) => label);

/** A table may hold as a number or a flag what a test had as a text. */
const unquoted = (label: string): string => label.replace(/^"/, '');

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
  const names = nameFinder(code);
  const textOf = (node: Node): string =>
    linesOf(code.snapshot, [{ what: 'its test', file: node.file, ...(node.unit as Unit) }])
      .join('\n')
      .replace(node.unit?.title ?? '', '');
  // A test in a helper is listed once for each call, and has one body.
  const perBody = <T>(read: (node: Node) => T): ((test: Listed) => T) => {
    const known = memoize(read);
    return ({ node }) => known(node);
  };
  return {
    keyOf: perBody((node) => {
      const meaning = meaningOf(node);
      return digest(meaning ? spell(meaning) : textOf(node));
    }),
    valuesOf: perBody((node) => {
      const meaning = meaningOf(node);
      // A meaning has words of its own, such as the "status" that `.expect(200)` asks for.
      const isWritten = (label: string): boolean => !/^"[a-z]+$/.test(label) || textOf(node).includes(label.slice(1));
      return meaning && new Set(literalsIn(meaning).filter(isWritten).map(unquoted));
    }),
    hasRows: perBody((node) => !!node.unit?.body?.rows.length || holds(meaningOf(node) ?? steps([]), 'rows')),
    loopValuesOf: perBody((node) => {
      const repeats = (suite: Node): boolean => {
        const head = suite.unit?.title === undefined ? undefined : meaningOf(suite);
        return suite.unit?.title === undefined || (!!head && holds(head, 'rows'));
      };
      const loops = names.suitesOf(node).filter((each) => each.unit?.role === 'suite' && repeats(each));
      const lists = loops.flatMap(
        (loop) => loop.unit?.uses?.flatMap((name) => names.declarationsOf(name.split('.')[0] as string, loop)) ?? [],
      );
      return [...loops, ...lists]
        .flatMap((each) => meaningOf(each) ?? [])
        .flatMap(literalsIn)
        .map(unquoted);
    }),
    phrasesOf: perBody((node) => {
      // An example is titled by what it shows, so the two are renamed together.
      const own = node.unit?.standsAlone ? wordsIn(node.unit.title ?? '') : [];
      const words = wordsIn(textOf(node)).map((word) => (own.includes(word) ? '' : word));
      return new Set(words.map((word, at) => `${words[at - 1]} ${word}`));
    }),
  };
}
