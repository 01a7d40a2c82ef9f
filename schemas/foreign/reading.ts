import { withLineFeeds } from '../../lib/base/line-ends.ts';
import type { Line } from '../../lib/base/markdown-sections.ts';
import { oneLine } from '../../lib/base/output/words.ts';
import { readLines } from '../markdown-outline.ts';
import type { Problem } from '../parsed.ts';

/** The smallest part of another tool's spec that a test can prove. */
export interface Criterion {
  /** What its own tool calls it: `FR-001`, `US1/AC2`, `1.2`, or the name of a scenario. */
  readonly name: string;
  readonly title: string;
  readonly text: string;
  readonly line: number;
  /** The title of a test, where the spec itself gives one. */
  readonly test?: string | undefined;
}

export interface Criteria {
  readonly criteria: readonly Criterion[];
  readonly problems: readonly Problem[];
}

/** A file's lines without its comments. No line of a fence is a heading, and none starts an item. */
export function visibleLines(source: string): Line[] {
  const plain = withLineFeeds(source)
    .replace(/[\u200b\ufeff]/g, '')
    .replace(/[^\S\n]/g, ' ')
    .replace(/^ *<!--[\s\S]*?-->/gm, (hidden) => hidden.replace(/.+/g, ''));
  return readLines(plain);
}

export const plainText = (text: string): string => oneLine(text.replace(/\*\*/g, ''));

export const headingOf = ({ text }: Line): string => plainText(text.replace(/^ *#+| #+ *$/g, ''));

export const wordsOf = (lines: readonly Line[]): string =>
  plainText(lines.map(({ text }) => text.replace(/^ *[-*+] /, '')).join(' '));

const indentOf = ({ text }: Line): number => text.search(/\S|$/);

/** The text of the list item that starts at a line, with its wrapped lines and what is nested in it. */
export function itemAt(lines: readonly Line[], at: number): string {
  const first = lines[at] as Line;
  const parts = [first.text.replace(/^ *(?:[-*+]|\d+\\?[.)]) +/, '')];
  for (let next = at + 1; next < lines.length; next++) {
    const line = lines[next] as Line;
    if (line.text.trim() === '') continue;
    const isWrapped =
      lines[next - 1]?.text.trim() !== '' && !/^ *([-*+|] |\d+(\.\d+|\\?[.)]) |---|\*\*.*:)/.test(line.text);
    if (line.level > 0 || !(isWrapped || indentOf(line) >= indentOf(first) + 2)) break;
    parts.push(line.text);
  }
  return plainText(parts.join(' '));
}

/** The items of the outermost ordered list among some lines, numbered as a reader sees them. */
export function numberedItems(lines: readonly Line[]): { number: number; text: string; line: number }[] {
  const starts = lines.flatMap((line, at) => {
    const [, number] = (!line.fence && /^ *(\d{1,4})\\?[.)] +\S/.exec(line.text)) || [];
    return number ? [{ at, number: Number(number), indent: indentOf(line), line: line.number }] : [];
  });
  const outer = starts.filter(({ indent }) => indent < (starts[0]?.indent ?? 0) + 2);
  const isAutomatic = outer.every(({ number }) => number === 1);
  return outer.map(({ at, number, line }, index) => ({
    number: isAutomatic ? index + 1 : number,
    text: itemAt(lines, at),
    line,
  }));
}
