/** How much white space stands before every line that is not empty. */
export function marginOf(lines: readonly string[]): number {
  const margin = lines.reduce((least, line) => (line ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return Number.isFinite(margin) ? margin : 0;
}

/** For each row of a diff, whether it is within `context` rows of a change. A row begins with its mark. */
export function nearChanges(rows: readonly ArrayLike<unknown>[], context: number): boolean[] {
  const kept = rows.map(() => false);
  for (const [at, row] of rows.entries())
    if (row[0] !== ' ') kept.fill(true, Math.max(0, at - context), at + context + 1);
  return kept;
}
