import { perObject } from '../../../base/collections.ts';
import {
  holds,
  literal,
  type Meaning,
  type MeaningReader,
  meaning,
  namesIn,
  partsIn,
  rootOf,
  steps,
  textIn,
} from '../../../syntax/meaning.ts';
import type { Code } from '../../../syntax/outline.ts';
import { child, findAll, type SyntaxNode } from '../../../syntax/tree.ts';
import { ancestorsOf, mentionsOf } from '../outline/bindings.ts';
import { sourcesOf } from '../outline/content.ts';
import { annotated, annotationName, annotationsOf, itemsOf, nameOf, settingsOf, stringOf } from '../outline/nodes.ts';
import { areEqual, type Context, functionOf } from './context.ts';

const MAKES_SEQUENCE = /\b((Int|Long|Double)?Stream\.of|Arrays\.(asList|stream)|(List|Set)\.of)$/;

const rows = (items: readonly Meaning[]): Meaning => meaning('rows', '', items);

/** `Arguments.of(…)` and `new Object[] {…}` are one, and a dynamic test is a test. */
function rowOf(item: Meaning): Meaning {
  const [callee, ...args] = item.kind === 'call' ? item.parts : [];
  const name = /^junit5 (\w+)$/.exec(callee?.origin ?? '')?.[1];
  if (name === 'dynamicTest') return meaning('test', '', args.slice(1));
  if (name === 'dynamicContainer' && args[1]) return meaning('other', 'container', [asRows(args[1])]);
  return name === 'of' || name === 'arguments' ? meaning('list', '', args) : item;
}

/** A sequence that is written out, as the rows of a table. Any other value stays as it is. */
export function asRows(value: Meaning): Meaning {
  if (value.kind === 'list') return rows(value.parts.map(rowOf));
  const [callee, ...args] = value.kind === 'call' && value.label === '' ? value.parts : [];
  const [only] = args;
  if (MAKES_SEQUENCE.test(callee?.origin ?? ''))
    return callee?.label === 'stream' && only ? asRows(only) : rows(args.map(rowOf));
  const keepsRows = callee?.kind === 'member' && /^(map|stream|boxed|iterator|toList)$/.test(callee.label);
  return keepsRows ? { ...value, parts: [{ ...callee, parts: callee.parts.map(asRows) }, ...args] } : value;
}

const sourcesIn = perObject(({ root }: Code) => {
  const methods = findAll(root, ({ type }) => type === 'method_declaration');
  return new Set(
    methods.flatMap((method) => annotated(method, /^(Method|Field)Source$/).flatMap((mark) => sourcesOf(mark, method))),
  );
});

/** Whether each item that a member gives is tried by itself. */
export function givesRows(code: Code, member: SyntaxNode, name: string): boolean {
  const type = child(member, 'type');
  return (
    sourcesIn(code).has(name) ||
    annotated(member, /^(Parameters|TestFactory|DataPoints)$/).length > 0 ||
    (!!type && /<(\? extends )?Arguments>/.test(code.text.slice(type.start, type.end)))
  );
}

/** The steps of such a method, which returns its rows or adds them to a list. */
export function withRows(body: readonly Meaning[]): Meaning[] {
  const result: Meaning[] = [];
  for (const step of body) {
    const [callee, item, more] = step.parts;
    const last = result.at(-1);
    if (step.kind === 'call' && callee?.label === 'add' && callee.parts[0]?.binding && item && !more) {
      const isContinued = last?.label === 'added' && areEqual(last.parts[0], callee);
      const earlier = isContinued ? (result.pop()?.parts[1]?.parts ?? []) : [];
      result.push(meaning('other', 'added', [callee, rows([...earlier, rowOf(item)])]));
    } else result.push(step.label === 'return' ? { ...step, parts: step.parts.map(asRows) } : step);
  }
  return asGathering(result) ?? result;
}

/**
 * Where a list only gathers rows until it is returned, and no row holds a variable, no step can spoil the rows before it.
 * The steps are then read as those of a test, which may go on in any way.
 */
function asGathering(body: readonly Meaning[]): Meaning[] | undefined {
  const [exit, before] = [body.at(-1), body.slice(0, -1)];
  const list = rootOf(exit?.parts[0])?.binding;
  const adding = before.filter(({ label, parts }) => label === 'added' && rootOf(parts[0])?.binding === list);
  const mentions = before.flatMap(namesIn).filter(({ binding }) => binding === list);
  const isShared = ({ kind, binding, parts }: Meaning): boolean =>
    !!binding || (kind !== 'member' && parts.some(isShared));
  if (exit?.label !== 'return' || !list || mentions.length !== adding.length + 1) return undefined;
  const isClosed =
    !adding.some(({ parts }) => isShared(parts[1] as Meaning)) &&
    !before.some((step) => holds(step, 'exit', 'skip', 'patch'));
  return isClosed ? [meaning('test', 'rows', [steps(before)]), exit] : undefined;
}

