import { escapedCode } from '../../../syntax/escapes.ts';
import { child, childrenIn, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';

export const CLASS = /^(class|interface|enum|record|annotation_type)_declaration$/;
export const FIELD = /^(field|constant)_declaration$/;
export const CONSTRUCTOR = /^(compact_)?constructor_declaration$/;

export const nameOf = (node: SyntaxNode | undefined): string => child(node, 'name')?.value ?? '';
export const ofType = (node: SyntaxNode | undefined, type: string): SyntaxNode | undefined =>
  node?.children.find((each) => each.type === type);

/** Whether a name is spelled as those of types are, and not as a constant's. */
export const isTypeName = (name: string): boolean => /^\p{Lu}(.*\p{Ll}|$)/u.test(name);

export const hasModifier = (node: SyntaxNode, word: string): boolean =>
  !!ofType(node, 'modifiers')?.children.some(({ type, value }) => type === 'token' && value === word);

export const annotationsOf = (node: SyntaxNode): SyntaxNode[] => partsOf(ofType(node, 'modifiers'));

/** The parts of `a.b.C`, less any type arguments. Nothing, for a node that is no such name. */
export function pathOf(node: SyntaxNode | undefined): string[] | undefined {
  if (!node) return undefined;
  if (node.type === 'identifier' || node.type === 'type_identifier') return [node.value];
  if (node.type === 'generic_type') return pathOf(node.children[0]);
  if (!/^(scoped_identifier|scoped_type_identifier|field_access)$/.test(node.type)) return undefined;
  const [owner, last] = [pathOf(node.children[0]), node.children.at(-1) as SyntaxNode];
  return owner && last.type.endsWith('identifier') ? [...owner, last.value] : undefined;
}

export const simpleNameOf = (node: SyntaxNode | undefined): string => pathOf(node)?.at(-1) ?? '';
export const annotationName = (annotation: SyntaxNode): string => simpleNameOf(child(annotation, 'name'));
export const annotated = (node: SyntaxNode, names: RegExp): SyntaxNode[] =>
  annotationsOf(node).filter((each) => names.test(annotationName(each)));

/** An annotation's arguments by their keys. */
export function settingsOf(annotation: SyntaxNode | undefined): Map<string, SyntaxNode> {
  return new Map(
    partsOf(child(annotation, 'arguments')).map((each) =>
      each.type === 'element_value_pair'
        ? [child(each, 'key')?.value ?? '', child(each, 'value') as SyntaxNode]
        : ['value', each],
    ),
  );
}

/** The items of an annotation's argument, which needs no braces for one. */
export const itemsOf = (value: SyntaxNode | undefined): SyntaxNode[] =>
  value?.type === 'element_value_array_initializer' ? partsOf(value) : value ? [value] : [];

export const argumentsOf = (call: SyntaxNode | undefined): SyntaxNode[] => partsOf(child(call, 'arguments'));
export const parametersOf = (method: SyntaxNode): SyntaxNode[] => partsOf(child(method, 'parameters'));
export const declaratorsOf = (node: SyntaxNode): SyntaxNode[] => childrenIn(node, 'declarator');

/** The name that a parameter declares, however it is written. */
export const parameterName = (node: SyntaxNode): SyntaxNode | undefined =>
  node.type === 'identifier' ? node : child(ofType(node, 'variable_declarator') ?? node, 'name');

export const membersOf = (owner: SyntaxNode): SyntaxNode[] =>
  partsOf(child(owner, 'body')).flatMap((each) => (each.type === 'enum_body_declarations' ? partsOf(each) : each));

export const superclassOf = (owner: SyntaxNode): SyntaxNode | undefined => partsOf(child(owner, 'superclass'))[0];

export const interfacesOf = (owner: SyntaxNode): SyntaxNode[] =>
  partsOf(ofType(child(owner, 'interfaces') ?? ofType(owner, 'extends_interfaces'), 'type_list'));

export const unwrapped = (node: SyntaxNode): SyntaxNode =>
  node.type === 'parenthesized_expression' ? unwrapped(partsOf(node)[0] as SyntaxNode) : node;

/** The lines of a text block, less the indentation that they share and the blanks at their ends. */
function blockText(source: string): string {
  const lines = source.slice(source.indexOf('\n') + 1, -3).split('\n');
  const counted = lines.filter((line, at) => line.trim() !== '' || at === lines.length - 1);
  const margin = counted.reduce((least, line) => Math.min(least, line.length - line.trimStart().length), Infinity);
  return lines.map((line) => line.slice(margin).trimEnd()).join('\n');
}

export const unescaped = (source: string): string =>
  source.replace(/\\(u+[\da-fA-F]{4}|[0-3]?[0-7]{1,2}|[\s\S])/g, (_, body: string) => {
    if (body === 's' || body === '\n') return body === 's' ? ' ' : '';
    const code = escapedCode(body.replace(/^u+/, 'u'));
    return Number.isNaN(code) ? body : String.fromCharCode(code);
  });

/** The value of a string literal. */
export function stringOf(node: SyntaxNode | undefined): string | undefined {
  if (node?.type !== 'string_literal') return undefined;
  return unescaped(node.value.startsWith('"""') ? blockText(node.value) : node.value.slice(1, -1));
}
