import { digest } from '../../../base/digest.ts';
import { lineFinder } from '../../../base/line-ends.ts';
import { unlessEmpty, unreadableOutline } from '../../../syntax/content.ts';
import type { Outline, TestBody, TreeReader, Unit } from '../../../syntax/outline.ts';
import { rewrite, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import { qualify } from '../../tree-sitter/facts.ts';
import { examplesIn } from '../examples/examples.ts';
import { unitOf } from '../examples/unit.ts';
import { type Attribute, applied, conditionsIn, isForTests, isInert } from '../syntax/attributes.ts';
import {
  bodyOf,
  DECLARING_MACRO,
  type Item,
  isOfTestType,
  isTest,
  namesOf,
  showsTest,
  standInsAmong,
  testItemsAmong,
  traitOf,
  usesIn,
} from '../syntax/items.ts';
import { isWord, lex, listsIn, spell, type Token, wordOf } from '../syntax/tokens.ts';
import { contentOf } from './content.ts';
import { testsMadeBy } from './made-tests.ts';
import type { Traits } from './traits.ts';

type Draft = Omit<Unit, 'line' | 'endLine' | 'scope'> & Traits;

interface Around {
  /** The index of its suite, and the inline modules as a scope. */
  readonly suite: number;
  readonly scope: string;
  readonly isTests: boolean;
}

/** Code that compiled without one of these may do something else with it. */
const IMPLICIT_TRAIT = /^(Drop|Deref(Mut)?|Partial(Eq|Ord)|Ord|Hash|Termination)$/;
/** Options that a build script may set, so that an edit to the product can leave a test out. */
const isCustom = (condition: string): boolean =>
  listsIn(lex(condition).tokens)
    .flat()
    .some(
      (token) =>
        isWord(token) &&
        !/^(all|any|not|test|feature|unix|windows|debug_assertions|miri|panic|target_\w+)$/.test(token.text),
    );

const heeded = (attributes: readonly Attribute[]): Token[] =>
  attributes
    .filter((each) => !isInert(each))
    .flatMap(({ name, args, start, end }) => [
      { text: `#${name}`, start, end },
      { text: '[', start, end, inner: args },
    ]);

function listingOf(attributes: readonly Attribute[]): Pick<Draft, 'conditions' | 'mayBeSkipped'> {
  const conditions = conditionsIn(attributes);
  const isIgnored = attributes.flatMap(applied).some(({ name }) => name === 'ignore');
  return {
    conditions: unlessEmpty(conditions),
    mayBeSkipped: isIgnored || (conditions.length > 0 && !conditions.some(isCustom)) || undefined,
  };
}

/** rstest hands a function the fixture that each of its parameters is named for. */
function fixturesOf({ attributes, tokens }: Item): string[] {
  if (!attributes.some(({ name }) => /(^|::)(rstest|fixture)$/.test(name))) return [];
  const list = tokens.find(({ text }) => text === '(')?.inner ?? [];
  return list.flatMap((token, at) =>
    list[at + 1]?.text === ':' && list[at - 1]?.text !== '[' ? wordOf(token).replace(/^_/, '') : [],
  );
}

export function outlineText(text: string, isTestOnly: boolean): Outline {
  const { tokens, broken } = lex(text);
  const lineAt = lineFinder(text);
  if (broken !== undefined) return unreadableOutline(text, `line ${lineAt(broken)}: it does not parse`);
  const [file, units, macros] = [bodyOf(tokens), [] as Unit[], new Map<string, Item>()];
  const standIns = standInsAmong(file.items);
  const add = (
    span: { start: number; end: number },
    { suite }: Around,
    draft: Draft,
    lastLineAt = span.end - 1,
  ): number =>
    units.push({
      ...draft,
      scope: suite,
      start: span.start,
      end: span.end,
      line: lineAt(span.start),
      endLine: lineAt(Math.max(lastLineAt, 0)),
    }) - 1;
  const read = (item: Item, { scope }: Around, more: readonly Token[] = []) =>
    contentOf(text, [...more, ...heeded(item.attributes), ...item.tokens], scope, fixturesOf(item));

  function bodyIn(own: readonly Token[], attributes: readonly Attribute[]): TestBody {
    const checks = listsIn(own).flatMap((list) =>
      list.filter(
        ({ text: word }, at) =>
          (/assert|^panic$/.test(word) && /^[!(]$/.test(list[at + 1]?.text ?? '')) ||
          (/^(unwrap|expect)(_err)?$/.test(word) && list[at - 1]?.text === '.'),
      ),
    );
    const pieces = (all: readonly { start: number }[]) =>
      all.map(({ start }) => ({ line: lineAt(start) })).sort((a, b) => a.line - b.line);
    const named = (pattern: RegExp): Attribute[] => attributes.filter(({ name }) => pattern.test(name));
    return {
      checks: pieces([...checks, ...named(/^should_panic$/)]),
      rows: pieces(named(/^case\b|test_case$/)),
      subtests: [],
    };
  }

  function addMadeTests(call: Item, around: Around): void {
    const name = call.tokens.slice(0, call.tokens.indexOf(call.body as Token));
    const shared = heeded([...call.attributes, ...bodyOf(call.body?.inner ?? []).attributes]);
    for (const { title, tokens: own, span, written } of testsMadeBy(call, macros.get(call.name))) {
      const content = contentOf(text, [...shared, ...name, { text: '(', start: 0, end: 0, inner: own }], around.scope);
      const attributes = [...call.attributes, ...(written?.attributes ?? [])];
      const within = span && call.start;
      add(span ?? call, around, {
        role: 'test',
        title,
        ...content,
        ...listingOf(attributes),
        mayBeSkipped: true,
        calls: [`${call.name}!`],
        within,
        body: bodyIn(own, attributes),
      });
    }
  }

  /** Each method is a unit, so that one can be added. The first words of its `impl` are a part of it. */
  function addMethods(item: Item, members: readonly Item[], around: Around, goesWithType = false): void {
    const header = [...heeded(item.attributes), ...item.tokens.slice(0, -1)];
    for (const member of members) {
      const names = [`.${member.name}`];
      add(member, around, {
        role: 'declaration',
        ...read(member, around, header),
        declares: names,
        within: item.start,
        ...(goesWithType ? { amends: item.name, isInert: true } : { exports: names }),
      });
    }
  }

  function addItem(item: Item, around: Around, siblings: readonly Item[]): void {
    const { kind, name, attributes } = item;
    const isMain = isTestOnly && around.scope === '' && kind === 'fn' && name === 'main' && !showsTest(tokens);
    const trait = kind === 'impl' ? traitOf(item) : undefined;
    if (standIns.includes(item)) {
      const names = namesOf(item);
      // What an import of it stands for is used as the product's own name is.
      const tokens = kind === 'use' ? [...heeded(attributes), ...item.tokens.slice(1)] : undefined;
      const content = tokens ? contentOf(text, tokens, around.scope) : read(item, around);
      add(item, around, { role: 'effect', ...content, declares: names, exports: names });
    } else if (kind === 'use' || kind === 'crate')
      // Where a name leads is a part of the code that uses it. These units let the replay cut out what nothing uses.
      for (const use of usesIn(item).filter((each) => each.name !== '*' && each.name !== '_'))
        add(item, around, { role: 'import', digest: digest(use.path.join()), uses: [use.name], declares: [use.name] });
    else if (isTest(item) || isMain)
      add(item, around, {
        role: 'test',
        title: name,
        ...read(item, around),
        ...listingOf(attributes),
        exports: [qualify(around.scope, name)],
        body: bodyIn(item.tokens, attributes),
      });
    else if (kind === 'call' && !DECLARING_MACRO.test(name)) addMadeTests(item, around);
    else if (kind === 'impl' && !trait) addMethods(item, item.members, around, isOfTestType(item, siblings));
    else if (trait) {
      const names = {
        declares: [`impl ${trait} for ${name}`],
        exports: [`impl ${name}`, ...item.members.map((each) => `.${each.name}`)],
      };
      add(item, around, {
        role: 'effect',
        ...read(item, around),
        ...names,
        amends: name,
        isInert: !IMPLICIT_TRAIT.test(trait) || undefined,
      });
    } else {
      const names = namesOf(item);
      const exports = [
        ...names.map((each) => qualify(around.scope, each)),
        ...item.members.map((each) => `.${each.name}`),
      ];
      const isEffect =
        attributes.some((each) => /(^|::)([cd]tor|global_allocator)$/.test(each.name)) ||
        (kind === 'call' && names.length === 0);
      add(item, around, { role: isEffect ? 'effect' : 'declaration', ...read(item, around), declares: names, exports });
    }
  }

  function addSuite(
    span: { start: number; end: number },
    around: Around,
    attributes: readonly Attribute[],
    title?: string,
    lastLineAt?: number,
  ): number {
    const content = { digest: digest(spell(heeded(attributes))), uses: [] };
    return add(span, around, { role: 'suite', title, ...content, ...listingOf(attributes) }, lastLineAt);
  }

  function addAll(items: readonly Item[], around: Around): void {
    const own = around.isTests ? items : items.filter(testItemsAmong(items));
    for (const item of items) {
      const { kind, name, body, members, attributes } = item;
      const isTests = around.isTests || own.includes(item);
      if (kind === 'macro_rules') macros.set(name, item);
      if (kind === 'mod') {
        if (!body || !(isTests || showsTest([body]) || /\btest\b/.test(text.slice(body.start, body.end)))) continue;
        const suite = addSuite(
          item,
          around,
          attributes,
          name,
          Math.max(body.start, ...attributes.map(({ end }) => end - 1)),
        );
        // A plain `mod tests` lacks only its `cfg`.
        addAll(members, {
          suite,
          scope: qualify(around.scope, name),
          isTests: isTests || (/^tests?$/.test(name) && !item.isPublic),
        });
      } else if (isTests) addItem(item, around, own);
      else if (kind === 'impl')
        addMethods(
          item,
          members.filter((member) => member.attributes.some(isForTests)),
          around,
        );
    }
  }

  const top = { suite: -1, scope: '', isTests: isTestOnly || file.attributes.some(isForTests) };
  const own = file.attributes.filter((each) => conditionsIn([each]).length > 0);
  const header = { start: own[0]?.start ?? 0, end: own.at(-1)?.end ?? 0 };
  addAll(file.items, { ...top, suite: own.length > 0 ? addSuite(header, top, own) : -1 });
  for (const example of top.isTests ? [] : examplesIn(text, tokens))
    add(example, top, unitOf(example, lineAt(example.start)));
  return { units, digest: digest(spell(tokens)) };
}

const canonical = ({ root }: SyntaxTree): SyntaxNode =>
  rewrite(root, (node) => (/^(line|block)_comment$/.test(node.type) ? undefined : node)) as SyntaxNode;

/**
 * Titles are the inline modules around a test, and its function. Items are told apart by their tokens, and only one
 * that was edited goes to the parser. Its meaning then says where each name is seen.
 */
export const reader: TreeReader = {
  grammar: 'rust',
  canonical,
  bindings: () => [],
  outline: ({ text }) => outlineText(text, false),
  outlineText,
};
