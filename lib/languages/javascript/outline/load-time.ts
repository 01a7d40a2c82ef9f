import { isLocalTo } from '../../../syntax/scopes.ts';
import { child, type SyntaxNode, visit } from '../../../syntax/tree.ts';
import { argumentsOf, bare, chainOf, dottedName, isCall, isFunction, isMarked, isMember } from './nodes.ts';
import type { Script } from './script.ts';
import { testCallOf } from './test-calls.ts';

// What a statement does as its file loads decides which tests it can affect.

const HOOK =
  /^(\w+\.)?((before|after|around)(Each|All)|before|after)$|^(test|it)\.(use|skip|fixme|fail|slow|setTimeout|describe\.configure)$/;
/** Mocha's other names for hooks. Helpers go by them too, but are given no function. */
const TDD_HOOK = /^(suite)?([sS]etup|[tT]eardown)$/;
export const MOCK =
  /^(\w+\.)*(spyOn|stub|stubGlobal|stubEnv|useFakeTimers|setSystemTime|replaceProperty)$|^((vi|jest)\.(mock|doMock|hoisted|setConfig|retryTimes)|(t\.)?mock\.(method|module|getter|timers\.enable)|expect\.(extend|add\w+)|chai\.use|process\.exit)$/;
export const MUTATES = /^\w+(\.\w+)*\.(push|pop|shift|unshift|splice|fill|sort|reverse|clear|delete|set|add|use)$/;
export const WRITES_TO_ARGUMENT =
  /^(Object\.(assign|definePropert(y|ies)|setPrototypeOf)|Reflect\.(set|defineProperty))$/;
const SHARED_BY_ALL = /^(globalThis|global|window|process|assert|expect|Date|Math|JSON|Object|Array|Promise)$/;

export interface Deeds {
  /** The dotted names that it calls. */
  readonly calls: readonly string[];
  readonly addsHook: boolean;
  readonly mocks: boolean;
  /** The first outer name of which it sets a member, and the first whose mutating method it calls. */
  readonly writes: string | undefined;
  readonly mutates: string | undefined;
}

/** The name from around a statement that an expression such as `a.b[c]` starts with. */
export function outerName(
  { resolve }: Script,
  statement: SyntaxNode,
  node: SyntaxNode | undefined,
): string | undefined {
  const head = node && chainOf(node).head;
  return head?.type === 'Identifier' && !isLocalTo(statement, resolve(head)) ? head.value : undefined;
}

function deedsOf(script: Script, statement: SyntaxNode, enters: (node: SyntaxNode) => boolean): Deeds {
  const calls = new Set<string>();
  let writes: string | undefined;
  let addsHook = false;
  const writeTo = (target: SyntaxNode | undefined): void => {
    if (target && !chainOf(target).links.includes('()')) writes ??= outerName(script, statement, target);
  };
  visit(statement, (node) => {
    if (!enters(node)) return false;
    const [first] = node.children;
    const name = isCall(node) || node.type === 'NewExpression' ? dottedName(first) : undefined;
    if (name && outerName(script, statement, first)) {
      calls.add(name);
      addsHook ||= HOOK.test(name) || (TDD_HOOK.test(name) && argumentsOf(node).some(isFunction));
      if (WRITES_TO_ARGUMENT.test(name)) writeTo(child(node, 'arguments'));
    }
    const sets = node.type === 'AssignmentExpression' || node.type === 'UpdateExpression';
    if ((sets || (node.type === 'UnaryExpression' && isMarked(node, 'delete'))) && isMember(bare(first)))
      writeTo(first);
    return true;
  });
  const names = [...calls];
  return {
    calls: names,
    addsHook,
    mocks: names.some((name) => MOCK.test(name)),
    writes,
    mutates: names.find((name) => MUTATES.test(name))?.split('.')[0],
  };
}

/** What a statement does at once, leaving out the functions that it only defines or passes on. */
export function deedsAtLoad(script: Script, statement: SyntaxNode): Deeds {
  return deedsOf(script, statement, (node) => {
    if (isFunction(node)) return node.field === 'callee';
    return !/^Class\w*Property$/.test(node.type) || isMarked(node, 'static');
  });
}

/** What calling a declared function adds to the file that calls it. */
export function registeredBy(script: Script, declaration: SyntaxNode): 'tests' | 'set-up' | undefined {
  let addsTests = false;
  const { addsHook, mocks, writes } = deedsOf(script, declaration, (node) => {
    const isTest = testCallOf(script, node) !== undefined;
    addsTests ||= isTest;
    return !isTest;
  });
  if (addsHook || mocks || SHARED_BY_ALL.test(writes ?? '')) return 'set-up';
  return addsTests ? 'tests' : undefined;
}
