import { type MutationKind, neighboursOf, OTHER_OPERATORS } from '../../../syntax/mutation.ts';
import { child, findAll, type SyntaxNode } from '../../../syntax/tree.ts';
import { insertion, type Mutator, type Site, type Wrap } from '../../../syntax/weave.ts';
import { dottedName, expressionOf, isCall, isFunction, oneOf } from '../outline/nodes.ts';
import { onlyLogs } from './spared.ts';
import { SWITCH } from './switch.ts';

const on = (number: number): string => `${SWITCH}.on(${number})`;

/** The node gives way to one of some plain values. */
function values({ node, numberOf }: Site, kind: MutationKind, puts: readonly string[]): Wrap | undefined {
  const { start, end } = node;
  const choices = puts.flatMap((put) => {
    const number = numberOf({ kind, start, end, put });
    return number === undefined ? [] : `${on(number)}?${put}:`;
  });
  if (choices.length === 0) return undefined;
  return { open: [insertion(start, ` ${SWITCH}.is(${choices.join('')}(`)], close: [insertion(end, '))')] };
}

function operatorIn({ tree, node }: Site): number {
  const [left, right] = node.children as [SyntaxNode, SyntaxNode];
  const gap = tree.text
    .slice(left.end, right.start)
    .replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, (text) => ' '.repeat(text.length));
  return left.end + gap.indexOf(node.value);
}

const isLiteral = oneOf('StringLiteral NumericLiteral BooleanLiteral NullLiteral TemplateLiteral');
const isText = (node: SyntaxNode): boolean =>
  node.type === 'BinaryExpression' ? node.children.some(isText) : /^(String|Template)Literal$/.test(node.type);
const isNothing = (node: SyntaxNode): boolean => dottedName(node) === 'undefined' || node.type === 'NullLiteral';

const OPERATORS: typeof OTHER_OPERATORS = {
  ...OTHER_OPERATORS,
  '===': [['!==', 'operator']],
  '!==': [['===', 'operator']],
};

const binary: Mutator = (site) => {
  const { node, numberOf } = site;
  if (node.type !== 'BinaryExpression' || (node.value === '+' && isText(node))) return undefined;
  const start = operatorIn(site);
  const end = start + node.value.length;
  const choices = (OPERATORS[node.value] ?? []).flatMap(([put, kind]) => {
    // `a+-b` must not become `a--b`.
    const number = numberOf({ kind, start, end, put: /[-+*/]/.test(site.tree.text.charAt(end)) ? `${put} ` : put });
    return number === undefined ? [] : `${on(number)}?l${put}r:`;
  });
  if (choices.length === 0) return undefined;
  return {
    open: [insertion(node.start, ` ${SWITCH}.is((l,r)=>${choices.join('')}l${node.value}r)(`)],
    between: [{ start, end, put: ',' }],
    close: [insertion(node.end, ')')],
  };
};

const logical: Mutator = (site) => {
  const { tree, node, parent, numberOf } = site;
  if (node.type !== 'LogicalExpression') return undefined;
  const [at, other] = [operatorIn(site), node.value === '&&' ? '||' : '&&'];
  const sides = [tree.text.slice(node.start, at), tree.text.slice(at + 2, node.end)].map((text, index) =>
    node.children[index]?.type === 'LogicalExpression' && !/\/\//.test(text)
      ? text.replace(/\S(.*\S)?/s, '($&)')
      : text,
  );
  const put = parent?.type === 'LogicalExpression' ? `(${sides.join(other)})` : sides.join(other);
  const number = numberOf({ kind: 'operator', start: node.start, end: node.end, put, gist: [node.value, other] });
  if (number === undefined) return undefined;
  return {
    open: [insertion(node.start, ` ${SWITCH}.is(${SWITCH}.goesOn(${number},"${node.value}",`)],
    between: [{ start: at, end: at + 2, put: ')?(' }],
    close: [insertion(node.end, `):${SWITCH}.left)`)],
  };
};

const isLoop = oneOf('ForStatement ForInStatement ForOfStatement WhileStatement DoWhileStatement');

const condition: Mutator = (site) => {
  const { node, parent } = site;
  if (node.field !== 'test' || parent?.type === 'SwitchCase' || isLiteral(node)) return undefined;
  return values(site, 'condition', isLoop(parent) ? ['false'] : ['true', 'false']);
};

