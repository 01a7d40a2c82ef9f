import { literal, type Meaning, meaning, steps } from '../../../syntax/meaning.ts';
import { child, childrenIn, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { targetsOf } from '../outline/bindings.ts';
import { definitionOf, importsOf } from '../outline/nodes.ts';
import { isSubtest } from '../outline/subtests.ts';
import { isInert, isOutput } from './calls.ts';
import { assertion, checksOf, expectation } from './checks.ts';
import { type Context, conditional, other } from './context.ts';
import { definedBy } from './definitions.ts';
import { endsBlock } from './django.ts';
import { withErrorTexts, withoutEarlyLooks } from './error-texts.ts';
import { otherOf } from './expressions.ts';
import { rowsOf, tableBehind, triesEach } from './tables.ts';
import { drawnFrom, written } from './targets.ts';

const bodyOf = (block: SyntaxNode | undefined, context: Context): Meaning =>
  steps(stepsOf(block, conditional(context)));

function assignment(node: SyntaxNode, context: Context): Meaning[] {
  const targets: SyntaxNode[] = [];
  let source: SyntaxNode | undefined = node;
  for (; source?.type === 'assignment'; source = child(source, 'right'))
    targets.push(child(source, 'left') as SyntaxNode);
  if (!source) return [];
  const table = targets.length === 1 ? tableBehind(targets[0], context) : undefined;
  const value = rowsOf(table, context) ?? context.value(source, context);
  // As in `rows = cast(Rows, rows)`.
  if (targets.length === 1 && targets[0]?.type === 'identifier' && value.binding && value.label === targets[0].value)
    return [];
  const first = written(targets[0] as SyntaxNode, value, context);
  return [first, ...targets.slice(1).map((target) => written(target, first.parts[0] as Meaning, context))];
}

const dividesByZero = ({ type, children: [left, sign, right] }: SyntaxNode): boolean =>
  type === 'binary_operator' && left?.type === 'integer' && /^\/\/?$/.test(sign?.value ?? '') && right?.value === '0';

function simple(node: SyntaxNode, context: Context): Meaning[] {
  if (node.type === 'assignment') return assignment(node, context);
  if (node.type === 'ellipsis' || (node.type === 'call' && isOutput(node, context))) return [];
  if (dividesByZero(node)) return [meaning('exit', 'raise', [meaning('name', 'ZeroDivisionError')])];
  if (node.type !== 'augmented_assignment')
    return (node.type === 'call' && checksOf(node, context)) || [context.value(node, context)];
  const [target, value] = ['left', 'right'].map((field) => context.value(child(node, field), context)) as [
    Meaning,
    Meaning,
  ];
  const operator = child(node, 'operator')?.value;
  // A list is changed in place, under all of its names.
  return [
    meaning('assign', operator, [
      target,
      value.kind === 'literal' ? value : meaning('mutation', operator, [target, value]),
    ]),
  ];
}

/** Whether the name after an `as` stands nowhere else in its function. */
function isUnused(target: SyntaxNode, { origins, owner }: Context): boolean {
  const [name = target, more] = partsOf(target);
  if (!owner || more || name.type !== 'identifier') return false;
  return origins
    .placesOf(name.value)
    .every((each) => each === name || each.end <= owner.start || each.start >= owner.end);
}

/** Several items are the same as one `with` inside another. */
function within([item, ...rest]: readonly SyntaxNode[], statement: SyntaxNode, context: Context): Meaning[] {
  if (!item) return stepsOf(child(statement, 'body'), context);
  const [manager, target] = item.type === 'as_pattern' ? (partsOf(item) as [SyntaxNode, SyntaxNode]) : [item];
  const alias = target && isUnused(target, context) ? undefined : target;
  const guarded = (finishes = false): Meaning[] =>
    within(rest, statement, { ...context, isStraight: finishes && context.isStraight, isUnheard: false });
  const expected = expectation(manager, context, (finishes) => withoutEarlyLooks(guarded(finishes), manager, alias));
  if (expected)
    return alias ? [expected, written(alias, drawnFrom('caught', expected.parts[0] as Meaning), context)] : [expected];
  const value = context.value(manager, context);
  const entered = value.kind === 'patch' ? other('entered') : other('entered', value);
  const named = alias ? [written(alias, entered, context)] : [];
  if (context.origins.of(child(manager, 'function')) === 'contextlib.suppress')
    return [meaning('attempt', 'suppress', [value, ...named, steps(guarded())])];
  // Both ends are checks, so that a step cannot leave the block unnoticed.
  if (endsBlock(value)) {
    const opening = meaning('check', 'opens', [literal(value.label)]);
    const inside = [...named, ...within(rest, statement, context)];
    return [{ ...opening, isBoundary: true }, ...inside, { ...value, isBoundary: true }];
  }
  if (value.kind === 'check') return [meaning('check', 'around', [other('body', ...guarded()), value]), ...named];
  const body = steps([...named, ...within(rest, statement, context)]);
  if (isSubtest(manager) && !alias && value.parts.every(isInert)) return [meaning('block', 'subtest', [body])];
  return [meaning('block', statement.children[0]?.value, [value, body])];
}

function branch(node: SyntaxNode, [next, ...rest]: readonly SyntaxNode[], context: Context): Meaning {
  const parts = [context.value(child(node, 'condition'), context), bodyOf(child(node, 'consequence'), context)];
  if (next?.type === 'elif_clause') parts.push(steps([branch(next, rest, conditional(context))]));
  else if (next) parts.push(bodyOf(child(next, 'body'), context));
  return meaning('branch', '', parts);
}

function loop(node: SyntaxNode, context: Context): Meaning {
  const source = child(node, 'right');
  const rows = triesEach(node, context) ? rowsOf(tableBehind(source, context) ?? source, context) : undefined;
  const each = drawnFrom('each', rows ?? context.value(source, context));
  const parts = [
    written(child(node, 'left') as SyntaxNode, each, conditional(context)),
    bodyOf(child(node, 'body'), context),
  ];
  const otherwise = childrenIn(node, 'alternative').map((clause) => otherOf(clause, context));
  return meaning('loop', node.children[0]?.value, [...parts, ...otherwise]);
}

function attempt(node: SyntaxNode, context: Context): Meaning {
  const body = stepsOf(child(node, 'body'), conditional(context));
  const clauses = partsOf(node).filter(({ type }) => type !== 'block');
  const parts = clauses.map((clause) => otherOf(clause, context));
  const leaves = findAll(clauses[0] as SyntaxNode, ({ type }) => /^(return|break|continue)_statement$/.test(type));
  if (clauses[0]?.type === 'finally_clause' && leaves.length === 0) return other('try', steps(body), ...parts);
  return meaning('attempt', 'try', [steps(body), ...parts]);
}

function raised(node: SyntaxNode, context: Context): Meaning {
  const parts = partsOf(node).map((each) => context.value(each, context));
  const [error] = partsOf(node);
  if (parts[0]?.kind === 'skip') return parts[0];
  const fails = context.origins.of(child(error, 'function') ?? error) === 'AssertionError';
  if (fails && (parts[0] as Meaning).parts.slice(1).every(isInert))
    return meaning('check', 'truthy', [literal('False')]);
  const [callee, argument] = parts[0]?.kind === 'call' ? parts[0].parts : [];
  const isBare = !!callee && !argument && (parts[0]?.label === 'new' || /^[A-Z]/.test(callee.label));
  return meaning('exit', 'raise', isBare ? parts.with(0, callee) : parts);
}

/** An import that opens its function, or repeats one of the file's, says only what its names stand for. */
function isHoistable(node: SyntaxNode, { origins, owner, code }: Context): boolean {
  const body = partsOf(child(owner, 'body'));
  const opens = body.includes(node) && body.slice(0, body.indexOf(node)).every(importsOf);
  const spell = (each: SyntaxNode): string[] => importsOf(each)?.map((item) => JSON.stringify(item)) ?? [];
  const repeats = (): boolean => spell(node).every((item) => code.root.children.flatMap(spell).includes(item));
  const isUsed = ({ value, end }: SyntaxNode): boolean =>
    origins.placesOf(value).some(({ start }) => start >= end && start < (owner?.end ?? 0));
  return targetsOf(node).every((name) => origins.imported(name) && isUsed(name)) && !!owner && (opens || repeats());
}

export function statement(node: SyntaxNode, context: Context): Meaning[] {
  const definition = definitionOf(node);
  if (definition) return [written(child(definition, 'name') as SyntaxNode, definedBy(node, context), context)];
  const imports = importsOf(node);
  if (imports && isHoistable(node, context)) return [];
  if (imports)
    return targetsOf(node).map((name, index) => {
      const { specifier, name: taken } = imports[index] ?? {};
      const step = written(name, drawnFrom('import', literal(`${specifier} ${taken}`)), context);
      // `import a.b` after `import a` leaves the name as it was.
      const loadsMore =
        step.kind === 'assign' && node.type === 'import_statement' && specifier?.startsWith(`${name.value}.`);
      return loadsMore ? (step.parts[1] as Meaning) : step;
    });
  const values = (): Meaning[] => partsOf(node).map((each) => context.value(each, context));
  switch (node.type) {
    case 'pass_statement':
    case 'global_statement':
    case 'nonlocal_statement':
      return [];
    case 'expression_statement':
      return partsOf(node).flatMap((each) => simple(each, context));
    case 'assert_statement':
      return assertion(node, context);
    case 'return_statement':
    case 'break_statement':
    case 'continue_statement':
      return [
        meaning(
          'exit',
          node.type.split('_')[0],
          values().filter(({ kind, label }) => kind !== 'literal' || label !== 'None'),
        ),
      ];
    case 'raise_statement':
      return [raised(node, context)];
    case 'delete_statement':
      return [meaning('assign', 'del', values())];
    case 'if_statement':
      return [branch(node, childrenIn(node, 'alternative'), context)];
    case 'for_statement':
      return [loop(node, context)];
    case 'while_statement':
      return [meaning('loop', 'while', otherOf(node, context).parts)];
    case 'try_statement':
      return [attempt(node, context)];
    case 'with_statement':
      return within(partsOf(partsOf(node)[0]), node, context);
    case 'case_clause': {
      const captured = targetsOf(node).map((name) => written(name, other('captured'), conditional(context)));
      return [other('case', ...captured, otherOf(node, context))];
    }
    default:
      return [otherOf(node, context)];
  }
}

export function stepsOf(block: SyntaxNode | undefined, context: Context): Meaning[] {
  const isReadLater = (name: string): boolean =>
    context.origins.placesOf(name).some(({ start }) => start >= (block?.end ?? 0) && start < (context.owner?.end ?? 0));
  return withErrorTexts(
    partsOf(block).flatMap((each) => statement(each, context)),
    isReadLater,
  );
}
