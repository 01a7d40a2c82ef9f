import { type Mutation, type MutationKind, neighboursOf, OTHER_OPERATORS } from '../../../syntax/mutation.ts';
import { child, childrenIn, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { callOf, FUNCTION } from '../outline/nodes.ts';
import { destroyedBy } from './switch.ts';

// Go refuses a variable or an import that nothing uses, so these edits put code out of reach and do not delete it.

type Mutator = (node: SyntaxNode, parent: SyntaxNode, textOf: (node: SyntaxNode) => string) => Mutation[];

const replaced = ({ start, end }: SyntaxNode, kind: MutationKind, put: string, gist?: Mutation['gist']): Mutation => ({
  kind,
  start,
  end,
  put,
  gist,
});

const isStatementList = ({ type }: SyntaxNode): boolean => /^(block|statement_list)$|_case$/.test(type);
const statementsIn = (block: SyntaxNode | undefined): SyntaxNode[] =>
  partsOf(block).flatMap((each) => (each.type === 'statement_list' ? partsOf(each) : each));
const isText = (node: SyntaxNode): boolean =>
  node.type === 'binary_expression' ? node.children.some(isText) : node.type.endsWith('string_literal');

/** The innermost statement that a node is or lies in. */
export const statementAt = (node: SyntaxNode, above: readonly SyntaxNode[]): SyntaxNode | undefined =>
  [node, ...above].find((each, index) => {
    const list = above[index];
    return each.field === '' && each.type !== 'statement_list' && list && isStatementList(list);
  });

const LOGGER = /(^|[a-z])(s?log|[lL]ogger)$/;

/** A call that logs, or a statement that does nothing else. */
function onlyLogs(node: SyntaxNode): boolean {
  if (node.type === 'expression_statement') return onlyLogs(node.children[0] as SyntaxNode);
  const body =
    node.type === 'if_statement' &&
    !child(node, 'alternative') &&
    !child(node, 'initializer') &&
    child(node, 'consequence');
  const statements = statementsIn(body || (node.type === 'block' ? node : undefined));
  if (statements.length > 0) return statements.every(onlyLogs);
  const { receiver, method } = callOf(node);
  const owner = (child(receiver, 'field') ?? receiver)?.value ?? '';
  return owner === 'fmt'
    ? /^Print/.test(method)
    : LOGGER.test(owner) && /^(Print|Debug|Info|Warn|Error|Trace|Log)/.test(method);
}

/** Logging, types, the formats that `go vet` holds to their arguments, and what is handed to another program or destroyed. */
export const isSpared = (node: SyntaxNode, [, call]: readonly SyntaxNode[]): boolean =>
  /^(import_declaration|type_declaration|\w+_type)$/.test(node.type) ||
  onlyLogs(node) ||
  (!!call && (destroyedBy(call).includes(node) || /^Command(Context)?$/.test(callOf(call).method))) ||
  (!!call && isText(node) && node.value.includes('%') && callOf(call).method.endsWith('f'));

const emptied: Mutator = (node, parent, textOf) => {
  if (node.field !== 'body' || !FUNCTION.test(parent.type) || statementsIn(node).length === 0) return [];
  const result = child(parent, 'result');
  const declared = result?.type === 'parameter_list' ? partsOf(result) : undefined;
  const isNamed = declared?.some((each) => childrenIn(each, 'name').length > 0);
  const types = isNamed || !result ? [] : (declared?.map((each) => child(each, 'type') as SyntaxNode) ?? [result]);
  const exit = `return ${types.map((type) => `*new(${textOf(type)})`).join(', ')}`.trim();
  const gist = [textOf(node), types.length > 0 || isNamed ? '{ return its zero values }' : '{}'] as const;
  return [{ kind: 'function', start: node.start + 1, end: node.start + 1, put: ` ${exit};`, gist }];
};

const removed: Mutator = (node, parent, textOf) => {
  if (!isStatementList(parent) || node.field !== '') return [];
  const isCall =
    /^(expression|defer|go)_statement$/.test(node.type) && callOf(node.children[0] as SyntaxNode).method !== 'panic';
  if (!isCall && !/^(assignment|inc|dec)_statement$/.test(node.type)) return [];
  if (textOf(node).startsWith('_ =')) return [];
  return [replaced(node, isCall ? 'call' : 'assignment', `if false { ${textOf(node)} }`, [textOf(node), ''])];
};

const returned: Mutator = (node, parent) => {
  const last = parent.type === 'return_statement' ? partsOf(node).at(-1) : undefined;
  return last?.type === 'identifier' && /^[eE]rr/.test(last.value) ? [replaced(last, 'return', 'nil')] : [];
};

const condition: Mutator = (node, parent, textOf) => {
  const isWhile = parent.type === 'for_statement' && node.field === '' && !/^(token|\w+_clause)$/.test(node.type);
  if (node.field !== 'condition' && !isWhile) return [];
  const text = textOf(node);
  const never = replaced(node, 'condition', `false && (${text})`, [text, 'false']);
  return parent.type === 'if_statement'
    ? [replaced(node, 'condition', `true || (${text})`, [text, 'true']), never]
    : [never];
};

const binary: Mutator = (node, parent, textOf) => {
  const sign = node.type === 'binary_expression' ? child(node, 'operator') : undefined;
  if (!sign || (sign.value === '+' && isText(node))) return [];
  if (sign.value !== '&&' && sign.value !== '||')
    return (OTHER_OPERATORS[sign.value] ?? []).map(([put, kind]) => replaced(sign, kind, `${put} `, [sign.value, put]));
  const other = sign.value === '&&' ? '||' : '&&';
  const put = partsOf(node)
    .map((side) => `(${textOf(side)})`)
    .join(` ${other} `);
  return [replaced(node, 'operator', parent.type === node.type ? `(${put})` : put, [sign.value, other])];
};

const negation: Mutator = (node) => {
  const sign = node.type === 'unary_expression' && node.field !== 'condition' ? child(node, 'operator') : undefined;
  return sign?.value === '!' ? [replaced(sign, 'operator', '')] : [];
};

const literal: Mutator = (node) => {
  const { type, value } = node;
  if (type === 'true' || type === 'false') return [replaced(node, 'boolean', type === 'true' ? 'false' : 'true')];
  if (type.endsWith('string_literal')) return [replaced(node, 'string', value.length === 2 ? '"troth"' : '""')];
  if (!/^(int|float)_literal$/.test(type) || !/^(0|[1-9]\d{0,14})(\.\d+)?$/.test(value)) return [];
  return neighboursOf(Number(value), type === 'float_literal').map((each) => replaced(node, 'number', each));
};

const untidied: Mutator = (node, _parent, textOf) => {
  const name = node.field === 'function' ? textOf(node) : '';
  return /^strings\.(ToLower|ToUpper|TrimSpace)$/.test(name)
    ? [replaced(node, 'call', `(func(v string) string { _ = ${name}; return v })`, [name, ''])]
    : [];
};

export const MUTATORS: readonly Mutator[] = [
  emptied,
  removed,
  returned,
  condition,
  binary,
  negation,
  untidied,
  literal,
];
