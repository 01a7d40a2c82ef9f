import { type MutationKind, neighboursOf, OTHER_OPERATORS } from '../../../syntax/mutation.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { around, insertion, type Mutator, type Site, type Wrap } from '../../../syntax/weave.ts';
import { expressionOf, isText, onlyLogs } from './spared.ts';
import { SWITCH } from './switch.ts';

const on = (number: number): string => `${SWITCH}.on(${number})`;
const isLiteral = (node: SyntaxNode): boolean => isText(node) || /^(true|false|none|integer|float)$/.test(node.type);
const isFunction = ({ type }: SyntaxNode): boolean => type === 'function_definition';
const holdsText = (node: SyntaxNode): boolean =>
  node.type === 'binary_operator' ? node.children.some(holdsText) : isText(node) || node.type === 'list';

/** The node gives way to one of some plain values. */
function values({ node, numberOf }: Site, kind: MutationKind, puts: readonly string[]): Wrap | undefined {
  const choices = puts.flatMap((put) => {
    const number = numberOf({ kind, start: node.start, end: node.end, put });
    return number === undefined ? [] : `${put} if ${on(number)} else `;
  });
  return choices.length > 0 ? around(node, `(${choices.join('')}(`, '))') : undefined;
}

/** What stands before a statement on its line, if it has that line to itself. */
function indentOf({ tree: { text } }: Site, { start, end }: SyntaxNode): string | undefined {
  const before = text.slice(text.lastIndexOf('\n', start - 1) + 1, start);
  return before.trim() === '' && !/^[ \t]*;/.test(text.slice(end, end + 80)) ? before : undefined;
}

const OPERATORS: typeof OTHER_OPERATORS = {
  ...OTHER_OPERATORS,
  '//': [['*', 'operator']],
  is: [['is not', 'operator']],
  'is not': [['is', 'operator']],
  in: [['not in', 'operator']],
  'not in': [['in', 'operator']],
};

const binary: Mutator = ({ node, numberOf }) => {
  const isPair = node.type === 'comparison_operator' ? partsOf(node).length === 2 : node.type === 'binary_operator';
  if (!isPair || (node.type === 'binary_operator' && holdsText(node))) return undefined;
  const signs = node.children.slice(1, -1);
  const [start, end] = [signs[0]?.start as number, signs.at(-1)?.end as number];
  const own = signs.flatMap(({ value }) => value.split(/\s+/)).join(' ');
  const choices = (OPERATORS[own] ?? []).flatMap(([put, kind]) => {
    const number = numberOf({ kind, start, end, put });
    return number === undefined ? [] : `l ${put} r if ${on(number)} else `;
  });
  if (choices.length === 0) return undefined;
  return { ...around(node, `(lambda l,r:${choices.join('')}l ${own} r)(`, ')'), between: [{ start, end, put: ',' }] };
};

const logical: Mutator = ({ tree, node, parent, numberOf }) => {
  if (node.type !== 'boolean_operator') return undefined;
  const { start, end, value: own } = child(node, 'operator') as SyntaxNode;
  const other = own === 'and' ? 'or' : 'and';
  const sides = partsOf(node).map((side) => {
    const text = tree.text.slice(side.start, side.end);
    return side.type === node.type ? `(${text})` : text;
  });
  const put = parent?.type === node.type ? `(${sides.join(` ${other} `)})` : sides.join(` ${other} `);
  const number = numberOf({ kind: 'operator', start: node.start, end: node.end, put, gist: [own, other] });
  if (number === undefined) return undefined;
  const opening = `${SWITCH}.opened(${SWITCH}.settled(${number},${own === 'or' ? 'True' : 'False'},`;
  return { ...around(node, opening, '))'), between: [{ start, end, put: ') or (' }] };
};

const isCondition = ({ node, parent }: Site): boolean =>
  node.field === 'condition' ||
  (parent?.type === 'if_clause' && node.type !== 'token') ||
  (parent?.type === 'conditional_expression' && partsOf(parent)[1] === node);

const condition: Mutator = (site) =>
  isCondition(site) && !isLiteral(site.node)
    ? values(site, 'condition', site.parent?.type === 'while_statement' ? ['False'] : ['True', 'False'])
    : undefined;

const negation: Mutator = (site) => {
  const { start, type } = site.node;
  if (type !== 'not_operator' || isCondition(site)) return undefined;
  const number = site.numberOf({ kind: 'operator', start, end: start + 3, put: 'not not' });
  return number === undefined ? undefined : around(site.node, `(${on(number)}!=(`, '))');
};

