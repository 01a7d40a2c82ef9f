import { groupBy } from '../../../base/collections.ts';
import { holds, type Meaning, namesIn, partsIn, rootOf, steps } from '../../../syntax/meaning.ts';
import type { Code } from '../../../syntax/outline.ts';
import { isLocalTo } from '../../../syntax/scopes.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { declaredWith } from '../outline/bindings.ts';
import { ACTION } from './calls.ts';
import { bracesOf, itemTypeOf } from './composites.ts';
import { type Context, type Table, unwritten } from './context.ts';
import { isAsserter, isHandle } from './handles.ts';
import { fieldsOf, underlying } from './types.ts';

interface Within {
  readonly subtest?: boolean;
  readonly function?: boolean;
  readonly breakable?: boolean;
  /** Set where every turn comes by. Whether it has not yet read what a step sets. */
  readonly isSure?: ((target: Meaning, step: Meaning) => boolean) | undefined;
}

/** Whether some steps in a loop can end it, or leave something behind for its later turns or the code after it. */
export function outlastsTurn(part: Meaning, loop: SyntaxNode, within: Within = {}): boolean {
  const isInner = (name: Meaning | undefined): boolean =>
    !!name?.binding && name.binding.node.start >= loop.start && name.binding.node.end <= loop.end;
  const { kind, label, parts } = part;
  const isAsked = (at: number): boolean => parts[at + 1]?.parts.some((each) => each.label === 'outcome') ?? false;
  const isForEffect = ({ kind, parts: [callee] }: Meaning, at: number): boolean =>
    kind === 'call' &&
    !isInner(rootOf(callee)) &&
    ((callee?.kind === 'member' && !!rootOf(callee)?.binding && !isAsked(at)) || ACTION.test(callee?.label ?? ''));
  const [first] = parts;
  if (kind === 'exit' && !within.function && label !== 'continue' && !(label === 'break' && within.breakable))
    return true;
  if ((kind === 'skip' && !within.subtest) || (kind === 'patch' && !(within.subtest && label === 'scoped')))
    return true;
  const isRenewed = (target: Meaning): boolean => kind === 'assign' && label === '=' && !!within.isSure?.(target, part);
  if ((kind === 'assign' || kind === 'mutation') && first)
    if (!(first.kind === 'list' ? first.parts : [first]).every((each) => isInner(rootOf(each)) || isRenewed(each)))
      return true;
  if (kind === 'steps' && parts.some(isForEffect)) return true;
  const inside = {
    subtest: within.subtest || kind === 'test',
    function: within.function || kind === 'function',
    breakable: within.breakable || kind === 'loop' || /^(\w+_switch|select)_statement/.test(label),
    isSure: /^(steps|test|function)$/.test(kind) ? within.isSure : undefined,
  };
  return parts.some((each) => outlastsTurn(each, loop, inside));
}

/** Whether a step of a body is the first to name what it sets, so that no turn sees what another left there. */
function setsFirst(body: Meaning, target: Meaning, step: Meaning): boolean {
  const isSame = (a: Meaning, b: Meaning | undefined): boolean =>
    a.kind === b?.kind && a.label === b.label && a.parts.every((each, at) => isSame(each, b.parts[at]));
  const isPlain = partsIn(target, ({ kind, parts }) => kind === 'other' && parts.length > 0).length === 0;
  const [first] = partsIn(body, (each) => isSame(target, each));
  return (
    isPlain &&
    first === target &&
    !step.parts.slice(1).some((value) => partsIn(value, (each) => isSame(target, each)).length > 0)
  );
}

const rangedBy = (loop: SyntaxNode): SyntaxNode | undefined =>
  partsOf(loop)[0]?.type === 'range_clause' ? child(partsOf(loop)[0], 'right') : undefined;

