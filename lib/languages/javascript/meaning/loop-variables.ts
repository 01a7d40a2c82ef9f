import { type Meaning, rewritten } from '../../../syntax/meaning.ts';
import type { Binding } from '../../../syntax/scopes.ts';
import { child, type SyntaxNode } from '../../../syntax/tree.ts';
import { isFunction } from '../outline/nodes.ts';
import type { Source } from './source.ts';

// A `var` outlives its loop, and functions that are made in the loop share it. Where neither matters, it is a `let`.

const headOf = (loop: SyntaxNode): SyntaxNode | undefined =>
  /^For(In|Of)?Statement$/.test(loop.type)
    ? loop.children.find(
        ({ type, field, value }) => type === 'VariableDeclaration' && field !== 'body' && value === 'var',
      )
    : undefined;

/** The `var`s to which a loop gives a first value. */
function startedBy(source: Source, loop: SyntaxNode): (Binding | undefined)[] {
  return (headOf(loop)?.children ?? []).map((each) => {
    const name = child(each, 'id') as SyntaxNode;
    const hasValue = loop.type !== 'ForStatement' || !!child(each, 'init');
    return name.type === 'Identifier' && hasValue ? source.resolve(name) : undefined;
  });
}

/** Whether each place that names a variable lies in exactly one loop that starts it, and in no function there. */
function isOnlyInLoops(source: Source, binding: Binding): boolean {
  return [binding.node, ...source.usesOf(binding)].every((use) => {
    let loops = 0;
    for (let node: SyntaxNode | undefined = use; node && !isFunction(node); node = source.parentOf(node))
      if (startedBy(source, node).includes(binding)) loops++;
    return loops === 1;
  });
}

/** The meaning of a loop with a variable of its own for each `var` in its head, or else marked as sharing them. */
export function withOwnVariables(source: Source, node: SyntaxNode, loop: Meaning): Meaning {
  const started = startedBy(source, node);
  if (started.length === 0) return loop;
  if (!started.every((binding) => binding && isOnlyInLoops(source, binding)))
    return { ...loop, label: `${loop.label} var` };
  const own = new Map(started.map((binding) => [binding, { ...(binding as Binding) }]));
  // A second loop over one name only assigns to it.
  const declaring = (head: Meaning): Meaning =>
    head.kind === 'assign'
      ? { ...head, kind: 'declare', label: '' }
      : head.kind === 'other'
        ? { ...head, parts: head.parts.map(declaring) }
        : head;
  const [head, ...rest] = loop.parts as [Meaning, ...Meaning[]];
  return rewritten({ ...loop, parts: [declaring(head), ...rest] }, (part) =>
    part.binding && own.has(part.binding) ? { ...part, binding: own.get(part.binding) } : part,
  );
}