const literal: Mutator = (site) => {
  const { node, tree } = site;
  const { type, value } = node;
  if (type === 'true' || type === 'false') return values(site, 'boolean', [type === 'true' ? 'False' : 'True']);
  if (type === 'list' && partsOf(node).length > 0) return values(site, 'list', ['[]']);
  if (isText(node)) {
    const prefix = /^r?b/i.test(tree.text.slice(node.start, node.start + 2)) ? 'b' : '';
    const isEmpty = findAll(node, (each) => /^(string_content|interpolation)$/.test(each.type)).length === 0;
    return values(site, 'string', [prefix + (isEmpty ? '"troth"' : '""')]);
  }
  const number = type === 'integer' || type === 'float' ? Number(value.replaceAll('_', '')) : Number.NaN;
  if (!(number <= Number.MAX_SAFE_INTEGER)) return undefined;
  return values(site, 'number', neighboursOf(number, type === 'float'));
};

const workOf = (body: SyntaxNode | undefined): SyntaxNode[] =>
  partsOf(body).filter((each) => !isText(expressionOf(each)));

/** The body of a function that is one `return` has the emptied function's mutant already. */
const returned: Mutator = (site) => {
  const { node, parent, above } = site;
  if (node.type === 'token' || isLiteral(node)) return undefined;
  if (parent?.type === 'lambda') return node.field === 'body' ? values(site, 'function', ['None']) : undefined;
  if (parent?.type !== 'return_statement') return undefined;
  const work = workOf(child(above.find(isFunction), 'body'));
  return work.length === 1 && work[0] === parent && indentOf(site, parent)
    ? undefined
    : values(site, 'return', ['None']);
};

/** Python has no way to return from within a line, so this switch alone moves the lines below it. */
const emptied: Mutator = (site) => {
  const { tree, node, parent, numberOf } = site;
  if (node.field !== 'body' || !parent || !isFunction(parent) || onlyLogs(node)) return undefined;
  const [first] = workOf(node);
  const indent = first && indentOf(site, first);
  if (!first || !indent) return undefined;
  if (/^(pass|\.\.\.|return( None)?|raise NotImplementedError.*)$/s.test(tree.text.slice(first.start, node.end)))
    return undefined;
  const yields =
    findAll(
      node,
      ({ type }) => type === 'yield',
      (each) => !isFunction(each),
    ).length > 0;
  const number = numberOf({
    kind: 'function',
    start: first.start,
    end: node.end,
    put: yields ? 'return; yield' : 'return',
  });
  return number === undefined ? undefined : { open: [insertion(first.start, `if ${on(number)}: return\n${indent}`)] };
};

const removed: Mutator = (site) => {
  const { node, parent, above, numberOf } = site;
  if (parent?.type !== 'block' && parent?.type !== 'module') return undefined;
  const expression = expressionOf(node);
  const isCall = (expression.type === 'await' ? partsOf(expression)[0] : expression)?.type === 'call';
  const isChange =
    expression.type === 'augmented_assignment' ||
    (expression.type === 'assignment' && /^(attribute|subscript)$/.test(child(expression, 'left')?.type ?? ''));
  if (!isCall && !(isChange && above.some(isFunction) && indentOf(site, node))) return undefined;
  const number = numberOf({ kind: isCall ? 'call' : 'assignment', start: node.start, end: node.end, put: 'pass' });
  if (number === undefined) return undefined;
  return isCall ? around(node, `(${on(number)} or `, ')') : { open: [insertion(node.start, `if not ${on(number)}: `)] };
};

const TIDIES = /^\.(lower|upper|casefold|[lr]?strip)\(\)$/;

const untidied: Mutator = ({ tree, node, numberOf }) => {
  const callee = node.type === 'call' ? child(node, 'function') : undefined;
  const [start, end] = [child(callee, 'object')?.end ?? node.end, node.end];
  const call = tree.text.slice(start, end);
  const number = TIDIES.test(call) ? numberOf({ kind: 'call', start, end, put: '' }) : undefined;
  if (number === undefined) return undefined;
  return {
    open: [insertion(node.start, `(lambda v: v if ${on(number)} else v${call})(`)],
    close: [{ start, end, put: ')' }],
  };
};

/** No mutant, but what stops one that loops. */
const counted: Mutator = ({ node, parent }) =>
  node.field === 'condition' && parent?.type === 'while_statement'
    ? around(node, `(${SWITCH}.step() or (`, '))')
    : undefined;

export const MUTATORS: readonly Mutator[] = [
  counted,
  emptied,
  removed,
  returned,
  condition,
  logical,
  binary,
  negation,
  untidied,
  literal,
];
