import { literal, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { type Context, declare, other, variable } from './context.ts';

export const ANYTHING = literal('_');
export const REST = literal('..');

export const byLabel = (a: Meaning, b: Meaning): number => (a.label < b.label ? -1 : 1);

const isMutable = (node: SyntaxNode): boolean => node.children.some(({ type }) => type === 'mutable_specifier');

/** A pattern has the form of the value that it fits. It declares its variables in the context's own scope. */
export function patternOf(context: Context, node: SyntaxNode, isReadOnly = true): Meaning {
  const parts = node.children.filter(
    ({ type, value, field }) => (type !== 'token' || value === '_') && type !== 'mutable_specifier' && field !== 'type',
  );
  const read = (each: SyntaxNode): Meaning => patternOf(context, each, isReadOnly && !isMutable(node));
  switch (node.type) {
    case 'token':
      return ANYTHING;
    case 'remaining_field_pattern':
      return REST;
    case 'self':
    case 'shorthand_field_identifier':
    case 'identifier':
      return /^\p{Lu}/u.test(node.value) ? context.expression(context, node) : declare(context, node, isReadOnly);
    case 'mut_pattern':
    case 'ref_pattern':
    case 'reference_pattern':
      return read(parts[0] as SyntaxNode);
    case 'tuple_pattern':
    case 'slice_pattern':
      return meaning('list', node.type === 'tuple_pattern' ? 'tuple' : '', parts.map(read));
    case 'tuple_struct_pattern':
      return meaning('call', 'new', [
        context.expression(context, child(node, 'type') as SyntaxNode),
        ...parts.map(read),
      ]);
    case 'struct_pattern':
      return other('struct', [
        context.expression(context, child(node, 'type') as SyntaxNode),
        meaning('record', '', parts.map(read).sort(byLabel)),
      ]);
    case 'field_pattern':
      return meaning('named', child(node, 'name')?.value, [read(parts.at(-1) as SyntaxNode)]);
    case 'captured_pattern':
      return other('@', parts.map(read));
    case 'or_pattern': {
      // Every way binds the same variables.
      const first = read(parts[0] as SyntaxNode);
      const bound = new Map(context.scope.names);
      const asFirst = (part: Meaning): Meaning =>
        (part.binding && bound.get(part.label)) || { ...part, parts: part.parts.map(asFirst) };
      const rest = parts.slice(1).map((each) => asFirst(read(each)));
      for (const [name, each] of bound) context.scope.names.set(name, each);
      return other(
        '|',
        [first, ...rest].flatMap((each) => (each.kind === 'other' && each.label === '|' ? each.parts : each)),
      );
    }
    case 'negative_literal':
      return literal(`-${context.expression(context, parts[0] as SyntaxNode).label}`);
    default:
      return context.expression(context, node);
  }
}

/** The pattern of an arm, and its guard if it has one. */
export function guardedPattern(context: Context, arm: SyntaxNode): Meaning[] {
  const whole = child(arm, 'pattern') as SyntaxNode;
  const [pattern, guard] = [patternOf(context, whole.children[0] as SyntaxNode), child(whole, 'condition')];
  return guard ? [pattern, context.expression(context, guard)] : [pattern];
}

/** The parameters of a function or a closure, with no types. `marked` gives what attributes make of one. */
export function parametersOf(
  context: Context,
  list: SyntaxNode | undefined,
  marked?: (name: Meaning, marks: readonly SyntaxNode[]) => Meaning,
): Meaning {
  const parameters: Meaning[] = [];
  let marks: SyntaxNode[] = [];
  for (const node of list?.children.filter(({ type, value }) => type !== 'token' || value === '_') ?? []) {
    if (node.type === 'attribute_item') {
      marks.push(node);
      continue;
    }
    const pattern =
      node.type === 'self_parameter' ? partsOf(node).at(-1) : node.type === 'parameter' ? child(node, 'pattern') : node;
    const name = patternOf(context, pattern ?? node, !/\bmut\b/.test(context.text.slice(node.start, node.end)));
    parameters.push(marked?.(name, marks) ?? name);
    marks = [];
  }
  return meaning('parameters', '', parameters);
}

/** Items are seen in all of their block, and hide their namesakes from outside it. */
export function declareItems(context: Context, block: SyntaxNode): void {
  for (const node of block.children) {
    const name = /_item$|^macro_definition$/.test(node.type) ? child(node, 'name') : undefined;
    const label = name && name.value + (node.type === 'macro_definition' ? '!' : '');
    if (name && label && !variable({ names: context.scope.names }, label)) declare(context, name, false, label);
  }
}
