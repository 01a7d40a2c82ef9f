import { type Meaning, meaning } from '../../../syntax/meaning.ts';
import type { Code } from '../../../syntax/outline.ts';
import { type Binding, isLocalTo } from '../../../syntax/scopes.ts';
import { findAll, type SyntaxNode } from '../../../syntax/tree.ts';
import type { Context } from './context.ts';

/**
 * The variables of one unit, to be asked in the order in which its code runs. Tests use one name for one result after
 * another, and each is taken for a variable of its own, so that a new result may come before or between the old ones.
 */
export interface Variables {
  read(name: SyntaxNode): Meaning;
  /** `isNew` if nothing can see an earlier value through it. One that was never read is overwritten, unless it `mayGoUnread`. */
  write(name: SyntaxNode, context: Context, mayGoUnread?: boolean): { readonly name: Meaning; readonly isNew: boolean };
  /** Has a parameter stand for something from outside the unit. */
  release(name: SyntaxNode): void;
}

const DEFERRED = /^(function_definition|lambda|generator_expression|class_definition)$/;

export function variablesOf({ resolve }: Code, unit: SyntaxNode): Variables {
  const versions = new Map<SyntaxNode, Binding>();
  const [wasRead, released] = [new Set<Binding>(), new Set<SyntaxNode | undefined>()];

  function localOf(name: SyntaxNode): Binding | undefined {
    const binding = resolve(name);
    // The names in the body of a class are its members, and each place has a binding of its own.
    const isOfClass = binding?.start === name.start && binding.end === name.end;
    return isOfClass || !isLocalTo(unit, binding) || released.has(binding?.node) ? undefined : binding;
  }

  const isCaptured = (binding: Binding, owner: SyntaxNode): boolean =>
    !isLocalTo(owner, binding) ||
    findAll(owner, (each) => each !== owner && DEFERRED.test(each.type)).some(
      (inner) => findAll(inner, (each) => each.type === 'identifier' && resolve(each) === binding).length > 0,
    );

  return {
    read(name) {
      const local = localOf(name);
      const binding = local && (versions.get(local.node) ?? local);
      if (local && binding) versions.set(local.node, binding);
      if (binding) wasRead.add(binding);
      return { ...meaning('name', name.value), binding };
    },
    write(name, { isStraight, owner }, mayGoUnread) {
      const local = localOf(name);
      if (!local) return { name: meaning('name', name.value), isNew: false };
      const last = versions.get(local.node);
      const isFresh =
        !!last && (mayGoUnread || wasRead.has(last)) && isStraight && !!owner && !isCaptured(local, owner);
      const binding = isFresh ? { ...local } : (last ?? local);
      versions.set(local.node, binding);
      return { name: { ...meaning('name', name.value), binding }, isNew: isFresh || local.node === name };
    },
    release: (name) => void released.add(resolve(name)?.node),
  };
}
