import { groupBy, perObject } from '../../../base/collections.ts';
import {
  literal,
  type Meaning,
  type MeaningReader,
  meaning,
  steps,
  type Whereabouts,
} from '../../../syntax/meaning.ts';
import type { FileCode, Unit } from '../../../syntax/outline.ts';
import { readSpecifier } from '../crates/specifier.ts';
import { examplesIn } from '../examples/examples.ts';
import { asTestFunction } from '../examples/program.ts';
import type { Traits } from '../outline/traits.ts';
import { bodyOf, type Item, importsIn, type Use } from '../syntax/items.ts';
import { lex, listsIn, sourceOf, type Token, wordOf } from '../syntax/tokens.ts';
import { type Context, check, inner, other, parseBlock, pathOf, unparsed } from './context.ts';
import { expression } from './expressions.ts';
import { itemValue, marksOf, statements, testOf } from './statements.ts';
import { asTable, isOnlyTried } from './tables.ts';
import { optionsOf, withExpectedPanic } from './test-attributes.ts';
import { tightens } from './tightens.ts';

const UNNAMED = literal('');

const variantsIn = perObject(({ text }: FileCode): Context['variants'] => {
  const all = importsIn(listsIn(lex(text).tokens));
  const isVariant = ({ name, path }: Use): boolean =>
    name !== '*' &&
    /^\p{Lu}/u.test(path.at(-2) ?? '') &&
    all.every((each) => each.name !== name || each.path.at(-2) === path.at(-2));
  return new Map(all.filter(isVariant).map(({ name, path }) => [name, path.slice(-2)]));
});

function contextOf(code: FileCode, unit: Unit, whereabouts: Whereabouts, tokens: readonly Token[]): Context {
  const paths = (unit.modules ?? []).filter(({ specifier }) => specifier.includes(' '));
  const spellings = groupBy(paths, ({ name }) => name);
  const modulesOf = ({ specifier }: { specifier: string }): string =>
    readSpecifier(specifier)
      .path.filter((step) => !/^(self|super|crate|std|core)$/.test(step))
      .join();
  const ambiguous = new Set(
    [...spellings].flatMap(([name, all]) => (new Set(all.map(modulesOf)).size > 1 ? name : [])),
  );
  return {
    code,
    whereabouts,
    text: '',
    tokens,
    scope: { names: new Map() },
    within: 'other',
    ambiguous,
    variants: variantsIn(code),
    expression,
    statements,
  };
}

/** Whether a macro of this file makes nothing but a name of the first word that it is given. */
function takesName({ text }: FileCode, name: string): boolean {
  const start = text.search(new RegExp(String.raw`\bmacro_rules\s*!\s*${name}\b`));
  const rules = start === -1 ? [] : (lex(text.slice(start)).tokens[3]?.inner ?? []);
  const source = sourceOf(text.slice(start), rules);
  const [, word] = /^\((?:\s|\$\(|#\[\$\w+:\s*meta\]\s*\)\*)*\$(\w+)\s*:\s*ident/.exec(source) ?? [];
  const mentions = word ? (source.match(new RegExp(String.raw`(\w*)\s*\$${word}\b(\s*:)?`, 'g')) ?? []) : [];
  return mentions.length > 1 && mentions.every((each) => /^(fn|mod)\b|:$/.test(each));
}

/** A test that a macro makes of some of its arguments. */
function madeTest(context: Context, unit: Unit, call: Item, source: string, tokens: readonly Token[]): Meaning {
  const { attributes, items } = bodyOf(call.body?.inner ?? []);
  const around = [...optionsOf(context, call.attributes, context.text), ...marksOf(context, attributes)];
  const name = pathOf(context, [call.name], '!');
  const [written] = items.every(({ kind, body }) => kind === 'fn' && body) ? bodyOf(tokens).items : [];
  const [within, block] =
    (written && parseBlock(inner(context, 'test'), sourceOf(source, written.body?.inner ?? []))) || [];
  if (written && within && block) {
    const head = other('made by', [name, ...unparsed(context, written.tokens.slice(2, -1))]);
    const body = withExpectedPanic(
      steps(
        statements(
          within,
          block,
          written.tokens.some(({ text }) => text === '->'),
        ),
      ),
      written.attributes,
    );
    return meaning('test', '', [head, ...around, ...optionsOf(context, written.attributes, source), body]);
  }
  const title = takesName(context.code, call.name) ? tokens.find((token) => wordOf(token) === unit.title) : undefined;
  const given = tokens.filter((token, at) => token !== title && !(at === tokens.length - 1 && token.text === ';'));
  return meaning('test', '', [
    ...around,
    steps([check('macro', meaning('call', '', [name, other('arguments', unparsed(context, given))]))]),
  ]);
}

const examplesOf = perObject(({ text }: FileCode) => examplesIn(text));

/** A doc test is read as the only test of a file of its own. */
function docTest(code: FileCode, unit: Unit, whereabouts: Whereabouts): Meaning | undefined {
  const example = examplesOf(code).find(({ start }) => start === unit.start);
  const text = example && asTestFunction(example);
  return text
    ? of({ ...code, text }, { ...unit, standsAlone: undefined, start: 0, end: text.length }, whereabouts)
    : undefined;
}

function of(code: FileCode, unit: Unit & Traits, whereabouts: Whereabouts): Meaning | undefined {
  if (unit.standsAlone) return docTest(code, unit, whereabouts);
  const source = code.text.slice(unit.start, unit.end);
  const { tokens } = lex(source);
  const {
    attributes,
    items: [item],
  } = bodyOf(tokens);
  const context = contextOf(code, unit, whereabouts, tokens);
  if (unit.role === 'suite') {
    const options = optionsOf(context, item?.attributes ?? attributes, source);
    return meaning('test', '', options.length > 0 ? [...options, steps([])] : []);
  }
  const [outer] = unit.within === undefined ? [] : bodyOf(lex(code.text.slice(unit.within)).tokens).items;
  if (unit.role === 'test' && unit.calls) {
    const call = outer ?? (item as Item);
    const text = code.text.slice(unit.within ?? unit.start);
    return madeTest({ ...context, text }, unit, call, source, outer ? tokens : (call.body?.inner ?? []));
  }
  if (!item || unit.role === 'import') return undefined;
  const read = code.read(sourceOf(source, item.tokens));
  const node = 'root' in read && item.kind !== 'call' ? read.root.children[0] : undefined;
  const own = { ...context, text: 'root' in read ? read.text : '' };
  if (unit.role === 'test') return node && testOf(own, node, item.attributes, source);
  const value = node
    ? itemValue(own, node, item.attributes)
    : other('tokens', [...marksOf(context, item.attributes), ...unparsed(context, item.tokens)]);
  if (unit.role === 'effect') return value;
  if (outer)
    return meaning('declare', '', [
      UNNAMED,
      other('method', [...marksOf(context, outer.attributes), ...unparsed(context, outer.tokens.slice(0, -1)), value]),
    ]);
  const isTable = value.kind === 'list' && !item.isPublic && isOnlyTried(lex(code.text).tokens, item.name);
  return meaning('declare', '', [UNNAMED, isTable ? asTable(value) : value]);
}

export const meanings: MeaningReader = {
  of,
  tightens,
  hasUntypedVariables: true,
  alwaysRunsSubtests: true,
};
