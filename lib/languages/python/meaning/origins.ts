import { groupBy, memoize, once, perObject } from '../../../base/collections.ts';
import type { Code } from '../../../syntax/outline.ts';
import { child, childrenIn, partsOf, type SyntaxNode, visit } from '../../../syntax/tree.ts';
import { targetsOf } from '../outline/bindings.ts';
import { calledName, importsOf, OF_COLLECTIONS, stringOf } from '../outline/nodes.ts';

/** What the names of one file stand for. */
export interface Origins {
  /** `pytest.raises` however it was imported, or `dict` for a built-in. Empty for what the file itself gives a value. */
  of(node: SyntaxNode | undefined): string;
  /**
   * The same, but only for what is imported, and is one thing wherever and whenever that is done. A relative import is
   * not, and nor is a name that the file patches: one that was imported before the patch keeps its old value.
   */
  imported(node: SyntaxNode | undefined): string | undefined;
  /** Every place in the file that spells a name, as a variable, a member or a keyword. */
  placesOf(name: string): readonly SyntaxNode[];
  parentOf(node: SyntaxNode | undefined): SyntaxNode | undefined;
}

const OLD_NAMES: readonly (readonly [RegExp, string])[] = [
  [/^(IOError|EnvironmentError|socket\.error|select\.error)$/, 'OSError'],
  [/^io\.open$/, 'open'],
  [/^datetime\.timezone\.utc$/, 'datetime.UTC'],
  [/^builtins\./, ''],
  [/^mock(?=\.|$)/, 'unittest.mock'],
  [/^pytest\.yield_fixture$/, 'pytest.fixture'],
  [OF_COLLECTIONS, 'collections.abc.$1'],
  ...['Dict', 'FrozenSet', 'List', 'Set', 'Tuple', 'Type'].map(
    (name) => [new RegExp(`^typing\\.${name}$`), name.toLowerCase()] as const,
  ),
];

export const modern = memoize((name: string) => OLD_NAMES.reduce((each, [old, now]) => each.replace(old, now), name));

const PATCHES_BY_NAME = /^(patch|object|multiple|spy|(set|del)attr)$/;

function read({ root, resolve }: Code): Origins {
  /** By the name where it is first declared. Empty if it is given anything but one import. */
  const declared = new Map<SyntaxNode | undefined, string>();
  const identifiers: SyntaxNode[] = [];
  const patched = new Set<string | undefined>();
  let hasStar = false;
  visit(root, (node) => {
    if (node.type === 'identifier') identifiers.push(node);
    if (node.children.length === 0) return;
    if (node.type === 'attribute' && node.field === 'left') patched.add(child(node, 'attribute')?.value);
    if (node.type === 'call' && PATCHES_BY_NAME.test(calledName(node)))
      for (const each of partsOf(child(node, 'arguments')))
        patched.add((stringOf(each) ?? child(each, 'name')?.value)?.split('.').at(-1));
    const imports = importsOf(node);
    hasStar ||= imports?.[0]?.alias === '*';
    const targets = targetsOf(node);
    if (targets.length === 0) return;
    for (const [index, target] of targets.entries()) {
      const { specifier = '', name = '*' } = imports?.[index] ?? {};
      const isAliased = child(childrenIn(node, 'name')[index], 'alias') !== undefined;
      const whole = isAliased ? specifier : (specifier.split('.')[0] as string);
      const origin = name === '*' ? whole : `${specifier.replace(/[^.]$/, '$&.')}${name}`;
      const first = resolve(target)?.node;
      declared.set(first, (declared.get(first) ?? origin) === origin ? origin : '');
    }
  });
  const places = once(() => groupBy(identifiers, ({ value }) => value));
  const parents = once(() => {
    const found = new Map<SyntaxNode | undefined, SyntaxNode | undefined>();
    visit(root, (node, parent) => void found.set(node, parent));
    return found;
  });

  function spelled(node: SyntaxNode | undefined, mayBeBuiltIn: boolean): string {
    if (node?.type === 'attribute') {
      const object = spelled(child(node, 'object'), mayBeBuiltIn);
      return object && `${object}.${child(node, 'attribute')?.value}`;
    }
    if (node?.type !== 'identifier') return '';
    const binding = resolve(node);
    // `from a import *` may bring in any name.
    if (!binding) return mayBeBuiltIn && !hasStar ? node.value : '';
    const origin = declared.get(binding.node) ?? '';
    return hasStar && origin !== node.value && origin !== 'unittest.mock' ? '' : origin;
  }
  return {
    of: (node) => modern(spelled(node, true)),
    imported(node) {
      const steps = modern(spelled(node, false)).split('.');
      return steps[0] && !steps.slice(1).some((step) => patched.has(step)) ? steps.join('.') : undefined;
    },
    placesOf: (name) => places().get(name) ?? [],
    parentOf: (node) => parents().get(node),
  };
}

export const originsOf = perObject(read);
