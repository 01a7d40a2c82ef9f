import { inLine } from './terminal.ts';

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** The first few items, and how many more there are. */
export function sample(items: readonly string[], limit = 5): string {
  const shown = items.slice(0, limit).map(inLine).join(', ');
  return items.length > limit ? `${shown} and ${items.length - limit} more` : shown;
}

/** A line that names some items after a label, or no line if there are none. */
export function listed(label: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`${label}: ${sample(items)}`] : [];
}

/** Rows as aligned columns. */
export function table(cells: readonly (readonly string[])[], indent = ''): string {
  const rows = cells.map((row) => row.map(inLine));
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  return rows
    .map((row) => `${indent}${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')}`.trimEnd())
    .join('\n');
}

/** Joins the parts that are there, one to a line. */
export function lines(...parts: readonly (string | false | undefined | readonly string[])[]): string {
  return parts
    .flatMap((part) => (typeof part === 'string' ? part : part && part.length > 0 ? part.join('\n') : []))
    .join('\n');
}

/** Joins the parts that are there, with an empty line between. */
export function paragraphs(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** An item of a list, with its details indented below it. */
export function bullet(heading: string, details: readonly string[]): string {
  return [`- ${heading}`, ...details].join('\n  ');
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** An argument as it must be typed into a shell, for the commands that messages suggest. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** `file:line`, or as much of it as is known. */
export function fileLine({ file, line }: { readonly file?: string; readonly line?: number }): string {
  return inLine(file && line ? `${file}:${line}` : (file ?? ''));
}

/** A text cut to at most `length` characters, with a mark if any was lost. */
export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** The first lines of a text, each cut to a length, and one that counts the rest. */
export function firstLines(all: readonly string[], most: number, length: number): string[] {
  const shown = all.slice(0, most).map((line) => clipped(line, length));
  return all.length > most ? [...shown, `… ${count(all.length - most, 'more line')}`] : shown;
}

/** The line end that a text uses, for what is written into it. */
export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

export function shortId(commit: string): string {
  return commit.slice(0, 7);
}
