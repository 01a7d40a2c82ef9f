import { EXPORTED, TRIED } from '../../../syntax/meaning.ts';
import { child, childrenIn, findAll, type SyntaxNode } from '../../../syntax/tree.ts';
import {
  argumentsOf,
  bare,
  calleeName,
  dottedName,
  isCall,
  isFunction,
  isMember,
  keyOf,
  lastName,
} from '../outline/nodes.ts';
import type { Source } from './source.ts';
import { isEachTable, triesEach } from './tables.ts';

// Where the items of a list or the entries of an object go next.

/** Each makes its result item by item, with a callback or with none. */
const MAPS = /^(map|flatMap|filter)$/;
const PASSES_ON = /^(concat|flat|reverse|toReversed|sort|toSorted)$/;
const WRAPS = /^(Object\.(keys|values|entries|freeze)|Array\.from|Set)$/;

type Maybe = SyntaxNode | undefined;

const is = (part: Maybe, node: SyntaxNode): boolean => bare(part) === node;

function isInText(source: Source, node: SyntaxNode): boolean {
  const parent = source.parentOf(node);
  if (parent?.type !== 'BinaryExpression' || parent.value !== '+') return parent?.type === 'TemplateLiteral';
  return findAll(parent, ({ type }) => type === 'StringLiteral').length > 0 || isInText(source, parent);
}

/** A function that is written here, or that the file declares under this name. */
function functionAt(source: Source, node: Maybe): Maybe {
  const declared = node?.type === 'Identifier' ? source.resolve(node)?.node : undefined;
  const owner = declared?.field === 'id' ? source.parentOf(declared) : undefined;
  return [node, owner, bare(child(owner, 'init'))].find(isFunction);
}

/** A callback may put the number of its row in a title or a message, but may not act on it. */
function takesRow(source: Source, callback: Maybe): callback is SyntaxNode {
  const [, index, list] = childrenIn(callback, 'params');
  const uses = index?.type === 'Identifier' ? source.usesOf(source.resolve(index)) : index && [index];
  return !!callback && !list && (uses ?? []).every((use) => isInText(source, use));
}

const tries = (source: Source, callback: Maybe): boolean =>
  takesRow(source, callback) && triesEach(source, child(callback, 'body') as SyntaxNode, ['BreakStatement']);

const loopTries = (source: Source, loop: SyntaxNode): boolean =>
  triesEach(source, child(loop, 'body') as SyntaxNode, ['BreakStatement', 'ReturnStatement']);

/** Whether this is the `list.length` of `for (let i = 0; i < list.length; i++)`, whose `i` only picks the row. */
function boundsLoop(source: Source, length: SyntaxNode, list: SyntaxNode): boolean {
  const test = source.parentOf(length);
  const [loop, counter] = [test && source.parentOf(test), test?.children[0]];
  if (loop?.type !== 'ForStatement' || test?.value !== '<' || counter?.type !== 'Identifier') return false;
  const binding = source.resolve(counter);
  const [body, update] = [child(loop, 'body') as SyntaxNode, child(loop, 'update')];
  const picks = (use: SyntaxNode): boolean => dottedName(source.parentOf(use)?.children[0]) === dottedName(list);
  const uses = source.usesOf(binding).filter(({ start }) => start >= body.start && start < body.end);
  return (
    child(binding && source.parentOf(binding.node), 'init')?.value === '0' &&
    !!update?.value.includes('++') &&
    uses.every((use) => (use.field === 'property' && picks(use)) || isInText(source, use)) &&
    loopTries(source, loop)
  );
}

/** Whether the key in `table[key]` is the variable of a loop over that table. */
function isOwnKey(source: Source, key: Maybe, table: SyntaxNode): boolean {
  const name = dottedName(table);
  const namesTable = (node: Maybe): boolean => !!node && findAll(node, (each) => dottedName(each) === name).length > 0;
  let owner = key?.type === 'Identifier' ? source.resolve(key)?.node : undefined;
  while (owner && !isFunction(owner) && !/Statement$|^Program$/.test(owner.type)) owner = source.parentOf(owner);
  const call = isFunction(owner) ? source.parentOf(owner as SyntaxNode) : undefined;
  return namesTable(call ? child(call, 'callee') : (child(owner, 'right') ?? child(owner, 'test')));
}

function throughMember(source: Source, list: SyntaxNode, member: SyntaxNode): string | undefined {
  const [key, call] = [keyOf(member), source.parentOf(member) as SyntaxNode];
  if (key === undefined) return isOwnKey(source, child(member, 'property'), list) ? lastName(list) : undefined;
  if (key === 'length') return boundsLoop(source, member, list) ? TRIED : lastName(list) || undefined;
  if (!isCall(call) || !is(child(call, 'callee'), member)) return undefined;
  if (PASSES_ON.test(key)) return feedsOf(source, call);
  if (key !== 'forEach' && !MAPS.test(key)) return undefined;
  const callback = functionAt(source, argumentsOf(call)[0]);
  if (key !== 'filter' && tries(source, callback)) return TRIED;
  const isPure =
    takesRow(source, callback) &&
    findAll(callback, ({ type }) => /^(Assign|Update).*Expression/.test(type)).length === 0;
  return key !== 'forEach' && isPure ? feedsOf(source, call) : undefined;
}

function throughCall(source: Source, list: SyntaxNode, call: SyntaxNode): string | undefined {
  const [callee, given] = [bare(child(call, 'callee')), argumentsOf(call)];
  if (callee === list) return given.length === 0 ? feedsOf(source, call) : undefined;
  const passesOn = calleeName(call) === 'concat' || (given.length === 1 && WRAPS.test(dottedName(callee) ?? ''));
  return passesOn ? feedsOf(source, call) : undefined;
}

/** The name of a function that takes nothing, which stands for what it gives. */
function nameOfGiver(source: Source, from: SyntaxNode): string | undefined {
  const owner = isFunction(from) ? from : source.parentOf(source.parentOf(from) as SyntaxNode);
  if (!owner || !isFunction(owner) || childrenIn(owner, 'params').length > 0) return undefined;
  return (child(owner, 'id') ?? child(source.parentOf(owner), 'id'))?.value;
}

/** See `feeds` of `Meaning`. */
export function feedsOf(source: Source, node: SyntaxNode): string | undefined {
  const parent = source.parentOf(node);
  if (!parent) return undefined;
  if (node.field !== 'callee' && node.field !== 'object' && isEachTable(source, node)) return TRIED;
  if (isMember(parent)) return is(parent.children[0], node) ? throughMember(source, node, parent) : undefined;
  if (isCall(parent) || parent.type === 'NewExpression') return throughCall(source, node, parent);
  switch (parent.type) {
    case 'ForOfStatement':
    case 'ForInStatement':
      return loopTries(source, parent) ? TRIED : undefined;
    case 'IfStatement':
      return lastName(node) || undefined;
    case 'LogicalExpression':
      return parent.value === '&&' && is(parent.children[0], node)
        ? lastName(node) || undefined
        : feedsOf(source, parent);
    case 'SpreadElement': {
      const outer = source.parentOf(parent) as SyntaxNode;
      return outer.type === 'ArrayExpression' ? feedsOf(source, outer) : undefined;
    }
    case 'VariableDeclarator':
    case 'AssignmentExpression':
      return lastName(bare(parent.children[0])) || undefined;
    case 'ObjectProperty':
      return keyOf(parent);
    case 'ExportDefaultDeclaration':
      return EXPORTED;
    case 'ReturnStatement':
    case 'ArrowFunctionExpression':
      return nameOfGiver(source, parent);
    default:
      return undefined;
  }
}
