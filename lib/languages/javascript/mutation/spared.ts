import { child, type SyntaxNode } from '../../../syntax/tree.ts';
import { chainOf, dottedName, expressionOf, isCall, isFunction, isMarked, oneOf } from '../outline/nodes.ts';

// The code in which no mutant is made: logging, and what a compiler or a bundler reads as it stands.

const LOGGER = /^[_#]?(console|log|logger|logging|debug|debuglog|trace|deprecate|emitWarning)$|Logger$/;
const LEVEL = /^(log|debug|trace|info|warn|warning|error|fatal|verbose|silly)$/;
/** No fence can keep another program from doing harm with a wrong argument. */
const STARTS_PROGRAM =
  /^(execSync|execFile(Sync)?|spawn(Sync)?|execa\w*|exec|(child_process|cp|shell|shelljs)\.\w+|Deno\.(Command|remove\w*)|Bun\.spawn\w*|process\.kill)$/;
const LOADER = /^(require|import|URL|Symbol)$/;

const isStatic = oneOf(
  'ImportDeclaration ExportAllDeclaration ImportAttribute Directive Decorator TSEnumDeclaration TSInterfaceDeclaration TSTypeAliasDeclaration TSImportEqualsDeclaration TSDeclareFunction TSDeclareMethod TSIndexSignature TypeAlias InterfaceDeclaration JSXAttribute TaggedTemplateExpression',
);
const TYPE_FIELD =
  /^(typeAnnotation|typeParameters|typeArguments|returnType|superTypeParameters|implements|source|exported)$/;

/** A call that logs, or a statement that does nothing else. */
export function onlyLogs(node: SyntaxNode | undefined): boolean {
  if (node?.type === 'BlockStatement') return node.children.length > 0 && node.children.every(onlyLogs);
  if (node?.type === 'IfStatement') return node.children.slice(1).every(onlyLogs);
  const call = expressionOf(node);
  if (call?.type === 'LogicalExpression' && node?.type === 'ExpressionStatement') return onlyLogs(child(call, 'right'));
  if (!call || !isCall(call)) return false;
  const { head, links } = chainOf(call);
  const names = [head.value, ...links].filter((name) => name !== '()');
  // `Math.log(x)` and `const text = this.log.join()` are no logging.
  const [last = '', owner = ''] = names.toReversed();
  if (LOGGER.test(owner)) return owner === 'console' || LEVEL.test(last);
  return node?.type === 'ExpressionStatement' && LOGGER.test(last);
}

export function isSpared(node: SyntaxNode, [parent]: readonly SyntaxNode[]): boolean {
  if (TYPE_FIELD.test(node.field) || (node.field === 'key' && !isMarked(parent, 'computed'))) return true;
  if (node.type === 'JSXAttribute') return child(node, 'value')?.type !== 'JSXExpressionContainer';
  if (isStatic(node) || (node.type.endsWith('Declaration') && isMarked(node, 'declare'))) return true;
  if (node.field === 'arguments' && !isFunction(node) && STARTS_PROGRAM.test(dottedName(child(parent, 'callee')) ?? ''))
    return true;
  const callee = child(node, 'callee');
  return callee?.type === 'Import' || (callee?.type === 'Identifier' && LOADER.test(callee.value)) || onlyLogs(node);
}
