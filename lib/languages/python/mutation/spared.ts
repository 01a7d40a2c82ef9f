import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { calledName, dottedName, leadingName } from '../outline/nodes.ts';

// The code in which no mutant is made: logging, documentation, and what only a type checker reads.

const LOGS = /(^|[._])(log|logger|logging|LOG|LOGGER)\.(log|debug|info|warn|warning|error|exception|critical)$|^print$/;
/** No fence can keep another program from doing harm with a wrong argument. */
const STARTS_PROGRAM = /^(subprocess\.\w+|os\.(system|popen|kill\w*|exec\w+|spawn\w+)|Popen|check_call|check_output)$/;
const FOR_TYPES = /^(TypeVar|ParamSpec|TypeVarTuple|NewType|namedtuple|getLogger|import_module|__import__)$/;
const TYPE_NAME =
  /^(t|typing|cabc|abc)\.|^(Literal|Annotated|Optional|Union|Callable|Generic|Type|type|list|dict|tuple|set)$/;
const IS_STATIC = /^((future_)?import(_from)?_statement|type|type_alias_statement|case_pattern|assert_statement)$/;

/** What a statement evaluates, if it is only an expression. */
export const expressionOf = (node: SyntaxNode): SyntaxNode =>
  node.type === 'expression_statement' && node.children.length === 1 ? (node.children[0] as SyntaxNode) : node;

export const isText = ({ type }: SyntaxNode): boolean => type === 'string' || type === 'concatenated_string';

/** A call that logs, or a statement that does nothing else. */
export function onlyLogs(node: SyntaxNode): boolean {
  if (node.type === 'block') return node.children.every(onlyLogs);
  if (node.type === 'if_statement')
    return !child(node, 'alternative') && onlyLogs(child(node, 'consequence') as SyntaxNode);
  return LOGS.test(dottedName(child(expressionOf(node), 'function')) ?? '');
}

function isForTools(node: SyntaxNode, [parent, call]: readonly SyntaxNode[]): boolean {
  if (node.type === 'if_statement')
    return /(^|\.)(TYPE_CHECKING|__name__)$/.test(leadingName(child(node, 'condition')));
  if (node.type === 'assignment')
    return /^__(all|slots|version|author|match_args)__$/.test(child(node, 'left')?.value ?? '');
  if (node.type === 'subscript') return TYPE_NAME.test(dottedName(child(node, 'value')) ?? '');
  return FOR_TYPES.test(calledName(node)) || (calledName(call) === 'cast' && partsOf(parent)[0] === node);
}

export function isSpared(node: SyntaxNode, above: readonly SyntaxNode[]): boolean {
  const [parent] = above;
  if (parent && isText(parent)) return true;
  if (node.field === 'arguments' && STARTS_PROGRAM.test(dottedName(child(parent, 'function')) ?? '')) return true;
  if (/^(block|module)$/.test(parent?.type ?? '') && isText(expressionOf(node))) return true;
  return IS_STATIC.test(node.type) || onlyLogs(node) || isForTools(node, above);
}
