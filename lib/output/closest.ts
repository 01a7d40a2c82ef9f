/** Edits between two words, counting a swap of neighbours as one. */
function distance(a: string, b: string): number {
  let [older, previous]: number[][] = [[], Array.from({ length: b.length + 1 }, (_, index) => index)] as [
    number[],
    number[],
  ];
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        (previous?.[j] as number) + 1,
        (row[j - 1] as number) + 1,
        (previous?.[j - 1] as number) + (a[i - 1] === b[j - 1] ? 0 : 1),
        swapped ? (older?.[j - 2] as number) + 1 : Number.POSITIVE_INFINITY,
      );
    }
    [older, previous] = [previous, row];
  }
  return previous?.[b.length] as number;
}

/** The candidate that `word` is most likely a misspelling of. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let limit = word.length < 6 ? 1 : Math.min(6, Math.max(2, Math.floor(word.length / 5)));
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) > limit) continue;
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits <= limit) [best, limit] = [candidate, edits - 1];
  }
  return best;
}

export function didYouMean(word: string, candidates: Iterable<string>): string {
  const guess = closest(word, candidates);
  return guess === undefined ? '' : ` (did you mean "${guess}"?)`;
}
