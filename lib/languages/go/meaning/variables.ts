import { append } from '../../../base/collections.ts';
import { meaning } from '../../../syntax/meaning.ts';
import type { Code } from '../../../syntax/outline.ts';
import { type Binding, isLocalTo } from '../../../syntax/scopes.ts';
import { child, findAll, partsOf, type SyntaxNode, visit } from '../../../syntax/tree.ts';
import { targetsOf } from '../outline/nodes.ts';
import { unwritten, type Variables } from './context.ts';

/** The variables that a function or a pointer can reach at any later time. */
function sharedIn({ resolve }: Code, root: SyntaxNode): Set<Binding | undefined> {
  const shared = new Set<Binding | undefined>();
  const isHolder = (node: SyntaxNode): boolean =>
    node.type === 'func_literal' || (node.type === 'unary_expression' && child(node, 'operator')?.value === '&');
  for (const holder of findAll(root, isHolder))
    for (const name of findAll(holder, ({ type }) => type === 'identifier'))
      if (!isLocalTo(holder, resolve(name))) shared.add(resolve(name));
  return shared;
}

/**
 * A variable that is given a call's result in the block that declares it counts as a new one from there on. So it makes
 * no difference which of several `err := …` comes first, and has the colon.
 */
export function variablesOf(code: Code, root: SyntaxNode): Variables {
  const { resolve } = code;
  const shared = sharedIn(code, root);
  const jumps = findAll(root, ({ type }) => type === 'goto_statement').length > 0;
  const renewals = new Map<Binding | undefined, Binding[]>();
  const originals = new Map<Binding | undefined, Binding | undefined>();
  const [declaring, copies] = [new Set<SyntaxNode>(), new Set<SyntaxNode>()];

  function readList(list: SyntaxNode): void {
    const own = new Set<Binding | undefined>();
    for (const each of list.children) {
      const statement = (each.type === 'if_statement' && child(each, 'initializer')) || each;
      if (statement.type === 'var_declaration')
        for (const name of partsOf(statement).flatMap(targetsOf)) own.add(resolve(name));
      if (statement.type !== 'short_var_declaration' && child(statement, 'operator')?.value !== '=') continue;
      const targets = partsOf(child(statement, 'left')).filter(({ value }) => value !== '_');
      const old = targets.filter((name) => resolve(name)?.node !== name);
      const isRenewable = (name: SyntaxNode): boolean =>
        name.type === 'identifier' && own.has(resolve(name)) && !shared.has(resolve(name));
      const values = partsOf(child(statement, 'right'));
      if (!jumps && values.length === 1 && values[0]?.type === 'call_expression' && old.every(isRenewable)) {
        declaring.add(statement);
        for (const node of old) append(renewals, resolve(node), { node, start: statement.end, end: list.end });
      }
      for (const name of targets) if (!old.includes(name)) own.add(resolve(name));
    }
  }

  function readLoop(loop: SyntaxNode): void {
    const counters = targetsOf(partsOf(loop)[0] as SyntaxNode).map(resolve);
    for (const statement of partsOf(partsOf(child(loop, 'body'))[0])) {
      const [names, values] = [targetsOf(statement), partsOf(child(statement, 'right'))];
      const isCopy = (name: SyntaxNode, at: number): boolean =>
        values[at]?.value === name.value && counters.includes(resolve(values[at]));
      if (statement.type !== 'short_var_declaration' || !names.every(isCopy)) break;
      copies.add(statement);
      for (const [at, name] of names.entries()) originals.set(resolve(name), resolve(values[at] as SyntaxNode));
    }
  }

  visit(root, (node) => {
    if (node.type === 'statement_list') readList(node);
    else if (node.type === 'for_statement') readLoop(node);
  });

  return {
    nameOf(node) {
      if (node.value === '_') return unwritten('_', node);
      const first = resolve(node);
      const renewed = renewals.get(first)?.findLast((each) => each.node === node || each.start <= node.start);
      const binding = isLocalTo(root, first) ? (renewed ?? originals.get(first) ?? first) : undefined;
      return { ...meaning('name', node.value), binding };
    },
    declares: (statement) =>
      declaring.has(statement) ||
      (statement.children.some(({ value }) => value === ':=') &&
        targetsOf(statement).every((name) => name.value === '_' || resolve(name)?.node === name)),
    isCopy: (statement) => copies.has(statement),
  };
}
