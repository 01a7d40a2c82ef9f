import { perObject } from '../../base/collections.ts';
import { EXPORTED, holds, isConstant, type Meaning, meaning, partsIn, TRIED } from '../../syntax/meaning.ts';
import type { GuardedPart } from '../part.ts';
import { textOf } from './alignment.ts';
import { type Comparison, compareMeanings } from './compare-meanings.ts';
import { type Edit, weaker } from './edit.ts';
import type { Inquiry } from './inquiry.ts';
import { isGrowth } from './list-uses.ts';
import { onlyLosesRows, ROW_ADDED } from './match-rows.ts';
import { nameIn, purposeFinder } from './table-uses.ts';

/** A second entry with one key would take the place of the first. */
function hasDistinctKeys({ parts }: Meaning): boolean {
  const keys = parts.map(({ kind, label, parts: [key] }) =>
    kind === 'named' ? `"${label}` : label === 'pair' && key?.kind === 'literal' ? textOf(key) : undefined,
  );
  return !keys.includes(undefined) && new Set(keys).size === keys.length;
}

type Version = readonly [file: string, whole: Meaning];

const EXCUSES_MORE = weaker('a list of what a check lets pass or leaves out grew');

/** A copy in which each list or record that is only a table has the kind `rows`, and the size of each list of excuses in it. */
function withTables(inquiry: Inquiry, side: 'old' | 'latest', [file, whole]: Version): [Meaning, number[]] {
  const purposeOf = purposeFinder(inquiry, side, file);
  const excuses: number[] = [];
  /** What goes into a check, or to the code under test, may be used in any way. */
  function isHandedOut({ kind, label, parts: [callee] }: Meaning): boolean {
    if (kind !== 'call') return kind === 'check' && label !== 'helper';
    const name = callee && nameIn(callee);
    return !callee?.binding && !!name && inquiry.around.declarationsOf(name).length === 0;
  }
  /** A literal of a named type stands where the call that makes it does. */
  function recast(part: Meaning, isOut: boolean, place = part): Meaning {
    const { kind, label, feeds } = part;
    const mayBe = kind === 'list' || (kind === 'record' && hasDistinctKeys(part));
    const purpose = mayBe ? purposeOf(feeds === undefined ? place : part, whole) : undefined;
    if (purpose === 'excuses' && (!isOut || feeds === undefined)) excuses.push(part.parts.length);
    // With no name to go by, only a helper's parameter can have made it a table.
    const isRows = purpose === 'table' && (feeds === TRIED || feeds === undefined || !isOut);
    const isInnerOut = kind !== 'function' && !isRows && (isOut || isHandedOut(part));
    const isLiteral = kind === 'call' && label === 'new' && part.parts[0]?.kind === 'other';
    const parts = part.parts.map((each, at) =>
      recast(each, kind === 'call' && at === 0 ? isOut : isInnerOut, isLiteral ? part : each),
    );
    return isRows ? meaning('rows', label, parts) : { ...part, parts };
  }
  return [recast(whole, false), excuses];
}

const listsIn = perObject((whole: Meaning) => partsIn(whole, ({ kind }) => kind === 'list' || kind === 'record'));

/** Whether each list has as many items as it had, and those that it keeps in their places. */
function keepsShape(old: Meaning, current: Meaning): boolean {
  const [before, after] = [listsIn(old), listsIn(current)];
  const isInPlace = ({ parts }: Meaning, at: number): boolean => {
    const texts = after[at]?.parts.map(textOf) ?? [];
    const stays = (item: Meaning, place: number): boolean =>
      texts[place] === textOf(item) || !texts.includes(textOf(item));
    return texts.length === parts.length && parts.every(stays);
  };
  return before.length === after.length && before.every(isInPlace);
}

/** The comparison of two versions with their lists taken for what they are used as, if that settles it. */
export function compareTables(inquiry: Inquiry, old: Version, current: Version): Comparison | undefined {
  if (keepsShape(old[1], current[1])) return undefined;
  const [[before, had], [after, has]] = [withTables(inquiry, 'old', old), withTables(inquiry, 'latest', current)];
  const found = compareMeanings(before, after, inquiry.around);
  if (had.length === has.length && has.some((size, at) => size > (had[at] as number)))
    return { ...found, edits: [...found.edits, EXCUSES_MORE] };
  return onlyLosesRows(found.edits) ? found : undefined;
}

/** The lists to which a statement does nothing but add, on some condition or none. */
function grownBy(step: Meaning): (Meaning | undefined)[] {
  if (step.kind === 'branch' || step.kind === 'steps')
    return step.parts.slice(step.kind === 'branch' ? 1 : 0).flatMap(grownBy);
  return [isGrowth(step) ? step.parts[0] : undefined];
}

/** The verdict on a new part that only adds to a list, by a statement or as an entry of a module that is one. */
export function judgeNewRows(inquiry: Inquiry, { file, node }: GuardedPart): Edit | undefined {
  const whole = inquiry.newMeaning(node);
  if (!whole || holds(whole, 'patch', 'skip')) return undefined;
  const isEntry = whole.kind === 'declare' && !!node?.unit?.exports && isConstant(whole.parts[1] ?? whole);
  const names = isEntry ? [EXPORTED] : grownBy(whole).map((list) => list && nameIn(list));
  if (names.length === 0 || names.includes(undefined)) return undefined;
  const purposeOf = purposeFinder(inquiry, 'latest', file);
  const purposes = names.map((feeds) => purposeOf({ ...meaning('list'), feeds }, whole));
  if (purposes.includes('excuses')) return EXCUSES_MORE;
  const writes = partsIn(whole, ({ kind }) => kind === 'assign' || kind === 'mutation');
  return purposes.includes(undefined) || !writes.every(isGrowth) ? undefined : ROW_ADDED;
}