/** What one loop takes from its rows, unless they are not tried one by one. */
export function usageIn({ code, statements }: Context, loop: SyntaxNode) {
  const clause = partsOf(loop)[0] as SyntaxNode;
  const body = steps(statements(child(loop, 'body')));
  const canFail = (node: SyntaxNode): boolean => isHandle(code, node) || isAsserter(code, node);
  const isSure = (target: Meaning, step: Meaning): boolean => setsFirst(body, target, step);
  if (clause.children.some(({ value }) => value === '=') || outlastsTurn(body, loop, { isSure })) return undefined;
  // A loop that only hands `t` to a helper may be setting up what the code after it checks.
  const isLast = /^\s*\}/.test(code.text.slice(loop.end, loop.end + 80));
  if (!holds(body, 'check', 'test') && !(isLast && findAll(loop, canFail).length > 0)) return undefined;
  const [key, row] = partsOf(child(clause, 'left')).map(code.resolve);
  const names = namesIn(body).filter(({ binding }) => binding);
  const members = partsIn(body, ({ kind, parts }) => kind === 'member' && !!row && parts[0]?.binding === row);
  return {
    row,
    readsKey: names.some(({ binding }) => binding === key),
    fields: members.map(({ label }) => label),
    takesWhole: names.filter(({ binding }) => binding === row).length > members.length,
  };
}

function tableOf(plain: Context, literal: SyntaxNode, loops: SyntaxNode[], isLocal: boolean): Table | undefined {
  const { code } = plain;
  const type = underlying(code, child(literal, 'type'));
  const itemType = itemTypeOf(type);
  const usages = loops.flatMap((loop) => usageIn(plain, loop) ?? []);
  const readsKey = usages.some((usage) => usage.readsKey);
  // A row whose number is used means something else once another stands before it.
  if (!itemType || usages.length < loops.length || (readsKey && type?.type !== 'map_type')) return undefined;
  const rowType = underlying(code, itemType.type === 'pointer_type' ? partsOf(itemType)[0] : itemType);
  const struct = rowType?.type === 'struct_type' ? rowType : undefined;
  const known = fieldsOf(struct).map(({ name }) => name);
  const fields = new Set(usages.flatMap((usage) => usage.fields));
  const takesWhole = usages.some((usage) => usage.takesWhole) || [...fields].some((name) => !known.includes(name));
  // A table at the top of a file may have loops in other files too.
  const reads = (field: string): boolean =>
    takesWhole || fields.has(field) || (!isLocal && !/^(name|title|desc|description)$/i.test(field));
  const row = usages[0]?.row;
  const hasColumns = isLocal && struct && row && loops.length === 1 && !takesWhole;
  const names = new Map([...fields].map((field) => [field, unwritten(field, loops[0] as SyntaxNode)]));
  const columns = hasColumns && partsOf(child(literal, 'body')).every(bracesOf) ? { row, names } : undefined;
  return { literal, loops, struct, readsKey, reads, columns };
}

/** The tables that are written in a unit. `plainIn` reads some code as if it had none. */
export function tablesOf(code: Code, root: SyntaxNode, plainIn: (root: SyntaxNode) => Context): Table[] {
  const searched = root.type === 'var_spec' ? code.root : root;
  const literalOf = (loop: SyntaxNode): SyntaxNode | undefined => declaredWith(code, rangedBy(loop)) ?? rangedBy(loop);
  const loops = findAll(searched, ({ type }) => type === 'for_statement');
  return [...groupBy(loops, literalOf)].flatMap(([literal, own]) => {
    if (literal?.type !== 'composite_literal' || !isLocalTo(root, { ...literal, node: literal })) return [];
    const range = rangedBy(own[0] as SyntaxNode) as SyntaxNode;
    const binding = range === literal ? undefined : code.resolve(range);
    const isUse = (node: SyntaxNode): boolean =>
      node.type === 'identifier' && node !== binding?.node && code.resolve(node) === binding;
    if (binding && findAll(searched, isUse).length > own.length) return [];
    return tableOf(plainIn(searched), literal, own, binding?.start !== -1) ?? [];
  });
}
