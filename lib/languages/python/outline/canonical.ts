import { child, partsOf, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import { misplacedAt } from './layout.ts';
import { dottedName } from './nodes.ts';
import { joinStrings } from './strings.ts';

/** The shape of the tree says all that these do. */
const SIGNS = new Set('()[]{},;');
/** The grammar has other names for an expression where it is a target, a pattern or an annotation. */
const SYNONYMS: Readonly<Record<string, string>> = {
  expression_list: 'tuple',
  pattern_list: 'tuple',
  tuple_pattern: 'tuple',
  list_pattern: 'list',
  list_splat_pattern: 'list_splat',
  splat_type: 'list_splat',
  constrained_type: 'slice',
};
/** The field of the children that make a tuple if a comma is among them. */
const LISTED: Readonly<Record<string, string>> = {
  expression_statement: '',
  subscript: 'subscript',
  match_statement: 'subject',
  except_clause: 'value',
  case_clause: '',
};
const WRAPPER = /^(parenthesized_(expression|list_splat)|tuple_pattern|type|case_pattern|with_item)$/;
const OPERATION = /_operator$|^(conditional_expression|lambda|await|attribute|subscript|call)$/;

const placed = (node: SyntaxNode, field: string): SyntaxNode => (node.field === field ? node : { ...node, field });
const hasSign = (node: SyntaxNode, sign: string): boolean =>
  node.children.some(({ type, value }) => type === 'token' && value === sign);

function make(type: string, children: readonly SyntaxNode[], fields: readonly string[] = []): SyntaxNode {
  const [start, end] = [children[0]?.start ?? 0, children.at(-1)?.end ?? 0];
  return {
    type,
    field: '',
    value: '',
    start,
    end,
    children: children.map((each, at) => placed(each, fields[at] ?? '')),
  };
}

/** The grammar ranks `^` above `&`, and `**` above `await`, so among those only the parentheses tell trees apart. */
function isMisranked(inner: SyntaxNode, parent: SyntaxNode | undefined): boolean {
  const isBitwise = (node?: SyntaxNode): boolean => /^[&^]$/.test(child(node, 'operator')?.value ?? '');
  return inner.type === 'binary_operator' && (parent?.type === 'await' || (isBitwise(inner) && isBitwise(parent)));
}

/** The grammar binds `*a`, `a := b` and `a as b` too tightly, which puts them inside the operation that they hold. */
function lifted(node: SyntaxNode, raw: SyntaxNode): SyntaxNode {
  const [first, last] = [node.children[0] as SyntaxNode, node.children.at(-1) as SyntaxNode];
  const swap = (outer: SyntaxNode, at: number): SyntaxNode => {
    const operand = outer.children.at(at) as SyntaxNode;
    const inner = { ...node, children: node.children.with(-1 - at, placed(operand, outer.field)) };
    return {
      ...outer,
      start: node.start,
      end: node.end,
      children: outer.children.with(at, placed(inner, operand.field)),
    };
  };
  if (/^(list_splat|named_expression)$/.test(first.type) && raw.children[0]?.type !== 'parenthesized_expression')
    return swap(first, -1);
  return last.type === 'as_pattern' ? swap(last, 0) : node;
}

/** `a | b | c` in an annotation, grouped from the left as it is anywhere else. */
function union(left: SyntaxNode, sign: SyntaxNode, right: SyntaxNode): SyntaxNode {
  const [first, inner, second] = right.children as [SyntaxNode, SyntaxNode, SyntaxNode];
  if (right.type === 'binary_operator' && inner.value === '|') return union(union(left, sign, first), inner, second);
  return make('binary_operator', [left, sign, right], ['left', 'operator', 'right']);
}

/** `type(a).b = c`, which the grammar takes for the statement `type`. */
function assignmentOf({ children }: SyntaxNode): SyntaxNode {
  const [keyword, target, ...rest] = children as [SyntaxNode, SyntaxNode];
  const called = (node: SyntaxNode): SyntaxNode => {
    const first = node.children[0] as SyntaxNode;
    if (first.type !== 'token') return { ...node, children: node.children.with(0, placed(called(first), first.field)) };
    const list = node.type === 'generator_expression' ? node : { ...node, type: 'argument_list' };
    return make('call', [{ ...keyword, type: 'identifier' }, list], ['function', 'arguments']);
  };
  const assignment = make('assignment', [called(target), ...rest], ['left', '', 'right']);
  return make('expression_statement', [{ ...assignment, start: keyword.start }]);
}

const isForTypes = (node: SyntaxNode, text: string): boolean =>
  /^((typing|t)\.)?TYPE_CHECKING$/.test(dottedName(child(node, 'condition')) ?? '') &&
  !/TYPE_CHECKING\s*(=|:.*=|['"])|\bas TYPE_CHECKING/.test(text);

/** A class that only a type checker sees is a type, and its body never runs. */
function withBareClasses(branch: SyntaxNode): SyntaxNode {
  if (branch.field !== 'consequence') return branch;
  const emptied = (part: SyntaxNode): SyntaxNode => (part.field === 'body' ? { ...part, children: [] } : part);
  const bare = (each: SyntaxNode): SyntaxNode =>
    each.type === 'class_definition' ? { ...each, children: each.children.map(emptied) } : each;
  return { ...branch, children: branch.children.map(bare) };
}

function reshaped(raw: SyntaxNode, text: string, parent?: SyntaxNode): SyntaxNode {
  const { type } = raw;
  const below = (each: SyntaxNode): SyntaxNode => placed(reshaped(each, text, raw), each.field);
  if (type === 'string' || type === 'concatenated_string') return joinStrings(raw, text, below);
  if (type === 'integer' || type === 'float') {
    const value = raw.value.toLowerCase().replace(/^\./, '0.');
    return { ...raw, value: value.replace(/\.(?!\d)/, '.0').replace('e+', 'e') };
  }
  // `not in` and `is not` may hold any layout.
  if (raw.field === 'operators') return { ...raw, value: raw.value.replace(/(\s|\\|#.*)+/g, ' ') };
  if (raw.children.length === 0) return raw;
  const kept = raw.children.filter((each) => each.type !== 'token' || !SIGNS.has(each.value)).map(below);
  const [first, second, third] = kept as [SyntaxNode, SyntaxNode, SyntaxNode];
  const node = { ...raw, type: SYNONYMS[type] ?? type, children: kept };
  if (WRAPPER.test(type) && kept.length === 1 && !hasSign(raw, ',')) return isMisranked(first, parent) ? node : first;
  const field = LISTED[type];
  if (field !== undefined) {
    const items = partsOf(node).filter((each) => each.field === field && each.type !== 'block');
    if (hasSign(raw, ',') || (type === 'subscript' && second.type === 'list_splat'))
      node.children = kept.toSpliced(
        kept.indexOf(items[0] as SyntaxNode),
        items.length,
        placed(make('tuple', items), field),
      );
  }
  switch (type) {
    case 'module':
    case 'block':
      // A docstring is a comment, and formatters indent it afresh.
      return {
        ...node,
        children: kept.filter((each) => each.type !== 'expression_statement' || each.children[0]?.type !== 'string'),
      };
    case 'if_statement':
      return isForTypes(node, text) ? { ...node, children: kept.map(withBareClasses) } : node;
    case 'class_definition':
      return { ...node, children: kept.filter((each) => each.field !== 'superclasses' || each.children.length > 0) };
    case 'with_clause':
      return kept.length === 1 && raw.children[0]?.children[0]?.type === 'tuple' ? make(type, first.children) : node;
    case 'generator_expression':
      return raw.field === 'arguments' ? make('argument_list', [node]) : node;
    case 'interpolation':
    case 'format_expression':
      // `{a = }` prints its own text, and `{a:=5}` is a format and no assignment.
      if (raw.children[1]?.type === 'named_expression')
        return { ...node, value: text.slice(raw.start, raw.end), children: first.children.slice(0, 1) };
      return hasSign(raw, '=') ? { ...node, value: text.slice(raw.start, raw.end) } : node;
    case 'format_specifier': {
      const gaps = partsOf(node);
      const fixed = [...gaps, undefined].map((gap, at) =>
        text.slice(gaps[at - 1]?.end ?? raw.start, gap?.start ?? (parent as SyntaxNode).end - 1),
      );
      return { ...node, value: fixed.join('{}'), children: gaps };
    }
    case 'generic_type': {
      const isTuple = hasSign(raw.children[1] as SyntaxNode, ',') || second.children[0]?.type === 'list_splat';
      const index = isTuple ? make('tuple', second.children) : (second.children[0] as SyntaxNode);
      return { ...make('subscript', [first, index], ['value', 'subscript']), end: raw.end };
    }
    case 'member_type':
      return make('attribute', kept, ['object', '', 'attribute']);
    case 'union_type':
      return union(first, second, third);
    case 'type_alias_statement':
      return text[raw.children[1]?.start ?? 0] === '(' ? reshaped(assignmentOf(raw), text) : node;
    default:
      return OPERATION.test(type) ? lifted(node, raw) : node;
  }
}

/** The tree as it stands after black or ruff, or without them. If Python would refuse its layout, it is one `ERROR`. */
export function canonical(tree: SyntaxTree): SyntaxNode {
  const start = misplacedAt(tree);
  if (start !== undefined) return { ...tree.root, type: 'ERROR', start, children: [] };
  return { ...reshaped(tree.root, tree.text), value: '' };
}
