import { literal, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { child, childrenIn, findAll, type SyntaxNode } from '../../../syntax/tree.ts';
import { checkAt } from '../outline/checks.ts';
import { bare, calleeName, forEachCallback, isCall, isFunction, isMarked, oneOf } from '../outline/nodes.ts';
import { rowsAt } from '../outline/rows.ts';
import { subtestAt } from '../outline/subtests.ts';
import { isRuleTest, testCallOf } from '../outline/test-calls.ts';
import type { Reading, Source } from './source.ts';

const leaves = oneOf('ReturnStatement BreakStatement ContinueStatement');
const writes = oneOf('AssignmentExpression UpdateExpression');

/** Whether the body of a loop checks, and lets no row keep another from being tried as it would be alone. */
function triesEach(source: Source, body: SyntaxNode): boolean {
  const isTest = (node: SyntaxNode): boolean => !!(testCallOf(source, node) ?? subtestAt(source, node));
  const checks = (node: SyntaxNode): boolean => isTest(node) || !!checkAt(source, node, source.parentOf(node));
  const carriesOver = (node: SyntaxNode): boolean => {
    const target = writes(node) ? bare(node.children[0]) : undefined;
    return target?.type === 'Identifier' && (source.resolve(target)?.start ?? -1) < body.start;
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

/** The callback of a `forEach` that does what a `for … of` would. */
export function plainCallback(call: SyntaxNode | undefined): SyntaxNode | undefined {
  const callback = forEachCallback(call);
  const isPlain = childrenIn(callback, 'params').length === 1 && childrenIn(call, 'arguments').length === 1;
  return isPlain && !isMarked(callback, 'async') && !isMarked(callback, 'generator') ? callback : undefined;
}

/** Whether a list, or a name for one, stands where each of its items is tried by itself. */
export function isTable(source: Source, node: SyntaxNode): boolean {
  const parent = source.parentOf(node);
  if (!parent) return false;
  const outer = source.parentOf(parent);
  if (parent.type === 'ObjectProperty') return !!outer && isRuleTest(source.parentOf(outer));
  if (parent.type === 'ForOfStatement') return triesEach(source, child(parent, 'body') as SyntaxNode);
  const [list, run, more] = isCall(parent) && calleeName(parent) === 'forEach' ? childrenIn(parent, 'arguments') : [];
  // As lodash has it, whose callback can end the loop only by a return.
  if (list === node && isFunction(run) && !more && childrenIn(run, 'params').length === 1 && !isMarked(run, 'async'))
    return child(run, 'body')?.type === 'BlockStatement' && triesEach(source, child(run, 'body') as SyntaxNode);
  if (isCall(parent)) return /^(each|for)$/.test(calleeName(parent)) && !!outer && !!testCallOf(source, outer);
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
