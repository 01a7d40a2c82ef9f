import { countBefore, groupBy } from '../base/collections.ts';
import type { SyntaxNode } from './tree.ts';

/** A name that some code declares. */
export interface Binding {
  /** The name where it is declared. */
  readonly node: SyntaxNode;
  /** The offsets between which it is seen. */
  readonly start: number;
  readonly end: number;
  /** It declares nothing, and only says that the name is the file's there, whatever the functions around have. */
  readonly isGlobal?: true | undefined;
}

/** Gives the declaration that a use of a name stands for, or nothing for one from beyond the file. */
export type Resolve = (name: SyntaxNode) => Binding | undefined;

/** A language says what is declared and where that is seen. The narrowest such stretch wins, and in it the first declaration. */
export function resolver(bindings: readonly Binding[]): Resolve {
  const byName = groupBy(
    bindings.toSorted((a, b) => a.start - b.start || b.end - a.end || a.node.start - b.node.start),
    ({ node }) => node.value,
  );
  const firsts = new Map<string, Binding>();
  const firstOf = new Map<SyntaxNode, Binding>();
  /** For each binding, the nearest one of its name that it hides. */
  const hidden = new Map<Binding, Binding | undefined>();
  const outward = (from: Binding | undefined, offset: number): Binding | undefined => {
    let binding = from;
    while (binding && binding.end <= offset) binding = hidden.get(binding);
    return binding;
  };
  for (const [name, namesakes] of byName) {
    const distinct: Binding[] = [];
    for (const binding of namesakes) {
      const key = `${name} ${binding.start} ${binding.end}`;
      if (!firsts.has(key)) {
        firsts.set(key, binding);
        hidden.set(binding, outward(distinct.at(-1), binding.start));
        distinct.push(binding);
      }
      firstOf.set(binding.node, firsts.get(key) as Binding);
    }
    byName.set(name, distinct);
  }
  return (name) => {
    const namesakes = byName.get(name.value) ?? [];
    const last = namesakes[countBefore(namesakes, ({ start }) => start <= name.start) - 1];
    const found = firstOf.get(name) ?? outward(last, name.start);
    return found?.isGlobal ? namesakes.find(({ end }) => end === Number.POSITIVE_INFINITY) : found;
  };
}

/** Whether a name is declared inside a stretch of code, and so means nothing outside it. */
export function isLocalTo(code: Pick<SyntaxNode, 'start' | 'end'>, binding: Binding | undefined): boolean {
  return binding !== undefined && binding.start >= code.start && binding.end <= code.end;
}
