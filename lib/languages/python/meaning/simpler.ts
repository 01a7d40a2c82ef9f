import { holds, type Meaning, meaning, namesIn, steps, timesNamed, withJoined } from '../../../syntax/meaning.ts';
import { other } from './context.ts';

// ruff also turns statements into others that do the same. Each such pair is brought to one of the two.

const isOther = (part: Meaning | undefined, label: RegExp): part is Meaning =>
  part?.kind === 'other' && label.test(part.label);

/** `with suppress(…)`, and a `try` whose one `except` does nothing. */
function ignoring({ label, parts }: Meaning): Meaning | undefined {
  const ignored = (types: readonly Meaning[], caught: readonly Meaning[]): Meaning =>
    meaning('attempt', 'ignoring', [other('errors', ...types), ...caught]);
  if (label === 'suppress') return ignored(parts[0]?.parts.slice(1) ?? [], parts.slice(1));
  const [clause, more] = parts.slice(1);
  const [type, handler] = !more && isOther(clause, /^except_clause except _ : _$/) ? clause.parts : [];
  if (!type || handler?.parts.length !== 0) return undefined;
  return ignored(type.kind === 'list' ? type.parts : [type], parts.slice(0, 1));
}

/** `if a and b:` as one `if` inside another. */
function nested(branch: Meaning): Meaning {
  const [condition, then, otherwise] = branch.parts;
  if (otherwise || !then || !isOther(condition, /^and$/)) return branch;
  const [left, right] = condition.parts as [Meaning, Meaning];
  return nested({ ...branch, parts: [left, steps([nested({ ...branch, parts: [right, then] })])] });
}

/** The comprehension for a loop that does nothing but append to a list. */
function gathered(list: Meaning, loop: Meaning | undefined, whole: Meaning): Meaning | undefined {
  if (loop?.kind !== 'loop' || loop.label !== 'for' || loop.parts.length !== 2) return undefined;
  const [[item, each], [only, more]] = loop.parts.map(({ parts }) => parts) as [Meaning[], Meaning[]];
  const isFiltered = only?.kind === 'branch' && only.parts.length === 2 && only.parts[1]?.parts.length === 1;
  const append = isFiltered ? only.parts[1]?.parts[0] : only;
  const [owner, value] = append?.kind === 'mutation' && append.label === 'append' && !more ? append.parts : [];
  if (!item || !value || !list.binding || owner?.binding !== list.binding || !isOther(each, /^each$/)) return undefined;
  // The variable of a loop outlives it, and a comprehension cannot read the list that it makes.
  const staysInside = ({ binding }: Meaning): boolean =>
    !!binding && timesNamed(binding, whole) === timesNamed(binding, loop);
  if (timesNamed(list.binding, loop) > 1 || !namesIn(item).every(staysInside) || holds(loop, 'exit')) return undefined;
  const filters = isFiltered ? [other('if_clause if _', only.parts[0] as Meaning)] : [];
  return other(
    'list_comprehension',
    value,
    other('for_in_clause for _ in _', item, each.parts[1] as Meaning),
    ...filters,
  );
}

const withComprehensions = (all: readonly Meaning[], whole: Meaning): Meaning[] =>
  withJoined(all, (last, step) => {
    const [list, value] = last.kind === 'declare' ? last.parts : [];
    const isEmpty = value?.kind === 'list' && value.label === 'list' && value.parts.length === 0;
    const made = list && isEmpty ? gathered(list, step, whole) : undefined;
    return list && made && { ...last, parts: [list, made] };
  });

/** `key in table`, for `key in table.keys()`. */
function withoutKeys(search: Meaning): Meaning | undefined {
  const [callee, argument] =
    /^(not )?in$/.test(search.label) && search.parts[1]?.kind === 'call' ? search.parts[1].parts : [];
  const table = callee?.kind === 'member' && callee.label === 'keys' && !argument ? callee.parts[0] : undefined;
  return table && { ...search, parts: search.parts.with(1, table) };
}

export function simpler(part: Meaning, whole: Meaning): Meaning | undefined {
  const [target, value] = part.parts;
  switch (part.kind) {
    case 'attempt':
      return ignoring(part);
    case 'check':
    case 'other':
      return withoutKeys(part);
    case 'branch':
      return nested(part);
    case 'steps':
      return { ...part, parts: withComprehensions(part.parts, whole) };
    case 'declare':
      return target?.label === '_' && target.binding && timesNamed(target.binding, whole) === 1 ? value : undefined;
    default:
      return undefined;
  }
}
