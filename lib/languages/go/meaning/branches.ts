import { holds, type Meaning, meaning, steps } from '../../../syntax/meaning.ts';
import { isLocalTo } from '../../../syntax/scopes.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { callOf } from '../outline/nodes.ts';
import { mayAvert } from './calls.ts';
import { assertion, demand, isFailure } from './checks.ts';
import type { Context, Table } from './context.ts';
import { handleMethod } from './handles.ts';
import { outlastsTurn } from './tables.ts';
import { fieldsOf, zeroOf } from './types.ts';

const isColumnOf = (columns: Table['columns'], { label, binding }: Meaning): boolean =>
  !!binding && columns?.names.get(label)?.binding === binding;

/** Whether a block is sure to fail the test. Nothing that it does after that can pass it. */
function fails(context: Context, block: SyntaxNode | undefined): boolean {
  const list = block?.type === 'block' ? partsOf(partsOf(block)[0]) : [];
  const at = list.findIndex((each) => each.type === 'expression_statement' && isFailure(context, each.children[0]));
  if (at === -1) return false;
  const [before, { args }] = [list.slice(0, at), callOf(list[at]?.children[0] as SyntaxNode)];
  const message = args.filter(({ type }) => type !== 'identifier');
  return !mayAvert(context, [...before, ...message]) && !holds(steps(before.flatMap(context.statements)), 'exit');
}

/**
 * Steps that run only if a column of a table is not zero, and that no other row can feel. The comparison passes over
 * them where the column is new and every old row leaves it at zero.
 */
export function ifColumnIsSet(context: Context, column: Meaning, at: SyntaxNode, body: readonly Meaning[]) {
  const table = context.tables.find(({ columns }) => isColumnOf(columns, column));
  const [loop] = table?.loops ?? [];
  if (!loop) return undefined;
  const isAround = (node: SyntaxNode): boolean => isLocalTo(node, { ...at, node: at });
  const around = findAll(loop, isAround, isAround);
  const within = {
    function: around.some(({ type }) => type === 'func_literal'),
    subtest: around.some((node) => handleMethod(context.code, node) === 'Run'),
  };
  return outlastsTurn(steps(body), loop, within) ? undefined : meaning('branch', '', [column, steps(body)]);
}

/** The column that has to be set for a condition to hold, as in `tc.body != ""` and `len(tc.headers) > 0`. */
function columnBehind({ code, tables }: Context, condition: Meaning): Meaning | undefined {
  const [left, right] = condition.parts;
  if (condition.kind === 'name') return condition;
  if (!/^binary_expression .* (!=|>) _$/.test(condition.label) || !left || right?.kind !== 'literal') return undefined;
  if (left.kind === 'call') return left.parts[0]?.label === 'len' && right.label === '0' ? left.parts[1] : undefined;
  const { struct } = tables.find(({ columns }) => isColumnOf(columns, left)) ?? {};
  const { type } = fieldsOf(struct).find(({ name }) => name === left.label) ?? {};
  return zeroOf(code, type).label === right.label ? left : undefined;
}

/** An `if` one side of which fails the test is a check, followed by the other side. */
export function ifStatement(context: Context, node: SyntaxNode): Meaning[] {
  const { statements, expression } = context;
  const condition = child(node, 'condition') as SyntaxNode;
  const [first, then, otherwise] = ['initializer', 'consequence', 'alternative'].map((field) => child(node, field));
  const start = statements(first);
  const isNegated = child(condition, 'operator')?.value === '!';
  const asserted = assertion(context, isNegated ? (child(condition, 'operand') as SyntaxNode) : condition);
  if (asserted) return [...start, ...asserted, ...statements(isNegated ? otherwise : then)];
  if (fails(context, then)) return [...start, ...demand(context, condition, false), ...statements(otherwise)];
  if (fails(context, otherwise)) return [...start, ...demand(context, condition, true), ...statements(then)];
  const [test, body, rest] = [expression(condition), statements(then), statements(otherwise)];
  if (body.length + rest.length === 0 && !holds(test, 'call', 'mutation', 'patch', 'skip')) return start;
  const sides = rest.length > 0 ? [body, rest] : [body];
  const isColumn = context.tables.some(({ columns }) => isColumnOf(columns, test));
  const branch = meaning('branch', '', [isColumn ? meaning('other', 'is true', [test]) : test, ...sides.map(steps)]);
  const column = rest.length === 0 ? columnBehind(context, test) : undefined;
  return [...start, (column && ifColumnIsSet(context, column, node, [branch])) ?? branch];
}
