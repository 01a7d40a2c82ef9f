import { perObject } from '../../../base/collections.ts';
import type { Code } from '../../../syntax/outline.ts';
import type { Binding } from '../../../syntax/scopes.ts';
import { child, partsOf, type SyntaxNode, visit } from '../../../syntax/tree.ts';
import { CLASS, declaratorsOf, FIELD, parameterName } from './nodes.ts';

const SCOPE =
  /^(\w+_body|block|switch_block|(enhanced_)?for_statement|try_with_resources_statement|catch_clause|lambda_expression|method_declaration|constructor_declaration|record_declaration)$/;
const NAMED = /^(resource|catch_formal_parameter|instanceof_expression|enum_constant)$/;
const PATTERN = /^(type_pattern|record_pattern_component)$/;

/** Every variable, field and class of a file. Methods have names of their own, which `namesIn` looks up. */
export function bindings(root: SyntaxNode): Binding[] {
  const found: Binding[] = [];
  function read(node: SyntaxNode, outer: SyntaxNode): void {
    const { type } = node;
    const scope = SCOPE.test(type) ? node : outer;
    const declare = (name: SyntaxNode | undefined, start: number, end = scope.end): void => {
      if (name) found.push({ node: name, start, end });
    };
    if (FIELD.test(type)) for (const each of declaratorsOf(node)) declare(child(each, 'name'), scope.start);
    else if (type === 'local_variable_declaration')
      for (const each of declaratorsOf(node)) declare(child(each, 'name'), each.start);
    else if (CLASS.test(type))
      declare(child(node, 'name'), outer === root ? -1 : outer.start, outer.end + Number(outer === root));
    else if (type === 'enhanced_for_statement') declare(child(node, 'name'), child(node, 'value')?.end ?? node.start);
    else if (NAMED.test(type)) declare(child(node, 'name'), type === 'enum_constant' ? scope.start : node.start);
    else if (PATTERN.test(type)) declare(partsOf(node)[1], node.start);
    else if (type === 'type_parameter')
      declare(
        partsOf(node).find((each) => each.type === 'type_identifier'),
        scope.start,
      );
    else if (node.field === 'parameters')
      for (const each of type === 'identifier' ? [node] : partsOf(node)) declare(parameterName(each), scope.start);
    for (const each of node.children) if (each.children.length > 0 || each.field === 'parameters') read(each, scope);
  }
  read(root, root);
  return found;
}

export const parentsIn = perObject((root: SyntaxNode) => {
  const parents = new Map<SyntaxNode, SyntaxNode | undefined>();
  visit(root, (node, parent) => void (node.type === 'token' || parents.set(node, parent)));
  return parents;
});

/** The nodes around one, innermost first. */
export function ancestorsOf({ root }: Code, node: SyntaxNode): SyntaxNode[] {
  const [parents, found] = [parentsIn(root), [] as SyntaxNode[]];
  for (let each = parents.get(node); each; each = parents.get(each)) found.push(each);
  return found;
}

export interface Variable {
  readonly type: SyntaxNode | undefined;
  readonly value: SyntaxNode | undefined;
}

/** What the file declares a name with. */
export function variableOf(code: Code, name: SyntaxNode): Variable | undefined {
  const binding = name.type === 'identifier' ? code.resolve(name) : undefined;
  if (!binding) return undefined;
  const [holder, declaration] = ancestorsOf(code, binding.node);
  return holder?.type === 'variable_declarator'
    ? { type: child(declaration, 'type'), value: child(holder, 'value') }
    : { type: child(holder, 'type'), value: undefined };
}

const mentionsIn = perObject((code: Code) => {
  const mentions = new Map<Binding, SyntaxNode[]>();
  visit(code.root, (node, parent) => {
    const isMember = parent?.type === 'method_invocation' ? node.field === 'name' : node.field === 'field';
    const isOwn = !isMember || (node.field === 'field' && parent?.children[0]?.type === 'this');
    const binding = node.type === 'identifier' && isOwn ? code.resolve(node) : undefined;
    if (binding && binding.node !== node) mentions.get(binding)?.push(node) ?? mentions.set(binding, [node]);
  });
  return mentions;
});

/** Where the file uses the variable that a name declares. */
export function mentionsOf(code: Code, name: SyntaxNode | undefined): readonly SyntaxNode[] {
  const binding = name && code.resolve(name);
  return (binding && mentionsIn(code).get(binding)) || [];
}
