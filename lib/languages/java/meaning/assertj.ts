import { literal, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { child, type SyntaxNode } from '../../../syntax/tree.ts';
import { libraryCalled } from '../outline/names.ts';
import { argumentsOf, nameOf } from '../outline/nodes.ts';
import { bound, closeness, compared, demand, emptiness, equality, instance, sameValue, sizeOf } from './conditions.ts';
import { type Context, check, methodCall, NULL, unwritten } from './context.ts';
import { effectsOf, typeNamed } from './expressions.ts';
import { ANY_THROWABLE, stepsOf, THROWN, throwing } from './throwing.ts';

const DESCRIBES = /^(as|describedAs|withFailMessage|overridingErrorMessage|withRepresentation|inHexadecimal)$/;
/** Any other link chooses what is looked at, or how. */
const ASSERTS =
  /^(is|has|have|are|contains|does|all|any|none|satisfies|matches|startsWith|endsWith|exists|accepts|rejects|returns)(?![a-z])/;
const SIGNS: Readonly<Record<string, string>> = {
  isGreaterThan: '>',
  isLessThan: '<',
  isGreaterThanOrEqualTo: '>=',
  isLessThanOrEqualTo: '<=',
};
const AGAINST_ZERO: Readonly<Record<string, string>> = {
  isPositive: '>',
  isNegative: '<',
  isNotNegative: '>=',
  isNotPositive: '<=',
};
const PREDICATES: Readonly<Record<string, string>> = {
  startsWith: 'startsWith',
  endsWith: 'endsWith',
  matches: 'matches',
  containsKey: 'containsKey',
  containsValue: 'containsValue',
  isEqualToIgnoringCase: 'equalsIgnoreCase',
  doesNotStartWith: 'not startsWith',
  doesNotEndWith: 'not endsWith',
  doesNotMatch: 'not matches',
  doesNotContainKey: 'not containsKey',
};
const OF_MESSAGE: Readonly<Record<string, string>> = {
  Containing: 'contains',
  StartingWith: 'startsWith',
  EndingWith: 'endsWith',
  Matching: 'matches',
};
const ZERO = literal('0');

/** The calls of `a().b().c()`, from the first. */
export function linksOf(node: SyntaxNode): SyntaxNode[] {
  const links: SyntaxNode[] = [];
  for (let each: SyntaxNode | undefined = node; each?.type === 'method_invocation'; each = child(each, 'object'))
    links.unshift(each);
  return links;
}

/** `actual` is the subject as it is written, if no link has changed it. */
function checksOf(
  context: Context,
  subject: Meaning,
  actual: SyntaxNode | undefined,
  name: string,
  nodes: readonly SyntaxNode[],
): Meaning[] {
  const values = nodes.map(context.expression);
  const [value, second] = values;
  const holds = !/^(isNot|doesNot)/.test(name);
  const list = meaning('list', '', values.map(compared));
  if (!value) {
    if (/^is(True|False)$/.test(name))
      return actual ? demand(context, actual, name === 'isTrue') : [check('true', name === 'isTrue', [subject])];
    if (/^is(Not)?Null$/.test(name)) return [equality(subject, NULL, holds)];
    if (/^is(Not)?Empty$/.test(name)) return [emptiness(subject, holds)];
    if (/^is(Not)?Present$/.test(name)) return [emptiness(subject, !holds)];
    if (/^is(Not)?Zero$/.test(name)) return [equality(subject, ZERO, holds)];
    if (name === 'isOne') return [equality(subject, literal('1'), true)];
    return [AGAINST_ZERO[name] ? bound(AGAINST_ZERO[name], subject, ZERO, true) : check(name, true, [subject])];
  }
  if (/^(contains|doesNotContain)$/.test(name))
    return list.parts.map((item) => check('contains', holds, [subject, item]));
  if (name === 'containsExactly') return [equality(subject, list, true)];
  if (name === 'containsExactlyInAnyOrder') return [check('sameItems', true, [subject, list])];
  if (name === 'isBetween' && second) return [bound('>=', subject, value, true), bound('<=', subject, second, true)];
  const [maker, delta] = second?.kind === 'call' ? second.parts : [];
  if (/^is(CloseTo|EqualTo)$/.test(name) && delta && /^(within|offset)$/.test(maker?.label ?? ''))
    return [closeness(subject, value, delta, true)];
  const opaque = [check(name, true, [subject, meaning('call', '', [literal(''), ...values])])];
  if (second) return opaque;
  if (/^is(Not)?EqualTo$|^containsExactlyElementsOf$/.test(name))
    return actual ? sameValue(context, actual, nodes[0] as SyntaxNode, holds) : [equality(subject, value, holds)];
  if (/^is(Not)?SameAs$/.test(name)) return [equality(subject, value, holds, 'same')];
  if (/^is(Not)?InstanceOf$/.test(name)) return [instance(subject, value, holds)];
  if (name === 'isExactlyInstanceOf') return [check('exactlyInstanceOf', true, [subject, value])];
  if (name === 'hasSize') return [equality(sizeOf(subject), value, true)];
  if (name === 'hasToString') return [equality(methodCall(subject, 'toString'), value, true)];
  const [, how] = /^hasMessage(\w*)$/.exec(name) ?? [];
  if (how === '') return [equality(methodCall(subject, 'getMessage'), value, true)];
  if (how && OF_MESSAGE[how]) return [check(OF_MESSAGE[how], true, [methodCall(subject, 'getMessage'), value])];
  if (SIGNS[name]) return [bound(SIGNS[name], subject, value, true)];
  return PREDICATES[name] ? [meaning('check', PREDICATES[name], [subject, compared(value)])] : opaque;
}

function chain(
  context: Context,
  start: Meaning,
  written: SyntaxNode | undefined,
  links: readonly SyntaxNode[],
): Meaning[] {
  let [subject, actual] = [start, written];
  return links.flatMap((link) => {
    // What is expected of an exception is spelled `with…` after `isThrownBy`.
    const [name, nodes] = [nameOf(link).replace(/^with(?=Message|(No)?Cause|RootCause)/, 'has'), argumentsOf(link)];
    if (ASSERTS.test(name)) return checksOf(context, subject, actual, name, nodes);
    [subject, actual] = [methodCall(subject, `AssertJ ${name}`, nodes.map(context.expression)), undefined];
    return [];
  });
}

function afterThrow(context: Context, start: SyntaxNode, links: readonly SyntaxNode[]): Meaning[] {
  const error = unwritten('thrown', start);
  const checks = chain(context, error, undefined, links);
  return checks.length > 0 ? [meaning('declare', '', [error, THROWN]), ...checks] : [];
}

/** The steps of a chain that starts with one of AssertJ's `assertThat…`. Nothing, for any other node. */
export function assertion(context: Context, node: SyntaxNode): Meaning[] | undefined {
  const [start, ...all] = linksOf(node);
  const name = nameOf(start).replace(/^then(?![a-z])/, 'assertThat');
  if (!start || libraryCalled(context.code, start) !== 'assertj' || !name.startsWith('assertThat')) return undefined;
  const links = all.filter((link) => !DESCRIBES.test(nameOf(link)));
  const before = effectsOf(context, all.filter((link) => !links.includes(link)).flatMap(argumentsOf));
  const [[actual], [next, ...rest]] = [argumentsOf(start), links];
  const [given] = argumentsOf(next);

  if (nameOf(next) === 'isThrownBy' && given) {
    const named = meaning('member', 'class', [typeNamed(name.slice('assertThat'.length))]);
    const type = actual ? context.expression(actual) : named;
    const body = stepsOf(context, given);
    if (name === 'assertThatNoException') return [...before, ...body];
    return [...before, ...throwing(body, type), ...afterThrow(context, start, rest)];
  }
  if (!actual) return before;
  if (name === 'assertThatCode' && nameOf(next) === 'doesNotThrowAnyException')
    return [...before, ...stepsOf(context, actual)];
  if (name === 'assertThatThrownBy' || (name === 'assertThatCode' && next)) {
    const isTyped = given && /^is(Exactly)?InstanceOf$/.test(nameOf(next));
    const label = isTyped && nameOf(next) !== 'isInstanceOf' ? 'throwsExactly' : 'throws';
    const checks = throwing(stepsOf(context, actual), isTyped ? context.expression(given) : ANY_THROWABLE, label);
    return [...before, ...checks, ...afterThrow(context, start, isTyped ? rest : links)];
  }
  const checks = chain(context, context.expression(actual), actual, links);
  return [...before, ...(checks.length > 0 ? checks : effectsOf(context, [actual]))];
}
