import { spliced } from '../../../syntax/splices.ts';
import type { Span } from '../../tests.ts';
import { type Attribute, applied, evaluate, isForTests, makesTest, underTest } from '../syntax/attributes.ts';
import { bodyOf, type Item } from '../syntax/items.ts';
import { lex, spell, split, stringIn, type Token } from '../syntax/tokens.ts';
import { type Block, blocksIn } from './blocks.ts';
import { type DocLine, docLinesIn } from './comments.ts';
import { BLOCK_SIGN } from './sign.ts';

/** A doc test. Those of one item share a title, so that their order is free. */
export interface Example extends Block {
  readonly title: string;
  /** The `cfg`s on its item and around it that may keep rustdoc from seeing it. */
  readonly conditions: readonly string[];
}

interface Owner {
  readonly path: readonly string[];
  readonly conditions: readonly string[];
}

export const titleOf = (item: string): string => `doc test of ${item || 'the file'}`;

export const underRustdoc = (option: string): boolean | undefined =>
  option === 'test' ? false : /^doc(test)?$/.test(option) || underTest(option);

/** Names the modules that carry the examples of another version. Each holds the title of its example. */
const CARRIER = 'troth_example_';

/** The stretches of a span that lie between its attributes. */
const gapsIn = ({ start, end }: Span, attributes: readonly Attribute[]): Span[] => {
  const own = attributes.filter((each) => each.start >= start && each.end <= end);
  return [{ end: start }, ...own].map((each, at) => ({ start: each.end, end: own[at]?.start ?? end }));
};

/** The fields or the variants in a group, each as an item. */
const fieldsIn = (tokens: readonly Token[]): Item[] =>
  split(tokens, ',').flatMap((field) =>
    bodyOf(field)
      .items.slice(0, 1)
      .map((item) => ({ ...item, kind: 'enum', name: item.tokens[0]?.text ?? '', end: field.at(-1)?.end as number })),
  );

/** The examples in the doc comments of a file, in order. Those in macros and in the bodies of functions are not found. */
export function examplesIn(text: string, tokens: readonly Token[] = lex(text).tokens): Example[] {
  if (!BLOCK_SIGN.test(text)) return [];
  const found: Example[] = [];
  const docsIn = (span: Span, attributes: readonly Attribute[], isInner: boolean): DocLine[] =>
    gapsIn(span, attributes).flatMap((gap) => docLinesIn(text, gap, isInner));

  /** `inside` is where its members stand. */
  function read(
    around: Owner,
    attributes: readonly Attribute[],
    outer: readonly DocLine[],
    members: readonly Item[],
    inside?: Span,
    title = titleOf(around.path.join('::')),
  ): void {
    if (attributes.some((each) => isForTests(each) || makesTest(each))) return;
    const all = attributes.flatMap(applied);
    const cfgs = all.filter(({ name }) => name === 'cfg').map(({ args }) => args);
    if (cfgs.some((each) => evaluate(each, underRustdoc) === false)) return;
    const conditions = [...around.conditions, ...cfgs.filter((each) => !evaluate(each, underRustdoc)).map(spell)];
    const inner = inside ? docsIn({ ...inside, end: members[0]?.start ?? inside.end }, attributes, true) : [];
    // Where an attribute supplies a fence, those in the comments do not pair up.
    if (!all.some(({ name, args }) => name === 'doc' && /^\s*(```|~~~)/.test(stringIn(args[0]?.text) ?? '')))
      for (const block of [outer, inner].flatMap(blocksIn)) found.push({ ...block, title, conditions });
    let start = inside?.start ?? 0;
    for (const item of members) {
      const { kind, name, body } = item;
      const docs = docsIn(
        { start, end: item.tokens[0]?.start ?? item.end },
        [...attributes, ...item.attributes],
        false,
      );
      const hasFields = /^(struct|enum|union)$/.test(kind);
      const within = body && (hasFields || /^(mod|impl|trait)$/.test(kind)) ? body : undefined;
      if (kind !== 'call')
        read(
          { path: [...around.path, name], conditions },
          item.attributes,
          docs,
          hasFields ? fieldsIn(body?.inner ?? []) : item.members,
          within && { start: within.start + 1, end: within.end - 1 },
          name.startsWith(CARRIER) ? stringIn(item.members[0]?.tokens.at(-2)?.text) : undefined,
        );
      start = item.end;
    }
  }

  const { attributes, items } = bodyOf(tokens);
  read({ path: [], conditions: [] }, attributes, [], items, { start: 0, end: text.length });
  return found;
}

/**
 * A text with other examples in the place of its own. Each is a program by itself, so they go at the end, where it does
 * not matter whether their items are still there. A word stays for each that is taken out, for `deny(missing_docs)`.
 */
export function withExamples(text: string, examples: readonly Example[]): string {
  const cuts = examplesIn(text).map(({ start, end, mark }) => ({ start, end, put: `${mark} Example.` }));
  const carriers = examples.map(({ title, conditions, lines }, at) =>
    [
      '',
      ...lines.map((line) => `/// ${line}`),
      `#[cfg(all(${['doctest', ...conditions].join(', ')}))]`,
      `mod ${CARRIER}${at} { const _: &str = ${JSON.stringify(title)}; }\n`,
    ].join('\n'),
  );
  return spliced(text, cuts) + carriers.join('');
}
