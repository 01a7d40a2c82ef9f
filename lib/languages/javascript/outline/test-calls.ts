import { COMPUTED_TAG } from '../../../syntax/outline.ts';
import { findOutside, inside, isProperty, type Source, type Span, splitAtCommas } from '../../../syntax/source.ts';
import { NAME, STRING, TEMPLATE, TEMPLATE_HEAD } from '../../../syntax/tokens.ts';
import { stringValue } from '../imports/string-value.ts';
import { readTitle, type Title } from './titles.ts';

export interface TestCall extends Title {
  readonly role: Role;
  readonly focused: boolean;
  readonly tags: readonly string[];
  /** For a suite, the `{` of its callback. */
  readonly body: number | undefined;
  readonly end: number;
}

type Role = 'test' | 'suite';

/** The names that register tests in a file. */
export type Vocabulary = ReadonlyMap<string, Role>;

const TESTS = ['test', 'it', 'specify', 'xit', 'xtest', 'xspecify', 'fit'];
const SUITES = ['describe', 'suite', 'context', 'xdescribe', 'xcontext', 'fdescribe'];
const MODIFIER =
  /^(only|skip|todo|each|for|concurrent|sequential|serial|parallel|shuffle|fails?|failing|fixme|skipIf|runIf|todoIf|if|ignore|describe|test|it|suite|effect|live|scoped|prop)$/;
/** A project's own wrapper, such as `testWithDatabase('…', …)`. */
const WRAPPER = /^(test|it)[A-Z]\w*$|^[a-z]\w*Test$/;

