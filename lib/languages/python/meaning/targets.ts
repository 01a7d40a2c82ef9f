import { asSetting, literal, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { isEnvironment } from './calls.ts';
import { type Context, other } from './context.ts';

/** A value that is taken out of another, which may be shared however that one was made. */
export const drawnFrom = (how: string, source: Meaning): Meaning => other(how, literal(''), source);

/** The step that gives a target a value, which is to be read first. */
export function written(target: SyntaxNode, value: Meaning, context: Context): Meaning {
  let isNew = true;
  function place(node: SyntaxNode): Meaning {
    if (node.type === 'as_pattern_target' && partsOf(node).length === 1) return place(partsOf(node)[0] as SyntaxNode);
    if (/^(tuple|list|list_splat)$/.test(node.type))
      return meaning('list', node.type === 'list_splat' ? '*' : '', partsOf(node).map(place));
    const variable =
      node.type === 'identifier' ? context.variables.write(node, context, value.label === 'caught') : undefined;
    isNew &&= variable?.isNew ?? false;
    return variable?.name ?? context.value(node, context);
  }
  const placed = place(target);
  const parts = [placed, placed.kind === 'list' ? drawnFrom('unpacked', value) : value];
  if (isNew) return meaning('declare', '', parts);
  const write = meaning('assign', '=', parts);
  return isEnvironment(placed.parts[0]) ? asSetting(meaning('patch', '', [write])) : write;
}
