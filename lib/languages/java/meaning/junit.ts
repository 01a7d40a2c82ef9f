import { type Meaning, meaning } from '../../../syntax/meaning.ts';
import type { SyntaxNode } from '../../../syntax/tree.ts';
import { libraryCalled } from '../outline/names.ts';
import { argumentsOf, nameOf, unwrapped } from '../outline/nodes.ts';
import { closeness, demand, equality, instance, sameValue } from './conditions.ts';
import { type Context, check, FAILS, functionOf, NULL } from './context.ts';
import { effectsOf } from './expressions.ts';
import { matched } from './hamcrest.ts';
import { stepsOf, throwing } from './throwing.ts';
import { sortOf } from './types.ts';

const OF_ONE = /^assert(True|False|(Not)?Null|DoesNotThrow)$/;
const OF_TWO =
  /^assert((Not)?(Equals|Same)|(Array|Iterable)Equals|LinesMatch|Throws(Exactly)?|InstanceOf|That|Timeout\w*)$/;
const TOLERANCE = /delta|eps|tolerance|precision|accuracy/i;

/** Whether the third argument of an `assertEquals` is a tolerance, a message, or cannot be told from one. */
function hasDelta(context: Context, args: readonly SyntaxNode[], isMessageFirst: boolean): boolean | undefined {
  if (args.length !== 3) return args.length > 3;
  const [first, , last] = args.map((each) => sortOf(context.code, each));
  const third = unwrapped(args[2] as SyntaxNode);
  if (first === 'text' || last === 'text' || last === 'function') return false;
  if ((isMessageFirst ? first : last) === 'number' || TOLERANCE.test(context.code.text.slice(third.start, third.end)))
    return true;
  if (!isMessageFirst) return undefined;
  if (sortOf(context.code, args[1]) === 'text' || last === 'boolean') return false;
  return third.type.endsWith('point_literal') || undefined;
}

function checksOf(context: Context, name: string, args: readonly SyntaxNode[]): Meaning[] {
  const [first, second, delta] = args as [SyntaxNode, SyntaxNode, SyntaxNode?];
  const { expression } = context;
  const holds = !name.startsWith('Not');
  if (name === 'True' || name === 'False') return demand(context, first, name === 'True');
  if (name.endsWith('Null')) return [equality(expression(first), NULL, holds)];
  if (name === 'DoesNotThrow') return stepsOf(context, first);
  if (name === 'That') return matched(context, first, second);
  if (name === 'InstanceOf') return [instance(expression(second), expression(first), true)];
  if (name.startsWith('Throws')) return throwing(stepsOf(context, second), expression(first), name.replace('T', 't'));
  if (name.startsWith('Timeout'))
    return [check('ends within', true, [functionOf(stepsOf(context, second)), expression(first)])];
  if (name === 'LinesMatch') return [check('linesMatch', true, [expression(second), expression(first)])];
  if (delta) return [closeness(expression(second), expression(first), expression(delta), holds)];
  return sameValue(context, second, first, holds, name.endsWith('Same') ? 'same' : 'equals');
}

/** The steps of a call of one of JUnit's or Hamcrest's assertions. Nothing, for any other node. */
export function assertion(context: Context, node: SyntaxNode): Meaning[] | undefined {
  const [library, name, args] = [libraryCalled(context.code, node), nameOf(node), argumentsOf(node)];
  if (!library || library === 'mockito') return undefined;
  if (/^fail(BecauseExceptionWasNotThrown)?$/.test(name)) return [FAILS];
  if (library === 'assertj') return undefined;
  if (name === 'assertAll') {
    const groups = args.filter((each) => sortOf(context.code, each) !== 'text');
    const areWritten = groups.every(({ type }) => type === 'lambda_expression');
    const inside = areWritten ? groups.flatMap((each) => stepsOf(context, each)) : [];
    // A `return` leaves only its own function.
    const leaves = /\breturn\b/.test(context.code.text.slice(node.start, node.end));
    return areWritten && !leaves ? inside : [check('all of', true, groups.map(context.expression))];
  }
  if (
    name === 'assertThat' &&
    args.length === 2 &&
    sortOf(context.code, args[0]) === 'text' &&
    /^(binary|unary)_|^(true|false)$/.test(args[1]?.type ?? '')
  )
    return demand(context, args[1] as SyntaxNode, true);
  const isMessageFirst = library !== 'junit5';
  const withDelta = /^assert(Not|Array)?Equals$/.test(name) && hasDelta(context, args, isMessageFirst);
  if (withDelta === undefined) return [meaning('check', `${library} ${name}`, args.map(context.expression))];
  const count = OF_ONE.test(name) ? 1 : OF_TWO.test(name) ? 2 + Number(withDelta) : undefined;
  if (count === undefined || args.length < count) return undefined;
  const from = isMessageFirst ? args.length - count : 0;
  const own = args.slice(from, from + count);
  const messages = args.filter((each) => !own.includes(each));
  return [...effectsOf(context, messages), ...checksOf(context, name.slice('assert'.length), own)];
}
