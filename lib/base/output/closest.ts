/** Edits between two words, counting a swap of neighbours as one. */
function distance(a: string, b: string): number {
  const width = b.length + 1;
  const edits = new Uint32Array((a.length + 1) * width);
  const at = (i: number, j: number): number => (i === 0 || j === 0 ? i + j : (edits[i * width + j] as number));
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const replaced = isSwap ? at(i - 2, j - 2) + 1 : at(i - 1, j - 1) + 1;
      const kept = a[i - 1] === b[j - 1] ? at(i - 1, j - 1) : replaced;
      edits[i * width + j] = Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, kept);
    }
  }
  return at(a.length, b.length);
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
