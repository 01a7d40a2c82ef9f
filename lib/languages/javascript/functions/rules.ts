import type { FunctionRules, Site } from '../../../syntax/functions.ts';
import type { Write } from '../../../syntax/keeping.ts';
import { child, childrenIn, findAll, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import {
  calleeName,
  dottedName,
  isCall,
  isFunction,
  isMarked,
  isMember,
  keyOf,
  lastName,
  oneOf,
} from '../outline/nodes.ts';
import { directivesOf, plain } from './plain.ts';

const STORES = /^(set|add|push|unshift|put)$/;
const isClass = oneOf('ClassDeclaration ClassExpression');
const isCallOrNew = (node: SyntaxNode | undefined): boolean => isCall(node) || node?.type === 'NewExpression';

function pathOf(node: SyntaxNode | undefined): string[] {
  if (node?.type === 'Identifier') return node.field === 'property' || node.field === 'key' ? [] : [node.value];
  if (node?.type === 'ThisExpression') return ['this'];
  const start = isMember(node) ? pathOf(child(node, 'object')) : [];
  const key = child(node, 'property');
  return start.length > 0
    ? [...start, keyOf(node) ?? (key?.type === 'PrivateName' ? `#${key.children[0]?.value}` : '[]')]
    : [];
}

function writesAt(node: SyntaxNode): Write[] {
  if (node.type === 'AssignmentExpression') {
    const left = node.children[0] as SyntaxNode;
    const targets = /Pattern$/.test(left.type)
      ? findAll(
          left,
          (each) => pathOf(each).length > 0,
          (each) => !isMember(each),
        )
      : [left];
    return targets.map((target) => ({ target, isLazy: /^(\?\?|\|\|)=$/.test(node.value) }));
  }
  if (!isCall(node)) return [];
  const [callee, first] = node.children;
  if (first && /^(Object|Reflect)\.(assign|set|defineProperty)$/.test(dottedName(callee) ?? ''))
    return [{ target: first }];
  return isMember(callee) && STORES.test(lastName(callee))
    ? [{ target: callee?.children[0] as SyntaxNode, isCall: true }]
    : [];
}

const namesIn = (pattern: SyntaxNode): string[] =>
  findAll(
    pattern,
    ({ type, field }) => type === 'Identifier' && field !== 'key',
    ({ field }) => field !== 'right',
  )
    .filter(({ field }) => field !== 'right')
    .map(({ value }) => value);

function nameOf(node: SyntaxNode, [parent]: readonly SyntaxNode[]): string {
  const named = (each: SyntaxNode | undefined): string | undefined =>
    child(each, 'id')?.value ||
    keyOf(each) ||
    pathOf(child(each, 'left')).at(-1)?.replace('[]', '') ||
    child(each, 'key')?.children[0]?.value;
  return named(node) || (/^(init|value|right)$/.test(node.field) && named(parent)) || '';
}

/** An arrow has the instance of the code around it. */
function classOf(node: SyntaxNode, above: readonly SyntaxNode[]): string | undefined {
  const chain = [node, ...above];
  const at = chain.findIndex(
    (each) => (isFunction(each) && each.type !== 'ArrowFunctionExpression') || /^Class\w*Property$/.test(each.type),
  );
  const [member, parent, ...rest] = at === -1 ? [] : chain.slice(at);
  if (parent?.type === 'ClassBody')
    return isMarked(member, 'static') ? '' : nameOf(rest.find(isClass) as SyntaxNode, rest.slice(1));
  if (parent?.type === 'ObjectExpression' || parent?.type === 'ObjectProperty')
    return rest.some(isFunction) ? undefined : '';
  const [owner, prototype] = parent?.type === 'AssignmentExpression' ? pathOf(parent.children[0]) : [];
  return prototype === 'prototype' ? owner : undefined;
}

/** A decorator may stand before its statement. */
const startOf = (node: SyntaxNode): number => Math.min(node.start, ...node.children.slice(0, 1).map(startOf));

function siteOf({ root }: SyntaxTree, body?: SyntaxNode): Site | undefined {
  if (body && body.type !== 'BlockStatement') return [body.start, body.end];
  if (body) return [childrenIn(body, 'directives').at(-1)?.end ?? body.start + 1];
  const [first] = childrenIn(root, 'body');
  return first && [startOf(first)];
}

export const rules: FunctionRules = {
  plain,
  directivesOf,
  nameOf,
  classOf,
  siteOf,
  pathOf,
  writesAt,
  isStep: ({ type }) => type === 'ExpressionStatement',
  importedBy(node) {
    const [id, value] = node.type === 'VariableDeclarator' ? node.children : [];
    const loaded = isMember(value) ? child(value, 'object') : value;
    return id && isCall(loaded) && calleeName(loaded) === 'require' ? namesIn(id) : [];
  },
  bodyOf: (node) => (isFunction(node) ? child(node, 'body') : undefined),
  selfOf: () => 'this',
  localsOf: (node, own) =>
    new Set([
      'arguments',
      ...[...childrenIn(node, 'params'), ...own.filter(({ field }) => field === 'id' || field === 'param')].flatMap(
        namesIn,
      ),
    ]),
  callAt: (node) =>
    isCallOrNew(node)
      ? {
          name: calleeName(node),
          args: childrenIn(node, 'arguments'),
          isMethod: isMember(child(node, 'callee')) && !/^(call|apply|)$/.test(calleeName(node)),
        }
      : undefined,
  returnedBy: (node) => (node.type === 'ReturnStatement' ? node.children : []),
  hasParameters: (node) => !!child(node, 'params'),
  wrappersOf: (node, [parent, ...rest]) => [
    ...childrenIn(node, 'decorators').map(({ children: [each] }) => calleeName(each) || lastName(each)),
    // Inside a function, `once` is more often an emitter's.
    ...(node.field === 'arguments' && !rest.some(isFunction) ? [calleeName(parent)] : []),
  ],
  isContainer: (name, root) =>
    findAll(
      root,
      (node) => node.type === 'VariableDeclarator' && child(node, 'id')?.value === name,
      (node) => !isFunction(node),
    ).some((node) => /^(Array|Object|New)Expression$/.test(child(node, 'init')?.type ?? '')),
};
