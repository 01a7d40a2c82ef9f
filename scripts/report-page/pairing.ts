import { diffArrays } from 'diff';

export type Range = readonly [start: number, end: number];

/** A removed line and an added one, by their indexes, that stand side by side. Either may be absent. */
export interface Pair {
  readonly old: number | undefined;
  readonly now: number | undefined;
  /** The words that differ, where the one line is an edit of the other. */
  readonly words?: { readonly old: readonly Range[]; readonly now: readonly Range[] };
}

const LOOK_AHEAD = 8;
/** A line that alone replaces another needs less in common with it to count as its edit. */
const LEAST_LIKENESS = { alone: 0.25, amongOthers: 0.5 };

const wordsOf = (line: string): string[] => line.match(/[\p{L}\p{N}_$]+|\s+|./gsu) ?? [];

function compare(before: string, after: string): { likeness: number; old: Range[]; now: Range[] } {
  const [old, now] = [[] as Range[], [] as Range[]];
  let [left, right, shared] = [0, 0, 0];
  for (const { added, removed, value } of diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: 100 }) ?? []) {
    const text = value.join('');
    if (removed) old.push([left, left + text.length]);
    else if (added) now.push([right, right + text.length]);
    else shared += text.trim().length;
    if (!added) left += text.length;
    if (!removed) right += text.length;
  }
  return { likeness: (2 * shared) / (before.trim().length + after.trim().length || 1), old, now };
}

/** Puts each removed line beside the added one that is most like it, and keeps the order of both. */
export function pairLines(removed: readonly string[], added: readonly string[]): Pair[] {
  const least = removed.length + added.length === 2 ? LEAST_LIKENESS.alone : LEAST_LIKENESS.amongOthers;
  const pairs: Pair[] = [];
  let [left, right] = [0, 0];
  const catchUp = (old: number, now: number): void => {
    while (left < old || right < now)
      pairs.push({ old: left < old ? left++ : undefined, now: right < now ? right++ : undefined });
  };
  for (const [at, line] of removed.entries()) {
    const [best] = added
      .slice(right, right + at - left + LOOK_AHEAD)
      .slice(0, 2 * LOOK_AHEAD)
      .map((other, offset) => ({ ...compare(line, other), index: right + offset }))
      .sort((a, b) => b.likeness - a.likeness);
    if (!best || best.likeness < least) continue;
    // Where more lines go than come, a later one may be the one that was edited.
    const spare = Math.min(LOOK_AHEAD, removed.length - at - (added.length - best.index));
    const rivals = removed.slice(at + 1, at + 1 + Math.max(0, spare));
    if (rivals.some((rival) => compare(rival, added[best.index] as string).likeness > best.likeness)) continue;
    catchUp(at, best.index);
    pairs.push({ old: left++, now: right++, words: best });
  }
  catchUp(removed.length, added.length);
  return pairs;
}
