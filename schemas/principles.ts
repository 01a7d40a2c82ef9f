import { withLineFeeds } from '../lib/base/line-ends.ts';
import { type Line, sections } from '../lib/base/markdown-sections.ts';
import { oneLine } from '../lib/base/output/words.ts';
import { readLines } from './markdown-outline.ts';
import { damage, type Parsed, type Problem } from './parsed.ts';

export interface PrincipleRecord {
  /** Its id. */
  readonly number: number;
  readonly title: string;
  /** All that follows the title, its "Why" included. */
  readonly text: string;
  readonly line: number;
}

interface PrinciplesRecord {
  readonly principles: readonly PrincipleRecord[];
  readonly problems: readonly Problem[];
}

/** `1. A`, `1) A`, `**1. A**`, `**1.** A`, and `1\. A` as editors escape it. `1.5` and `2.x` number nothing. */
const ITEM = /^(?:#{2,6} *| {0,3})(\*\*|__)?(\d{1,6})\\?[.)](?:(\1)(?= ))?(?: +|$|(?=[*_`["“\p{Lu}\p{Lo}]))(.*)/u;
const indentOf = (line: string): number => line.search(/\S|$/);

/** The lines of the Principles section, or of the whole file when it has none. */
function principleLines(source: string): Line[] {
  const plain = withLineFeeds(source)
    .replace(/[\u200b\ufeff]/g, '')
    .replace(/^\t/gm, '    ')
    .replace(/[^\S\n]/g, ' ')
    .replace(/<!--[\s\S]*?(-->|$)/g, (hidden) => hidden.replace(/.+/g, ''));
  // An indented heading is part of a principle.
  const lines = readLines(plain).map((line) => (line.text.startsWith(' ') ? { ...line, level: 0 } : line));
  return sections(lines, ({ text }) => /^#{2,6} +principles[:#\s]*$/i.test(text))[0]?.slice(1) ?? lines;
}

function toPrinciple(number: number, line: number, [first = '', ...rest]: readonly string[]): PrincipleRecord {
  const whole = oneLine([first, ...rest].join(' '));
  const [, , bold, after] = /^(\*\*|__)(.+?)\1[\s:.–—-]*(.*)/.exec(whole) ?? [];
  const title = bold ?? (first.split(/(?<=[.!?:]) /)[0] as string).trim();
  return { number, title: title.replace(/[.:]$/, ''), text: after ?? whole.slice(oneLine(title).length).trim(), line };
}

export function parse(source: string): Parsed<PrinciplesRecord> {
  const damaged = damage(source);
  if (damaged) return damaged;
  const lines = principleLines(source);
  const items: { number: number; line: number; parts: string[]; level: number; indent: number }[] = [];
  let open: (typeof items)[number] | undefined;
  for (const { text, number: line, level, fence } of lines) {
    const [, bold = '', number, closed, rest = ''] = (!fence && ITEM.exec(text)) || [];
    // A list inside a principle, indented or under its heading, is part of it.
    const isNested = open !== undefined && level === 0 && (open.level > 0 || indentOf(text) >= open.indent + 2);
    if (number && !isNested) {
      open = {
        number: Number(number),
        line,
        parts: [closed ? rest : bold + rest],
        level,
        indent: indentOf(text),
      };
      items.push(open);
    } else if (level > 0) open = undefined;
    else open?.parts.push(text);
  }
  // Markdown numbers a list of all "1." itself, and readers see those numbers.
  const isAutomatic = items.every((item) => item.number === 1);
  const principles = items.map((item, index) =>
    toPrinciple(isAutomatic ? index + 1 : item.number, item.line, item.parts),
  );
  const problems = principles
    .filter((principle) => principles.find((other) => other.number === principle.number) !== principle)
    .map(({ number, line }) => ({ line, message: `two principles have the number ${number}` }));
  const unnumbered = items.length === 0 && lines.find(({ text, fence }) => !fence && /^([-*+•]|###+) +\S/.test(text));
  if (unnumbered)
    problems.push({ line: unnumbered.number, message: 'a principle needs a number, as in: 1. **Title.** The rule.' });
  return { ok: true, value: { principles, problems } };
}
