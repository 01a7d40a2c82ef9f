import { append, compareText, perObject } from '../../../base/collections.ts';
import { literal, type Meaning, meaning, steps } from '../../../syntax/meaning.ts';
import type { Code } from '../../../syntax/outline.ts';
import { child, childrenIn, partsOf, type SyntaxNode, visit } from '../../../syntax/tree.ts';
import { type Context, NIL } from './context.ts';

export interface Field {
  readonly name: string;
  readonly type: SyntaxNode;
  readonly node: SyntaxNode;
}

const NUMBER = /^(u?int(8|16|32|64|ptr)?|float(32|64)|byte|rune)$/;
const MAX_ALIASES = 8;

interface Declared {
  readonly types: Map<SyntaxNode | undefined, SyntaxNode | undefined>;
  readonly fields: Map<string | undefined, SyntaxNode[]>;
}

const declarations = perObject(({ root }: Code) => {
  const found: Declared = { types: new Map(), fields: new Map() };
  visit(root, (node) => {
    if (/^type_(spec|alias)$/.test(node.type)) found.types.set(child(node, 'name'), child(node, 'type'));
    for (const { name, type } of fieldsOf(node)) append(found.fields, name, type);
  });
  return found;
});

/** The fields of a struct type, in their order. */
export function fieldsOf(struct: SyntaxNode | undefined): Field[] {
  return (struct?.type === 'struct_type' ? partsOf(partsOf(struct)[0]) : []).flatMap((node) => {
    const type = child(node, 'type') as SyntaxNode;
    const names = childrenIn(node, 'name');
    return (names.length > 0 ? names : [child(type, 'name') ?? type]).map(({ value }) => ({ name: value, type, node }));
  });
}

/** The types of all the fields of one name in a file. */
export const fieldsNamed = (code: Code, name: string | undefined): SyntaxNode[] =>
  declarations(code).fields.get(name) ?? [];

/** What the name of a type stands for, as far as its file says. */
export function underlying(code: Code, type: SyntaxNode | undefined): SyntaxNode | undefined {
  let found = type;
  for (let depth = 0; found?.type === 'type_identifier' && depth < MAX_ALIASES; depth++) {
    const binding = code.resolve(found);
    found = (binding && declarations(code).types.get(binding.node)) ?? found;
  }
  return found;
}

/** `nil` stands for the zero of any type but a string, a number and a boolean. */
export function zeroOf(code: Code, type: SyntaxNode | undefined): Meaning {
  const name = underlying(code, type)?.value ?? '';
  if (NUMBER.test(name)) return literal('0');
  return name === 'string' ? literal('"') : name === 'bool' ? literal('false') : NIL;
}

/**
 * A struct may gain a field that only its package sees. Two fields that take the same literals keep their order, since
 * code elsewhere may fill them by position.
 */
export function structMeaning({ code, expression, tables }: Context, struct: SyntaxNode): Meaning {
  if (tables.some((table) => table.struct === struct)) return meaning('other', 'struct');
  const sortOf = ({ type }: Field): string => {
    const zero = zeroOf(code, type);
    return zero === NIL ? `nil ${type.type === 'slice_type' ? code.text.slice(type.start, type.end) : ''}` : zero.label;
  };
  const fields = fieldsOf(struct).sort((a, b) => compareText(sortOf(a), sortOf(b)));
  const isOwn = ({ name, node }: Field): boolean => /^\p{Ll}/u.test(name) && !!child(node, 'name');
  const read = ({ name, type, node }: Field): Meaning => {
    const marks = child(node, 'name') ? '' : node.children[0]?.value === '*' ? ' embedded pointer' : ' embedded';
    return meaning('named', name + marks, [type, ...childrenIn(node, 'tag')].map(expression));
  };
  return meaning('other', 'struct', [
    steps(fields.filter(isOwn).map(read)),
    ...fields.filter((field) => !isOwn(field)).map(read),
  ]);
}
