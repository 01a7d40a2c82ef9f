import { type Meaning, meaning } from '../../../syntax/meaning.ts';
import type { SyntaxNode } from '../../../syntax/tree.ts';
import { libraryCalled } from '../outline/names.ts';
import { argumentsOf, nameOf, unwrapped } from '../outline/nodes.ts';
import { anyOf, bound, closeness, compared, emptiness, equality, instance, sameValue, sizeOf } from './conditions.ts';
import { type Context, check } from './context.ts';

const SIGNS: Readonly<Record<string, string>> = {
  greaterThan: '>',
  lessThan: '<',
  greaterThanOrEqualTo: '>=',
  lessThanOrEqualTo: '<=',
};
const PREDICATES: Readonly<Record<string, string>> = {
  containsString: 'contains',
  hasItem: 'contains',
  hasKey: 'containsKey',
  hasValue: 'containsValue',
  startsWith: 'startsWith',
  endsWith: 'endsWith',
  matchesPattern: 'matches',
  matchesRegex: 'matches',
  equalToIgnoringCase: 'equalsIgnoreCase',
};

/** The checks of `assertThat(actual, matcher)`. */
export function matched(context: Context, actual: SyntaxNode, wrapped: SyntaxNode, holds = true): Meaning[] {
  const [matcher, subject] = [unwrapped(wrapped), context.expression(actual)];
  const isMatcher = (node: SyntaxNode): boolean => libraryCalled(context.code, unwrapped(node)) === 'hamcrest';
  const opaque = (): Meaning[] => [
    check('satisfies', holds, [subject, meaning('call', '', [context.expression(matcher)])]),
  ];
  if (!isMatcher(matcher)) return opaque();
  const [name, nodes] = [nameOf(matcher), argumentsOf(matcher)];
  const [node] = nodes;
  if (name === 'allOf' || name === 'anyOf') {
    const each = nodes.map((inner) => matched(context, actual, inner, holds));
    return (name === 'allOf') === holds ? each.flat() : [anyOf(each)];
  }
  if (node && /^(is|not|equalTo)$/.test(name)) {
    const wanted = holds !== (name === 'not');
    return isMatcher(node) ? matched(context, actual, node, wanted) : sameValue(context, actual, node, wanted);
  }
  if (name === 'anything' && holds) return [];
  if (/^(notN|n)ullValue$/.test(name)) return [check('null', holds === (name === 'nullValue'), [subject])];
  if (/^(empty(String|Array|Iterable)?|anEmptyMap)$/.test(name)) return [emptiness(subject, holds)];
  if (!node || nodes.some(isMatcher)) return opaque();

  const values = nodes.map(context.expression);
  const [value, second] = values as [Meaning, Meaning?];
  const list = meaning('list', '', values.map(compared));
  if (/^(contains|arrayContaining)$/.test(name)) return [equality(subject, list, holds)];
  if (/^(contains|arrayContaining)InAnyOrder$/.test(name)) return [check('sameItems', holds, [subject, list])];
  if (name === 'hasItems' && holds) return list.parts.map((item) => check('contains', true, [subject, item]));
  if (name === 'closeTo' && second) return [closeness(subject, value, second, holds)];
  if (second) return opaque();
  if (/^(sameInstance|theInstance)$/.test(name)) return [equality(subject, value, holds, 'same')];
  if (/^(instanceOf|isA|any)$/.test(name)) return [instance(subject, value, holds)];
  if (/^(hasSize|hasLength|\w+WithSize)$/.test(name)) return [equality(sizeOf(subject), value, holds)];
  if (SIGNS[name]) return [bound(SIGNS[name], subject, value, holds)];
  return PREDICATES[name] ? [check(PREDICATES[name], holds, [subject, compared(value)])] : opaque();
}
