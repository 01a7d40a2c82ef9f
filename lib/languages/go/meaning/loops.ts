import { type Meaning, meaning, namesIn, partsIn, rootOf, steps } from '../../../syntax/meaning.ts';
import { isLocalTo } from '../../../syntax/scopes.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { targetsOf } from '../outline/nodes.ts';
import { ifColumnIsSet } from './branches.ts';
import { type Context, unwritten } from './context.ts';
import { handleMethod } from './handles.ts';

/** Whether code that runs after the loop has ended sees only its last turn, as it does before Go 1.22. */
function seesLastTurn({ code, sharesLoopVariables }: Context, loop: SyntaxNode, clause: SyntaxNode): boolean {
  const counters = targetsOf(child(clause, 'initializer') ?? clause).flatMap((name) => code.resolve(name) ?? []);
  const isCounter = (node: SyntaxNode): boolean =>
    node.type === 'identifier' && counters.some((counter) => counter === code.resolve(node));
  const isLate = (node: SyntaxNode): boolean =>
    /^(go|defer)_statement$/.test(node.type) || /^(Parallel|Cleanup)$/.test(handleMethod(code, node));
  const captures = (node: SyntaxNode): boolean => node.type === 'func_literal' && findAll(node, isCounter).length > 0;
  const late = findAll(loop, isLate);
  const isAround = (outer: SyntaxNode, node: SyntaxNode): boolean => isLocalTo(outer, { ...node, node });
  const runsLate = (closure: SyntaxNode): boolean =>
    late.some((node) => (handleMethod(code, node) === 'Parallel' ? isAround(closure, node) : isAround(node, closure)));
  return late.length > 0 && findAll(loop, captures).some(runsLate) && sharesLoopVariables();
}

/** For `i := 0; i < n; i++`, the `i` and the `n`, if the body changes neither. */
function countOf({ statements, expression }: Context, clause: SyntaxNode, body: Meaning): Meaning[] | undefined {
  const [[start], [update]] = [statements(child(clause, 'initializer')), statements(child(clause, 'update'))];
  const condition = child(clause, 'condition');
  if (start?.kind !== 'declare' || update?.label !== '+=' || child(condition, 'operator')?.value !== '<')
    return undefined;
  const [counter, limit] = partsOf(condition).map(expression) as [Meaning, Meaning];
  const isCounter = (part: Meaning | undefined): boolean => !!counter.binding && part?.binding === counter.binding;
  const counts = [start, update].every(({ parts }, at) => isCounter(parts[0]) && parts[1]?.label === `${at}`);
  const calls = partsIn(limit, ({ kind, parts }) => kind === 'call' && parts[0]?.label !== 'len');
  const written = partsIn(body, ({ kind }) => kind === 'assign' || kind === 'mutation')
    .flatMap(({ parts: [target] }) => (target?.kind === 'list' ? target.parts : (target ?? [])))
    .map((target) => rootOf(target)?.label);
  const isSteady = calls.length === 0 && ![counter, ...namesIn(limit)].some(({ label }) => written.includes(label));
  return counts && isSteady ? [counter, limit] : undefined;
}

export function forStatement(context: Context, node: SyntaxNode): Meaning[] {
  const { statements, expression, variables, tables } = context;
  const clause = partsOf(node)[0] as SyntaxNode;
  const body = steps(statements(child(node, 'body')));
  const marks = seesLastTurn(context, node, clause) ? 'shared ' : '';
  const blank = (): Meaning => unwritten('_', clause);
  if (clause.type === 'for_clause') {
    const [counter, limit] = countOf(context, clause, body) ?? [];
    if (counter && limit) return [meaning('loop', `${marks}range`, [limit, counter, blank(), body])];
    const [start, update] = ['initializer', 'update'].map((field) =>
      meaning('other', field, statements(child(clause, field))),
    );
    const conditions = clause.children.filter(({ field }) => field === 'condition').map(expression);
    return [meaning('loop', `${marks}for`, [start as Meaning, ...conditions, update as Meaning, body])];
  }
  if (clause.type !== 'range_clause')
    return [meaning('loop', '', [...partsOf(node).slice(0, -1).map(expression), body])];

  const [key = blank(), value = blank()] = partsOf(child(clause, 'left')).map(expression);
  const isAssigned = child(clause, 'left') && !variables.declares(clause);
  const targets = isAssigned ? [meaning('assign', '=', [meaning('list', '', [key, value])])] : [key, value];
  const range = expression(child(clause, 'right') as SyntaxNode);
  // A table that is written in the loop's header is read like one that has a variable.
  const name = range.kind === 'rows' ? unwritten('table', clause) : range;
  const hasColumns = tables.some(({ loops, columns }) => columns && loops[0] === node);
  const loop = meaning('loop', `${marks}range`, [name, ...(hasColumns ? [] : targets), body]);
  if (name !== range) return [meaning('declare', '', [name, range]), loop];
  return [ifColumnIsSet(context, range, node, [loop]) ?? loop];
}
