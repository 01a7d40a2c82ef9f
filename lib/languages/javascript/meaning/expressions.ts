import { feeding, literal, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { isLocalTo } from '../../../syntax/scopes.ts';
import { child, childrenIn, type SyntaxNode } from '../../../syntax/tree.ts';
import { checkAt } from '../outline/checks.ts';
import { bare, isCall, isFunction, isInnerLink, isMarked, isMember, keyOf, oneOf } from '../outline/nodes.ts';
import { libraryCheck } from './checks.ts';
import { effectOf, isDone, isExcuse, writeTo } from './effects.ts';
import { feedsOf } from './feeds.ts';
import { awaiting, functionOf, TYPE_FIELD, typesOn } from './functions.ts';
import { requestAt } from './requests.ts';
import { respelled } from './respelling.ts';
import type { Reading } from './source.ts';
import { isTable } from './tables.ts';
import { testAt } from './tests.ts';
import { isText, joined, NOTHING, numberIn } from './values.ts';

/** The code whose variables may be renamed freely. */
type Home = Pick<SyntaxNode, 'start' | 'end'>;

const LITERALS: Readonly<Record<string, (value: string) => string>> = {
  StringLiteral: (value) => `"${value}`,
  NumericLiteral: (value) => value,
  BooleanLiteral: (value) => value,
  BigIntLiteral: (value) => `${value}n`,
  RegExpLiteral: (value) => `/${value}`,
  NullLiteral: () => 'null',
};

function nameAt(reading: Reading, node: SyntaxNode, home: Home): Meaning {
  const { source } = reading;
  const binding = source.resolve(node);
  if (!binding && /^(undefined|NaN|Infinity)$/.test(node.value)) return literal(node.value);
  const name = { ...meaning('name', node.value), binding: isLocalTo(home, binding) ? binding : undefined };
  const types = typesOn(reading, node);
  if (types.length > 0) return meaning('other', 'typed', [name, ...types]);
  return isDone(source, node) ? meaning('exit', 'done', [name]) : name;
}

function memberAt({ source, read }: Reading, node: SyntaxNode): Meaning {
  const [owner, key] = [read(node.children[0]), keyOf(node)];
  const mark = isMarked(node, 'optional') ? '?.' : '';
  const member =
    key === undefined
      ? meaning('other', `${mark}[]`, [owner, read(child(node, 'property'))])
      : meaning('member', mark + key, [owner]);
  return isExcuse(source, node) ? meaning('skip', '', [member]) : member;
}

function callAt(reading: Reading, node: SyntaxNode): Meaning {
  const [callee, types] = [reading.read(node.children[0]), typesOn(reading, node)];
  const typed = types.length > 0 ? meaning('other', 'typed', [callee, ...types]) : callee;
  const label = node.type === 'NewExpression' ? 'new' : isMarked(node, 'optional') ? '?.' : '';
  const call = meaning('call', label, [typed, ...childrenIn(node, 'arguments').map(reading.read)]);
  return label === 'new' ? call : effectOf(reading.source, node, call);
}

function chainAt(reading: Reading, node: SyntaxNode): Meaning {
  const parent = reading.source.parentOf(node);
  const check = checkAt(reading.source, node, parent);
  const isWhole = !isInnerLink(node, parent);
  const known =
    testAt(reading, node) ??
    (isWhole && !check?.isStatic ? libraryCheck(reading, node) : undefined) ??
    requestAt(reading, node);
  if (known) return known;
  const plain = isCall(node) ? callAt(reading, node) : memberAt(reading, node);
  // Nothing is known of what a helper does with its arguments, so all of the call is what the check expects.
  return check && plain.kind === 'call' ? meaning('check', 'helper', [NOTHING, plain]) : plain;
}

function entryAt(reading: Reading, node: SyntaxNode): Meaning | undefined {
  const key = keyOf(node);
  if (key === undefined || key === '__proto__' || isMarked(node, 'get') || isMarked(node, 'set')) return undefined;
  return meaning('named', key, [isFunction(node) ? functionOf(reading, node) : reading.read(child(node, 'value'))]);
}

function otherAt(reading: Reading, node: SyntaxNode): Meaning {
  const { keepsTypes, read } = reading;
  const label = `${node.type} ${node.value}`.trim();
  const isKey = ({ field, type }: SyntaxNode): boolean =>
    field === 'key' && type === 'Identifier' && !isMarked(node, 'computed');
  const partOf = (each: SyntaxNode): Meaning => (isKey(each) ? literal(`"${each.value}`) : read(each));
  if (isFunction(node))
    return meaning('other', label, [...childrenIn(node, 'key').map(partOf), functionOf(reading, node)]);
  const parts = node.children.filter(({ field }) => keepsTypes || !TYPE_FIELD.test(field)).map(partOf);
  const other = meaning('other', node.type === 'JSXText' ? `JSXText "${node.value}"` : label, parts);
  const isCheck = node.type === 'TSTypeReference' && checkAt(reading.source, node, undefined);
  return isCheck ? meaning('check', 'helper', [NOTHING, other]) : other;
}

function writtenAt(reading: Reading, node: SyntaxNode, home: Home): Meaning {
  const { source, read } = reading;
  const [first, second] = node.children;
  const spell = LITERALS[node.type];
  if (spell) return literal(spell(node.value));
  if (bare(node) !== node && !reading.keepsTypes) return read(bare(node));
  if (isCall(node) || isMember(node)) return chainAt(reading, node);
  const write = (label: string, ...values: Meaning[]): Meaning =>
    writeTo(source, first, meaning('assign', label, [read(first), ...values]));
  switch (node.type) {
    case 'Identifier':
      return nameAt(reading, node, home);
    case 'JSXIdentifier':
      // A tag in lower case and an attribute are text, and any other names a variable.
      return node.field === 'object' ||
        (/Element$/.test(source.parentOf(node)?.type ?? '') && !/^[a-z]/.test(node.value))
        ? nameAt(reading, node, home)
        : otherAt(reading, node);
    case 'NewExpression':
      return callAt(reading, node);
    case 'TaggedTemplateExpression':
      return meaning('call', 'tag', node.children.map(read));
    case 'TemplateLiteral':
      if (node.field === 'quasi') return otherAt(reading, node);
      return joined(node.children.map((each) => (each.field === 'quasis' ? literal(`"${each.value}`) : read(each))));
    case 'TemplateElement':
      return literal(`"${node.value}`);
    case 'BinaryExpression': {
      const parts = [read(first), read(second)];
      return node.value === '+' && parts.some(isText)
        ? joined(parts)
        : meaning('other', `BinaryExpression ${node.value}`, parts);
    }
    case 'UnaryExpression':
      if (isMarked(node, 'delete')) return write('delete');
      return isMarked(node, '-') && first?.type === 'NumericLiteral'
        ? literal(`-${numberIn(read(first))}`)
        : otherAt(reading, node);
    case 'UpdateExpression':
      return write(node.value);
    case 'AssignmentExpression':
      return write(node.value, read(second));
    case 'AwaitExpression':
      return awaiting(read(first));
    case 'ArrayExpression':
      return meaning(isTable(source, node) ? 'rows' : 'list', '', node.children.map(read));
    case 'ArrayPattern':
    case 'ObjectPattern':
    case 'ObjectExpression': {
      const parts = node.children.filter(({ field }) => reading.keepsTypes || !TYPE_FIELD.test(field));
      return meaning(node.type === 'ArrayPattern' ? 'list' : 'record', '', parts.map(read));
    }
    case 'ObjectProperty':
    case 'ObjectMethod':
      return entryAt(reading, node) ?? otherAt(reading, node);
    case 'AssignmentPattern':
      return meaning('optional', '', [read(first), read(child(node, 'right'))]);
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
    case 'FunctionDeclaration': {
      const name = node.type === 'FunctionExpression' ? child(node, 'id') : undefined;
      // Code can read the name of a function.
      return name ? meaning('other', `function ${name.value}`, [functionOf(reading, node)]) : functionOf(reading, node);
    }
    default:
      return /Statement$|^CaseBody$/.test(node.type) && !/^(Switch|Labeled|With)/.test(node.type)
        ? reading.steps(node)
        : otherAt(reading, node);
  }
}

const mayHoldItems = oneOf('Identifier MemberExpression OptionalMemberExpression ArrayExpression ObjectExpression');

export const expressionAt = (reading: Reading, node: SyntaxNode, home: Home): Meaning =>
  feeding(respelled(writtenAt(reading, node, home)), mayHoldItems(node) ? feedsOf(reading.source, node) : undefined);
