import { printable } from './terminal.ts';
import { oneLine, paragraphs } from './words.ts';

const MAX_ROWS = 60;

/** A user's text on one line of Markdown, where it can start no link, tag, emphasis or table cell. */
export function markdownText(text: string): string {
  return printable(oneLine(text)).replace(/[\\`*_[\]<>|&~]|^[#+-]/g, '\\$&');
}

/** A run of backticks longer than any in the text. */
function fenceFor(text: string, shortest: number): string {
  const runs = text.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((length: number, run) => Math.max(length, run.length + 1), shortest));
}

/** A user's text as inline code that is safe in a table cell. */
export function markdownCode(text: string): string {
  const flat = printable(oneLine(text)).replaceAll('|', '\\|').replaceAll('<!--', '<! --');
  const fence = fenceFor(flat, 1);
  return fence.length > 1 ? `${fence} ${flat} ${fence}` : `${fence}${flat || ' '}${fence}`;
}

/** A paragraph, or a heading and its body. */
export type Part = string | false | undefined | readonly [heading: string, body: string | undefined];

/** Leaves out what is empty, a heading with its body. `gap` stands between the two. */
export function markdownPage(parts: readonly Part[], gap = '\n\n'): string {
  return paragraphs(...parts.map((part) => (typeof part === 'object' ? part[1] && `## ${part.join(gap)}` : part)));
}

/** Nothing when there are no rows. Cells are Markdown already. */
export function markdownTable(
  headings: readonly string[],
  rows: readonly string[][],
  most = MAX_ROWS,
): string | undefined {
  if (rows.length === 0) return undefined;
  const lines = [headings, headings.map(() => '---'), ...rows.slice(0, most)].map(
    (cells) => `| ${cells.join(' | ')} |`,
  );
  return paragraphs(lines.join('\n'), rows.length > most && `And ${rows.length - most} more.`);
}

/** Lines in a fence that none of them can close. */
export function markdownFence(lines: readonly string[], language = ''): string {
  const text = printable(lines.join('\n'));
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}
