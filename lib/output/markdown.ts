import { oneLine } from './words.ts';

const MAX_ROWS = 60;

/** A user's text as inline code that is safe in a table cell. */
export function markdownCode(text: string): string {
  const flat = oneLine(text).replaceAll('|', '\\|').replaceAll('<!--', '<! --');
  const fence = '`'.repeat(Math.max(0, ...(flat.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${flat} ${fence}` : `${fence}${flat || ' '}${fence}`;
}

/** Nothing when there are no rows. Cells are Markdown already. */
export function markdownTable(headings: readonly string[], rows: readonly (readonly string[])[]): string | undefined {
  if (rows.length === 0) return undefined;
  const lines = [headings, headings.map(() => '---'), ...rows.slice(0, MAX_ROWS)].map(
    (cells) => `| ${cells.join(' | ')} |`,
  );
  return rows.length > MAX_ROWS ? `${lines.join('\n')}\n\nAnd ${rows.length - MAX_ROWS} more.` : lines.join('\n');
}

/** Lines in a fence that none of them can close. */
export function markdownFence(lines: readonly string[], language = ''): string {
  const text = lines.join('\n');
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}
