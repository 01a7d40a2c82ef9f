import { type Meaning, meaning, textIn } from '../../../syntax/meaning.ts';
import type { SyntaxNode } from '../../../syntax/tree.ts';
import { CONTEXT } from '../outline/checks.ts';
import { argumentsOf, bare, isCall, isMember, keyOf } from '../outline/nodes.ts';
import { checkFor, type Matcher, spelled } from './matchers.ts';
import type { Reading } from './source.ts';
import { isInert } from './values.ts';

// A check's label is its flags and then its matcher. Matchers that mean the same go by the name that jest gives them.

/** A member of a chain, with its arguments if it is called. A call of the head has no name. */
interface Link {
  readonly name: string;
  readonly args?: readonly SyntaxNode[];
}

const GIVES_EXPECT = /^(|vitest|@jest\/globals|bun:test|expect|chai|@playwright\/test)$/;
const FILLER = /^(to|be|been|is|that|which|and|has|have|with|at|of|same|but|does|still|also|an?)$/;

const table = (text: string): ReadonlyMap<string, string> =>
  new Map(text.split(/,\s*/).map((entry) => entry.split('=') as [string, string]));

const JEST = table(`toBeCalled=toHaveBeenCalled, toBeCalledTimes=toHaveBeenCalledTimes,
  toBeCalledWith=toHaveBeenCalledWith, lastCalledWith=toHaveBeenLastCalledWith, nthCalledWith=toHaveBeenNthCalledWith,
  toReturn=toHaveReturned, toReturnTimes=toHaveReturnedTimes, toReturnWith=toHaveReturnedWith,
  lastReturnedWith=toHaveLastReturnedWith, nthReturnedWith=toHaveNthReturnedWith, toThrowError=toThrow,
  toBeFalsy=not toBeTruthy, toBeNull=toBe null, toBeUndefined=toBe undefined, toBeDefined=not toBe undefined,
  toBeNaN=toBe NaN, toHaveBeenCalledOnce=toHaveBeenCalledTimes 1`);
const CHAI = table(`equal()=toBe, equals()=toBe, eq()=toBe, eql()=eql, eqls()=eql, deep.equal()=eql, deep.equals()=eql,
  deep.eq()=eql, above()=toBeGreaterThan, gt()=toBeGreaterThan, greaterThan()=toBeGreaterThan,
  least()=toBeGreaterThanOrEqual, gte()=toBeGreaterThanOrEqual, below()=toBeLessThan, lt()=toBeLessThan,
  lessThan()=toBeLessThan, most()=toBeLessThanOrEqual, lte()=toBeLessThanOrEqual, throw()=toThrow, throws()=toThrow,
  include()=include, includes()=include, contain()=include, contains()=include, length()=lengthOf, lengthOf()=lengthOf,
  instanceof()=toBeInstanceOf, instanceOf()=toBeInstanceOf, closeTo()=closeTo, approximately()=closeTo, a()=a, an()=a,
  match()=match, matches()=match, oneOf()=toBeOneOf`);
/** should.js checks nothing until these are called, so they are known only after `expect`. */
const CHAI_PROPERTIES = table(`ok=toBeTruthy, true=toBe true, false=toBe false, null=toBe null,
  undefined=toBe undefined, NaN=toBe NaN`);
/** With the number of arguments that come before the message. */
const ASSERT = table(`ok=1 toBeTruthy, strictEqual=2 toBe, notStrictEqual=2 not toBe, equal=2 looseEqual,
  notEqual=2 not looseEqual, deepEqual=2 looseDeepEqual, notDeepEqual=2 not looseDeepEqual,
  deepStrictEqual=2 deepStrictEqual, notDeepStrictEqual=2 not deepStrictEqual, match=2 toMatch,
  doesNotMatch=2 not toMatch, throws=2 throws, rejects=2 rejection, doesNotThrow=2 doesNotThrow,
  doesNotReject=2 doesNotReject, fail=0 fail, partialDeepStrictEqual=2 partialDeepStrictEqual`);
