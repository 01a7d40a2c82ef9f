import type { Reference } from '../../../syntax/outline.ts';
import { child, childrenIn, type SyntaxNode } from '../../../syntax/tree.ts';
import {
  argumentsOf,
  bare,
  calleeName,
  dottedName,
  expressionOf,
  isCall,
  isMarked,
  isMember,
  keyOf,
  stringOf,
} from './nodes.ts';

const LOADS = /^(require|importActual|requireActual|unmock|doUnmock)$/;
const MOCKS = /^(vi|jest)\.(mock|doMock|unstable_mockModule|importMock|requireMock)$/;

/** The names that an import or an export list binds. `original` is a name in the other module, `default` or `*`. */
export interface ModuleClause {
  readonly direction: 'import' | 'export';
  readonly specifier: string | undefined;
  readonly names: readonly { readonly original: string; readonly alias: string }[];
}

const isImportCall = (node: SyntaxNode | undefined): boolean => child(node, 'callee')?.type === 'Import';
const isForTypes = (node: SyntaxNode): boolean => isMarked(node, 'type') || isMarked(node, 'typeof');

/** The names in an import's or an export's list, less those of types. */
export const listedNames = (node: SyntaxNode): ModuleClause['names'] =>
  childrenIn(node, 'specifiers').flatMap((each) => {
    const [first, last] = [each.children[0]?.value ?? '', each.children.at(-1)?.value ?? ''];
    const original = each.type.includes('Default') ? 'default' : each.type.includes('Namespace') ? '*' : first;
    return isForTypes(each) ? [] : { original, alias: last };
  });

/** The names that `a` or `{ a, b: c }` takes from a module. `...rest` stands for all of it. */
export function takenNames(target: SyntaxNode): ModuleClause['names'] {
  if (target.type === 'Identifier') return [{ original: '*', alias: target.value }];
  return childrenIn(target, 'properties').flatMap((entry) => {
    const alias = entry.children.at(-1);
    return alias?.type === 'Identifier' ? { original: keyOf(entry) || '*', alias: alias.value } : [];
  });
}

/** Reads `const a = require('x')`, `const { a, b: c } = await import('x')` and `const a = require('x').b`. */
function requireClause(variable: SyntaxNode | undefined): ModuleClause | undefined {
  const [target, value] = [child(variable, 'id'), child(variable, 'init')];
  const call = expressionOf(isMember(value) ? child(value, 'object') : value);
  const loads = isCall(call) && (isImportCall(call) || dottedName(child(call, 'callee')) === 'require');
  const [first, more] = loads ? argumentsOf(call) : [];
  const [specifier, original] = [stringOf(first), isMember(value) ? keyOf(value) : '*'];
  if (!target || specifier === undefined || more || !original) return undefined;
  if (target.type === 'Identifier')
    return { direction: 'import', specifier, names: [{ original, alias: target.value }] };
  const names = takenNames(target).filter((name) => name.original !== '*');
  const isPlain = original === '*' && names.length > 0 && names.length === target.children.length;
  return isPlain ? { direction: 'import', specifier, names } : undefined;
}

/** What a statement takes from a module or passes on, less its types. A bare `import 'x'` is no clause. */
export function clauseOf(node: SyntaxNode): ModuleClause | undefined {
  if (node.type === 'VariableDeclaration')
    return node.children.length === 1 ? requireClause(node.children[0]) : undefined;
  const required = child(child(node, 'moduleReference'), 'expression');
  const specifier = stringOf(required ?? child(node, 'source'));
  const direction = node.type.startsWith('Export') ? 'export' : 'import';
  const names = [...listedNames(node)];
  if (required || node.type === 'ExportAllDeclaration')
    names.push({ original: '*', alias: child(node, 'id')?.value ?? '*' });
  const isList = node.type === 'ExportNamedDeclaration' && !child(node, 'declaration') && specifier === undefined;
  if (specifier !== undefined && isForTypes(node)) return { direction, specifier, names: [] };
  if (!isList && names.length === 0 && !child(node, 'specifiers')) return undefined;
  return { direction, specifier, names: isForTypes(node) ? [] : names };
}

/** The clauses of a file's statements, with each of those in `var a = require('a'), b = require('b')`. */
export const clausesIn = (root: SyntaxNode): ModuleClause[] =>
  root.children.flatMap((each) =>
    each.type === 'VariableDeclaration'
      ? each.children.flatMap((one) => requireClause(one) ?? [])
      : (clauseOf(each) ?? []),
  );

/** Reads `exports.a = …`, `module.exports = { a, b() {} }` and `module.exports = …`, whose name is `default`. */
export function commonJsExports(statement: SyntaxNode): { name: string; value: SyntaxNode }[] | undefined {
  const assignment = child(statement, 'expression');
  const left = assignment?.value === '=' ? dottedName(child(assignment, 'left')) : undefined;
  const target = /^(?:module\.exports|exports(?=\.))(?:\.(\w+))?$/.exec(left ?? '');
  const value = child(assignment, 'right');
  if (!target || !value) return undefined;
  if (target[1] || value.type !== 'ObjectExpression') return [{ name: target[1] ?? 'default', value }];
  return value.children.map((entry) => {
    const name = keyOf(entry);
    return { name: name ?? 'default', value: (name && child(entry, 'value')) || entry };
  });
}

/** The string by which a node imports or mocks a module, or names a stored snapshot, and what it means by it. */
export function referenceOf(node: SyntaxNode): [SyntaxNode, Reference] | undefined {
  const of = (path: SyntaxNode | undefined, name: string, as?: Reference['as']): ReturnType<typeof referenceOf> =>
    path?.type === 'StringLiteral' ? [path, { specifier: path.value, name, ...(as && { as }) }] : undefined;
  if (node.type === 'ImportDeclaration' || node.type === 'ExportNamedDeclaration') return of(child(node, 'source'), '');
  if (node.type === 'TSImportType' || node.type === 'TSExternalModuleReference') return of(node.children[0], '*');
  const first = isCall(node) ? bare(child(node, 'arguments')) : undefined;
  const path = isImportCall(first) ? child(first, 'arguments') : first;
  if (path?.type !== 'StringLiteral') return undefined;
  if (MOCKS.test(dottedName(child(node, 'callee')) ?? '')) return of(path, '', 'mock');
  if (calleeName(node) === 'toMatchFileSnapshot') return of(first, '', 'snapshot');
  return isImportCall(node) || LOADS.test(calleeName(node)) ? of(first, '*') : undefined;
}
