import { type Meaning, meaning, namesIn, steps } from '../../../syntax/meaning.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { lex } from '../syntax/tokens.ts';
import { checkOf, comparison, methodOf, variant } from './checks.ts';
import { type Context, check, FAILS, inner, other } from './context.ts';
import { guardedPattern, parametersOf, patternOf } from './patterns.ts';
import { asTable, triesEach } from './tables.ts';

const GOES_THROUGH = /^(iter|into_iter|copied|cloned)$/;

export const bodyOf = (context: Context, node: SyntaxNode, isValue: boolean): Meaning =>
  steps(context.statements(inner(context), node, isValue));
const failsAtOnce = (body: Meaning | undefined): boolean => body?.parts.length === 1 && body.parts[0] === FAILS;

export function branchOf(outer: Context, node: SyntaxNode, isValue: boolean): Meaning {
  const context = inner(outer);
  const condition = context.expression(context, child(node, 'condition') as SyntaxNode);
  const [body, last] = [
    bodyOf(context, child(node, 'consequence') as SyntaxNode, isValue),
    partsOf(child(node, 'alternative'))[0],
  ];
  const otherwise = last && bodyOf(outer, last, isValue);
  if (condition.label === 'let' && condition.kind === 'other') {
    if (body.parts.length === 0 && failsAtOnce(otherwise)) return check('matches', ...condition.parts);
  } else if (!otherwise && failsAtOnce(body)) return checkOf(condition, true);
  return meaning('branch', '', [condition, body, ...(otherwise ? [otherwise] : [])]);
}

/** A `match` of which every other arm fails, as the check that it comes to. */
function oneWay(subject: Meaning, head: readonly Meaning[], [step, more]: readonly Meaning[]): Meaning | undefined {
  if (!step) return check('matches', subject, ...head);
  const [pattern, guard] = head;
  const [name, taken, second] = pattern?.kind === 'call' ? pattern.parts : [];
  if (more || guard || second || !name || !taken?.binding || !/^(Ok|Err|Some)$/.test(name.label)) return undefined;
  const [rest, ...others] = step.parts.filter(({ binding }) => binding !== taken.binding);
  if (step.kind === 'other' && step.label === 'value' && !rest)
    return check(name.label === 'Err' ? 'unwraps the error' : 'unwraps', subject);
  const isComparison =
    step.kind === 'check' &&
    step.label === '==' &&
    rest &&
    others.length === 0 &&
    !namesIn(rest).some(({ binding }) => binding === taken.binding);
  return isComparison ? comparison('==', subject, variant(name.label, rest)) : undefined;
}

export function matchOf(context: Context, node: SyntaxNode, isValue: boolean): Meaning {
  const subject = context.expression(context, child(node, 'value') as SyntaxNode);
  const arms = partsOf(child(node, 'body')).map((arm) => {
    const own = inner(context);
    const marks = arm.children
      .filter(({ type }) => type.endsWith('attribute_item'))
      .map((each) => own.expression(own, each));
    return child(arm, 'pattern')
      ? [...marks, ...guardedPattern(own, arm), bodyOf(own, child(arm, 'value') as SyntaxNode, isValue)]
      : [own.expression(own, arm)];
  });
  const [only, ...more] = arms.filter((arm) => !failsAtOnce(arm.at(-1)));
  // An arm that fails takes from those after it, unless it is for another variant.
  const variantOf = (arm: readonly Meaning[]): string | undefined =>
    (arm[0]?.kind === 'call' ? arm[0].parts[0] : arm[0])?.label;
  const isApart = (arm: readonly Meaning[]): boolean =>
    /^(Ok|Err|Some|None)$/.test(variantOf(arm) ?? '') &&
    /^(Ok|Err|Some|None)$/.test(variantOf(only ?? []) ?? '') &&
    variantOf(arm) !== variantOf(only ?? []);
  const isOneWay = only && more.length === 0 && arms.length > 1 && arms.slice(0, arms.indexOf(only)).every(isApart);
  const short = isOneWay && oneWay(subject, only.slice(0, -1), (only.at(-1) as Meaning).parts);
  if (short) return short;
  return other('match', [subject, ...arms.map((parts) => meaning('branch', 'arm', parts))]);
}

export function loopOf(outer: Context, node: SyntaxNode): Meaning {
  const [context, body] = [inner(outer), child(node, 'body') as SyntaxNode];
  const label = node.children.filter(({ type }) => type === 'label').map((each) => context.expression(context, each));
  const [source, condition] = [child(node, 'value'), child(node, 'condition')];
  if (!source)
    return meaning('loop', '', [
      ...label,
      ...(condition ? [context.expression(context, condition)] : []),
      bodyOf(context, body, false),
    ]);
  const plain = (part: Meaning): Meaning => {
    const [receiver, name = ''] = methodOf(part) ?? [];
    if (receiver && name === 'enumerate') return other(name, [plain(receiver)]);
    if (receiver && GOES_THROUGH.test(name)) return plain(receiver);
    return triesEach(lex(outer.text.slice(body.start, body.end)).tokens, outer.tokens) ? asTable(part) : part;
  };
  const values = plain(outer.expression(outer, source));
  return meaning('loop', 'for', [
    ...label,
    values,
    patternOf(context, child(node, 'pattern') as SyntaxNode),
    bodyOf(context, body, false),
  ]);
}

export function closureOf(outer: Context, node: SyntaxNode): Meaning {
  const context = inner(outer, 'other');
  const body = child(node, 'body') ?? (partsOf(node).at(-1) as SyntaxNode);
  const label = node.children.some(({ value }) => value === 'async') ? 'async' : '';
  const [parameters, run] = [
    parametersOf(context, child(node, 'parameters')),
    returning(context.statements(context, body, true)),
  ];
  // `|x| f(x)` is `f`.
  const [result] = run.parts.length === 1 && run.parts[0]?.kind === 'exit' ? run.parts[0].parts : [];
  const [callee, ...args] = result?.kind === 'call' && label === '' ? result.parts : [];
  const handsOn =
    args.length > 0 &&
    args.length === parameters.parts.length &&
    args.every(({ binding }, at) => binding && binding === parameters.parts[at]?.binding);
  const isPath =
    callee && (callee.kind === 'name' || result?.label === 'new') && namesIn(callee).every(({ binding }) => !binding);
  return handsOn && isPath ? callee : meaning('function', label, [parameters, run]);
}

/** The steps of a function, whose last value it returns. */
export const returning = (all: readonly Meaning[]): Meaning =>
  steps(
    all.map((step) => (step.kind === 'other' && step.label === 'value' ? meaning('exit', 'return', step.parts) : step)),
  );
