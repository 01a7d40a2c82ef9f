import { lineFinder } from '../../../base/line-ends.ts';
import type { Code } from '../../../syntax/outline.ts';
import { child, type SyntaxNode, visit } from '../../../syntax/tree.ts';
import { clausesIn } from './modules.ts';
import { bare, chainOf, dottedName, isCall, isFunction } from './nodes.ts';

export type Role = 'test' | 'suite';

/** A file's code, with what must be known of all of it before any one statement can be read. */
export interface Script extends Code {
  readonly lineAt: (offset: number) => number;
  /** The names that register tests. */
  readonly roles: ReadonlyMap<string, Role>;
  /** The names that are taken from an assertion library. */
  readonly asserters: ReadonlySet<string>;
  /** The array literals that variables start as, by the name where it is declared. */
  readonly arrays: ReadonlyMap<SyntaxNode | undefined, SyntaxNode>;
  /** The calls that vitest lifts to the top of the file from wherever they stand, even from another test. */
  readonly hoisted: readonly SyntaxNode[];
}

const TESTS = ['test', 'it', 'specify', 'xit', 'xtest', 'xspecify', 'fit'];
const SUITES = ['describe', 'suite', 'context', 'xdescribe', 'xcontext', 'fdescribe'];
const ASSERTION_MODULE = /^((node:)?assert(\/strict)?|(jsr:)?@std\/assert\b.*|uvu\/assert|power-assert)$/;
export const MODIFIER =
  /^(only|skip|todo|each|for|concurrent|sequential|serial|parallel|shuffle|fails?|failing|fixme|skipIf|runIf|todoIf|if|ignore|describe|test|it|suite|effect|live|scoped|prop)$/;

/** The chain of `it.skip.each(rows)`, or of the first choice in `isSlow ? it.skip : it`. */
export function registrarOf(node: SyntaxNode): { name: string; links: readonly string[]; isSuite: boolean } {
  const { head, links } = chainOf(node);
  const choice = head.type === 'ConditionalExpression' && registrarOf(child(head, 'consequent') as SyntaxNode);
  if (choice) return { ...choice, links: [...choice.links, ...links] };
  const isSuite = links.includes('describe') || links.includes('suite');
  return { name: head.type === 'Identifier' ? head.value : '', links, isSuite };
}

export function scriptOf(code: Code): Script {
  const roles = new Map<string, Role>(
    [...TESTS, ...SUITES].map((name) => [name, TESTS.includes(name) ? 'test' : 'suite']),
  );
  const asserters = new Set<string>();
  const arrays = new Map<SyntaxNode, SyntaxNode>();
  const hoisted: SyntaxNode[] = [];
  const readVariable = (target: SyntaxNode, value: SyntaxNode): void => {
    if (value.type === 'ArrayExpression') arrays.set(target, value);
    // `const skipOnCi = ci ? it.skip : it` and `const test = base.extend(…)`
    const { name, links, isSuite } = registrarOf(value);
    const [role, link = 'extend'] = [roles.get(name), links[0]];
    if (role && (link === 'extend' || MODIFIER.test(link))) roles.set(target.value, isSuite ? 'suite' : role);
  };
  for (const { specifier = '', names } of clausesIn(code.root)) {
    for (const { original, alias } of names) {
      const role = specifier === 'node:test' && original === 'default' ? 'test' : roles.get(original);
      if (role) roles.set(alias, role);
      if (ASSERTION_MODULE.test(specifier) || (specifier && /^(expect|assert)$/.test(original))) asserters.add(alias);
    }
  }
  const mayHoist = /\bvi\s*\./.test(code.text);
  let enclosedUntil = 0;
  visit(code.root, (node) => {
    if (node.type === 'VariableDeclarator') {
      const [target, value] = [child(node, 'id'), bare(child(node, 'init'))];
      if (target?.type === 'Identifier' && value) readVariable(target, value);
    }
    if (!mayHoist) return;
    if (node.type === 'BlockStatement' || isFunction(node)) enclosedUntil = Math.max(enclosedUntil, node.end);
    const callee = isCall(node) && node.start < enclosedUntil ? dottedName(node.children[0]) : undefined;
    if (callee && /^vi\.(mock|unmock|hoisted)$/.test(callee)) hoisted.push(node);
  });
  return { ...code, lineAt: lineFinder(code.text), roles, asserters, arrays, hoisted };
}
