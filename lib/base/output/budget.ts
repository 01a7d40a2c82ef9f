export const CHARACTERS_PER_TOKEN = 4;

/** Needs no tokenizer, and is the same for every model. Code and scripts other than Latin cost more than it says. */
export function estimateTokens(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}

/** Gives `room` to the items in order. One that is too large is left out, unless it can be shortened to what is left. */
export function fit<T>(
  items: readonly T[],
  room: number,
  sizeOf: (item: T) => number,
  shorten?: (item: T, room: number) => T,
): T[] {
  let left = room;
  return items.flatMap((item) => {
    const kept = sizeOf(item) <= left ? item : shorten?.(item, left);
    if (kept === undefined) return [];
    left -= sizeOf(kept);
    return [kept];
  });
}
