import { structuredPatch } from 'diff';

/** Past this many edits, finding the shortest diff takes seconds, and the file is shown as replaced. */
const MAX_EDITS = 2000;
const CONTEXT_LINES = 5;

/** The hunks of a unified diff. */
export function formatHunks(before: string, after: string): string {
  const [old, current] = [before, after].map((text) => text.replace(/\r\n?/g, '\n')) as [string, string];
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