const STRICT = table(`equal=strictEqual, notEqual=notStrictEqual, deepEqual=deepStrictEqual,
  notDeepEqual=notDeepStrictEqual`);
const CHAI_ASSERT = table(`ok=1 toBeTruthy, isOk=1 toBeTruthy, isNotOk=1 not toBeTruthy, isTrue=1 toBe true,
  isFalse=1 toBe false, isNull=1 toBe null, isUndefined=1 toBe undefined, isDefined=1 not toBe undefined,
  equal=2 looseEqual, notEqual=2 not looseEqual, strictEqual=2 toBe, notStrictEqual=2 not toBe, deepEqual=2 eql,
  deepStrictEqual=2 eql, include=2 include, match=2 match, lengthOf=2 lengthOf, closeTo=3 closeTo`);

/** These return no promise, so it is all one whether they are awaited. */
const AT_ONCE =
  /^(toBe(Truthy|InstanceOf|CloseTo|OneOf|(Greater|Less)Than(OrEqual)?)?|to(Strict)?Equal|toMatch(Object)?|toContain(Equal)?|toThrow|toHave(Been\w*Called\w*|Property|Length)|loose\w+|deepStrictEqual|eql|throws)$/;

export function awaited(check: Meaning): Meaning {
  const words = check.label.split(' ');
  const isAtOnce = words.every((word) => word === 'not' || AT_ONCE.test(word));
  return isAtOnce || words[0] === 'awaited' ? check : { ...check, label: `awaited ${check.label}` };
}

function linksOf(node: SyntaxNode): { head: SyntaxNode; links: Link[] } {
  const links: Link[] = [];
  let head = node;
  while (head.type === 'CallExpression' || head.type === 'MemberExpression') {
    const args = isCall(head) ? argumentsOf(head) : undefined;
    const member = args ? (bare(head.children[0]) as SyntaxNode) : head;
    const name = member.type === 'MemberExpression' ? keyOf(member) : undefined;
    if (name === undefined && isMember(member)) break;
    links.unshift({ name: name ?? '', ...(args && { args }) });
    head = name === undefined ? member : (bare(member.children[0]) as SyntaxNode);
  }
  return { head, links };
}

const lessMessage = (parts: readonly Meaning[], count: number): readonly Meaning[] =>
  parts.slice(count).every(isInert) && !parts.some(({ label }) => label === 'SpreadElement')
    ? parts.slice(0, count)
    : parts;

function afterExpect(
  { read }: Reading,
  flags: readonly string[],
  subject: readonly Meaning[],
  links: readonly Link[],
  isShould: boolean,
): Matcher | undefined {
  const last = links.at(-1);
  const parts = [...subject, ...links.flatMap(({ args = [] }) => args.map(read))];
  const before = links.slice(0, -1).map(({ name, args }) => (args ? '()' : name));
  if (!last || subject.length !== 1) return undefined;
  if (!isShould && /^(to[A-Z]|last|nth)/.test(last.name))
    return last.args && /^((resolves|rejects) ?)?(not)?$/.test(before.join(' '))
      ? spelled(JEST.get(last.name) ?? last.name, [...flags, ...before], parts)
      : undefined;
  const words = links.filter(({ name, args }) => args || !FILLER.test(name));
  const isNegated = words[0]?.name === 'not';
  const rest = words.slice(Number(isNegated));
  const spelling = rest.map(({ name, args }) => (args ? `${name}()` : name)).join('.');
  const known = CHAI.get(spelling) ?? (isShould ? undefined : CHAI_PROPERTIES.get(spelling));
  const name = known ?? rest.map((link) => `${link.name}/${link.args?.length ?? ''}`).join('.');
  const takesOne = known !== undefined && /^(toBe\w*|eql|include|lengthOf|a|match)$/.test(known);
  return spelled(name, isNegated ? [...flags, 'not'] : flags, takesOne ? lessMessage(parts, 2) : parts);
}

