import { type Locator, parseLocator, spellLocator, splitLocator } from '../languages/locator.ts';
import { type Behavior, isUnspecified } from '../records/specs.ts';
import type { Follower } from './follow.ts';
import type { Listed } from './listing.ts';

/** A locator that names one row keeps naming it: by the row after it, or by the titles that it fills in. */
function respell({ fragment = '', row }: Locator, written: string, old: Listed, heir: Listed): string {
  const said = fragment.split(' > ');
  const titles = heir.titles.map((title, at, { length }) => {
    const isFilled = heir.chain[at]?.titleParts && old.titles.at(at - length) === title;
    return (isFilled && said.at(at - length)) || title;
  });
  return spellLocator(heir.file, titles) + (row ? written.slice(written.lastIndexOf(row) - 1) : '');
}

/** A behavior with the locator at which its test stands after a change. It is the same object if that has not changed. */
export function relocated(follower: Follower, behavior: Behavior, heirs?: readonly Listed[]): Behavior {
  const { test, locator: written, id } = behavior;
  if (!test || !written) return behavior;
  const followed = follower.follow(test);
  const successors = heirs ?? followed?.successors ?? [];
  const [[old], [heir]] = [followed?.tests ?? [], successors];
  const file = heir && test.fragment !== undefined ? heir.file : follower.fileFor(test.file);
  const at = (locator: string): Behavior => ({ ...behavior, locator, test: parseLocator(locator, id) });
  const inFile = file === test.file ? behavior : at(file + written.slice(splitLocator(written)[0].length));
  if (!old || !heir || test.fragment === undefined) return inFile;
  const named = follower.after.named(file, test.fragment);
  // An old title may fit the gaps of the new one, and would then be taken for one of its rows.
  const isWhole = written === old.locator && (isUnspecified(behavior) || old.chain.some((unit) => unit.titleParts));
  const mayNameRow = isWhole && heir.chain.some((unit) => unit.titleParts);
  const isAsGood =
    named.includes(heir) && (heir.locator === old.locator || (named.length === successors.length && !mayNameRow));
  return isAsGood ? inFile : at(respell(test, written, old, heir));
}
