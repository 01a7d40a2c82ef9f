import type { Meaning } from '../../syntax/meaning.ts';
import type { Alignment } from './alignment.ts';

const FALSY = /^(undefined|null|None|nil|false|False|0|")$/;

export function matchNames(state: Alignment, old: Meaning, current: Meaning): boolean {
  const [from, to] = [old.binding ?? old.label, current.binding ?? current.label];
  if (state.forward.has(from) || state.backward.has(to)) return state.forward.get(from) === to;
  if (typeof from !== typeof to) return false;
  const isRenamed =
    state.manner.mayRename &&
    (old.binding !== undefined || state.around.mayBeRenamed(old.label, current.label, 'name'));
  if (old.label !== current.label && !isRenamed) return false;
  state.forward.set(from, to);
  state.backward.add(to);
  state.paired.push(from);
  return true;
}

export function standInFor(state: Alignment, { binding, label }: Meaning): Meaning | undefined {
  if (binding && (state.backward.has(binding) || state.assigned.has(binding))) return undefined;
  const declared = binding
    ? state.values.get(binding)
    : state.around.isNew(label) && state.around.declarationsOf(label)[0]?.parts[1];
  return (binding && state.standIns.get(binding)) || (declared && declared.kind === 'literal' ? declared : undefined);
}

export const isFalsy = (value: Meaning | undefined): boolean => value?.kind === 'literal' && FALSY.test(value.label);
