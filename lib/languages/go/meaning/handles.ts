import type { Code } from '../../../syntax/outline.ts';
import { child, childrenIn, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { declaredWith } from '../outline/bindings.ts';
import { callOf } from '../outline/nodes.ts';
import { importOf, standardName } from './library.ts';
import { fieldsNamed, underlying } from './types.ts';

// The values through which code can fail a test.

const TESTIFY = /^github\.com\/stretchr\/testify\/(assert|require)$/;
const GOCHECK = /"gopkg\.in\/check\.v1"/;

const pointee = (type: SyntaxNode | undefined): SyntaxNode | undefined =>
  type?.type === 'pointer_type' ? partsOf(type)[0] : undefined;

/** The type of a parameter, a receiver, or a variable that has no value yet. */
function declaredType(code: Code, name: SyntaxNode | undefined): SyntaxNode | undefined {
  const declared = declaredWith(code, name);
  return declared?.field === 'type' ? declared : undefined;
}

/** gocheck's `*C`, which it gives in the place of `t`. */
export function isGocheck(code: Code, type: SyntaxNode | undefined): boolean {
  const name = pointee(type);
  return (child(name, 'name') ?? name)?.value === 'C' && GOCHECK.test(code.text);
}

export function isHandleType(code: Code, type: SyntaxNode | undefined): boolean {
  if (isGocheck(code, type)) return true;
  return standardName(code, type) === 'testing.TB' || /^testing\.[TBF]$/.test(standardName(code, pointee(type)));
}

/** A testify suite. One that another file declares is known by its name. */
export function isSuiteType(code: Code, type: SyntaxNode | undefined): boolean {
  const name = pointee(type) ?? type;
  if (name?.type !== 'type_identifier') return false;
  const embeds = partsOf(partsOf(underlying(code, name))[0]).filter((field) => childrenIn(field, 'name').length === 0);
  return [name, ...embeds].some((each) => findAll(each, ({ value }) => /[sS]uite$/.test(value)).length > 0);
}

export const isSuite = (code: Code, node: SyntaxNode | undefined): boolean =>
  isSuiteType(code, declaredType(code, node));

/** The `t` that the runner gave, under whatever name. A `testing.T` that the test made itself is none. */
export function isHandle(code: Code, node: SyntaxNode | undefined): boolean {
  if (node?.type === 'call_expression') return callOf(node).method === 'T' && isSuite(code, callOf(node).receiver);
  if (node?.type === 'selector_expression') {
    const types = declaredType(code, child(node, 'operand')) ? fieldsNamed(code, child(node, 'field')?.value) : [];
    return types.length > 0 && types.every((type) => isHandleType(code, type));
  }
  const declared = declaredWith(code, node);
  if (!node || !declared) return false;
  return declared.field === 'type'
    ? isHandleType(code, declared)
    : declared.end < node.start && isHandle(code, declared);
}

/** What has testify's assertions as methods: a suite, its `Require()`, or `assert.New(t)`. */
export function isAsserter(code: Code, node: SyntaxNode | undefined): boolean {
  if (node?.type !== 'call_expression') {
    const declared = declaredWith(code, node);
    return isSuite(code, node) || (declared?.type === 'call_expression' && isAsserter(code, declared));
  }
  const { receiver, method, args } = callOf(node);
  if (method === 'New') return isTestify(code, receiver) && isHandle(code, args[0]);
  return /^(Require|Assert)$/.test(method) && isSuite(code, receiver);
}

export const isTestify = (code: Code, name: SyntaxNode | undefined): boolean =>
  TESTIFY.test(importOf(code, name) ?? '');

/** The method that a call asks of `t`. Empty for any other node. */
export function handleMethod(code: Code, node: SyntaxNode | undefined): string {
  return node?.type === 'call_expression' && isHandle(code, callOf(node).receiver) ? callOf(node).method : '';
}
