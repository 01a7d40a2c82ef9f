import { withLineFeeds } from './line-ends.ts';

export interface Line {
  readonly text: string;
  readonly number: number;
  /** 0 unless the line is a heading. */
  readonly level: number;
  /** What closes the fence that is open after this line. */
  readonly fence?: string;
}

/** Where a text's headings and fences are, as `schemas/markdown-outline.ts` finds them. */
export type Outline = readonly (readonly [start: number, length: number, marks: Partial<Line>])[];

const SUMMARY_LINES = 5;

export function bodyOf(file: string): string {
  return withLineFeeds(file)
    .replace(/^\s*---[ \t]*\n([\s\S]*?\n)?---[ \t]*(\n|$)/, '')
    .replace(/^\s*\n/, '')
    .trimEnd();
}

export function linesOf(markdown: string, outline: Outline): Line[] {
  const lines = markdown.split('\n').map((text, index) => ({ text, number: index + 1, level: 0 }));
  for (const [start, length, marks] of outline)
    for (const line of lines.slice(start, start + length)) Object.assign(line, marks);
  return lines;
}

export const textOf = (lines: readonly Line[]): string =>
  lines
    .map(({ text }) => text)
    .join('\n')
    .trimEnd();

/** Each wanted heading, with its lines up to the next heading of its level or above. */
export function sections(lines: readonly Line[], isWanted: (heading: Line) => boolean): Line[][] {
  const found: Line[][] = [];
  let open: Line[] | undefined;
  for (const line of lines) {
    if (line.level > 0 && line.level <= (open?.[0]?.level ?? 0)) open = undefined;
    if (!open && line.level > 0 && isWanted(line)) {
      open = [];
      found.push(open);
    }
    open?.push(line);
  }
  return found;
}

/** The sections below the title whose heading matches, less any number or emphasis before it. */
export function titled(lines: readonly Line[], title: RegExp): Line[][] {
  return sections(lines, ({ text, level }) => level > 1 && title.test(text.replace(/^\P{L}+/u, '')));
}

/** The first lines, as one paragraph. */
export function opening(lines: readonly Line[]): string {
  return lines
    .filter(({ text, level }) => level === 0 && !/^\s*(<!--.*-->|```.*|~~~.*)?\s*$/.test(text))
    .slice(0, SUMMARY_LINES)
    .map(({ text }) => text.trim())
    .join(' ');
}

export function summaryOf(lines: readonly Line[]): string | undefined {
  return opening(titled(lines, /^summary/i)[0] ?? []) || undefined;
}
