import { diffArrays, structuredPatch } from 'diff';
import { withLineFeeds } from '../lib/base/line-ends.ts';

/** Past this many edits, finding the shortest diff takes seconds, and a rougher one is shown. */
const MAX_EDITS = 2000;
const CONTEXT_LINES = 5;

/** The lines that differ, marked `- ` and `+ `. */
export function lineDiff(before: string[], after: string[]): string[] {
  const lacking = (lines: string[], others: Set<string>): string[] => lines.filter((line) => !others.has(line));
  const edits = diffArrays(before, after, { maxEditLength: MAX_EDITS }) ?? [
    { removed: true, added: false, value: lacking(before, new Set(after)) },
    { removed: false, added: true, value: lacking(after, new Set(before)) },
  ];
  return edits.flatMap(({ added, removed, value }) =>
    added || removed ? value.map((line) => `${added ? '+' : '-'} ${line}`) : [],
  );
}

/** Every line of both texts, marked `- `, `+ ` or with two spaces. A line that was only indented anew is not marked. */
export function markedLines(before: readonly string[], after: readonly string[]): string[] {
  const [old, now] = [before, after].map((lines) => lines.map((line) => line.trim())) as [string[], string[]];
  const edits = diffArrays(old, now, { maxEditLength: MAX_EDITS }) ?? [
    { removed: true, added: false, value: old },
    { removed: false, added: true, value: now },
  ];
  let [left, right] = [0, 0];
  return edits.flatMap(({ added, removed, value }) =>
    value.map(() => {
      if (removed) return `- ${before[left++]}`;
      if (!added) left++;
      return `${added ? '+' : ' '} ${after[right++]}`;
    }),
  );
}

/** The hunks of a unified diff. */
export function formatHunks(before: string, after: string): string {
  const [old, current] = [withLineFeeds(before), withLineFeeds(after)];
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDITS };
  const patch = old === '' || current === '' ? undefined : structuredPatch('', '', old, current, '', '', options);
  return (patch?.hunks ?? [wholeFile(old, current)])
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ])
    .join('\n');
}

function wholeFile(before: string, after: string) {
  const marked = (mark: string, text: string): string[] =>
    text === ''
      ? []
      : text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => mark + line);
  const [removed, added] = [marked('-', before), marked('+', after)];
  return {
    oldStart: Math.min(1, removed.length),
    oldLines: removed.length,
    newStart: Math.min(1, added.length),
    newLines: added.length,
    lines: [...removed, ...added],
  };
}

/** The numbers of the lines of `after` that are new or changed. Indentation does not count. */
export function changedLines(before: string, after: string): number[] {
  const [old, now] = [before, after].map((text) =>
    withLineFeeds(text)
      .split('\n')
      .map((line) => line.trim()),
  ) as [string[], string[]];
  let next = 1;
  return (diffArrays(old, now, { maxEditLength: MAX_EDITS }) ?? [{ added: true, removed: false, value: now }]).flatMap(
    ({ added, removed, value }) => {
      const numbers = removed ? [] : value.map(() => next++);
      return added ? numbers : [];
    },
  );
}
