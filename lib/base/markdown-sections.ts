import { digest } from './digest.ts';

interface Line {
  readonly text: string;
  /** 0 unless the line is a heading. */
  readonly level: number;
  /** The fence that is open after this line. */
  readonly fence: string | undefined;
}

const SUMMARY_LINES = 5;

function readLines(markdown: string): Line[] {
  let fence: string | undefined;
  return markdown.split('\n').map((text) => {
    const level = fence ? 0 : (/^ {0,3}(#{1,6})(\s|$)/.exec(text)?.[1]?.length ?? 0);
    const mark = /^ {0,3}(`{3,}(?!.*`)|~{3,})/.exec(text)?.[1];
    if (!fence) fence = mark;
    else if (mark?.startsWith(fence) && text.trim() === mark) fence = undefined;
    return { text, level, fence };
  });
}

/** The sections whose heading, less any number or emphasis before it, starts as `title` does. */
function sections(markdown: string, title: RegExp): Line[][] {
  const found: Line[][] = [];
  let open: Line[] | undefined;
  for (const line of readLines(markdown)) {
    if (line.level > 0 && line.level <= (open?.[0]?.level ?? 0)) open = undefined;
    if (!open && line.level > 1 && title.test(line.text.replace(/^\P{L}+/u, ''))) {
      open = [];
      found.push(open);
    }
    open?.push(line);
  }
  return found;
}

function opening(lines: readonly Line[]): string {
  return lines
    .filter(({ text, level }) => level === 0 && !/^\s*(<!--.*-->|```.*|~~~.*)?\s*$/.test(text))
    .slice(0, SUMMARY_LINES)
    .map(({ text }) => text.trim())
    .join(' ');
}

export function bodyOf(file: string): string {
  return file
    .replace(/\r\n?/g, '\n')
    .replace(/^\s*---[ \t]*\n([\s\S]*?\n)?---[ \t]*(\n|$)/, '')
    .replace(/^\s*\n/, '')
    .trimEnd();
}

/** The first lines under `## Summary`, as one paragraph. */
export function summaryOf(markdown: string): string | undefined {
  return opening(sections(markdown, /^summary/i)[0] ?? []) || undefined;
}

export function firstLines(markdown: string): string {
  return opening(readLines(markdown));
}

export function pitfallsOf(markdown: string): string | undefined {
  const lines = sections(markdown, /\b(pitfall|warning|gotcha|caution)/i).flat();
  return (
    lines
      .map(({ text }) => text)
      .join('\n')
      .trim() || undefined
  );
}

/** Text that stays inside the third-level section that quotes it: its headings sink, and its last fence is closed. */
export function nested(markdown: string, levels = 3): string {
  const lines = readLines(markdown);
  const sunk = lines.map(({ text, level }) =>
    level > 0 ? text.replace(/#+/, '#'.repeat(Math.min(6, level + levels))) : text,
  );
  return [...sunk, lines.at(-1)?.fence ?? []].flat().join('\n');
}

export function mirroredSource(body: string): string | undefined {
  return /^## Complete Source\s+(`{3,}).*\n([\s\S]*)\1\s*$/m.exec(body)?.[2];
}

/** Line ends do not count, since git may change them on checkout. */
export function sourceDigest(code: string): string {
  return digest(code.replace(/\r\n?/g, '\n').trimEnd());
}
