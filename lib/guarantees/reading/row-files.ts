import { withLineFeeds } from '../../base/line-ends.ts';
import { nameOf } from '../../base/paths.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import type { Explained, Inquiry } from './inquiry.ts';
import { ROW_ADDED, ROW_GONE } from './match-rows.ts';

const hasOpenQuote = (line: string): boolean => line.split('"').length % 2 === 0;

/** Nothing, if a quoted cell goes on over a line's end. */
function rowsIn(snapshot: Snapshot, file: string): string[] | undefined {
  const lines = withLineFeeds(readText(snapshot, file) ?? '').split('\n');
  return lines.some(hasOpenQuote) ? undefined : lines.filter((line) => line.trim());
}

/** A file whose lines are the rows of a test may gain some. The first may be a header, so it stays first. */
export function judgeRowFiles({ sides, old, latest, removed, reader, oldMeaning }: Inquiry): Explained[] {
  const test = reader?.rowFilesOf && oldMeaning(old.parts.find(({ what }) => what === 'its test')?.node);
  const names = (test && reader.rowFilesOf?.(test).map(nameOf)) || [];
  return removed.flatMap((was): Explained[] => {
    const [name, current] = [nameOf(was.file), latest.parts.find(({ file }) => file === was.file)];
    const namings = old.parts.flatMap(({ node }) => node?.unit?.paths ?? []).filter((path) => nameOf(path) === name);
    if (!current || !names.includes(name) || namings.length > 1) return [];
    const [before, after] = [rowsIn(sides.before.snapshot, was.file), rowsIn(sides.after.snapshot, was.file)];
    if (!before || !after || before[0] !== after[0]) return [];
    const kept = after.reduce((count, row) => count + Number(row === before[count]), 0);
    if (kept < before.length)
      return after.length < before.length ? [{ verdict: 'weaker', evidence: ROW_GONE, old: was, current }] : [];
    return after.length > kept ? [{ ...ROW_ADDED, old: was, current }] : [];
  });
}
