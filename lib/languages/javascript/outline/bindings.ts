import type { Binding } from '../../../syntax/scopes.ts';
import { child, childrenIn, type SyntaxNode } from '../../../syntax/tree.ts';
import { isFunction, isMarked, oneOf } from './nodes.ts';

type Stretch = Pick<SyntaxNode, 'start' | 'end'>;

const isPattern = oneOf('ObjectPattern ArrayPattern RestElement TSParameterProperty');
const opensBlock = oneOf('BlockStatement ForStatement ForInStatement ForOfStatement CatchClause');
const holdsVars = oneOf('StaticBlock TSModuleBlock');
const namesItself = oneOf('FunctionExpression ClassExpression');
const namesValue = oneOf(
  'FunctionDeclaration TSDeclareFunction ClassDeclaration TSEnumDeclaration TSModuleDeclaration TSImportEqualsDeclaration',
);

/** The names that a parameter or the left side of a declaration binds. */
function patternNames(node: SyntaxNode | undefined): SyntaxNode[] {
  if (node?.type === 'Identifier') return [node];
  if (node?.type === 'ObjectProperty') return patternNames(child(node, 'value'));
  if (node?.type === 'AssignmentPattern') return patternNames(child(node, 'left'));
  return node && isPattern(node) ? node.children.flatMap(patternNames) : [];
}

/** The values that a statement declares, if it is a declaration. */
export function declaredBy(node: SyntaxNode): SyntaxNode[] | undefined {
  if (node.type === 'VariableDeclaration') return node.children.flatMap((each) => patternNames(child(each, 'id')));
  return namesValue(node) ? patternNames(child(node, 'id')) : undefined;
}

/** Every value that a file declares. A type, a parameter in a type and what is only `declare`d hide nothing. */
export function bindings(root: SyntaxNode): Binding[] {
  const found: Binding[] = [];
  const bind = (names: readonly SyntaxNode[], { start, end }: Stretch): void => {
    for (const node of names) found.push({ node, start, end });
  };
  const read = (node: SyntaxNode, block: Stretch, home: Stretch): void => {
    const declared = declaredBy(node);
    if (declared && !isMarked(node, 'declare')) bind(declared, isMarked(node, 'var') ? home : block);
    else if (node.type === 'ImportDeclaration')
      bind(
        node.children.flatMap((each) => patternNames(child(each, 'local'))),
        block,
      );
    else if (node.type === 'CatchClause') bind(patternNames(child(node, 'param')), node);
    else if (namesItself(node)) bind(patternNames(child(node, 'id')), node);
    let [inner, innerHome] = [opensBlock(node) ? node : block, home];
    if (isFunction(node)) {
      const parameters = childrenIn(node, 'params');
      bind(parameters.flatMap(patternNames), { start: parameters[0]?.start ?? 0, end: node.end });
      innerHome = child(node, 'body') ?? node;
    } else if (holdsVars(node)) [inner, innerHome] = [node, node];
    else if (node.type === 'SwitchStatement') inner = { start: child(node, 'cases')?.start ?? 0, end: node.end };
    for (const each of node.children) if (each.children.length > 0) read(each, inner, innerHome);
  };
  // Wider than any statement, even the only one.
  const file = { start: -1, end: root.end + 1 };
  read(root, file, file);
  return found;
}