function ofAssert({ read }: Reading, names: readonly string[], args: readonly SyntaxNode[], isChai: boolean) {
  const [method = 'ok', more] = names.filter((name) => name !== '' && name !== 'strict');
  const name = (!isChai && names.includes('strict') && STRICT.get(method)) || method;
  const entry = (isChai ? CHAI_ASSERT : ASSERT).get(name);
  if (!entry || more) return undefined;
  const parts = lessMessage(args.map(read), Number(entry[0]));
  // Where node:assert takes an error, a string is the message.
  const hasMessage = /throw|reject/i.test(name) && textIn(parts[1]) !== undefined;
  return spelled(entry.slice(2), [], hasMessage ? parts.slice(0, 1) : parts);
}

/** The checks of ava, tape and tap, by the number of arguments before a message. Options after it may excuse a failure. */
const ON_CONTEXT = [/^(ok|notOk|true|false|truthy|falsy)$/, /^(is|not|same|like|\w*[eE]quals?)$/];

function ofContext({ read }: Reading, method: string, args: readonly SyntaxNode[]): Matcher | undefined {
  const [count, parts] = [ON_CONTEXT.findIndex((names) => names.test(method)) + 1, args.map(read)];
  const hasMessage = parts.length === count + 1 && textIn(parts[count]) !== undefined;
  return count > 0 ? spelled(`t.${method}`, [], hasMessage ? parts.slice(0, count) : parts) : undefined;
}

function matcherOf(reading: Reading, node: SyntaxNode): Matcher | undefined {
  const { source, read } = reading;
  const { head, links } = linksOf(node);
  const should = links.findIndex(({ name, args }) => name === 'should' && !args);
  if (should !== -1) {
    let subject = node;
    while (!(isMember(subject) && keyOf(subject) === 'should')) subject = bare(subject.children[0]) as SyntaxNode;
    const after = links.slice(links.findLastIndex(({ name }) => name === 'should') + 1);
    return afterExpect(reading, ['should'], [read(subject.children[0])], after, true);
  }
  const [first] = links;
  const { module, original = '' } = source.originOf(head) ?? {};
  if (!first) return undefined;
  if (original === 'expect' && first.args && /^(|soft|poll)$/.test(first.name)) {
    // A project's own `expect` may have other ideas, so it is like no other.
    const flags = [GIVES_EXPECT.test(module ?? '') ? '' : `${head.value}:own`, first.name].filter(Boolean);
    const given = first.args.map(read);
    const subject = first.name === 'poll' ? [meaning('other', 'poll', given)] : lessMessage(given, 1);
    return afterExpect(reading, flags, subject, links.slice(1), false);
  }
  const args = links.at(-1)?.args;
  if (!args || links.slice(0, -1).some((link) => link.args)) return undefined;
  const names = links.map(({ name }) => name);
  if (module === 'assert' || module === 'assert/strict') {
    const taken = original === 'default' || original === '*' ? '' : original;
    return ofAssert(reading, [module === 'assert' ? '' : 'strict', taken, ...names], args, false);
  }
  if (original === 'assert' && /^(chai|vitest)$/.test(module ?? '')) return ofAssert(reading, names, args, true);
  if (source.resolve(head)?.node.field !== 'params') return undefined;
  if (names.length === 1 && CONTEXT.test(head.value)) return ofContext(reading, first.name, args);
  return names[0] === 'assert' && names.length > 1 ? ofAssert(reading, names.slice(1), args, false) : undefined;
}

/** The check that a whole chain is, if it is of a library whose matchers are known. */
export function libraryCheck(reading: Reading, node: SyntaxNode): Meaning | undefined {
  const matcher = matcherOf(reading, node);
  return matcher && checkFor(matcher);
}
