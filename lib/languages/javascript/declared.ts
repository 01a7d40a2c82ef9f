import { contentOf, type Declared, type DeclaredReader, flagsIn, spelling } from '../../syntax/declared.ts';
import { child, childrenIn, findAll, type SyntaxNode } from '../../syntax/tree.ts';
import {
  bare,
  calleeName,
  dottedName,
  isCall,
  isFunction,
  isMarked,
  keyOf,
  lastName,
  oneOf,
  stringOf,
} from './outline/nodes.ts';

const isClass = oneOf('ClassDeclaration ClassExpression');
const isType = oneOf('TSInterfaceDeclaration TSTypeAliasDeclaration TSEnumDeclaration');
const isTypeMember = oneOf('TSPropertySignature TSMethodSignature');
const ADDS_FLAG = /^(option|requiredOption|Option|createOption)$/;
const ASSIGNED = /^(?:(?:module\.)?exports|(\w+)\.prototype)\.(\w+)$/;

function parameterOf(node: SyntaxNode | undefined, text: string): string {
  const inner = (field: string): string => parameterOf(child(node, field), text);
  if (node?.type === 'AssignmentPattern') return `${inner('left')} = ${spelling(child(node, 'right'), text)}`;
  if (node?.type === 'RestElement') return `...${inner('argument')}`;
  if (node?.type === 'TSParameterProperty') return inner('parameter');
  if (node?.type === 'ObjectPattern')
    return `{${childrenIn(node, 'properties')
      .map((each) => keyOf(each) ?? '...')
      .sort()
      .join(', ')}}`;
  return node?.type === 'Identifier' ? node.value + (child(node, 'optional') ? '?' : '') : '[…]';
}

export const declared: DeclaredReader = (root, text) => {
  const parametersOf = (node: SyntaxNode): string[] =>
    childrenIn(node, 'params').map((each) => parameterOf(each, text));

  function ofClass(name: string, node: SyntaxNode): Declared[] {
    const members = child(node, 'body')?.children ?? [];
    const maker = members.find((each) => isFunction(each) && keyOf(each) === 'constructor');
    const bases = [lastName(child(node, 'superClass'))].filter(Boolean);
    const fields = (maker ? findAll(maker, ({ type }) => type === 'AssignmentExpression') : [])
      .map((each) => child(each, 'left'))
      .filter((left) => child(left, 'object')?.type === 'ThisExpression' && keyOf(left));
    return [
      { name, kind: 'class', bases, parameters: maker && parametersOf(maker), content: contentOf(child(node, 'body')) },
      ...members.flatMap((member) => {
        const isNamed = member !== maker && member.type !== 'TSDeclareMethod' && keyOf(member);
        const isAccessor = isMarked(member, 'get') || isMarked(member, 'set');
        const value = isFunction(member) && !isAccessor ? member : child(member, 'value');
        return isNamed ? named(`${name}.${keyOf(member)}`, value) : [];
      }),
      ...fields.flatMap((left) => named(`${name}.${keyOf(left)}`, undefined)),
    ];
  }

  function named(name: string, written: SyntaxNode | undefined): Declared[] {
    const node = bare(written);
    if (node && isClass(node)) return ofClass(name, node);
    if (node && isFunction(node))
      return [{ name, kind: 'function', parameters: parametersOf(node), content: contentOf(child(node, 'body')) }];
    return [{ name, kind: 'value', content: contentOf(node) }];
  }

  function ofType(name: string, node: SyntaxNode): Declared[] {
    const members = findAll(node, isTypeMember, (each) => !isTypeMember(each)).filter(keyOf);
    return [
      { name, kind: 'type', content: contentOf(node.children.at(-1)) },
      ...members.map((each): Declared => ({ name: `${name}.${keyOf(each)}`, kind: 'option' })),
    ];
  }

  function ofStatement(node: SyntaxNode, isExported: boolean): Declared[] {
    if (node.type.startsWith('Export'))
      return [
        ...childrenIn(node, 'declaration').flatMap((each) => ofStatement(each, true)),
        ...childrenIn(node, 'specifiers').flatMap((each) => {
          const [local, exported] = [lastName(child(each, 'local')), lastName(child(each, 'exported'))];
          return exported && exported !== local && exported !== 'default' ? named(exported, child(each, 'local')) : [];
        }),
      ];
    const name = child(node, 'id')?.value;
    if (name && isType(node)) return ofType(name, node);
    if (name && (isClass(node) || isFunction(node))) return named(name, node);
    if (node.type === 'VariableDeclaration')
      return node.children
        .flatMap((each) =>
          child(each, 'id')?.type === 'Identifier' ? named(lastName(child(each, 'id')), child(each, 'init')) : [],
        )
        .filter(({ kind }) => isExported || kind !== 'value');
    const assignment = child(node, 'expression');
    const [, owner, member] = ASSIGNED.exec(dottedName(child(assignment, 'left')) ?? '') ?? [];
    const value = child(assignment, 'right');
    if (!member || (!owner && lastName(value) === member)) return [];
    return named(owner ? `${owner}.${member}` : member, value);
  }

  const flags = findAll(
    root,
    (node) => (isCall(node) || node.type === 'NewExpression') && ADDS_FLAG.test(calleeName(node)),
  );
  const bindingOf = ({ parameters }: Declared): string | undefined =>
    parameters?.map((each) => each.replace(/^(\.{3})?[\w$]+/, '$1_')).join();
  return [
    ...root.children.flatMap((each) => ofStatement(each, false)).map((each) => ({ ...each, binding: bindingOf(each) })),
    ...flags.flatMap((call) => flagsIn(stringOf(child(call, 'arguments')) ?? '')),
  ];
};
