import { child, type SyntaxNode } from '../../../syntax/tree.ts';
import { calleeName, chainOf, isCall, isInnerLink, isMember, lastName } from './nodes.ts';
import type { Script } from './script.ts';

export interface Check {
  /** All of `expect(a).toBe(b)`, a supertest chain up to one `.expect(…)`, an `if` that throws, or a comment. */
  readonly node: SyntaxNode;
  /** The offset by which it is shown. */
  readonly at: number;
  readonly isStatic?: true;
}

const OF_TYPES = /^(expectTypeOf|assertType|expect(Not)?(Type|Assignable))$/;
/** A library's own function, or a project's helper that is named like one. */
const ASSERTER = /^(expect|assert|should)$/;
const HELPER = /^(expect|assert|should|verify|check)([A-Z_]|$)/;
/** The other members of `expect`, such as `expect.any(…)`, only build a value. */
const AFTER_EXPECT = /^(\(\)|soft|poll|element|assertions|hasAssertions|fail|unreachable)$/;
/** What ava and tap give a test, under the names that it and its subtests usually have. */
export const CONTEXT = /^(s*\d?t|tt|t\d)$/;
const ON_CONTEXT =
  /^(ok|notOk|fail|is|not|true|false|truthy|falsy|like|has|same|plan|snapshot|rejects|resolves|(not)?([tT]hrows(Async)?|[rR]egex|[mM]atch)|\w*[eE]quals?)$/;
const MATCHER = /^(to|not$|resolves$|rejects$)/;

/** The check that a node is, if it is one. What lies inside a check may hold more of them. */
export function checkAt({ asserters }: Script, node: SyntaxNode, parent: SyntaxNode | undefined): Check | undefined {
  const check = { node, at: node.start };
  // `type _ = Expect<Equal<A, B>>`
  if (node.type === 'TSTypeReference')
    return /^(Expect|Assert)(True|False)?$/.test(lastName(node.children[0])) ? { ...check, isStatic: true } : undefined;
  if (node.type === 'IfStatement') {
    const branch = child(node, 'consequent') as SyntaxNode;
    return [branch, ...branch.children].some(({ type }) => type === 'ThrowStatement') ? check : undefined;
  }
  const callee = isCall(node) ? node.children[0] : undefined;
  const isInner = isInnerLink(node, parent);
  if (
    isMember(callee) &&
    calleeName(node) === 'expect' &&
    !(isInner && MATCHER.test(child(parent, 'property')?.value ?? ''))
  )
    return { node, at: (child(callee, 'property') as SyntaxNode).start };
  if (isInner || !(callee || isMember(node))) return undefined;
  const { head, links } = chainOf(node);
  const [name, first = ''] = [head.type === 'Identifier' ? head.value : '', links[0]];
  // `a.should.be.true` checks without a call.
  if (links.slice(0, -1).includes('should')) return check;
  if (!links.includes('()')) return undefined;
  if (OF_TYPES.test(name)) return { ...check, isStatic: true };
  const checks =
    name === 'expect'
      ? AFTER_EXPECT.test(first)
      : ASSERTER.test(name) ||
        asserters.has(name) ||
        (HELPER.test(name) && first === '()') ||
        (CONTEXT.test(name) && ON_CONTEXT.test(first)) ||
        links.some((link, at) => link === 'assert' || (link === 'expect' && MATCHER.test(links[at + 2] ?? '')));
  return checks ? check : undefined;
}

/** The comments in a node by which the compiler must find an error. */
export function expectedErrorsIn({ comments }: Script, { start, end }: SyntaxNode): Check[] {
  return comments
    .filter((node) => node.start >= start && node.end <= end && /^\/[/*]+\s*@ts-expect-error\b/.test(node.value))
    .map((node) => ({ node, at: node.start, isStatic: true }));
}
