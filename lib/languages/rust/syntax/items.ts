import { type Attribute, attributeOf, evaluate, isForTests, makesTest } from './attributes.ts';
import { isWord, listsIn, spell, split, type Token, wordOf } from './tokens.ts';

export interface Item {
  /** Its keyword, such as `fn` or `macro_rules`. A macro that is called is a `call`, and anything unknown is `other`. */
  readonly kind: string;
  /** For an `impl`, the name of its type. */
  readonly name: string;
  /** Those before it, and those at the top of its body. */
  readonly attributes: readonly Attribute[];
  /** It starts at its first attribute. Its tokens start after the last, and after any `pub`. */
  readonly start: number;
  readonly end: number;
  readonly tokens: readonly Token[];
  readonly isPublic: boolean;
  /** The group that it ends with, and for a module, an `impl` or a trait the items in that. */
  readonly body: Token | undefined;
  readonly members: readonly Item[];
}

export interface Body {
  readonly attributes: readonly Attribute[];
  readonly items: readonly Item[];
}

const KEYWORD = /^(fn|mod|impl|trait|struct|enum|union|use|const|static|type|crate|macro_rules)$/;
const QUALIFIER = /^(async|unsafe|safe|default|auto|extern|ref|".*")$/;
const ENDS_IN_SEMICOLON = /^(use|const|static|type|crate)$/;

/** What follows `impl`, with nothing that stands between `<` and `>`. */
function headerOf(tokens: readonly Token[]): Token[] {
  let depth = 0;
  const outer = tokens.filter(({ text }) => {
    depth += Number(text === '<') - Number(text === '>');
    return depth === 0 && text !== '>';
  });
  return outer.slice(
    0,
    outer.findIndex(({ text }) => text === 'where' || text === '{'),
  );
}

/** The trait of an `impl`, if it has one. */
export function traitOf({ tokens }: Item): string | undefined {
  const [before, after] = split(headerOf(tokens), 'for');
  return after && wordOf(before?.findLast(isWord));
}

function itemAt(all: readonly Token[], from: number, attributes: Attribute[]): [Item, next: number] {
  const isPublic = all[from]?.text === 'pub';
  const first = isPublic ? from + (all[from + 1]?.text === '(' ? 2 : 1) : from;
  const textAt = (index: number): string => all[index]?.text ?? '';
  let at = first;
  while (QUALIFIER.test(textAt(at)) || (textAt(at) === 'const' && /^(fn|async|unsafe|extern)$/.test(textAt(at + 1))))
    at++;
  let bang = at;
  while (textAt(bang) === '::' || (isWord(all[bang]) && (bang === at || textAt(bang - 1) === '::'))) bang++;
  const isCall = textAt(bang) === '!' && !!all[bang + 1]?.inner && !/^(impl|use)$/.test(textAt(at));
  const kind = isCall ? 'call' : KEYWORD.test(textAt(at)) ? textAt(at) : 'other';
  const endsHere = (index: number): boolean =>
    textAt(index) === ';' ||
    (textAt(index) === '{' && !ENDS_IN_SEMICOLON.test(kind) && (isCall || !/^[>,]$/.test(textAt(index + 1))));
  let last = isCall ? bang + 1 + Number(textAt(bang + 2) === ';') : at;
  while (!isCall && last < all.length - 1 && !endsHere(last)) last++;
  const tokens = all.slice(first, last + 1);
  const body = isCall
    ? all[bang + 1]
    : kind === 'macro_rules'
      ? all[at + 3]
      : textAt(last) === '{'
        ? all[last]
        : undefined;
  const inside = /^(mod|impl|trait)$/.test(kind) && body?.inner ? bodyOf(body.inner) : undefined;
  const named = isCall
    ? all[bang - 1]
    : kind === 'impl'
      ? headerOf(tokens).findLast(isWord)
      : all.slice(at + 1, at + 4).find((each) => isWord(each) && !/^(mut|ref)$/.test(each.text));
  const item = {
    kind,
    name: wordOf(named),
    attributes: [...attributes, ...(inside?.attributes ?? [])],
    start: (attributes[0] ?? all[from])?.start as number,
    end: (all[last] ?? all.at(-1))?.end as number,
    tokens,
    isPublic,
    body,
    members: inside?.items ?? [],
  };
  return [item, last + 1];
}

/** The items of a file or of a pair of braces, and the attributes that stand for the whole. */
export function bodyOf(tokens: readonly Token[]): Body {
  const [own, items]: [Attribute[], Item[]] = [[], []];
  let waiting: Attribute[] = [];
  for (let at = 0; at < tokens.length; ) {
    const { text, start } = tokens[at] as Token;
    const isInner = tokens[at + 1]?.text === '!';
    const group = text === '#' ? tokens[at + (isInner ? 2 : 1)] : undefined;
    if (group?.inner) {
      (isInner ? own : waiting).push(attributeOf(group.inner, { start, end: group.end }));
      at += isInner ? 3 : 2;
    } else if (text === ';' || text === ',') at++;
    else {
      const [item, next] = itemAt(tokens, at, waiting);
      items.push(item);
      [at, waiting] = [next, []];
    }
  }
  return { attributes: own, items };
}

