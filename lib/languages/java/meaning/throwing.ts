import { literal, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { unwrapped } from '../outline/nodes.ts';
import { type Context, check, functionOf } from './context.ts';

/** What a variable is declared with when it holds the exception that the check before it expected. */
export const THROWN = meaning('other', 'thrown');

/** The steps that a library takes when it is handed a function to run. */
export function stepsOf(context: Context, wrapped: SyntaxNode): Meaning[] {
  const node = unwrapped(wrapped);
  if (node.type === 'cast_expression') return stepsOf(context, child(node, 'value') as SyntaxNode);
  const read = context.expression(node);
  if (node.type === 'lambda_expression' && partsOf(child(node, 'parameters')).length === 0)
    return [...(read.parts[1]?.parts ?? [])];
  const [target] = node.type === 'method_reference' ? read.parts : [];
  if (!target) return [meaning('call', '', [read])];
  return [target.label === 'new' ? meaning('call', 'new', target.parts) : meaning('call', '', [target])];
}

/**
 * That some steps throw. The last is taken to be the one that does, and the check counts those from which an exception
 * would do as well. So to move a step out of an `assertThrows`, or out of `expected =`, is to tighten it.
 */
export function throwing(body: readonly Meaning[], type: Meaning, label = 'throws'): Meaning[] {
  const last = body.at(-1);
  const isUnread = last?.kind === 'declare' && last.parts.length === 2;
  const subject = functionOf(isUnread ? last.parts.slice(1) : body.slice(-1));
  const thrown = check(label, true, [subject, type, literal(String(body.length))]);
  return [...body.slice(0, -1), { ...thrown, covers: body.length - 1 }];
}

export const ANY_THROWABLE = meaning('member', 'class', [literal('Throwable')]);
