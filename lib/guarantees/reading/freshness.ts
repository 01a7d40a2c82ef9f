import { groupBy, perObject } from '../../base/collections.ts';
import { isConstant, type Meaning, namesIn, partsIn, rootOf } from '../../syntax/meaning.ts';
import type { Binding } from '../../syntax/scopes.ts';

// An added step may do as it likes with an object that the old test cannot see. Such an object is fresh.

export interface Variables {
  /** Whether the old version has this variable too. */
  isOld(binding: Binding): boolean;
  /** Its first value. */
  valueOf(binding: Binding): Meaning | undefined;
}

interface Write {
  readonly target: Meaning;
  readonly values: readonly Meaning[];
  /** It puts something into the variable's value, and does not set the variable. */
  readonly fills: boolean;
}

const MAX_VARIABLES = 16;
/** What these give is new, though what it holds may not be. */
const COPIES = /^(copy|deepcopy|structuredClone|split|dict|sorted)$/;

/** The variables that an assignment sets as a whole, and the other things that it writes into. */
export function targetsOf(target: Meaning): Meaning[] {
  return ['list', 'record', 'named'].includes(target.kind) ? target.parts.flatMap(targetsOf) : [target];
}

const writesIn = perObject((whole: Meaning) =>
  groupBy(
    partsIn(whole, ({ kind }) => ['declare', 'assign', 'mutation'].includes(kind)).flatMap(
      ({ kind, parts: [targets, ...values] }): Write[] =>
        (targets ? targetsOf(targets) : []).map((target) => ({
          target,
          values,
          fills: kind === 'mutation' || target.kind !== 'name',
        })),
    ),
    ({ target }) => rootOf(target)?.binding,
  ),
);

/**
 * Tells whether a variable, or something that it holds, is fresh. `wholes` is all the code that can set it.
 * A call may hand out an object that is shared.
 */
export function freshnessIn(known: Variables, wholes: readonly Meaning[], mayBeShared = false) {
  /** Each variable that is being looked into, and whether for what it holds too. */
  const open = new Map<Binding, boolean>();
  const namesOld = (value: Meaning): boolean =>
    namesIn(value).some(
      (name) => name.binding && known.isOld(name.binding) && !isConstant(known.valueOf(name.binding) ?? name),
    );

  function isFreshValue(value: Meaning, isDeep = false): boolean {
    if (!isDeep && value.kind === 'call' && COPIES.test(value.parts[0]?.label ?? '')) return true;
    if (namesOld(value)) return false;
    const made = value.kind === 'other' && value.parts.length === 1 ? (value.parts[0] as Meaning) : value;
    if (made.kind === 'call' && made.label !== 'new') return mayBeShared;
    // An object may keep what it is made from, and a proxy hands every write on to that.
    const [type, ...given] = made.kind === 'call' ? made.parts : [];
    if (type) return (!isDeep && type.label !== 'Proxy') || given.every((each) => isFreshValue(each, true));
    if (made.kind === 'name' || made.kind === 'member') return isFresh(made, isDeep);
    if (made.kind === 'other')
      return isFresh(made) && made.parts.every((each) => rootOf(each)?.binding ?? !rootOf(each));
    return !isDeep || made.kind === 'function' || made.parts.every((each) => isFreshValue(each, true));
  }

  function isFresh(path: Meaning | undefined, isInside = false): boolean {
    const [binding, isDeep] = [rootOf(path)?.binding, isInside || path?.kind !== 'name'];
    const first = binding && !known.isOld(binding) ? known.valueOf(binding) : undefined;
    if (!binding || !first || open.size > MAX_VARIABLES) return false;
    if (open.has(binding) && (open.get(binding) || !isDeep)) return true;
    open.set(binding, isDeep);
    const later = wholes
      .flatMap((whole) => writesIn(whole).get(binding) ?? [])
      .flatMap(({ values, fills }) => (isDeep || !fills ? values : []));
    return [first, ...later].every((value) => isFreshValue(value, isDeep));
  }
  return { isFresh, isFreshValue };
}
