import { compareText } from '../../../base/collections.ts';
import { type Meaning, meaning } from '../../../syntax/meaning.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { type Context, NIL, type Table } from './context.ts';
import { withFeeds } from './feeds.ts';
import { standardName } from './library.ts';
import { fieldsOf, underlying, zeroOf } from './types.ts';

const inner = (element: SyntaxNode | undefined): SyntaxNode => element?.children[0] as SyntaxNode;
const keyOf = (item: SyntaxNode): SyntaxNode | undefined => inner(child(item, 'key'));
const valueIn = (item: SyntaxNode): SyntaxNode => inner(child(item, 'value') ?? item);
const byLabel = (a: Meaning, b: Meaning): number => compareText(a.label, b.label);

/** The type of the items of a slice or an array, or of the values of a map. */
export const itemTypeOf = (type: SyntaxNode | undefined): SyntaxNode | undefined =>
  child(type, 'element') ?? (type?.type === 'map_type' ? child(type, 'value') : undefined);

/** An item's type may be left out, and then so may its `&`. */
function item(context: Context, node: SyntaxNode, type: SyntaxNode | undefined): Meaning {
  if (node.type !== 'literal_value') return context.expression(node);
  if (type?.type !== 'pointer_type') return composite(context, type, node);
  return meaning('other', '&', [composite(context, partsOf(type)[0], node)]);
}

/** The fields that are not zero, by their names, whether they were given by name or by position. */
function fieldValues(context: Context, struct: SyntaxNode, body: SyntaxNode): Meaning[] {
  const fields = fieldsOf(struct);
  return partsOf(body)
    .flatMap((each, at) => {
      const name = keyOf(each)?.value ?? fields[at]?.name ?? `${at}`;
      const type = fields.find((field) => field.name === name)?.type;
      const value = item(context, valueIn(each), type);
      const isZero = value.kind === 'literal' && value.label === zeroOf(context.code, type).label;
      return isZero ? [] : meaning('named', name, [withFeeds(value, name)]);
    })
    .sort(byLabel);
}

function contents(context: Context, type: SyntaxNode | undefined, body: SyntaxNode | undefined): Meaning {
  if (body && type?.type === 'struct_type') return meaning('record', '', fieldValues(context, type, body));
  const parts = partsOf(body).map((each) => {
    const [key, value] = [keyOf(each), item(context, valueIn(each), itemTypeOf(type))];
    if (!key) return value;
    const read = item(context, key, child(type, 'key'));
    const isField = !itemTypeOf(type) && read.kind === 'name' && !read.binding;
    if (isField || read.kind === 'literal') return meaning('named', read.label, [value]);
    return meaning('other', ':', [read, value]);
  });
  const isKeyed = parts.length > 0 ? parts.every(({ kind }) => kind === 'named') : !child(type, 'element');
  return isKeyed ? meaning('record', '', parts.sort(byLabel)) : meaning('list', '', parts);
}

export function composite(context: Context, type: SyntaxNode | undefined, body: SyntaxNode | undefined): Meaning {
  const { code } = context;
  if (standardName(code, type) === 'testing.T') return meaning('patch', 'testing.T');
  const value = contents(context, underlying(code, type), body);
  if (!type) return value;
  const text = code.text.slice(type.start, type.end).replace(/interface\s*\{\s*\}/g, 'any');
  const isPlain = /^(\[\]|map\[\w+\])+(string|u?int\d*|float\d+|bool|byte|rune|any)$/.test(text);
  return isPlain ? { ...value, label: text } : meaning('call', 'new', [context.expression(type), value]);
}

/** The braces of a row, with or without its type before them. */
export function bracesOf(row: SyntaxNode): SyntaxNode | undefined {
  const isWrapper = ({ type }: SyntaxNode): boolean => /^(unary_expression|composite_literal)$/.test(type);
  return findAll(valueIn(row), ({ type }) => type === 'literal_value', isWrapper)[0];
}

export function rowsOf(context: Context, { literal, loops, struct, columns, readsKey, reads }: Table): Meaning {
  const { code, variables } = context;
  const type = underlying(code, child(literal, 'type'));
  const rows = partsOf(child(literal, 'body')).map((row) => {
    const [key, braces] = [readsKey ? keyOf(row) : undefined, bracesOf(row)];
    const keys = key ? [item(context, key, child(type, 'key'))] : [];
    if (!struct || !braces) return meaning('list', '', [...keys, item(context, valueIn(row), itemTypeOf(type))]);
    const values = fieldValues(context, struct, braces).filter(({ label }) => reads(label));
    if (!columns) return meaning('list', '', [...keys, meaning('record', '', values)]);
    const cells = fieldsOf(struct).flatMap((field) => {
      const name = columns.names.get(field.name);
      const value = values.find(({ label }) => label === field.name)?.parts[0] ?? zeroOf(code, field.type);
      return name ? meaning('optional', '', [name, value]) : [];
    });
    const keyName = partsOf(child(partsOf(loops[0])[0], 'left'))[0];
    const keyCells = keys.map((each) => meaning('optional', '', [keyName ? variables.nameOf(keyName) : NIL, each]));
    return meaning('row', '', [...keyCells, ...cells]);
  });
  // An anonymous struct only says what the rows hold. Any other type may convert them, or have methods.
  const itemType = itemTypeOf(type) as SyntaxNode;
  return meaning('rows', struct || zeroOf(code, itemType) === NIL ? '' : itemType.value, rows);
}
