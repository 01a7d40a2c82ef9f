const MAX_CELLS = 1_000_000;

/** The lines that differ, marked `- ` and `+ `, by longest common subsequence. */
export function lineDiff(before: readonly string[], after: readonly string[]): string[] {
  const width = after.length + 1;
  if ((before.length + 1) * width > MAX_CELLS) {
    const [old, current] = [new Set(before), new Set(after)];
    return [
      ...before.filter((line) => !current.has(line)).map((line) => `- ${line}`),
      ...after.filter((line) => !old.has(line)).map((line) => `+ ${line}`),
    ];
  }
  const common = new Uint32Array((before.length + 1) * width);
  const at = (i: number, j: number): number => common[i * width + j] as number;
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      common[i * width + j] = before[i] === after[j] ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
    }
  }
  const changed: string[] = [];
  for (let i = 0, j = 0; i < before.length || j < after.length; ) {
    if (before[i] === after[j]) [i, j] = [i + 1, j + 1];
    else if (j === after.length || (i < before.length && at(i + 1, j) >= at(i, j + 1)))
      changed.push(`- ${before[i++]}`);
    else changed.push(`+ ${after[j++]}`);
  }
  return changed;
}
