import { isDeepStrictEqual } from 'node:util';
import { holds, type Meaning } from '../../syntax/meaning.ts';
import { type Alignment, attempt, FIXED, isSame, note, textOf } from './alignment.ts';
import type { Edit } from './edit.ts';

/** The second of two equal rows may be there to meet what the first left behind, which is for mutants to show. */
const REPEATED_ROW: Edit = { verdict: 'unknown', evidence: 'a row that stood twice now stands once', loss: 'repeat' };

export const ROW_ADDED: Edit = { verdict: 'stronger', evidence: 'a row was added' };
export const ROW_GONE = 'a row is gone';

/** A row may gain columns. Which they are is settled by `settleColumns`. */
export function matchRow(state: Alignment, old: Meaning, current: Meaning): boolean {
  const rest = new Set(current.parts);
  const isKept = (cell: Meaning): boolean => {
    const namesakes = [...rest].filter(({ parts }) => parts[0]?.label === cell.parts[0]?.label);
    const heir = (namesakes.length > 0 ? namesakes : [...rest]).find((each) =>
      attempt(state, () => state.match(cell, each, FIXED)),
    );
    return !!heir && rest.delete(heir);
  };
  return old.parts.every(isKept) && ![...rest].some((cell) => holds(cell, 'patch', 'assign', 'mutation', 'skip'));
}

/** A new column that is the same in every old row stands for that value. */
function settleColumns(state: Alignment, heirs: readonly Meaning[]): void {
  for (const [at, { parts }] of (heirs[0]?.kind === 'row' ? heirs[0].parts : []).entries()) {
    const [name, value] = parts as [Meaning, Meaning];
    const isShared = heirs.every(
      (row) => row.parts[at]?.parts[1]?.kind === 'literal' && row.parts[at].parts[1].label === value.label,
    );
    if (isShared && name.binding) state.standIns.set(name.binding, value);
  }
}

export function matchRows(state: Alignment, old: Meaning, current: Meaning): true {
  const rest = [...current.parts];
  const take = (fits: (row: Meaning) => boolean): boolean => {
    const index = rest.findIndex(fits);
    return index !== -1 && rest.splice(index, 1).length > 0;
  };
  const unequalled = old.parts.filter((row) => !take((each) => isSame(state, row, each)));
  const isRepeat = (row: Meaning): boolean =>
    old.parts.some(
      (each) => textOf(each) === textOf(row) && !unequalled.includes(each) && isDeepStrictEqual(each, row),
    );
  const changed = unequalled.filter((row) => !isRepeat(row));
  if (changed.length < unequalled.length) state.edits.push(REPEATED_ROW);
  const skips = (row: Meaning): boolean => holds(row, 'skip');
  const skipsMore = rest.filter(skips).length > changed.filter(skips).length;
  const lost = changed
    .filter((row) => !take((each) => attempt(state, () => state.match(row, each, FIXED))))
    .filter(
      (row) => !take((each) => skipsMore && skips(each) && !skips(row) && note(state, 'weaker', 'a row is skipped')),
    );
  settleColumns(
    state,
    current.parts.filter((row) => !rest.includes(row)),
  );
  if (lost.length > rest.length) return note(state, 'weaker', ROW_GONE);
  if (lost.length > 0) return note(state, 'unknown', 'a row was changed');
  if (rest.some((row) => holds(row, 'patch', 'assign', 'mutation')))
    return note(state, 'unknown', 'an added row changes what other rows see');
  return rest.length === 0 || note(state, ROW_ADDED.verdict, ROW_ADDED.evidence);
}
