import { holds, isConstant, literal, type Meaning, meaning, partsIn, rootOf, textIn } from '../../../syntax/meaning.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { isCheck } from '../outline/checks.ts';
import { argumentOf, calledName, dottedName } from '../outline/nodes.ts';
import { argumentsOf, isInert, plainCall } from './calls.ts';
import { type Context, NONE, numberOf, other } from './context.ts';
import { ofDjango } from './django.ts';
import { patternFor } from './formats.ts';

/** The methods of unittest that say what an operator does. */
const OPERATORS: readonly (readonly [RegExp, string])[] = [
  [/^(assertEquals?|failUnlessEqual)$/, '=='],
  [/^(assertNotEquals?|failIfEqual)$/, '!='],
  [/^assertIs(None)?$/, 'is'],
  [/^assertIsNot(None)?$/, 'is not'],
  [/^assertIn$/, 'in'],
  [/^assertNotIn$/, 'not in'],
  [/^assertLess$/, '<'],
  [/^assertLessEqual$/, '<='],
  [/^assertGreater$/, '>'],
  [/^assertGreaterEqual$/, '>='],
];
const MIRRORED: Readonly<Record<string, string>> = {
  '==': '==',
  '!=': '!=',
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
};
const COMPARES = /^([<>=!]=|[<>]|is|is not|in|not in)$/;
const WITH_TWO_VALUES = /^assert((Not)?Regex|(Count|Dict|List|Set|Tuple|MultiLine)Equal)$/;
const OF_MOCK = /^assert_(not_|any_|has_)?(call|await)/;

const check = (label: string, ...parts: Meaning[]): Meaning => meaning('check', label, parts);
const keyword = (values: readonly Meaning[], name: string): Meaning | undefined =>
  values.find(({ kind, label }) => kind === 'named' && label === name)?.parts[0];
/** Arguments as one part, to which none can be added unnoticed. */
const bundled = (values: readonly Meaning[]): Meaning => meaning('call', '', [literal(''), ...values]);
const tolerance = (value: Meaning): Meaning => (Number.isNaN(numberOf(value)) ? value : literal(`${numberOf(value)}`));

/** The pattern that finds a text, as Django's `assertRaisesMessage` does. */
const escaped = (value: Meaning): Meaning =>
  textIn(value) === undefined ? other('escaped', value) : patternFor(textIn(value) as string);

function compared(operator: string, left: Meaning, right: Meaning): Meaning {
  const isApproximate = ({ kind, label }: Meaning): boolean => kind === 'other' && label === 'approx';
  const [callee] = left.kind === 'call' && left.parts.length === 2 ? left.parts : [];
  if (operator === 'is' && callee?.kind === 'name' && callee.label === 'type') return check('==', left, right);
  const mirrored = MIRRORED[operator];
  if (mirrored && (isConstant(left) || isApproximate(left)) && !isConstant(right) && !isApproximate(right))
    return compared(mirrored, right, left);
  return operator === '==' && isApproximate(right)
    ? check('approx', left, ...right.parts)
    : check(operator, left, right);
}

/** `all` asks the same of each item of a list that is written out, so those are rows. */
function withRows(condition: Meaning): Meaning {
  const { kind, parts } = condition;
  const [callee, each, more] = parts;
  if (kind !== 'call' || callee?.kind !== 'name' || callee.label !== 'all' || callee.binding || !each || more)
    return condition;
  const [body, clause, filter] = /^(generator_expression|list_comprehension)$/.test(each.label) ? each.parts : [];
  const items = clause?.parts.at(-1);
  if (!body || !clause || filter || items?.kind !== 'list' || holds(items, 'call', 'other')) return condition;
  const tried = { ...clause, parts: clause.parts.with(-1, meaning('rows', '', items.parts)) };
  return { ...condition, parts: [callee, { ...each, parts: [body, tried] }] };
}

/** The checks that a condition holds. */
function asserted(condition: Meaning): Meaning[] {
  const { kind, label, parts } = condition;
  const [first, second] = parts as [Meaning, Meaning];
  if (kind === 'other' && label === 'and') return parts.flatMap(asserted);
  if (kind === 'other' && label === 'not') return [check('falsy', first)];
  const signs = kind === 'other' && /^chain( ([<>=!]=|[<>]))+$/.test(label) ? label.split(' ').slice(1) : [];
  if (signs.length > 0) return signs.map((sign, at) => compared(sign, parts[at] as Meaning, parts[at + 1] as Meaning));
  return [
    kind === 'other' && COMPARES.test(label) ? compared(label, first, second) : check('truthy', withRows(condition)),
  ];
}

export function negated(value: Meaning): Meaning {
  const opposite = value.kind === 'other' && { in: 'not in', is: 'is not' }[value.label];
  return typeof opposite === 'string' ? { ...value, label: opposite } : other('not', value);
}

/** Whether the message of an `assert`, which is worked out only on failure, could turn that into a skip. */
function mayExcuse(message: Meaning): boolean {
  const isForeign = (part: Meaning): boolean => {
    const root = part.kind === 'call' ? rootOf(part) : undefined;
    const isMethodOfLocal = !!root?.binding && !root.origin && part.parts[0] !== root;
    return !!root && !isMethodOfLocal && !isInert({ ...part, parts: part.parts.slice(0, 1) });
  };
  return holds(message, 'skip', 'patch') || partsIn(message, isForeign).length > 0;
}

/** A message is code too, and is left out only if it does nothing. */
function withMessage(
  checks: Meaning[],
  message: Meaning | undefined,
  acts = (each: Meaning) => !isInert(each),
): Meaning[] {
  return message && acts(message) ? [check('explained', ...checks, message)] : checks;
}

