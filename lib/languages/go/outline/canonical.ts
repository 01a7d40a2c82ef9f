import { child, partsOf, rewrite, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';

/** gofmt drops the parentheses in a statement's header and in a signature, and adds them to a conversion. */
function isRedundant({ field }: SyntaxNode, inner: SyntaxNode, parent: SyntaxNode): boolean {
  if (parent.type === 'type_conversion_expression') return field === 'type' && /^(function|channel)_/.test(inner.type);
  if (parent.type === 'range_clause') return field === 'right';
  return (
    field === 'condition' ||
    /^parenthesized_|parameter_declaration$|^(expression_switch|for)_statement$/.test(parent.type)
  );
}

/** gofmt sorts imports, and drops one that is repeated. */
function sorted(list: SyntaxNode): SyntaxNode {
  const keyOf = (spec: SyntaxNode): string => spec.children.map(({ value }) => value).join(' ');
  const specs = new Map(partsOf(list).map((spec) => [keyOf(spec), spec]));
  return { ...list, children: [...specs.keys()].sort().map((key) => specs.get(key) as SyntaxNode) };
}

function tidy(node: SyntaxNode, parent: SyntaxNode | undefined): SyntaxNode | undefined {
  const { type, value } = node;
  if (type === 'token') return /^[,;\0]?$/.test(value) ? undefined : node;
  if (type === 'empty_statement' || (type === 'statement_list' && node.children.length === 0)) return undefined;
  if (type === 'import_spec_list') return sorted(node);
  if (type === 'for_clause' && !child(node, 'initializer') && !child(node, 'update')) return node.children[0];
  if (node.field === 'path') return { ...node, type: 'interpreted_string_literal', value: `"${value.slice(1, -1)}"` };
  if (type === 'raw_string_literal') return { ...node, value: value.replaceAll('\r', '') };
  if (/^(int|float|imaginary)_literal$/.test(type))
    return { ...node, value: value.toLowerCase().replace(/^[0_]+(?=\d[\d_]*i$)/, '') };
  if (type.startsWith('parenthesized_')) {
    const inner = partsOf(node)[0] as SyntaxNode;
    return isRedundant(node, inner, parent as SyntaxNode) ? inner : node;
  }
  if (type !== 'parameter_list' || node.field !== 'result') return node;
  const [result, ...others] = partsOf(node);
  return others.length > 0 || child(result, 'name') ? node : child(result, 'type');
}

/** A tree as it stands before or after gofmt. */
export function canonical({ root }: SyntaxTree): SyntaxNode {
  return rewrite(root, tidy) as SyntaxNode;
}
