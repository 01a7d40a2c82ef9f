import { perObject } from '../../../base/collections.ts';
import { feeding, type Meaning, TRIED } from '../../../syntax/meaning.ts';
import { child, findAll, partsOf, type SyntaxNode, visit } from '../../../syntax/tree.ts';
import { callOf } from '../outline/nodes.ts';
import type { Context } from './context.ts';

// Where the items of a slice or the entries of a map go next.

type Maybe = SyntaxNode | undefined;

const parentsIn = perObject((root: SyntaxNode) => {
  const parents = new Map<Maybe, Maybe>();
  visit(root, (node, parent) => void parents.set(node, parent));
  return parents;
});

const lastName = (node: Maybe): string | undefined =>
  node?.type === 'identifier' ? node.value : child(node, 'field')?.value;

/** The mark goes on the items, which a literal of a named type holds as its last part. */
export const withFeeds = (value: Meaning, feeds: string | undefined): Meaning =>
  value.kind === 'call' && value.label === 'new' && feeds !== undefined
    ? { ...value, parts: value.parts.with(-1, feeding(value.parts.at(-1) as Meaning, feeds)) }
    : feeding(value, feeds);

/** Whether the key in `table[key]` is that of a loop over the table. */
function isOwnKey({ code }: Context, index: Maybe): boolean {
  const parents = parentsIn(code.root);
  const [table, key] = index?.type === 'index_expression' ? partsOf(index) : [];
  const clause = key?.type === 'identifier' ? parents.get(parents.get(code.resolve(key)?.node)) : undefined;
  return clause?.type === 'range_clause' && !!lastName(table) && lastName(child(clause, 'right')) === lastName(table);
}

function throughLoop(context: Context, loop: SyntaxNode): string | undefined {
  const { code } = context;
  const usage = context.usageIn(loop);
  const key = partsOf(child(partsOf(loop)[0], 'left')).map(code.resolve)[0];
  const isKey = (node: SyntaxNode): boolean => node.type === 'identifier' && code.resolve(node) === key;
  const picksRow = (use: SyntaxNode): boolean => isOwnKey(context, parentsIn(code.root).get(use));
  return usage && (!usage.readsKey || findAll(child(loop, 'body') as SyntaxNode, isKey).every(picksRow))
    ? TRIED
    : undefined;
}

function throughArgument(context: Context, node: SyntaxNode, call: SyntaxNode): string | undefined {
  const { receiver, method, args } = callOf(call);
  if (!receiver && method === 'len') return lastName(node);
  const passesOn = !receiver && method === 'append' && (node === args[0] || node.type === 'variadic_argument');
  return passesOn ? feedsOf(context, call) : undefined;
}

/** See `feeds` of `Meaning`. */
export function feedsOf(context: Context, node: SyntaxNode): string | undefined {
  const parents = parentsIn(context.code.root);
  const parent = parents.get(node);
  const outer = parents.get(parent) as SyntaxNode;
  switch (parent?.type) {
    case 'range_clause':
      return node.field === 'right' ? throughLoop(context, outer) : undefined;
    case 'index_expression':
      return isOwnKey(context, parent) && node.field === 'operand' ? lastName(node) : undefined;
    case 'call_expression':
      return callOf(parent).args.length === 0 ? feedsOf(context, parent) : undefined;
    case 'literal_element': {
      const [key, value] = outer.type === 'keyed_element' ? partsOf(outer) : [];
      return value === parent ? lastName(partsOf(key)[0]) : undefined;
    }
    case 'variadic_argument':
      return feedsOf(context, parent);
    case 'argument_list':
      return throughArgument(context, node, outer);
    case 'expression_list': {
      if (partsOf(parent).length > 1) return undefined;
      if (outer.type !== 'return_statement') return lastName(child(outer, 'name') ?? partsOf(child(outer, 'left'))[0]);
      let owner = parents.get(outer);
      while (owner && /^(block|statement_list)$/.test(owner.type)) owner = parents.get(owner);
      return partsOf(child(owner, 'parameters')).length === 0 ? child(owner, 'name')?.value : undefined;
    }
    default:
      return undefined;
  }
}
