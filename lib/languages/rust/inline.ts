import { groupBy } from '../../base/collections.ts';
import type { InlineTests, Span } from '../tests.ts';
import { examplesIn, withExamples } from './examples/examples.ts';
import { isForTests } from './syntax/attributes.ts';
import { bodyOf, type Item, testItemsAmong, traitOf } from './syntax/items.ts';
import { lex } from './syntax/tokens.ts';

/** Nothing, for a file that is all tests or cannot be cut up. */
function itemsOf(text: string): readonly Item[] | undefined {
  const { tokens, broken } = lex(text);
  const { attributes, items } = bodyOf(tokens);
  return broken === undefined && !attributes.some(isForTests) ? items : undefined;
}

function testsIn(items: readonly Item[]): Item[] {
  const isTests = testItemsAmong(items);
  return items.flatMap((item) => (isTests(item) ? item : testsIn(item.members)));
}

const keyOf = (item: Item): string => `${item.kind} ${item.kind === 'impl' && traitOf(item)} ${item.name}`;

/** The text of a list of items, from `start` to `end`, with the tests of another version's list in the place of its own. */
function joined(
  text: string,
  { start, end }: Span,
  items: readonly Item[],
  other: string,
  others: readonly Item[],
): string {
  const [isOwnTest, isOthersTest] = [testItemsAmong(items), testItemsAmong(others)];
  const partners = groupBy(
    others.filter((item) => !isOthersTest(item)),
    keyOf,
  );
  const written = (item: Item): string => `${other.slice(item.start, item.end)}\n`;
  const wanted = others.filter(isOthersTest);
  // A macro is known only below its definition, so one that stood above some product code goes first.
  const isEarly = (item: Item): boolean =>
    (item.kind === 'macro_rules' || item.attributes.some(({ name }) => name === 'macro_use')) &&
    others.some((later) => later.start > item.start && !isOthersTest(later));
  let position = items[0]?.start ?? end;
  const doc = /(^[ \t]*\/\/\/.*\n)+[ \t]*$/m;
  const before = (item: Item): string => text.slice(position, item.start);
  let result = text.slice(start, position);
  const lead = doc.exec(result)?.[0] ?? '';
  if (lead && result.endsWith(lead)) [result, position] = [result.slice(0, -lead.length), position - lead.length];
  result += wanted.filter(isEarly).map(written).join('');
  for (const item of items) {
    // The comments above a test go with it, since one that documents nothing does not compile.
    if (!isOwnTest(item)) {
      const { body, members } = item;
      const partner = partners.get(keyOf(item))?.shift()?.members ?? [];
      const inside = body && { start: body.start + 1, end: body.end - 1 };
      result += before(item);
      result +=
        inside && testsIn(members).length + testsIn(partner).length > 0
          ? `${text.slice(item.start, inside.start)}${joined(text, inside, members, other, partner)}}`
          : text.slice(item.start, item.end);
    }
    position = item.end;
  }
  return `${result}${text.slice(position, end)}\n${wanted
    .filter((item) => !isEarly(item))
    .map(written)
    .join('')}`;
}

export const inline: InlineTests = {
  spansOf({ text }) {
    const items = itemsOf(text);
    return items
      ? [...testsIn(items), ...examplesIn(text)].sort((a, b) => a.start - b.start)
      : [{ start: 0, end: text.length }];
  },
  join({ text }, tests) {
    const [items, others] = [itemsOf(text), itemsOf(tests.text)];
    if (!items || !others) return items ? text : tests.text;
    const withItems = joined(text, { start: 0, end: text.length }, items, tests.text, others);
    return withExamples(withItems, examplesIn(tests.text));
  },
  servesOthers: true,
};