/** Whether every turn of a loop is taken, whatever the others do. */
export const takesEveryTurn = (loop: SyntaxNode): boolean =>
  loop.type === 'enhanced_for_statement' &&
  findAll(loop, ({ type }) => /^(break|return)_statement$/.test(type)).length === 0;

/** Whether a loop checks its items one by one, and does not gather them for a check of the whole. */
export const checksEachTurn = (loop: SyntaxNode): boolean =>
  takesEveryTurn(loop) &&
  findAll(loop, (node) => node.type === 'method_invocation' && /^(assert|check|verify|fail)/.test(nameOf(node)))
    .length > 0;

/** Whether a variable serves only such loops. */
export function isTable(code: Code, name: SyntaxNode | undefined): boolean {
  const mentions = mentionsOf(code, name);
  return (
    mentions.length > 0 &&
    mentions.every((each) => each.field === 'value' && checksEachTurn(ancestorsOf(code, each)[0] as SyntaxNode))
  );
}

/** The blanks around a cell are no part of it, unless it is in quotes. */
const csvRow = (line: string): Meaning =>
  literal(`"${/['"]/.test(line) ? line.trim() : line.trim().replace(/\s*,\s*/g, ',')}`);

export const ROW_SOURCE = /^((Value|Csv|Null|Empty|NullAndEmpty|Method|Field|Enum)Source)$/;

function rowsOfSource(context: Context, source: SyntaxNode, test: SyntaxNode): Meaning[] {
  const [name, settings] = [annotationName(source), settingsOf(source)];
  if (name === 'ValueSource') return [...settings.values()].flatMap(itemsOf).map(context.expression);
  if (/^(Method|Field)Source$/.test(name))
    return sourcesOf(source, test).map((each) => (each.includes('#') ? literal(each) : meaning('name', each)));
  if (name !== 'CsvSource' && name !== 'EnumSource')
    return [
      ...(name.startsWith('Null') ? [literal('null')] : []),
      ...(name.includes('Empty') ? [literal('empty')] : []),
    ];
  const listed = name === 'CsvSource' ? ['value', 'textBlock'] : settings.has('mode') ? [] : ['names'];
  const manner = [...settings]
    .filter(([key]) => !listed.includes(key))
    .map(([key, value]) => meaning('named', key, [context.expression(value)]));
  const block = stringOf(settings.get('textBlock'))
    ?.split('\n')
    .filter((line) => !/^\s*(#|$)/.test(line));
  const items = listed.flatMap((key) =>
    key === 'textBlock' && block
      ? block.map((line) => literal(`"${line}`))
      : itemsOf(settings.get(key)).map(context.expression),
  );
  const cells = items.map((item) =>
    item.kind === 'literal' && !settings.has('delimiter') && manner.length === 0 ? csvRow(item.label.slice(1)) : item,
  );
  if (manner.length === 0) return cells;
  return (cells.length > 0 ? cells : [literal('all')]).map((cell) => meaning('other', name, [...manner, cell]));
}

/** The rows that the annotations of a parameterised test give it. */
export function rowsOf(context: Context, test: SyntaxNode): Meaning[] {
  const sources = annotationsOf(test).filter((each) => ROW_SOURCE.test(annotationName(each)));
  return sources.length > 0 ? [rows(sources.flatMap((source) => rowsOfSource(context, source, test)))] : [];
}

export const rowFilesOf = ({ parts }: Meaning): string[] =>
  parts
    .slice(0, -1)
    .filter((option) => option.parts[0]?.label === 'CsvFileSource')
    .flatMap((source) => partsIn(source, ({ kind, label }) => kind === 'literal' && label.startsWith('"')))
    .map(({ label }) => label.slice(1));

/** JUnit turns the text of a cell into a number or a boolean where a parameter asks for one. */
const cellOf = (text: string): Meaning =>
  literal(/^(-?\d+|true|false)$/.test(text) ? text : text === '' ? 'null' : `"${text}`);

export const tableOf: NonNullable<MeaningReader['tableOf']> = ({ kind, parts }) => {
  const [table, run] = parts.slice(-2);
  const [{ parts: parameters = [] } = {}, body] = run?.parts ?? [];
  if (kind !== 'test' || table?.kind !== 'rows' || !body) return undefined;
  const cellsOf = (row: Meaning): Meaning[] =>
    parameters.length === 1 ? [row] : (textIn(row)?.split(',').map(cellOf) ?? [row]);
  return {
    pattern: meaning('list', '', parameters),
    rows: table.parts.map((row) => meaning('list', '', cellsOf(row))),
    test: meaning('test', '', [...parts.slice(0, -2), functionOf(body.parts)]),
  };
};
