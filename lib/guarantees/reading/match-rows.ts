import { isDeepStrictEqual } from 'node:util';
import { holds, isTelling, type Meaning, partsIn } from '../../syntax/meaning.ts';
import { type Alignment, attempt, FIXED, isSame, type Keeps, note, textOf } from './alignment.ts';
import { type Edit, isDoubt } from './edit.ts';

/** The second of two equal rows may be there to meet what the first left behind, which is for mutants to show. */
const REPEATED_ROW: Edit = { verdict: 'unknown', evidence: 'a row that stood twice now stands once', loss: 'repeat' };

export const ROW_ADDED: Edit = { verdict: 'stronger', evidence: 'a row was added' };
export const ROW_GONE = 'a row is gone';

export const onlyLosesRows: Keeps = (made) => made.filter(isDoubt).every(({ evidence }) => evidence === ROW_GONE);

/** A row may gain columns. Which they are is settled by `settleColumns`. */
export function matchRow(state: Alignment, old: Meaning, current: Meaning): boolean {
  const rest = new Set(current.parts);
  const isKept = (cell: Meaning): boolean => {
    const namesakes = [...rest].filter(({ parts }) => parts[0]?.label === cell.parts[0]?.label);
    const heir = (namesakes.length > 0 ? namesakes : [...rest]).find((each) =>
      attempt(state, () => state.match(cell, each, FIXED), onlyLosesRows),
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

const valuesIn = (row: Meaning, counts = ({ kind }: Meaning) => kind === 'literal'): string[] =>
  partsIn(row, counts).map(({ label }) => label);

/**
 * Whether a row that has no equal left no heir among the new ones. An heir stands in its place, alone or with one of its
 * values, or has a value that no kept row has.
 */
function isDropped(row: Meaning, old: Meaning, current: Meaning, heirs: ReadonlyMap<Meaning, Meaning>): boolean {
  const kept = new Set(heirs.values());
  const follows = ({ parts }: Meaning, one: Meaning, isKept: (each: Meaning) => boolean): Meaning | undefined =>
    parts.slice(0, parts.indexOf(one)).findLast(isKept);
  const placeOf = (one: Meaning) => heirs.get(follows(old, one, (each) => heirs.has(each)) as Meaning);
  const [place, fresh] = [placeOf(row), current.parts.filter((each) => !kept.has(each))];
  const gone = old.parts.filter((each) => !heirs.has(each) && placeOf(each) === place);
  const come = fresh.filter((each) => follows(current, each, (one) => kept.has(one)) === place);
  const common = new Set([...kept].flatMap((each) => valuesIn(each)));
  const shares = (rows: readonly Meaning[], values: readonly string[]): boolean =>
    rows.some((each) => valuesIn(each).some((value) => values.includes(value)));
  const own = valuesIn(row, isTelling).filter((value) => !common.has(value));
  return kept.size > 0 && come.length !== gone.length && !shares(come, valuesIn(row)) && !shares(fresh, own);
}

export function matchRows(state: Alignment, old: Meaning, current: Meaning): true {
  const rest = [...current.parts];
  const heirs = new Map<Meaning, Meaning>();
  const take = (row: Meaning, fits: (each: Meaning) => boolean): boolean => {
    const index = rest.findIndex(fits);
    return index !== -1 && !!heirs.set(row, rest.splice(index, 1)[0] as Meaning);
  };
  const unequalled = old.parts.filter((row) => !take(row, (each) => isSame(state, row, each)));
  const isRepeat = (row: Meaning): boolean =>
    old.parts.some(
      (each) => textOf(each) === textOf(row) && !unequalled.includes(each) && isDeepStrictEqual(each, row),
    );
  const changed = unequalled.filter((row) => !isRepeat(row));
  if (changed.length < unequalled.length) state.edits.push(REPEATED_ROW);
  const skips = (row: Meaning): boolean => holds(row, 'skip');
  const skipsMore = rest.filter(skips).length > changed.filter(skips).length;
  const lost = changed
    .filter((row) => !take(row, (each) => attempt(state, () => state.match(row, each, FIXED))))
    .filter((row) => !take(row, (each) => attempt(state, () => state.match(row, each, FIXED), onlyLosesRows)))
    .filter(
      (row) =>
        !take(row, (each) => skipsMore && skips(each) && !skips(row) && note(state, 'weaker', 'a row is skipped')),
    );
  settleColumns(
    state,
    current.parts.filter((row) => !rest.includes(row)),
  );
  if (lost.length > rest.length || lost.some((row) => isDropped(row, old, current, heirs)))
    return note(state, 'weaker', ROW_GONE);
  if (lost.length > 0) return note(state, 'unknown', 'a row was changed');
  if (rest.some((row) => holds(row, 'patch', 'assign', 'mutation')))
    return note(state, 'unknown', 'an added row changes what other rows see');
  return rest.length === 0 || note(state, ROW_ADDED.verdict, ROW_ADDED.evidence);
}
