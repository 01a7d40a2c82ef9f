import { contentOf, type Declared, type DeclaredReader, flagsIn, spelling } from '../../syntax/declared.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../syntax/tree.ts';

const HOLDS_STATEMENTS = /^(block|expression_statement|(if|try|with)_statement|(elif|else|except|finally)_clause)$/;
const ADDS_FLAG = /(^|\.)(add_argument|add_option|addoption|option|Option)$/;
const SETTING = /^"([A-Z][A-Z\d]*(?:_[A-Z\d]+)+)"$/;

export const declared: DeclaredReader = (root, text) => {
  const spelt = (node: SyntaxNode | undefined): string => spelling(node, text);
  const all = (node: SyntaxNode, type: string): SyntaxNode[] => findAll(node, (each) => each.type === type);

  function parameterOf(node: SyntaxNode): string {
    if (node.type.endsWith('default_parameter')) return `${spelt(child(node, 'name'))}=${spelt(child(node, 'value'))}`;
    return spelt(node.type === 'typed_parameter' ? partsOf(node)[0] : node);
  }

  function ofFunction(node: SyntaxNode, owner: string, decorators: string): Declared[] {
    const name = owner + spelt(child(node, 'name'));
    if (/\boverload\b/.test(decorators)) return [];
    const content = contentOf(child(node, 'body'));
    if (/property\b|\.(setter|deleter)\b/.test(decorators)) return [{ name, kind: 'value', content }];
    const parameters = partsOf(child(node, 'parameters'))
      .map(parameterOf)
      .filter((each, index) => !(owner && index === 0 && /^(self|cls)$/.test(each)));
    const fields = (name.endsWith('.__init__') ? all(node, 'assignment') : []).flatMap(
      (each) => /^self\.(\w+)$/.exec(spelt(child(each, 'left')))?.[1] ?? [],
    );
    return [
      { name, kind: 'function', parameters, content },
      ...fields.map((field): Declared => ({ name: owner + field, kind: 'value' })),
    ];
  }

  function ofClass(node: SyntaxNode, owner: string): Declared[] {
    const [name, body] = [owner + spelt(child(node, 'name')), child(node, 'body')];
    const members = body ? read(body, `${name}.`) : [];
    const bases = partsOf(child(node, 'superclasses')).flatMap(
      (each) => /^(?:\w+\.)*(\w+)(\[|$)/.exec(spelt(each))?.[1] ?? [],
    );
    const parameters = members.find((each) => each.name === `${name}.__init__`)?.parameters;
    return [{ name, kind: 'class', bases, parameters, content: contentOf(body) }, ...members];
  }

  function read(node: SyntaxNode, owner: string, decorators = ''): Declared[] {
    if (node.type === 'function_definition') return ofFunction(node, owner, decorators);
    if (node.type === 'class_definition') return ofClass(node, owner);
    if (node.type === 'decorated_definition') {
      const parts = partsOf(node);
      return read(parts.at(-1) as SyntaxNode, owner, parts.slice(0, -1).map(spelt).join(' '));
    }
    if (node.type === 'assignment' && child(node, 'left')?.type === 'identifier') {
      const settings = all(node, 'pair').flatMap((pair) => SETTING.exec(spelt(child(pair, 'key')))?.[1] ?? []);
      return [
        { name: owner + spelt(child(node, 'left')), kind: 'value', content: contentOf(child(node, 'right')) },
        ...settings.map((name): Declared => ({ name, kind: 'option' })),
      ];
    }
    return node === root || HOLDS_STATEMENTS.test(node.type) ? node.children.flatMap((each) => read(each, owner)) : [];
  }

  const flags = (text.includes('--') ? all(root, 'call') : [])
    .filter((call) => ADDS_FLAG.test(spelt(child(call, 'function'))))
    .flatMap((call) =>
      partsOf(child(call, 'arguments')).flatMap((each) => (each.type === 'list' ? partsOf(each) : each)),
    )
    .flatMap((each) => (each.type === 'string' ? flagsIn(spelt(each).slice(1)) : []));
  return [...read(root, ''), ...flags];
};
