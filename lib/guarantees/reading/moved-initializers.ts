import type { Guarantee, GuardedPart } from '../part.ts';
import { isUnset } from './clean-up.ts';
import { compareMeanings } from './compare-meanings.ts';
import type { Explained, Inquiry } from './inquiry.ts';
import type { MeaningOf } from './meanings.ts';
import { namesOf } from './part-names.ts';

/**
 * Where each test has an object of its own, a field may get its value where it is declared or in the set-up. With any
 * other set-up beside it, the order could matter.
 */
export function judgeMovedInitializers(inquiry: Inquiry): Explained[] {
  const { removed, added, old, latest, reader, oldMeaning, newMeaning, around } = inquiry;
  const isField = ({ node }: GuardedPart): boolean => !!node?.unit && !!reader?.isSetAnew?.(node.unit);
  const setsUp = ({ parts }: Guarantee, meaningOf: MeaningOf): boolean =>
    parts.some(
      ({ node }) =>
        node?.unit?.role === 'effect' && !!node.unit.end && !node.unit.amends && meaningOf(node)?.parts.length !== 0,
    );
  if (!reader?.isSetAnew || setsUp(old, oldMeaning) || setsUp(latest, newMeaning)) return [];
  return removed.filter(isField).flatMap((was): Explained[] => {
    const [name] = namesOf(was);
    const current = added.find((part) => isField(part) && part.file === was.file && namesOf(part)[0] === name);
    const setters = [...old.parts, ...latest.parts].filter(({ node }) => node?.unit?.amends === name);
    const [setter, another] = setters;
    if (!current || !setter || another) return [];
    const declared = [oldMeaning(was.node), newMeaning(current.node)].map((whole) => whole?.parts[1]);
    const side = removed.includes(setter) ? 0 : 1;
    const [before, after] = declared.with(side, (side === 0 ? oldMeaning : newMeaning)(setter.node)?.parts[1]);
    if (!before || !after || !isUnset(declared[side])) return [];
    const { edits, outer } = compareMeanings(before, after, around);
    if (edits.length > 0 || [...outer].some(([from, to]) => from !== to)) return [];
    const same = { verdict: 'same', evidence: 'a field gets the same value in another place' } as const;
    return [
      { ...same, old: was, current },
      { ...same, [side === 0 ? 'old' : 'current']: setter },
    ];
  });
}