/** The name that `const skipOnCi = ci ? it.skip : it` or `const test = base.extend(…)` gives the word at `index`. */
function aliasAt(source: Source, index: number): string | undefined {
  if (source.at(index + 1).text === 'as' && /^[{,]$/.test(source.at(index - 1).text)) return source.at(index + 2).text;
  if (isProperty(source, index) || source.at(index + 1).text === '(' || !/^[=?]$/.test(source.at(index - 1).text))
    return undefined;
  if (
    source.at(index + 1).text === '.' &&
    !MODIFIER.test(source.at(index + 2).text) &&
    source.at(index + 2).text !== 'extend'
  )
    return undefined;
  let equals = index - 1;
  while (equals > index - 20 && source.at(equals).text !== '=') equals--;
  return source.at(equals - 2).text === 'const' ? source.at(equals - 1).text : undefined;
}

export function vocabularyOf(source: Source): Vocabulary {
  const names = new Map<string, Role>([
    ...TESTS.map((name) => [name, 'test'] as const),
    ...SUITES.map((name) => [name, 'suite'] as const),
  ]);
  for (let index = 0; index < source.length; index++) {
    const { kind, text } = source.at(index);
    const role = names.get(text);
    const alias = role && aliasAt(source, index);
    if (role && alias) names.set(alias, role);
    const isDefaultImport =
      kind === STRING && stringValue(text) === 'node:test' && source.at(index - 3).text === 'import';
    if (isDefaultImport) names.set(source.at(index - 2).text, 'test');
  }
  return names;
}

/** Whether `it.only` or `it['only']` stands at `index`, called or not. */
export function mentionsOnly(source: Source, index: number, vocabulary: Vocabulary): boolean {
  const { kind, text } = source.at(index);
  if ((kind === STRING ? stringValue(text) : text) !== 'only') return false;
  return /^[.[]$/.test(source.at(index - 1).text) && vocabulary.has(source.at(index - 2).text);
}

interface Chain {
  readonly members: readonly string[];
  /** The `(` of its last call. */
  readonly call: number;
}

function isCalledGroup(source: Source, opener: number): boolean {
  return source.at(opener).text === '(' && source.at(source.after(opener)).text === '(';
}

/** Reads `.skip.each(rows)(…)` after the name at `start`. */
function chainAt(source: Source, start: number): Chain | undefined {
  const members: string[] = [];
  let call = -1;
  let index = start + 1;
  for (; ; index = source.after(index)) {
    const { kind, text } = source.at(index);
    if (text === '.' && MODIFIER.test(source.at(index + 1).text)) members.push(source.at(++index).text);
    else if (text === '[' && call === -1 && source.at(index + 1).kind === STRING)
      members.push(stringValue(source.at(index + 1).text));
    else if (text === '(') call = index;
    else if (text === '<') index = endOfTypeArguments(source, index);
    else if (kind !== TEMPLATE && kind !== TEMPLATE_HEAD) break;
  }
  const choice = source.at(start).parent;
  // `(isSlow ? it.skip : it)(…)`
  if (call === -1 && source.at(start - 1).text === '?' && isCalledGroup(source, choice))
    return { members, call: source.after(choice) };
  return call !== -1 && source.at(call).partner === index - 1 ? { members, call } : undefined;
}

const MAX_TYPE_TOKENS = 200;

function endOfTypeArguments(source: Source, start: number): number {
  for (let index = start, steps = 0; steps < MAX_TYPE_TOKENS; index = source.after(index), steps++)
    if (source.at(index).text === '>' && source.at(index + 1).text === '(') return index;
  return start;
}

/** The value of a key in an object literal. A method or a shorthand key is its own value. */
export function optionOf(source: Source, object: Span, key: string): Span | undefined {
  if (source.at(object.start).text !== '{') return undefined;
  const item = splitAtCommas(source, inside(source, object.start)).find(({ start }) => {
    const { kind, text } = source.at(start);
    return (kind === STRING ? stringValue(text) : text) === key;
  });
  return item && source.at(item.start + 1).text === ':' ? { start: item.start + 2, end: item.end } : item;
}

export function isFunction(source: Source, span: Span): boolean {
  return findOutside(source, span, '=>') < span.end || findOutside(source, span, 'function') < span.end;
}

/** Deno and node:test also take the title from `{ name }` or from a function's name. */
function titleOf(source: Source, args: readonly Span[], role: Role, isTable: boolean): Title | undefined {
  const [first, second = first] = args as [Span, Span?];
  const name = optionOf(source, first, 'name');
  if (name) return readTitle(source, name, false);
  if (source.at(first.start).text !== '{' && !isFunction(source, first)) {
    // `test.skip(isWindows)` and `test.skip(isWindows, 'why')` register nothing.
    const last = source.at((args.at(-1) as Span).start);
    const isText = last.kind === STRING || last.kind === TEMPLATE || last.kind === TEMPLATE_HEAD;
    return isText === (args.length === 1) ? readTitle(source, first, isTable) : undefined;
  }
  const callback = isFunction(source, first) ? first : second;
  const keyword = findOutside(source, callback, 'function');
  if (keyword < callback.end && source.at(keyword + 1).kind === NAME) return { title: source.at(keyword + 1).text };
  return role === 'suite' && args.length === 1 ? { title: undefined } : undefined;
}

/** The value of Playwright's `tag`: one string or a list of them. */
function tagsIn(source: Source, value: Span | undefined): string[] {
  if (!value) return [];
  const items = source.at(value.start).text === '[' ? splitAtCommas(source, inside(source, value.start)) : [value];
  return items.map(({ start, end }) => {
    const { kind, text } = source.at(start);
    return end === start + 1 && (kind === STRING || kind === TEMPLATE) ? stringValue(text) : COMPUTED_TAG;
  });
}

/** The test or suite that a call starting at `start` registers: `it('…', …)`, `describe.each(rows)('…', …)`. */
export function testCallAt(source: Source, start: number, vocabulary: Vocabulary): TestCall | undefined {
  const { kind, text: head } = source.at(start);
  if (kind !== NAME || isProperty(source, start) || source.at(start - 1).text === 'function') return undefined;
  const isWrapper = !vocabulary.has(head) && WRAPPER.test(head);
  const isDeno = head === 'Deno' && source.at(start + 2).text === 'test';
  const chain = isDeno || isWrapper || vocabulary.has(head) ? chainAt(source, start) : undefined;
  const args = chain ? splitAtCommas(source, inside(source, chain.call)) : [];
  if (!chain || args.length === 0) return undefined;
  const { members, call } = chain;
  if (isWrapper && !(source.at(call + 1).kind === STRING && isFunction(source, args.at(-1) as Span))) return undefined;
  const role = members.includes('describe') || members.includes('suite') ? 'suite' : (vocabulary.get(head) ?? 'test');
  const title = titleOf(source, args, role, members.includes('each') || members.includes('for'));
  if (!title) return undefined;
  const setsOnly = args.some((arg) => {
    const only = optionOf(source, arg, 'only');
    return only && source.at(only.start).text !== 'false';
  });
  const callback = args.findLast((arg) => isFunction(source, arg) && source.at(arg.end - 1).text === '}');
  return {
    role,
    ...title,
    focused: members.includes('only') || /^f(it|describe)$/.test(head) || setsOnly,
    tags: args.flatMap((arg) => tagsIn(source, optionOf(source, arg, 'tag'))),
    body: callback && source.at(callback.end - 1).partner,
    end: source.after(call),
  };
}
