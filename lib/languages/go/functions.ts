import type { FunctionRules } from '../../syntax/functions.ts';
import type { Write } from '../../syntax/keeping.ts';
import { child, childrenIn, findAll, partsOf, rewrite, type SyntaxNode } from '../../syntax/tree.ts';
import { callOf, FUNCTION } from './outline/nodes.ts';

const DIRECTIVE = /^\/\/(go:|line |export | ?\+build)/;
const STORES = /^(Store|LoadOrStore|CompareAndSwap|Do)$/;

const isFunction = ({ type }: SyntaxNode): boolean => FUNCTION.test(type);
const receiverOf = (node: SyntaxNode): SyntaxNode | undefined => partsOf(child(node, 'receiver'))[0];
const declaredBy = (node: SyntaxNode): SyntaxNode[] => {
  if (/^(var_spec|(variadic_)?parameter_declaration)$/.test(node.type)) return childrenIn(node, 'name');
  const isShort = node.children.some(({ type, value }) => type === 'token' && value === ':=');
  return isShort ? partsOf(child(node, 'left') ?? child(node, 'alias')) : [];
};

function pathOf(node: SyntaxNode | undefined): string[] {
  if (node?.type === 'identifier') return node.value === '_' ? [] : [node.value];
  if (node?.type === 'parenthesized_expression') return pathOf(partsOf(node)[0]);
  const start = /^(selector|index|unary)_expression$/.test(node?.type ?? '') ? pathOf(child(node, 'operand')) : [];
  return start.length > 0 && node?.type !== 'unary_expression'
    ? [...start, child(node, 'field')?.value ?? '[]']
    : start;
}

function writesAt(node: SyntaxNode): Write[] {
  if (node.type === 'assignment_statement') return partsOf(child(node, 'left')).map((target) => ({ target }));
  const { receiver, method } = node.type === 'call_expression' ? callOf(node) : { method: '' };
  return receiver && STORES.test(method) && pathOf(receiver)[0] !== 'http' ? [{ target: receiver, isLazy: true }] : [];
}

/** A closure counts with the function around it. */
export const rules: FunctionRules = {
  pathOf,
  writesAt,
  isStep: ({ type }) => /^(expression|inc|dec|defer)_statement$/.test(type),
  plain: ({ root }) =>
    rewrite(root, (node) => (node.type === 'token' && node.value === ',' ? undefined : node)) as SyntaxNode,
  bodyOf: (node, above) => (isFunction(node) && !above.some(isFunction) ? child(node, 'body') : undefined),
  nameOf: (node) =>
    [
      ...findAll(receiverOf(node) ?? node, ({ type }) => !!receiverOf(node) && type === 'type_identifier').slice(0, 1),
      child(node, 'name'),
    ]
      .flatMap((each) => each?.value ?? [])
      .join('.'),
  // An example's comments are what it must print.
  directivesOf: ({ text, comments }) =>
    String(comments.map(({ value }) => value).filter((value) => /^func Example/m.test(text) || DIRECTIVE.test(value))),
  // Any function of a file may be what makes the values of its methods.
  classOf: () => '#file',
  selfOf: (node) => child(receiverOf(node), 'name')?.value ?? '',
  localsOf: (node) =>
    new Set(
      findAll(node, () => true)
        .flatMap(declaredBy)
        .map(({ value }) => value),
    ),
  callAt: (node) =>
    node.type === 'call_expression'
      ? { name: callOf(node).method, args: callOf(node).args, isMethod: !!callOf(node).receiver }
      : undefined,
  returnedBy: (node) => (node.type === 'return_statement' ? partsOf(partsOf(node)[0]) : []),
  hasParameters: (node) => partsOf(child(node, 'parameters')).length > 0,
  wrappersOf: (_node, [list, call]) => (list?.type === 'argument_list' && call ? [callOf(call).method] : []),
  isContainer: () => true,
};
