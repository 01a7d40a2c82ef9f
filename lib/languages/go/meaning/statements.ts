import { literal, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { isLocalTo } from '../../../syntax/scopes.ts';
import { child, childrenIn, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { declaredWith } from '../outline/bindings.ts';
import { callOf, FUNCTION } from '../outline/nodes.ts';
import { ifStatement } from './branches.ts';
import { callStep, callsWithin, mayAvert } from './calls.ts';
import { assertion, isFailure, outcomeOf } from './checks.ts';
import { composite } from './composites.ts';
import { type Context, NIL } from './context.ts';
import { generic } from './expressions.ts';
import { handleMethod, isAsserter, isHandle } from './handles.ts';
import { standardCallee } from './library.ts';
import { forStatement } from './loops.ts';
import { zeroOf } from './types.ts';

const DEFAULT_TYPES: Readonly<Record<string, RegExp>> = {
  int: /^int_literal$/,
  float64: /^float_literal$/,
  string: /string_literal$/,
  bool: /^(true|false)$/,
};

const oneOrList = (parts: readonly Meaning[]): Meaning =>
  parts.length === 1 ? (parts[0] as Meaning) : meaning('list', '', parts);

function expressionStatement(context: Context, node: SyntaxNode): Meaning[] {
  if (node.type !== 'call_expression') return [context.expression(node)];
  const { args } = callOf(node);
  const asked = handleMethod(context.code, node);
  const prints = context.printsAreLogs && /^fmt\.Print/.test(standardCallee(context.code, node));
  if (prints || /^(Logf?|Helper|Parallel)$/.test(asked)) return callsWithin(context, args);
  if (asked === 'Cleanup' && args[0])
    return deferred(context, args[0], meaning('call', '', [context.expression(args[0])]));
  if (asked && isFailure(context, node))
    return [meaning('check', 'fails', mayAvert(context, args) ? args.map(context.expression) : [])];
  return assertion(context, node) ?? [callStep(context, node)];
}

/** To close a response, or a server or file that the standard library opened, checks nothing and hides nothing. */
function deferred({ code }: Context, callee: SyntaxNode | undefined, call: Meaning): Meaning[] {
  const owner = child(callee, 'field')?.value === 'Close' ? child(callee, 'operand') : undefined;
  const isOpened = /^(net\/http\/httptest\.New|os\.Open$)/.test(standardCallee(code, declaredWith(code, owner)));
  if (isOpened || (child(owner, 'field')?.value === 'Body' && child(owner, 'operand')?.type === 'identifier'))
    return [];
  const step = meaning('other', 'defer', [call]);
  return [
    callee && findAll(callee, (node) => callOf(node).method === 'recover').length > 0
      ? meaning('patch', 'scoped', [step])
      : step,
  ];
}

/** The value of a `var` or a `const`, with its type where that changes it. */
export function valueOfSpec(context: Context, spec: SyntaxNode): Meaning {
  const [type, values] = [child(spec, 'type'), partsOf(child(spec, 'value'))];
  if (!type) return oneOrList(values.map(context.expression));
  if (values.length === 0) {
    const zero = zeroOf(context.code, type);
    if (zero === NIL) return meaning('other', 'zero', [composite(context, type, undefined)]);
    return /^(int|string|bool)$/.test(type.value) ? zero : meaning('call', '', [context.expression(type), zero]);
  }
  const read = (value: SyntaxNode): Meaning =>
    DEFAULT_TYPES[type.value]?.test(value.type) || /^(call_expression|composite_literal|func_literal)$/.test(value.type)
      ? context.expression(value)
      : meaning('call', '', [type, value].map(context.expression));
  return oneOrList(values.map(read));
}

function declaration(context: Context, node: SyntaxNode): Meaning[] {
  const specs = partsOf(node).flatMap((part) => (part.type.endsWith('_list') ? partsOf(part) : [part]));
  const isCounted = (spec: SyntaxNode): boolean => findAll(spec, ({ type }) => type === 'iota').length > 0;
  if (node.type === 'const_declaration' && specs.some((spec) => !child(spec, 'value') || isCounted(spec)))
    return [generic(context, node)];
  return specs.flatMap((spec) => {
    const names = childrenIn(spec, 'name').map(context.variables.nameOf);
    if (node.type === 'type_declaration') return meaning('declare', '', [...names, typeOfSpec(context, spec)]);
    const values = partsOf(child(spec, 'value'));
    if (values.length === 0) return names.map((name) => meaning('declare', '', [name, valueOfSpec(context, spec)]));
    if (child(spec, 'type')) return meaning('declare', '', [oneOrList(names), valueOfSpec(context, spec)]);
    return giving(context, childrenIn(spec, 'name'), values, '');
  });
}

export const typeOfSpec = ({ expression }: Context, spec: SyntaxNode): Meaning =>
  meaning('other', spec.type, partsOf(spec).slice(1).map(expression));

/** `sign` is empty for a declaration. */
function giving(context: Context, targets: SyntaxNode[], values: SyntaxNode[], sign: string): Meaning[] {
  const { code, expression } = context;
  const named = targets.filter(({ value }) => value !== '_');
  const reports = (node: SyntaxNode): boolean => isHandle(code, node) || isAsserter(code, node);
  if (named.length === 0)
    return values.flatMap((value) => (value.type === 'identifier' ? [] : expressionStatement(context, value)));
  if (values.every(reports) && sign === '') return [];
  // Checks do not say through which `t` they fail, so none may be put in its place.
  if (sign !== '' && targets.some((each) => each.type === 'identifier' && reports(each)))
    return [meaning('skip', 'replaced', values.map(expression))];
  const [only] = values as [SyntaxNode];
  const isError = values.length === 1 && named.length === 1 && /^err|Err(or)?$/.test(named[0]?.value ?? '');
  const { before, value } = isError
    ? outcomeOf(context, only)
    : { before: [], value: oneOrList(values.map(expression)) };
  const names = targets.map(expression);
  if (sign !== '') return [...before, meaning('assign', sign, [oneOrList(names), value])];
  if (values.length === 1) return [...before, meaning('declare', '', [oneOrList(names), value])];
  return names.map((name, at) => meaning('declare', '', [name, value.parts[at] ?? NIL]));
}

/** A `return` that names nothing gives back the named results of its function. */
function returned({ code }: Context, node: SyntaxNode): SyntaxNode[] {
  if (partsOf(node).length > 0) return partsOf(partsOf(node)[0]);
  const isAround = (each: SyntaxNode): boolean => isLocalTo(each, { ...node, node });
  const owner = findAll(code.root, (each) => FUNCTION.test(each.type) && isAround(each), isAround).at(-1);
  return partsOf(child(owner, 'result')).flatMap((each) =>
    each.type === 'parameter_declaration' ? childrenIn(each, 'name') : [],
  );
}

export function statements(context: Context, node: SyntaxNode | undefined): Meaning[] {
  if (!node || context.variables.isCopy(node)) return [];
  const { expression, variables } = context;
  const parts = partsOf(node);
  const [first] = parts as [SyntaxNode];
  switch (node.type) {
    case 'block':
    case 'statement_list':
      return parts.flatMap(context.statements);
    case 'expression_statement':
      return expressionStatement(context, first);
    case 'var_declaration':
    case 'const_declaration':
    case 'type_declaration':
      return declaration(context, node);
    case 'short_var_declaration':
    case 'assignment_statement':
    case 'receive_statement': {
      const sign = variables.declares(node) ? '' : (child(node, 'operator')?.value ?? '=');
      const right = child(node, 'right') as SyntaxNode;
      return giving(
        context,
        partsOf(child(node, 'left')),
        right.type === 'expression_list' ? partsOf(right) : [right],
        sign,
      );
    }
    case 'inc_statement':
    case 'dec_statement':
      return [meaning('assign', node.type === 'inc_statement' ? '+=' : '-=', [expression(first), literal('1')])];
    case 'send_statement':
      return [meaning('mutation', 'send', parts.map(expression))];
    case 'if_statement':
      return ifStatement(context, node);
    case 'for_statement':
      return forStatement(context, node);
    case 'defer_statement':
      return deferred(context, child(first, 'function'), expression(first));
    case 'return_statement':
      return [meaning('exit', 'return', returned(context, node).map(expression))];
    case 'break_statement':
    case 'continue_statement':
    case 'goto_statement':
    case 'fallthrough_statement':
      return [meaning('exit', node.children.map(({ value }) => value).join(' ') || node.value)];
    default:
      return [generic(context, node)];
  }
}
