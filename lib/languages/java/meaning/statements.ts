import { type Meaning, meaning, namesIn, partsIn, rewritten, steps } from '../../../syntax/meaning.ts';
import { child, childrenIn, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { variableOf } from '../outline/bindings.ts';
import { argumentsOf, CLASS, declaratorsOf, nameOf, simpleNameOf, unwrapped } from '../outline/nodes.ts';
import { tryStatement } from './attempts.ts';
import { callSteps, specialCall } from './calls.ts';
import { demand } from './conditions.ts';
import { areEqual, type Context, check, FAILS, methodCall, unwritten } from './context.ts';
import { generic, variable } from './expressions.ts';
import { asRows, checksEachTurn, isTable } from './rows.ts';
import { THROWN, throwing } from './throwing.ts';
import { tightens } from './tightens.ts';

/** The steps that work out a value, and the value. `assertThrows` gives the exception. */
function givenBy(context: Context, wrapped: SyntaxNode): { before: Meaning[]; value: Meaning } {
  const node = unwrapped(wrapped);
  const special = /^assert(Throws|InstanceOf|DoesNotThrow)/.test(nameOf(node)) ? specialCall(context, node) : undefined;
  const last = special?.at(-1);
  if (!special || !last) return { before: [], value: context.expression(node) };
  if (nameOf(node) === 'assertDoesNotThrow') return { before: special.slice(0, -1), value: last };
  return { before: special, value: nameOf(node) === 'assertInstanceOf' ? (last.parts[0] as Meaning) : THROWN };
}

function declarator(context: Context, node: SyntaxNode): Meaning[] {
  const [name, given] = [child(node, 'name') as SyntaxNode, child(node, 'value')];
  if (!given) return [meaning('declare', '', [variable(context, name)])];
  const { before, value } = givenBy(context, given);
  return [
    ...before,
    meaning('declare', '', [variable(context, name), isTable(context.code, name) ? asRows(value) : value]),
  ];
}

function ifStatement(context: Context, node: SyntaxNode): Meaning[] {
  const condition = child(node, 'condition') as SyntaxNode;
  const [then, otherwise] = [
    context.statements(child(node, 'consequence')),
    context.statements(child(node, 'alternative')),
  ];
  if (then[0] === FAILS) return [...demand(context, condition, false), ...otherwise];
  if (otherwise[0] === FAILS) return [...demand(context, condition, true), ...then];
  return [
    meaning('branch', '', [
      context.expression(condition),
      steps(then),
      ...(otherwise.length > 0 ? [steps(otherwise)] : []),
    ]),
  ];
}

function loop(context: Context, node: SyntaxNode): Meaning {
  const body = steps(context.statements(child(node, 'body')));
  if (node.type === 'enhanced_for_statement') {
    const items = context.expression(child(node, 'value') as SyntaxNode);
    const name = meaning('declare', '', [variable(context, child(node, 'name') as SyntaxNode)]);
    return meaning('loop', 'each', [name, checksEachTurn(node) ? asRows(items) : items, body]);
  }
  const header = ['init', 'condition', 'update'].map((field) =>
    meaning(
      'other',
      field,
      childrenIn(node, field).flatMap((each) =>
        field === 'condition' ? context.expression(each) : context.statements(each),
      ),
    ),
  );
  return meaning('loop', node.type, [...header, body]);
}

function throwStatement(context: Context, value: SyntaxNode): Meaning {
  const type = value.type === 'object_creation_expression' ? simpleNameOf(child(value, 'type')) : '';
  if (/^Assertion(Failed)?Error$/.test(type)) return FAILS;
  const isSkip = /^(TestAborted|AssumptionViolated|TestSkipped|Skip)Exception$/.test(type);
  return meaning(isSkip ? 'skip' : 'exit', 'throw', [context.expression(value)]);
}

/** The call that a statement makes of JUnit 4's rule for exceptions. */
function expectationIn({ code }: Context, statement: SyntaxNode): SyntaxNode | undefined {
  const [call] = statement.type === 'expression_statement' ? partsOf(statement) : [];
  const rule = /^expect(Message)?$/.test(nameOf(call)) ? child(call, 'object') : undefined;
  const isPlain = argumentsOf(call)[0]?.type === (nameOf(call) === 'expect' ? 'class_literal' : 'string_literal');
  return rule && isPlain && simpleNameOf(variableOf(code, rule)?.type) === 'ExpectedException' ? call : undefined;
}

/** After `thrown.expect(E.class)`, the rest of a test is an `assertThrows`. */
function withExpectation(context: Context, list: readonly SyntaxNode[]): Meaning[] | undefined {
  const at = list.findIndex((each) => expectationIn(context, each));
  if (at === -1) return undefined;
  const end = list.findIndex((each, index) => index > at && !expectationIn(context, each));
  const calls = list.slice(at, end).map((each) => expectationIn(context, each) as SyntaxNode);
  const [type, more] = calls.filter((call) => nameOf(call) === 'expect');
  if (end === -1 || !type || more) return undefined;
  const given = (call: SyntaxNode): Meaning => context.expression(argumentsOf(call)[0] as SyntaxNode);
  const error = unwritten('thrown', type);
  const texts = calls
    .filter((call) => call !== type)
    .map((call) => check('contains', true, [methodCall(error, 'getMessage'), given(call)]));
  return [
    ...list.slice(0, at).flatMap(context.statements),
    ...throwing(list.slice(end).flatMap(context.statements), given(type)),
    ...(texts.length > 0 ? [meaning('declare', '', [error, THROWN]), ...texts] : []),
  ];
}

/** `assertEquals("no", assertThrows(…).getMessage())` is two steps. */
function withoutInnerThrow(step: Meaning, statement: SyntaxNode): Meaning[] {
  const isThrow = ({ kind, label }: Meaning): boolean => kind === 'other' && label === 'checked';
  const [inner, more] = step.kind === 'check' ? partsIn(step, isThrow, ({ kind }) => kind !== 'function') : [];
  if (!inner || more || !inner.parts.at(-1)?.label.startsWith('throws')) return [step];
  const error = unwritten('thrown', statement);
  return [
    ...inner.parts,
    meaning('declare', '', [error, THROWN]),
    rewritten(step, (part) => (areEqual(part, inner) ? error : part)),
  ];
}

/** A check for `null` adds nothing to a check right after it that no `null` would pass. */
const withoutImplied = (list: readonly Meaning[]): Meaning[] =>
  list.filter((step, at) => {
    const next = list[at + 1];
    return !(
      step.label === 'not null' &&
      next?.kind === 'check' &&
      next.label !== step.label &&
      tightens(step, next, areEqual)
    );
  });

/** The exception needs no variable if only messages name that. */
const withoutUnread = (list: readonly Meaning[]): Meaning[] =>
  list.filter(
    (step) =>
      step.parts[1] !== THROWN ||
      step.kind !== 'declare' ||
      list.some((other) => other !== step && namesIn(other).some(({ binding }) => binding === step.parts[0]?.binding)),
  );

export const block = (context: Context, list: readonly SyntaxNode[]): Meaning[] =>
  withoutUnread(withoutImplied(withExpectation(context, list) ?? list.flatMap(context.statements)));

/** The steps of a statement, or of an expression that stands as one. */
export function statements(context: Context, node: SyntaxNode | undefined): Meaning[] {
  if (!node || node.type === 'token') return [];
  const parts = partsOf(node);
  const [first] = parts as [SyntaxNode];
  switch (node.type) {
    case 'block':
    case 'constructor_body':
      return block(context, parts);
    case 'expression_statement':
    case 'parenthesized_expression':
      return context.statements(first);
    case 'method_invocation':
      return withoutImplied(callSteps(context, node)).flatMap((step) => withoutInnerThrow(step, node));
    case 'local_variable_declaration':
      return declaratorsOf(node).flatMap((each) => declarator(context, each));
    case 'assignment_expression': {
      const { before, value } = givenBy(context, parts[1] as SyntaxNode);
      return [...before, meaning('assign', child(node, 'operator')?.value, [context.expression(first), value])];
    }
    case 'assert_statement':
      return demand(context, first, true);
    case 'if_statement':
      return ifStatement(context, node);
    case 'try_statement':
    case 'try_with_resources_statement':
      return tryStatement(context, node);
    case 'for_statement':
    case 'enhanced_for_statement':
    case 'while_statement':
    case 'do_statement':
      return [loop(context, node)];
    case 'throw_statement':
      return [throwStatement(context, unwrapped(first))];
    case 'return_statement':
    case 'yield_statement':
    case 'break_statement':
    case 'continue_statement':
      return [meaning('exit', node.type.replace('_statement', ''), parts.map(context.expression))];
    case 'synchronized_statement':
      return [
        meaning('block', 'synchronized', [context.expression(first), steps(context.statements(child(node, 'body')))]),
      ];
    case 'switch_expression':
      return [meaning('branch', 'switch', [generic(context, node)])];
    default:
      return [
        CLASS.test(node.type)
          ? meaning('declare', '', [variable(context, child(node, 'name') as SyntaxNode), generic(context, node)])
          : context.expression(node),
      ];
  }
}
