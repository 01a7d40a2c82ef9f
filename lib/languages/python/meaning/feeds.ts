import { TRIED } from '../../../syntax/meaning.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { parametersOf } from '../outline/bindings.ts';
import { argumentOf, calledName, dottedName, stringOf } from '../outline/nodes.ts';
import type { Context } from './context.ts';
import { isParametrize, triesEach } from './tables.ts';

// Where the items of a list or the entries of a dict go next.

/** Each item of what these are given is in what they give, whatever other items there are. */
const PASSES_ON = /^(sorted|reversed|list|tuple|set|frozenset|itertools\.(chain|product))$/;

type Maybe = SyntaxNode | undefined;

const lastName = (node: Maybe): string | undefined =>
  node?.type === 'subscript'
    ? stringOf(partsOf(node)[1])
    : node?.type === 'attribute'
      ? child(node, 'attribute')?.value
      : dottedName(node);

function around(node: SyntaxNode, { origins }: Context): SyntaxNode[] {
  const parents: SyntaxNode[] = [];
  for (let each = origins.parentOf(node); each; each = origins.parentOf(each)) parents.push(each);
  return parents;
}

/** Whether the loop over `enumerate(…)` puts its number only in messages and in the names of subtests. */
function onlyCounts(call: SyntaxNode, context: Context): boolean {
  const loop = context.origins.parentOf(call);
  const [index] = loop?.type === 'for_statement' ? partsOf(child(loop, 'left')) : [];
  const isInText = (use: SyntaxNode): boolean =>
    [use, ...around(use, context)].some(
      (each, at, all) =>
        each.type === 'f_string' ||
        calledName(each) === 'subTest' ||
        (each.type === 'binary_operator' && stringOf(each.children[0]) !== undefined) ||
        (all[at + 1]?.type === 'assert_statement' && partsOf(all[at + 1])[1] === each),
    );
  const body = child(loop, 'body') as SyntaxNode;
  return index?.type === 'identifier' && findAll(body, ({ value }) => value === index.value).every(isInText);
}

function throughArgument(node: SyntaxNode, call: SyntaxNode, context: Context): string | undefined {
  const origin = context.origins.of(child(call, 'function'));
  if (isParametrize(call, context)) return argumentOf(call, 1, 'argvalues') === node ? TRIED : undefined;
  if (origin === 'pytest.fixture') return argumentOf(call, -1, 'params') === node ? TRIED : undefined;
  if (origin === 'len') return lastName(node);
  const given = partsOf(child(call, 'arguments'));
  if (PASSES_ON.test(origin) ? given.includes(node) : origin === 'enumerate' && onlyCounts(call, context))
    return feedsOf(call, context);
  const keyword = given.find((each) => each.type === 'keyword_argument' && child(each, 'value') === node);
  return child(keyword, 'name')?.value;
}

/** Whether the key in `table[key]` is the variable of a loop over that table. */
function isOwnKey(subscript: SyntaxNode, context: Context): boolean {
  const [table, key] = partsOf(subscript).map(dottedName);
  const isOver = (loop: SyntaxNode): boolean =>
    dottedName(child(loop, 'left')) === key &&
    findAll(child(loop, 'right') as SyntaxNode, (each) => dottedName(each) === table).length > 0;
  return !!table && !!key && around(subscript, context).some((each) => each.type === 'for_statement' && isOver(each));
}

/** See `feeds` of `Meaning`. */
export function feedsOf(node: SyntaxNode, context: Context): string | undefined {
  const { origins, code } = context;
  const parent = origins.parentOf(node);
  const outer = origins.parentOf(parent) as SyntaxNode;
  if (node.type === 'identifier' && code.resolve(node)?.node === node) return node.value;
  switch (parent?.type) {
    case 'for_statement':
      return node.field === 'right' && triesEach(parent, context) ? TRIED : undefined;
    case 'for_in_clause': {
      const isIds = child(origins.parentOf(outer), 'name')?.value === 'ids';
      const isList = /^(list_comprehension|generator_expression)$/.test(outer.type);
      return node.field !== 'right' || !isList ? undefined : isIds ? lastName(node) : feedsOf(outer, context);
    }
    case 'attribute':
      return /^(items|keys|values)$/.test(calledName(outer)) && child(outer, 'function') === parent
        ? feedsOf(outer, context)
        : undefined;
    case 'subscript':
      return isOwnKey(parent, context) ? lastName(node) : undefined;
    case 'call':
      return partsOf(child(parent, 'arguments')).length === 0 ? feedsOf(parent, context) : undefined;
    case 'argument_list':
      return outer.type === 'call' ? throughArgument(node, outer, context) : undefined;
    case 'keyword_argument':
      if (child(parent, 'name')?.value === 'ids') return lastName(node);
      return throughArgument(node, origins.parentOf(outer) as SyntaxNode, context);
    case 'binary_operator':
      return parent.children[1]?.value === '+' ? feedsOf(parent, context) : undefined;
    case 'list_splat':
      return /^(list|tuple)$/.test(outer.type) ? feedsOf(outer, context) : undefined;
    case 'assignment':
      return lastName(child(parent, 'left'));
    case 'pair':
      return stringOf(partsOf(parent)[0]);
    case 'return_statement': {
      const owner = origins.parentOf(outer);
      return owner?.type === 'function_definition' && parametersOf(owner).length === 0
        ? child(owner, 'name')?.value
        : undefined;
    }
    default:
      return undefined;
  }
}
