import { perObject } from '../../../base/collections.ts';
import type { Code } from '../../../syntax/outline.ts';
import type { Binding } from '../../../syntax/scopes.ts';
import { child, findAll, partsOf, type SyntaxNode, visit } from '../../../syntax/tree.ts';
import { importName, targetsOf } from './nodes.ts';

interface Block {
  readonly node: SyntaxNode;
  readonly names: Set<string>;
}

const SIGNATURE = /^(function_declaration|method_declaration|func_literal|function_type|method_elem)$/;
const BLOCK = /^(block|(if|for|expression_switch|type_switch)_statement|\w+_case)$/;
const TYPE = /^type_(spec|alias)$/;

/** Every name that a file declares, with the stretch in which the language lets it be seen. */
export function bindings(root: SyntaxNode): Binding[] {
  const found: Binding[] = [];
  const file: Block = { node: root, names: new Set() };

  function declare(nodes: readonly SyntaxNode[], block: Block, start: number): void {
    for (const node of nodes) {
      // `:=` only assigns to a name that its block has already.
      if (node.value === '_' || (block !== file && block.names.has(node.value))) continue;
      block.names.add(node.value);
      found.push(block === file ? { node, start: -1, end: root.end + 1 } : { node, start, end: block.node.end });
    }
  }

  function read(node: SyntaxNode, outer: Block, parent?: SyntaxNode): void {
    const { type } = node;
    if (type === 'import_spec') declare([importName(node)], file, 0);
    else if (type === 'function_declaration' || TYPE.test(type)) declare(targetsOf(node), outer, node.start);
    else if (type === 'var_spec' || type === 'const_spec') declare(targetsOf(node), outer, node.end);
    else if (type === 'type_parameter_declaration') declare(targetsOf(node), outer, outer.node.start);
    else if (type.endsWith('parameter_declaration'))
      declare(targetsOf(node), outer, child(outer.node, 'body')?.start ?? outer.node.end);
    else if (type !== 'type_switch_statement' && node.children.some(({ value }) => value === ':='))
      declare(targetsOf(node), outer, node.end);

    // A function's body is one block with its parameters.
    const isBody = node.field === 'body' && SIGNATURE.test(parent?.type ?? '');
    const opens = !isBody && (BLOCK.test(type) || SIGNATURE.test(type) || TYPE.test(type));
    const block = opens ? { node, names: new Set<string>() } : outer;
    if (type === 'type_switch_statement')
      declare(targetsOf(node), { node, names: new Set() }, child(node, 'value')?.end ?? node.end);
    if (node.field === 'receiver')
      declare(findAll(node, (each) => each.type === 'type_elem').flatMap(partsOf), block, block.node.start);
    for (const each of node.children) if (each.children.length > 0) read(each, block, node);
  }

  read(root, file);
  return found;
}

const givenIn = perObject((root: SyntaxNode) => {
  const given = new Map<SyntaxNode, SyntaxNode | undefined>();
  visit(root, (node) => {
    if (!/^(var_spec|short_var_declaration|parameter_declaration)$/.test(node.type)) return;
    const values = partsOf(child(node, 'right') ?? child(node, 'value'));
    for (const [index, target] of targetsOf(node).entries()) given.set(target, values[index] ?? child(node, 'type'));
  });
  return given;
});

/** What a name was declared with: the value of a variable, or the type of a parameter. */
export function declaredWith({ root, resolve }: Code, name: SyntaxNode | undefined): SyntaxNode | undefined {
  const binding = name?.type === 'identifier' ? resolve(name) : undefined;
  return binding && givenIn(root).get(binding.node);
}
