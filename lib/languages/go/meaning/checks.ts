import { isConstant, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { declaredWith } from '../outline/bindings.ts';
import { callOf } from '../outline/nodes.ts';
import { callStep, callsWithin, isAction } from './calls.ts';
import { type Context, NIL, unwritten } from './context.ts';
import { handleMethod, isAsserter, isHandle, isTestify } from './handles.ts';
import { standardCallee } from './library.ts';
import { fieldsNamed, zeroOf } from './types.ts';

/** How many arguments each of testify's assertions takes before its message. */
const ARITIES = new Map(
  [
    'Fail FailNow',
    'True False Nil NotNil NoError Error Empty NotEmpty Zero NotZero Panics NotPanics Positive Negative Condition FileExists NoFileExists DirExists NoDirExists IsIncreasing IsDecreasing',
    'Equal NotEqual EqualValues NotEqualValues EqualExportedValues Exactly Same NotSame Len Contains NotContains Subset NotSubset ElementsMatch EqualError ErrorContains ErrorIs NotErrorIs ErrorAs Greater GreaterOrEqual Less LessOrEqual Regexp NotRegexp JSONEq YAMLEq IsType Implements PanicsWithValue PanicsWithError',
    'InDelta InEpsilon InDeltaSlice WithinDuration WithinRange Eventually EventuallyWithT Never',
  ].flatMap((names, arity) => names.split(' ').map((name) => [name, arity] as const)),
);
const EXPECTED_FIRST = /^(EqualValues|EqualExportedValues|Exactly|Same|Regexp|JSONEq|YAMLEq|IsType|InDelta|InEpsilon)$/;
const ORDERS: Readonly<Record<string, string>> = { Greater: '>', GreaterOrEqual: '>=', Less: '<', LessOrEqual: '<=' };
const MIRRORS: Readonly<Record<string, string>> = { '<': '>', '>': '<', '<=': '>=', '>=': '<=' };
const PREDICATES: Readonly<Record<string, string>> = {
  'bytes.Equal': 'ElementsEqual',
  'slices.Equal': 'ElementsEqual',
  'maps.Equal': 'ElementsEqual',
  'errors.Is': 'ErrorIs',
  'errors.As': 'ErrorAs',
  'strings.Contains': 'Contains',
  'slices.Contains': 'Contains',
  'strings.HasPrefix': 'HasPrefix',
  'strings.HasSuffix': 'HasSuffix',
};

const check = (label: string, holds: boolean, parts: readonly Meaning[]): Meaning =>
  meaning('check', holds ? label : `not ${label}`, parts);

/** Whether a value is plainly a string, a number or a boolean, for which `==` and a deep comparison agree. */
function isBasic(context: Context, node: SyntaxNode): boolean {
  const { code } = context;
  const declared = declaredWith(code, node) ?? node;
  if (declared.type === 'call_expression') return /^(len|string|String|u?int\d*)$/.test(callOf(declared).method);
  const types = declared.field === 'type' ? [declared] : fieldsNamed(code, child(declared, 'field')?.value);
  if (types.length > 0) return types.every((type) => zeroOf(code, type) !== NIL);
  return /^(\w+_string|int|float|rune)_literal$|^(true|false|selector_expression)$/.test(declared.type)
    ? context.expression(declared).kind === 'literal'
    : false;
}

function equality(context: Context, sides: readonly SyntaxNode[], holds: boolean, isDeep: boolean): Meaning {
  const parts = sides.map(context.expression);
  if (isConstant(parts[0] as Meaning)) parts.reverse();
  const truth = parts[1]?.kind === 'literal' && /^(true|false)$/.test(parts[1].label) ? parts[1].label : undefined;
  if (truth) return check('true', holds === (truth === 'true'), parts.slice(0, 1));
  return check(isDeep && !sides.some((side) => isBasic(context, side)) ? 'DeepEqual' : '==', holds, parts);
}

/** The checks that all pass just when a condition is true or, without `holds`, false. */
export function demand(context: Context, node: SyntaxNode, holds: boolean): Meaning[] {
  const sign = child(node, 'operator')?.value ?? '';
  const sides = partsOf(node);
  if (node.type === 'parenthesized_expression' || sign === '!')
    return demand(context, sides[0] as SyntaxNode, sign === '!' ? !holds : holds);
  if (sign === '&&' || sign === '||') {
    const each = sides.map((side) => demand(context, side, holds));
    if ((sign === '&&') === holds) return each.flat();
    const ways = each.map((all) => (all.length > 1 ? check('all', true, all) : (all[0] as Meaning)));
    return [
      check(
        'any',
        true,
        ways.flatMap((way) => (way.label === 'any' ? way.parts : way)),
      ),
    ];
  }
  if (sign === '==' || sign === '!=') return [equality(context, sides, (sign === '==') === holds, false)];
  if (MIRRORS[sign]) {
    const parts = sides.map(context.expression);
    return [isConstant(parts[0] as Meaning) ? check(MIRRORS[sign], holds, parts.reverse()) : check(sign, holds, parts)];
  }
  const [callee, { args }] = [standardCallee(context.code, node), callOf(node)];
  if (callee === 'reflect.DeepEqual' && args.length === 2) return [equality(context, args, holds, true)];
  const label = PREDICATES[callee];
  return [label ? check(label, holds, args.map(context.expression)) : check('true', holds, [context.expression(node)])];
}

/** A call that is made for what it does is a step of its own, whether or not its error is looked at. */
export function outcomeOf(context: Context, node: SyntaxNode): { before: Meaning[]; value: Meaning } {
  if (!isAction(context, node)) return { before: [], value: context.expression(node) };
  const callee = context.expression(child(node, 'function') as SyntaxNode);
  return { before: [callStep(context, node)], value: meaning('other', 'outcome', [callee]) };
}

function errorCheck(context: Context, subject: SyntaxNode, isNil: boolean): Meaning[] {
  if (subject.type !== 'call_expression') return [check('==', isNil, [context.expression(subject), NIL])];
  const [{ before, value }, error] = [outcomeOf(context, subject), unwritten('err', subject)];
  return [...before, meaning('declare', '', [error, value]), check('==', isNil, [error, NIL])];
}

function testify(context: Context, name: string, args: readonly SyntaxNode[]): Meaning[] {
  const [first, second] = args as [SyntaxNode, SyntaxNode];
  const [, not, matcher = name] = /^(Not)?(.*)$/.exec(name) ?? [];
  if (name === 'True' || name === 'False') return demand(context, first, name === 'True');
  if (name === 'NoError' || name === 'Error') return errorCheck(context, first, name === 'NoError');
  if (matcher === 'Equal') return [equality(context, [second, first], !not, true)];
  const parts = args.map(context.expression);
  const [subject, expected] = parts as [Meaning, Meaning];
  if (name.startsWith('Fail')) return [meaning('check', 'fails')];
  // `Nil` also takes an error that holds a nil pointer.
  if (matcher === 'Nil') return [check(!not && /err/i.test(subject.label) ? 'Nil' : '==', !not, [subject, NIL])];
  if (name === 'Len') return [check('==', true, [meaning('call', '', [meaning('name', 'len'), subject]), expected])];
  const ordered = EXPECTED_FIRST.test(matcher) ? [expected, subject, ...parts.slice(2)] : parts;
  return [check(ORDERS[name] ?? matcher, !not, ordered)];
}

/** The steps of one of testify's assertions. Nothing for any other node. */
export function assertion(context: Context, node: SyntaxNode): Meaning[] | undefined {
  const { code } = context;
  const { receiver, method, args } = callOf(node);
  const name = method.replace(/f$/, '');
  const arity = ARITIES.get(name);
  const isFunction = isTestify(code, receiver) && isHandle(code, args[0]);
  const given = args.slice(Number(isFunction));
  if (arity === undefined || given.length < arity || !(isFunction || isAsserter(code, receiver))) return undefined;
  return [...callsWithin(context, given.slice(arity)), ...testify(context, name, given.slice(0, arity))];
}

/** Whether a call fails the test. What it does after that, `Error` or `Fatal`, changes no verdict. */
export function isFailure(context: Context, node: SyntaxNode | undefined): boolean {
  if (/^(Errorf?|Fatalf?|Fail(Now)?)$/.test(handleMethod(context.code, node))) return true;
  return !!node && callOf(node).method.startsWith('Fail') && !!assertion(context, node);
}
