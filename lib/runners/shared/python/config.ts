import { lineFinder } from '../../../base/line-ends.ts';
import { child, findAll, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import type { Entry, IsWanted } from '../../config/entries.ts';

/** The name that a node sets or adds to, and with what. */
function settingIn(node: SyntaxNode): [name: SyntaxNode | undefined, value: SyntaxNode | undefined] {
  const method = child(node, 'function');
  return /^(append|extend|insert)$/.test(child(method, 'attribute')?.value ?? '')
    ? [child(method, 'object'), child(node, 'arguments')]
    : [child(node, 'left'), child(node, 'right')];
}

/** The entries of a `conftest.py`: each text that may end up in one of its variables. */
export function codeEntries({ root, text }: SyntaxTree, isWanted: IsWanted): Entry[] {
  const lineOf = lineFinder(text);
  const settings = findAll(root, ({ type }) => /^((augmented_)?assignment|call)$/.test(type)).map(settingIn);
  function textsIn(value: SyntaxNode): string[] {
    const reached = new Set([value]);
    for (const each of reached)
      for (const use of findAll(each, ({ type }) => type === 'identifier'))
        for (const [name, other] of settings) if (other && name?.value === use.value) reached.add(other);
    return [...reached]
      .flatMap((each) => findAll(each, ({ type }) => type === 'string_content'))
      .map((each) => each.value);
  }
  return settings.flatMap(([name, value]) =>
    name && value && isWanted(name.value, 'conftest')
      ? { section: 'conftest', name: name.value, line: lineOf(name.start), values: textsIn(value) }
      : [],
  );
}
