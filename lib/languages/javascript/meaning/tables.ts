import { literal, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { isLocalTo } from '../../../syntax/scopes.ts';
import { child, childrenIn, findAll, type SyntaxNode } from '../../../syntax/tree.ts';
import { checkAt } from '../outline/checks.ts';
import {
  bare,
  calleeName,
  chainOf,
  dottedName,
  forEachCallback,
  isCall,
  isFunction,
  isMarked,
  oneOf,
} from '../outline/nodes.ts';
import { rowsAt } from '../outline/rows.ts';
import { subtestAt } from '../outline/subtests.ts';
import { isRuleTest, testCallOf } from '../outline/test-calls.ts';
import type { Reading, Source } from './source.ts';

const LEAVES = ['ReturnStatement', 'BreakStatement', 'ContinueStatement'];
const TAKES_OUT = /^(delete|splice|pop|shift)$/;
const writes = oneOf('AssignmentExpression UpdateExpression');

/** Whether the body of a loop checks, and lets no row keep another from being tried as it would be alone. */
export function triesEach(source: Source, body: SyntaxNode, exits = LEAVES): boolean {
  const leaves = ({ type, children }: SyntaxNode): boolean =>
    exits.includes(type) || (type === 'ContinueStatement' && children.length > 0);
  const isTest = (node: SyntaxNode): boolean => !!(testCallOf(source, node) ?? subtestAt(source, node));
  const isOwnTester = ({ type, children: [callee] }: SyntaxNode): boolean =>
    type === 'CallExpression' &&
    !!callee?.value.startsWith('test') &&
    !!source.originOf(callee)?.module.startsWith('.');
  const checks = (node: SyntaxNode): boolean =>
    isTest(node) ||
    isOwnTester(node) ||
    node.type === 'ThrowStatement' ||
    !!checkAt(source, node, source.parentOf(node));
  // Every turn sets such a variable anew before it reads it.
  const setsFirst = (write: SyntaxNode, name: SyntaxNode): boolean =>
    write.value === '=' &&
    body.children.includes(source.parentOf(write) as SyntaxNode) &&
    !source
      .usesOf(source.resolve(name))
      .some((use) => use !== name && use.start >= body.start && use.start < write.end);
  const gathers = ({ children: [, value] }: SyntaxNode, name: SyntaxNode): boolean =>
    isCall(value) && dottedName(child(value, 'callee')) === `${name.value}.concat`;
  const carriesOver = (node: SyntaxNode): boolean => {
    const takesOut = isCall(node)
      ? TAKES_OUT.test(calleeName(node))
      : node.type === 'UnaryExpression' && isMarked(node, 'delete');
    // What a row takes out of a variable, a later check no longer sees.
    const owner = takesOut ? chainOf(node.children[0] as SyntaxNode).head : undefined;
    if (owner && source.resolve(owner) && !source.originOf(owner)) return !isLocalTo(body, source.resolve(owner));
    const target = writes(node) ? bare(node.children[0]) : undefined;
    return (
      target?.type === 'Identifier' &&
      (source.resolve(target)?.start ?? -1) < body.start &&
      !setsFirst(node, target) &&
      !gathers(node, target)
    );
  };
  const ends = (node: SyntaxNode): boolean => node.type === 'Identifier' && /^(done|skip|exit)$/.test(node.value);
  return (
    findAll(body, checks).length > 0 &&
    findAll(body, leaves, (node) => !isFunction(node)).length === 0 &&
    findAll(
      body,
      (node) => carriesOver(node) || ends(node),
      (node) => !isTest(node),
    ).length === 0
  );
}

const isPlain = (run: SyntaxNode | undefined): boolean =>
  isFunction(run) && childrenIn(run, 'params').length === 1 && !isMarked(run, 'async') && !isMarked(run, 'generator');

/** The callback of a `forEach` that does what a `for … of` would. */
export function plainCallback(call: SyntaxNode | undefined): SyntaxNode | undefined {
  const callback = forEachCallback(call);
  return isPlain(callback) && childrenIn(call, 'arguments').length === 1 ? callback : undefined;
}

/** Whether a list is handed to a function that takes a table. */
export function isEachTable(source: Source, node: SyntaxNode): boolean {
  const parent = source.parentOf(node) as SyntaxNode;
  const outer = source.parentOf(parent);
  if (parent.type === 'ObjectProperty') return !!outer && isRuleTest(source.parentOf(outer));
  if (!isCall(parent)) return false;
  const [list, run, more] = calleeName(parent) === 'forEach' ? childrenIn(parent, 'arguments') : [];
  // As lodash has it, whose callback can end the loop only by a return.
  if (list === node && isPlain(run) && !more)
    return child(run, 'body')?.type === 'BlockStatement' && triesEach(source, child(run, 'body') as SyntaxNode);
  return /^(each|for)$/.test(calleeName(parent)) && !!outer && !!testCallOf(source, outer);
}

/** Whether a list, or a name for one, stands where each of its items is tried by itself. */
export function isTable(source: Source, node: SyntaxNode): boolean {
  const parent = source.parentOf(node);
  if (!parent) return false;
  const outer = source.parentOf(parent);
  if (parent.type === 'ObjectProperty' || isCall(parent)) return isEachTable(source, node);
  if (parent.type === 'ForOfStatement') return triesEach(source, child(parent, 'body') as SyntaxNode);
  if (parent.type === 'VariableDeclarator' && node.type === 'ArrayExpression') {
    const name = child(parent, 'id') as SyntaxNode;
    const isExported = source.parentOf(outer as SyntaxNode)?.type === 'ExportNamedDeclaration';
    const uses = name.type === 'Identifier' && !isExported ? source.usesOf(source.resolve(name)) : [];
    return uses.length > 0 && uses.every((use) => isTable(source, use));
  }
  const body = outer?.children[0] === parent ? child(plainCallback(outer), 'body') : undefined;
  return !!body && triesEach(source, body);
}

/** The head and the rows of an `each` that is written as a template. */
export function templateTable({ source, read }: Reading, node: SyntaxNode): Meaning[] {
  const head = child(child(node, 'quasi'), 'quasis')?.value ?? '';
  const rows = rowsAt(source, node).map((row) => meaning('list', '', row.node.children.map(read)));
  return [literal(`"${head.trim()}`), meaning('rows', '', rows)];
}