export function assertion(statement: SyntaxNode, context: Context): Meaning[] {
  const [condition, message] = partsOf(statement).map((each) => context.value(each, context));
  return withMessage(asserted(condition as Meaning), message, mayExcuse);
}

/** pytest's `approx`, with the tolerances that it takes when one or both are left out. */
export function approximation(call: SyntaxNode, context: Context): Meaning | undefined {
  if (context.origins.of(child(call, 'function')) !== 'pytest.approx') return undefined;
  const given = [argumentOf(call, 0, 'expected'), argumentOf(call, 1, 'rel'), argumentOf(call, 2, 'abs')];
  if (partsOf(child(call, 'arguments')).some((each) => !given.includes(child(each, 'value')) && !given.includes(each)))
    return undefined;
  const [expected = NONE, relative, absolute] = given.map((each) => each && context.value(each, context));
  const tolerances = [relative ?? literal(absolute ? '0' : '1e-6'), absolute ?? literal('1e-12')];
  return other('approx', expected, ...tolerances.map(tolerance));
}

/**
 * A check that some code raises or warns. `body` is left out for the form that is handed a function. The code is no
 * `steps`, since a step added to it could be the one that raises.
 */
export function expectation(
  call: SyntaxNode | undefined,
  context: Context,
  body?: (finishes: boolean) => Meaning[],
): Meaning | undefined {
  const callee = child(call, 'function');
  const [, own, hasPattern] = /^self\.assert(Raises|Warns)(Regexp?|Message)?$/.exec(dottedName(callee) ?? '') ?? [];
  const label = own?.toLowerCase() ?? /^pytest\.(raises|warns)$/.exec(context.origins.of(callee))?.[1];
  if (!label) return undefined;
  const values = argumentsOf(call, context);
  const [type = NONE] = values.splice(0, 1);
  const [sought] = hasPattern ? values.splice(0, 1) : [];
  const given = sought && hasPattern === 'Message' ? escaped(sought) : sought;
  const around = (code: readonly Meaning[], pattern: Meaning, options: readonly Meaning[]): Meaning => ({
    ...check(label, other('body', ...code), type, pattern, bundled(options)),
    letsFinish: label === 'warns' || undefined,
  });
  if (!body) return around([meaning('call', '', values)], given ?? NONE, []);
  const rest = values.filter(
    (each) => each.kind !== 'named' || (each.label !== 'match' && (each.label !== 'msg' || !isInert(each))),
  );
  return around(body(label === 'warns'), given ?? keyword(values, 'match') ?? NONE, rest);
}

function ofUnittest(name: string, all: readonly Meaning[]): Meaning[] | undefined {
  const values = all.filter(({ kind }) => kind !== 'named');
  const [first, second] = values;
  const [places, delta] = [keyword(all, 'places'), keyword(all, 'delta')];
  const isAlmost = /^assertAlmostEquals?$/.test(name);
  const keywords = isAlmost ? /^(msg|places|delta)$/ : /^msg$/;
  if (
    !first ||
    all.some(({ kind, label }) => (kind === 'named' ? !keywords.test(label) : kind === 'other' && /splat/.test(label)))
  )
    return undefined;
  const said = (count: number, ...checks: Meaning[]) => withMessage(checks, keyword(all, 'msg') ?? values[count]);
  const operator = OPERATORS.find(([pattern]) => pattern.test(name))?.[1];
  if (/^(assertTrue|assert_|failUnless)$/.test(name)) return said(1, ...asserted(first));
  if (/^(assertFalse|failIf)$/.test(name)) return said(1, ...asserted(negated(first)));
  if (operator && name.endsWith('None')) return said(1, check(operator, first, NONE));
  if (!second) return undefined;
  if (operator) return said(2, compared(operator, first, second));
  if (/^assert(Not)?IsInstance$/.test(name)) {
    const call = meaning('call', '', [meaning('name', 'isinstance'), first, second]);
    return said(2, check(name.includes('Not') ? 'falsy' : 'truthy', call));
  }
  if (isAlmost && !(delta && (places ?? values[2])))
    return said(
      3,
      check(delta ? 'delta' : 'places', first, second, tolerance(delta ?? places ?? values[2] ?? literal('7'))),
    );
  const modern = name.replace('RegexpMatches', 'Regex');
  return WITH_TWO_VALUES.test(modern) ? said(2, check(modern, first, bundled([second]))) : undefined;
}

/** The checks that a call makes. Nothing, if it is no check. */
export function checksOf(call: SyntaxNode, context: Context): Meaning[] | undefined {
  const [callee, name] = [child(call, 'function'), calledName(call)];
  const [origin, isOwn] = [context.origins.of(callee), dottedName(callee) === `self.${name}`];
  const expected = expectation(call, context);
  if (expected) return [expected];
  if (origin === 'pytest.fail' || (isOwn && name === 'fail'))
    return withMessage([check('truthy', literal('False'))], meaning('list', '', argumentsOf(call, context)), mayExcuse);
  if (!isCheck(call)) return undefined;
  const standard = isOwn ? ofUnittest(name, argumentsOf(call, context)) : undefined;
  if (standard) return standard;
  const isDjangos = isOwn || origin.startsWith('pytest_django.asserts.');
  const [ofFramework, message] = (isDjangos && ofDjango(name, argumentsOf(call, context))) || [];
  if (ofFramework) return withMessage([ofFramework], message);
  if (callee?.type === 'attribute' && !isOwn && OF_MOCK.test(name))
    return [check(name, context.value(child(callee, 'object'), context), bundled(argumentsOf(call, context)))];
  const helper = plainCall(call, context);
  return [check('helper', helper.parts[0] ?? NONE, helper)];
}
