import { holds, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { child, findAll, type SyntaxNode } from '../../../syntax/tree.ts';
import { checkAt, expectedErrorsIn } from '../outline/checks.ts';
import { bare, isMarked, oneOf } from '../outline/nodes.ts';
import { isAside, isContext } from './effects.ts';
import { functionOf, parametersOf } from './functions.ts';
import { withOwnVariables } from './loop-variables.ts';
import { respelledStep } from './respelling.ts';
import type { Reading } from './source.ts';
import { isTable, plainCallback } from './tables.ts';
import { NOTHING } from './values.ts';

const isType = oneOf('TSTypeAliasDeclaration TSInterfaceDeclaration TypeAlias InterfaceDeclaration TSDeclareFunction');
const isLoop = oneOf('ForStatement ForInStatement WhileStatement DoWhileStatement');
const EXITS: Readonly<Record<string, string>> = {
  ReturnStatement: 'return',
  BreakStatement: 'break',
  ContinueStatement: 'continue',
  ThrowStatement: 'throw',
};

/** Whether a name is declared for the second time, which gives the first variable another value. */
const isAgain = ({ source }: Reading, name: SyntaxNode | undefined): boolean =>
  name?.type === 'Identifier' && (source.resolve(name)?.node ?? name) !== name;

function variable(reading: Reading, node: SyntaxNode, isUsing: boolean): Meaning {
  const [target, value] = [child(node, 'id'), child(node, 'init')];
  const parts = [reading.read(target), ...(value ? [reading.read(value)] : [])];
  const takesExcuse = isContext(reading.source, bare(value)) && parts[0]?.parts.some(({ label }) => label === 'skip');
  if (takesExcuse) return meaning('skip', '', parts);
  return isAgain(reading, target) ? meaning('assign', '=', parts) : meaning('declare', isUsing ? 'using' : '', parts);
}

/** `if (…) throw …` and `if (error) return done(error)` can only make a test fail. */
function conditional(reading: Reading, node: SyntaxNode): Meaning {
  const [condition, then] = [reading.read(child(node, 'test')), reading.steps(child(node, 'consequent'))];
  const otherwise = child(node, 'alternate');
  const only = otherwise ? undefined : then.parts.at(-1);
  // Variables before a throw can only make up its message.
  const before = then.parts.slice(0, -1);
  const exit = only?.kind === 'exit' && only.label === 'return' ? only.parts[0] : only;
  if (exit?.kind === 'exit' && before.every(({ kind }) => kind === 'declare' && exit.label === 'throw')) {
    const [, error] = exit.label === 'done' ? (exit.parts[0]?.parts ?? []) : [];
    if (condition.kind === 'name' && error?.kind === 'name' && error.label === condition.label)
      return meaning('check', 'noError', [condition]);
    if (exit.label === 'throw')
      return meaning('check', 'throwsIf', [condition, meaning('other', 'thrown', [...before, ...exit.parts])]);
  }
  return meaning('branch', '', [condition, then, ...(otherwise ? [reading.steps(otherwise)] : [])]);
}

function attempt(reading: Reading, node: SyntaxNode): Meaning {
  const [handler, finalizer] = [child(node, 'handler'), child(node, 'finalizer')];
  const last = finalizer ? [reading.steps(finalizer)] : [];
  const error = child(handler, 'param');
  const isUnused = error?.type === 'Identifier' && reading.source.usesOf(reading.source.resolve(error)).length === 0;
  const caught = handler ? [reading.read(isUnused ? undefined : error), reading.steps(child(handler, 'body'))] : [];
  const swallows = handler || last.some((steps) => holds(steps, 'exit'));
  return meaning(swallows ? 'attempt' : 'block', 'try', [reading.steps(child(node, 'block')), ...caught, ...last]);
}

function expression(reading: Reading, node: SyntaxNode): Meaning[] {
  if (isAside(reading, node)) return [];
  if (node.type === 'SequenceExpression') return node.children.flatMap((each) => expression(reading, each));
  const [callback, list] = [plainCallback(node), bare(node.children[0]?.children[0])];
  if (!callback || !list || !isTable(reading.source, list)) return [respelledStep(reading.read(node))];
  const [item, items] = [meaning('declare', '', parametersOf(reading, callback).parts), reading.read(list)];
  // Only on an array does `forEach` give what `for … of` does.
  const isArray = items.kind === 'rows' || reading.source.arrays.has(reading.source.resolve(list)?.node);
  return [meaning('loop', isArray ? 'of' : 'forEach', [item, items, reading.steps(child(callback, 'body'))])];
}

function typeDeclaration({ keepsTypes, read }: Reading, node: SyntaxNode): Meaning[] {
  if (!keepsTypes) return [];
  const [name = NOTHING, ...parts] = node.children.map(read);
  const type = meaning('other', node.type, parts);
  return [
    holds(type, 'check') && parts.length === 1 ? (parts[0] as Meaning) : meaning('declare', 'type', [name, type]),
  ];
}

/** A step for each `@ts-expect-error` from an offset to the end of a statement. On a check of types, it excuses a failure. */
function expectedErrors({ source, expectsErrors }: Reading, statement: SyntaxNode, start: number): Meaning[] {
  const comments = expectsErrors ? expectedErrorsIn(source, { ...statement, start }) : [];
  if (comments.length === 0) return [];
  const isInBlock = (node: SyntaxNode): boolean => node.type === 'BlockStatement';
  const blocks = findAll(statement, isInBlock);
  const checksTypes = (node: SyntaxNode): boolean => !!checkAt(source, node, source.parentOf(node))?.isStatic;
  const isExcuse = findAll(statement, checksTypes, (node) => !isInBlock(node)).length > 0;
  return comments
    .filter(({ at }) => !blocks.some((block) => block.start <= at && at < block.end))
    .map(() => (isExcuse ? meaning('skip', 'type error') : meaning('check', 'doesNotCompile', [NOTHING])));
}

/** The steps that a statement is. It may be none, or several. */
export function stepsIn(reading: Reading, node: SyntaxNode): Meaning[] {
  const { read, steps } = reading;
  if (reading.isLeftOut(node)) return [];
  if (isType(node)) return typeDeclaration(reading, node);
  if (isLoop(node)) {
    const partOf = (each: SyntaxNode): Meaning =>
      each.field === 'body' ? steps(each) : meaning('other', each.field, stepsIn(reading, each));
    return [withOwnVariables(reading.source, node, meaning('loop', node.type, node.children.map(partOf)))];
  }
  const exit = EXITS[node.type];
  if (exit) return [meaning('exit', exit, node.children.map(read))];
  switch (node.type) {
    case 'BlockStatement':
    case 'CaseBody':
      return node.children.flatMap((each, at) => [
        ...expectedErrors(reading, each, node.children[at - 1]?.end ?? node.start),
        ...stepsIn(reading, each),
      ]);
    case 'Directive':
    case 'EmptyStatement':
    case 'DebuggerStatement':
      return [];
    case 'ExpressionStatement':
      return expression(reading, bare(node.children[0]) as SyntaxNode);
    case 'VariableDeclaration':
      return node.children.map((each) => variable(reading, each, node.value.includes('using')));
    case 'FunctionDeclaration': {
      const declared = meaning('declare', '', [read(child(node, 'id')), functionOf(reading, node)]);
      // The last function of a name is the one that every call gets, wherever it stands.
      return [isAgain(reading, child(node, 'id')) ? meaning('patch', 'checks', [declared]) : declared];
    }
    case 'ClassDeclaration':
      return [meaning('declare', '', [read(child(node, 'id')), read(node)])];
    case 'IfStatement':
      return [conditional(reading, node)];
    case 'TryStatement':
      return [attempt(reading, node)];
    case 'ForOfStatement': {
      const left = child(node, 'left') as SyntaxNode;
      const item =
        left.type === 'VariableDeclaration' ? stepsIn(reading, left) : [meaning('assign', '=', [read(left)])];
      const label = `of${isMarked(node, 'await') ? ' await' : ''}`;
      const loop = meaning('loop', label, [...item, read(child(node, 'right')), steps(child(node, 'body'))]);
      return [withOwnVariables(reading.source, node, loop)];
    }
    default:
      return expression(reading, node);
  }
}
