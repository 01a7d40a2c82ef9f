import { markOf, placeSpeller, type Splice, suiteMarkOf, UNTITLED } from '../../../syntax/mutation.ts';
import { helperAround, type Outline, scopesOf, type Unit } from '../../../syntax/outline.ts';
import { child, findAll, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import { around, insertion, type Visitor, type Wrap } from '../../../syntax/weave.ts';
import { checkAt } from '../outline/checks.ts';
import { argumentsOf, dottedName, isCall, isFunction, oneOf, optionOf } from '../outline/nodes.ts';
import { type Script, scriptOf } from '../outline/script.ts';
import { testCallOf } from '../outline/test-calls.ts';
import { SWITCH } from './switch.ts';

const isStatementList = oneOf('Program BlockStatement');
const isTried = oneOf('ExpressionStatement ReturnStatement');
const isWait = oneOf('AwaitExpression YieldExpression');
const isOwnLevel = (node: SyntaxNode): boolean => !isFunction(node);

/** A runner lifts these calls above all else in the file, and forbids them to use its other names. */
export const isLifted = (node: SyntaxNode): boolean =>
  isCall(node) && /^(vi|jest)\.(mock|doMock|hoisted)$/.test(dottedName(node.children[0]) ?? '');

const isHook = (node: SyntaxNode): boolean =>
  isCall(node) &&
  /(^|\.)((before|after)(Each|All)?|(suite)?([sS]etup|[tT]eardown))$/.test(dottedName(node.children[0]) ?? '');

/** A hook has the mark of its suite. */
function markFor(outline: Outline, unit: Unit): string {
  if (helperAround(outline, unit) !== -1) return UNTITLED;
  const suites = scopesOf(outline, unit).flatMap((scope) => outline.units[scope]?.title ?? []);
  const titles = [...suites.reverse(), ...(unit.title === undefined ? [] : [unit.title])];
  return unit.role === 'test' ? markOf(titles) : suiteMarkOf(titles);
}

function holdsCheck(script: Script, root: SyntaxNode): boolean {
  const holds = (node: SyntaxNode, parent?: SyntaxNode): boolean => {
    const check = node.children.length > 0 ? checkAt(script, node, parent) : undefined;
    return (!!check && !check.isStatic) || (!isFunction(node) && node.children.some((each) => holds(each, node)));
  };
  return holds(root);
}

/** Gives what goes around a node of test code: a gate before each test, a mark in its callback, and a count of each check. */
export function testMarker(tree: SyntaxTree, file: string, outline: Outline): Visitor<Wrap[]> {
  const placeOf = placeSpeller(tree, file);
  const script = scriptOf({ ...tree, resolve: () => undefined });
  const titled = outline.units.filter(
    ({ role, title }) => title !== undefined && (role === 'test' || role === 'suite'),
  );
  const units = new Map(titled.map((unit) => [unit.start, unit]));
  const entries = new Map<SyntaxNode | undefined, string>();
  const ownThrows = new Set<SyntaxNode | undefined>();
  const effects = new Map(outline.units.filter(({ role }) => role === 'effect').map((unit) => [unit.start, unit]));

  function gate(statement: SyntaxNode, unit: Unit): Splice {
    const mark = JSON.stringify(markFor(outline, unit));
    const isTest = (node: SyntaxNode): boolean => testCallOf(script, node) !== undefined;
    const [call] = unit.role === 'test' ? findAll(statement, isTest, isOwnLevel) : [];
    const args = argumentsOf(call);
    entries.set(child(args.findLast(isFunction) ?? optionOf(args[0], 'fn'), 'body'), mark);
    // A wrapper registers each test under the title that it is given, and the gate stands where it is called.
    const isPassedOn = !!unit.titleParts && helperAround(outline, unit) !== -1;
    return insertion(statement.start, isPassedOn ? '' : `;if(${SWITCH}.wants(${mark}))`);
  }

  return (node, [parent]) => {
    const wraps: Wrap[] = [];
    const effect = parent?.type === 'ExpressionStatement' && isHook(node) ? effects.get(parent.start) : undefined;
    if (effect)
      entries.set(child(argumentsOf(node).findLast(isFunction), 'body'), JSON.stringify(markFor(outline, effect)));
    const unit = node.type === 'ExpressionStatement' && isStatementList(parent) ? units.get(node.start) : undefined;
    if (unit) return [{ open: [gate(node, unit)] }];
    const [mark, isBlock] = [entries.get(node), node.type === 'BlockStatement'];
    if (mark && isBlock) wraps.push({ open: [insertion(node.start + 1, `${SWITCH}.enter(${mark});`)] });
    if (mark && !isBlock) wraps.push(around(node, `(${SWITCH}.enter(${mark}),`, ')'));
    if (node.field === 'body' && isFunction(parent) && !isBlock && holdsCheck(script, node)) {
      const waits = findAll(node, isWait, isOwnLevel).length > 0;
      wraps.push(
        waits
          ? around(node, `(${SWITCH}.check(${placeOf(node)}),`, ')')
          : around(node, `${SWITCH}.checking(${placeOf(node)},()=>(`, '))'),
      );
    }
    if (isTried(node) && holdsCheck(script, node))
      wraps.push(
        around(
          node,
          ` try{${SWITCH}.check(${placeOf(node)});`,
          `}catch($error){${SWITCH}.caught($error,${placeOf(node)})}`,
        ),
      );
    if (node.type === 'VariableDeclaration' && isStatementList(parent) && holdsCheck(script, node))
      wraps.push({ open: [insertion(node.start, `;${SWITCH}.check(${placeOf(node)});`)] });
    if (node.type === 'IfStatement' && checkAt(script, node, parent)) {
      wraps.push(around(node, `{${SWITCH}.check(${placeOf(node)});`, '}'));
      for (const each of findAll(node, ({ type }) => type === 'ThrowStatement', isOwnLevel))
        ownThrows.add(each.children[0]);
    }
    if (ownThrows.has(node)) wraps.push(around(node, ` ${SWITCH}.failed((`, '))'));
    return wraps;
  };
}
