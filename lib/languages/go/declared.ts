import { contentOf, type Declared, type DeclaredReader, flagsIn, spelling } from '../../syntax/declared.ts';
import { child, childrenIn, findAll, partsOf, type SyntaxNode } from '../../syntax/tree.ts';

const ADDS_FLAG = /(\bp?flag|[fF]lags(\(\))?)\.(Bool|String|Int|Uint|Float|Duration|Count|Var|Func)\w*$/;

export const declared: DeclaredReader = (root, text) => {
  const spelt = (node: SyntaxNode | undefined): string => spelling(node, text);
  const all = (node: SyntaxNode | undefined, type: RegExp): SyntaxNode[] =>
    node
      ? findAll(
          node,
          (each) => type.test(each.type),
          (each) => !type.test(each.type),
        )
      : [];

  /** A caller sees the types of parameters, and not their names. */
  function ofFunction(node: SyntaxNode, owner: string | undefined): Declared {
    const parameters = partsOf(child(node, 'parameters')).flatMap((each) =>
      Array<string>(childrenIn(each, 'name').length || 1).fill(
        (each.type.startsWith('variadic') ? '...' : '') + spelt(child(each, 'type')),
      ),
    );
    const name = (owner ? `${owner}.` : '') + spelt(child(node, 'name'));
    return { name, kind: 'function', parameters, content: contentOf(child(node, 'body')) };
  }

  function ofType(node: SyntaxNode): Declared[] {
    const [name, type] = [spelt(child(node, 'name')), child(node, 'type')];
    const fields = all(type, /^field_declaration$/).flatMap((field) => childrenIn(field, 'name'));
    return [
      { name, kind: 'class', content: contentOf(type) },
      ...fields.map((field): Declared => ({ name: `${name}.${spelt(field)}`, kind: 'option' })),
      ...all(type, /^method_elem$/).map((method) => ofFunction(method, name)),
    ];
  }

  function read(node: SyntaxNode): Declared[] {
    if (/^(function|method)_declaration$/.test(node.type))
      return [ofFunction(node, all(child(node, 'receiver'), /^type_identifier$/)[0]?.value)];
    if (node.type === 'type_declaration') return partsOf(node).flatMap(ofType);
    return all(node, /^(const|var)_spec$/).flatMap((spec) =>
      childrenIn(spec, 'name').map(
        (name): Declared => ({ name: spelt(name), kind: 'value', content: contentOf(child(spec, 'value')) }),
      ),
    );
  }

  const flags = findAll(
    root,
    (node) => node.type === 'call_expression' && ADDS_FLAG.test(spelt(child(node, 'function'))),
  )
    .map((call) => partsOf(child(call, 'arguments')).find(({ type }) => type.endsWith('string_literal')))
    .flatMap((name) => flagsIn(`--${spelt(name).slice(1, -1)}`));
  const inPackage = spelt(all(root, /^package_identifier$/)[0]);
  return [...root.children.flatMap(read).map((each) => ({ ...each, package: inPackage })), ...flags];
};
