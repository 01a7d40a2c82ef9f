import { perObject } from '../../base/collections.ts';
import { type Meaning, meaning, partsIn, TRIED } from '../../syntax/meaning.ts';
import { textOf } from './alignment.ts';
import { type Comparison, compareMeanings } from './compare-meanings.ts';
import { isDoubt } from './edit.ts';
import type { Inquiry } from './inquiry.ts';
import { ROW_GONE } from './match-rows.ts';
import { nameIn, tableFinder } from './table-uses.ts';

/** A second entry with one key would take the place of the first. */
function hasDistinctKeys({ parts }: Meaning): boolean {
  const keys = parts.map(({ kind, label, parts: [key] }) =>
    kind === 'named' ? `"${label}` : label === 'pair' && key?.kind === 'literal' ? textOf(key) : undefined,
  );
  return !keys.includes(undefined) && new Set(keys).size === keys.length;
}

type Version = readonly [file: string, whole: Meaning];

/** A copy in which each list or record that is only a table has the kind `rows`. */
function withTables(inquiry: Inquiry, side: 'old' | 'latest', [file, whole]: Version): Meaning {
  const isTable = tableFinder(inquiry[side].parts, side === 'old' ? inquiry.oldMeaning : inquiry.newMeaning, file);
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
    const isRows = mayBe && (feeds === TRIED || (!isOut && isTable(feeds === undefined ? place : part)));
    const isInnerOut = kind !== 'function' && !isRows && (isOut || isHandedOut(part));
    const isLiteral = kind === 'call' && label === 'new' && part.parts[0]?.kind === 'other';
    const parts = part.parts.map((each, at) =>
      recast(each, kind === 'call' && at === 0 ? isOut : isInnerOut, isLiteral ? part : each),
    );
    return isRows ? meaning('rows', label, parts) : { ...part, parts };
  }
  return recast(whole, false);
}

const sizesIn = perObject((whole: Meaning): string =>
  partsIn(whole, ({ kind }) => kind === 'list' || kind === 'record')
    .map(({ parts }) => parts.length)
    .join(),
);

/** The comparison of two versions with their tables taken for such, if that leaves nothing in doubt but lost rows. */
export function compareTables(inquiry: Inquiry, old: Version, current: Version): Comparison | undefined {
  if (sizesIn(old[1]) === sizesIn(current[1])) return undefined;
  const found = compareMeanings(
    withTables(inquiry, 'old', old),
    withTables(inquiry, 'latest', current),
    inquiry.around,
  );
  return found.edits.filter(isDoubt).every(({ evidence }) => evidence === ROW_GONE) ? found : undefined;
}