const negation: Mutator = ({ node, numberOf }) => {
  if (node.type !== 'UnaryExpression' || !/^[!-]( |$)|^prefix [!-]$/.test(node.value) || node.field === 'test')
    return undefined;
  if (isLiteral(node.children[0])) return undefined;
  const [start, sign] = [node.start, node.value.includes('!') ? '!' : '-'];
  const put = sign === '!' ? '!!' : '+';
  const number = numberOf({ kind: 'operator', start, end: start + 1, put });
  if (number === undefined) return undefined;
  const open = { start, end: start + 1, put: ` ${SWITCH}.is((v)=>${on(number)}?${put}v:${sign}v)(` };
  return { open: [open], close: [insertion(node.end, ')')] };
};

const literal: Mutator = (site) => {
  const { type, value, children } = site.node;
  if (type === 'BooleanLiteral') return values(site, 'boolean', [value === 'true' ? 'false' : 'true']);
  if (type === 'StringLiteral') return values(site, 'string', [value === '' ? '"troth"' : '""']);
  if (type === 'TemplateLiteral')
    return values(site, 'string', [children.length > 1 || children[0]?.value ? '""' : '"troth"']);
  if (type === 'ArrayExpression' && children.length > 0) return values(site, 'list', ['[]']);
  if (type !== 'NumericLiteral' || Number(value) > Number.MAX_SAFE_INTEGER || site.node.field === 'object')
    return undefined;
  return values(site, 'number', neighboursOf(Number(value)));
};

/** The body of a function that is one `return` has the emptied function's mutant already. */
const returned: Mutator = (site) => {
  const { node, parent, above } = site;
  if (parent?.type !== 'ReturnStatement' || isLiteral(node) || isNothing(node)) return undefined;
  const body = child(above.find(isFunction), 'body');
  return body?.children.length === 1 && body.children[0] === parent ? undefined : values(site, 'return', ['undefined']);
};

const callsSuper = (node: SyntaxNode): boolean =>
  findAll(node, (each) => each.type === 'Super' && each.field === 'callee').length > 0;

const emptied: Mutator = (site) => {
  const { node, parent, numberOf } = site;
  if (node.field !== 'body' || !isFunction(parent) || onlyLogs(node)) return undefined;
  if (node.type !== 'BlockStatement')
    return isLiteral(node) || isNothing(node) ? undefined : values(site, 'function', ['undefined']);
  const first = node.children.find(({ type }) => type !== 'Directive');
  const number =
    first && !callsSuper(node) && numberOf({ kind: 'function', start: node.start, end: node.end, put: '{}' });
  return first && number ? { open: [insertion(first.start, `;if(${on(number)})return;`)] } : undefined;
};

const isChange = oneOf('AssignmentExpression UpdateExpression');

const removed: Mutator = ({ node, parent, numberOf }) => {
  const expression = node.type === 'ExpressionStatement' ? expressionOf(node) : undefined;
  const isEffect = isCall(expression) ? !callsSuper(node) : isChange(expression) && parent?.type !== 'Program';
  if (!isEffect) return undefined;
  const number = numberOf({
    kind: isCall(expression) ? 'call' : 'assignment',
    start: node.start,
    end: node.end,
    put: ';',
  });
  if (number === undefined) return undefined;
  return { open: [insertion(node.start, `{if(!${on(number)})`)], close: [insertion(node.end, '}')] };
};

const TIDIES = /^\.(to(Locale)?(Lower|Upper)Case|trim(Start|End)?|normalize)\(\)$/;

const untidied: Mutator = ({ tree, node, numberOf }) => {
  const callee = node.type === 'CallExpression' ? child(node, 'callee') : undefined;
  const method = child(callee, 'property');
  if (callee?.type !== 'MemberExpression' || !method || callee.children[0]?.type === 'Super') return undefined;
  const [start, end] = [method.start - 1, node.end];
  const call = tree.text.slice(start, end);
  const number = TIDIES.test(call) ? numberOf({ kind: 'call', start, end, put: '' }) : undefined;
  if (number === undefined) return undefined;
  return {
    open: [insertion(node.start, ` ${SWITCH}.is((v)=>${on(number)}?v:v${call})(`)],
    close: [{ start, end, put: ')' }],
  };
};

/** No mutant, but what stops one that loops. */
const counted: Mutator = ({ node, parent }) =>
  node.field === 'body' && isLoop(parent)
    ? { open: [insertion(node.start, `{${SWITCH}.step();`)], close: [insertion(node.end, '}')] }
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