/** Whether the attribute of a test stands anywhere among some tokens. */
export const showsTest = (tokens: readonly Token[]): boolean =>
  listsIn(tokens).some((list) =>
    list.some(
      ({ inner }, at) => inner && list[at - 1]?.text === '#' && makesTest(attributeOf(inner, list[at] as Token)),
    ),
  );

export const isTest = ({ kind, attributes }: Item): boolean => kind === 'fn' && attributes.some(makesTest);

/** A macro that holds nothing but tests, or makes nothing else. */
function onlyMakesTests({ kind, body }: Item): boolean {
  const tokens = body?.inner ?? [];
  const bodies =
    kind === 'call'
      ? [tokens]
      : tokens.flatMap(({ inner }, at) => (tokens[at - 1]?.text === '=>' && inner ? [inner] : []));
  const unrepeated = (list: readonly Token[]): readonly Token[] => (list[0]?.text === '$' && list[1]?.inner) || list;
  const items = bodies.flatMap((each) => bodyOf(unrepeated(each)).items);
  return items.length > 0 && items.every((item) => isTest(item) || item.attributes.some(isForTests));
}

/** Tells the items of a list that only the tests are built with, wherever that list stands. */
export function testItemsAmong(items: readonly Item[]): (item: Item) => boolean {
  const makers = items.filter((item) => item.kind === 'macro_rules' && onlyMakesTests(item)).map(({ name }) => name);
  return (item) =>
    isTest(item) ||
    item.attributes.some(isForTests) ||
    (/^(call|macro_rules)$/.test(item.kind) && makers.includes(item.name)) ||
    (item.kind === 'call' && onlyMakesTests(item));
}

export interface Use {
  /** `*` for a glob. */
  readonly name: string;
  readonly path: readonly string[];
}

function usesBelow(tokens: readonly Token[], above: readonly string[]): Use[] {
  const [route = [], [alias] = []] = split(tokens, 'as');
  const path = [
    ...above,
    ...route
      .filter(isWord)
      .map(wordOf)
      .filter((word) => word !== 'self' || above.length === 0),
  ];
  const last = route.at(-1);
  if (last?.inner) return split(last.inner, ',').flatMap((each) => usesBelow(each, path));
  return [{ name: last?.text === '*' ? '*' : alias ? wordOf(alias) : (path.at(-1) ?? ''), path }];
}

/** The names that a `use` or an `extern crate` brings in. */
export const usesIn = ({ kind, tokens }: Item): Use[] =>
  kind === 'use' || kind === 'crate' ? usesBelow(tokens.slice(kind === 'use' ? 1 : 2, -1), []) : [];

/** The names that any `use` among some lists of tokens brings in. */
export const importsIn = (lists: readonly (readonly Token[])[]): Use[] =>
  lists.flatMap((list) =>
    list.flatMap(({ text }, at) => {
      const end = text === 'use' ? list.findIndex((each, later) => later > at && each.text === ';') : -1;
      return end === -1 ? [] : bodyOf(list.slice(at, end + 1)).items.flatMap(usesIn);
    }),
  );

export const spellUse = ({ name, path }: Use): string =>
  `use ${path.join('::')}${name === '*' ? '::*' : name === path.at(-1) ? '' : ` as ${name}`};`;

/** Macros that declare statics or types, and make no tests. */
export const DECLARING_MACRO = /^(lazy_static|thread_local|bitflags|mock|pin_project|cfg_if|include|compile_error)$/;

/** The names that an item gives to its module. That of a macro ends in `!`. */
export function namesOf({ kind, name, body }: Item): string[] {
  if (kind === 'macro_rules') return [`${name}!`];
  if (/^(fn|trait|struct|enum|union|const|static|type)$/.test(kind)) return name === '_' ? [] : [name];
  if (kind !== 'call' || !DECLARING_MACRO.test(name)) return [];
  const { items } = bodyOf(body?.inner ?? []);
  return name === 'mock' ? [`Mock${wordOf(items[0]?.tokens[0])}`] : items.flatMap(namesOf);
}

/** Whether an `impl` is for a type that some items of test code declare. Its methods are then guarded with that type. */
export const isOfTestType = ({ name }: Item, items: readonly Item[]): boolean =>
  items.some((each) => /^(struct|enum|union)$/.test(each.kind) && each.name === name);

/** The items of a list that take the place of product code in the tests' build, as a mock does. */
export function standInsAmong(items: readonly Item[]): Item[] {
  const given = (item: Item): string[] =>
    [...namesOf(item), ...usesIn(item).map(({ name }) => name)].filter((name) => name !== '*' && name !== '_');
  const isForOthers = ({ name, args }: Attribute): boolean =>
    name === 'cfg' &&
    evaluate(args, (option) => option === 'test' || undefined) === false &&
    /\btest\b/.test(spell(args));
  const replaced = new Set(items.filter(({ attributes }) => attributes.some(isForOthers)).flatMap(given));
  return replaced.size === 0
    ? []
    : items.filter((item) => item.attributes.some(isForTests) && given(item).some((name) => replaced.has(name)));
}
