import { groupBy, memoize, perObject } from '../../base/collections.ts';
import { EXPORTED, type Meaning, meaning, partsIn, TRIED, textIn } from '../../syntax/meaning.ts';
import type { GuardedPart } from '../part.ts';
import { textOf } from './alignment.ts';
import { type Comparison, compareMeanings } from './compare-meanings.ts';
import { isDoubt } from './edit.ts';
import type { Inquiry } from './inquiry.ts';
import { ROW_GONE } from './match-rows.ts';
import type { MeaningOf } from './meanings.ts';
import { namesOf, roleOf, wordsOf } from './part-names.ts';

// A list may reach the loop that tries its items through names, other files and helpers. It is a table if it has no
// other use in the test. Uses are known by name alone, so a namesake can only keep a list from being one.

/** The name under which a part reads a value: that of a variable, of a member, or the key of a subscript. */
const nameIn = ({ kind, label, parts }: Meaning): string | undefined =>
  kind === 'name' || kind === 'member'
    ? label.replace(/^\?\./, '')
    : kind === 'other' && label.startsWith('subscript')
      ? textIn(parts[1])
      : undefined;

const NO_STEPS = meaning('steps');

/** A name that is only given its value is no use of that. */
const usesIn = perObject((whole: Meaning): Meaning[] => {
  const given = partsIn(whole, ({ kind }) => /^(declare|optional|parameters)$/.test(kind)).flatMap(({ kind, parts }) =>
    kind === 'parameters' ? parts : parts.slice(0, 1),
  );
  const declared = new Set(given.filter(({ kind }) => kind === 'name'));
  return partsIn(whole, (part) => nameIn(part) !== undefined && !declared.has(part));
});

/** Whether all that the parts of a guarantee do with what is kept under a name in `file` is to try its items. */
function tableFinder(parts: readonly GuardedPart[], meaningOf: MeaningOf, file: string): (name: string) => boolean {
  const imports = parts.filter((part) => roleOf(part) === 'import');
  const code = parts.filter((part) => part.node?.unit && !imports.includes(part));
  const unread = new Set(code.filter(({ node }) => !meaningOf(node)).flatMap(wordsOf));
  const uses = groupBy(
    code.flatMap(({ node }) => usesIn(meaningOf(node) ?? NO_STEPS)),
    nameIn,
  );
  const takes = ({ targets = [] }: GuardedPart, name: string): boolean =>
    targets.some((each) =>
      name === EXPORTED ? each.to === file && /^(default|\*)$/.test(each.name) : each.name === name,
    );
  return memoize((name: string) => {
    const reached = new Set<string | undefined>([name]);
    for (const each of reached) {
      if (each === undefined || unread.has(each)) return false;
      for (const use of each === TRIED ? [] : (uses.get(each) ?? [])) reached.add(use.feeds);
      for (const part of imports) if (takes(part, each)) for (const alias of namesOf(part)) reached.add(alias);
    }
    return reached.has(TRIED);
  });
}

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
  function recast(part: Meaning, isOut: boolean): Meaning {
    const { kind, feeds } = part;
    const mayBe = feeds !== undefined && (kind === 'list' || (kind === 'record' && hasDistinctKeys(part)));
    const isRows = mayBe && (feeds === TRIED || (!isOut && isTable(feeds)));
    const isInnerOut = kind !== 'function' && !isRows && (isOut || isHandedOut(part));
    const parts = part.parts.map((each, at) => recast(each, kind === 'call' && at === 0 ? isOut : isInnerOut));
    return isRows ? meaning('rows', part.label, parts) : { ...part, parts };
  }
  return recast(whole, false);
}

const sizesIn = perObject((whole: Meaning): string =>
  partsIn(whole, ({ kind, feeds }) => feeds !== undefined && (kind === 'list' || kind === 'record'))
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
