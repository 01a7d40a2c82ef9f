import { type Line, sections } from '../../lib/base/markdown-sections.ts';
import { damage, failed, type Parsed } from '../parsed.ts';
import type { PrincipleRecord } from '../principles.ts';
import { headingOf, visibleLines, wordsOf } from './reading.ts';

const NUMBER = /^(?:(?:principle|article) (?:[IVXL]+|\d+)\b[ .:)–—-]*|(?:[IVXL]+|\d+)[.:)] *)/i;

/** Spec Kit's constitution: a heading for each principle. Headings that its template left unfilled are none. */
export function parse(source: string): Parsed<{ readonly principles: readonly PrincipleRecord[] }> {
  const damaged = damage(source);
  if (damaged) return damaged;
  const lines = visibleLines(source);
  const isNumbered = (line: Line): boolean => line.level > 1 && NUMBER.test(headingOf(line));
  const under = sections(lines, (line) => line.level > 1 && /\bprinciples\b/i.test(headingOf(line))).flatMap((part) =>
    sections(part.slice(1), () => true),
  );
  const parts = under.length > 0 ? under : sections(lines, isNumbered);
  if (parts.length === 0) return failed(1, 'no principle was found: each needs a heading under "## Core Principles"');
  const principles = parts.map((part, index) => ({
    number: index + 1,
    title: headingOf(part[0] as Line).replace(NUMBER, ''),
    text: wordsOf(part.slice(1)),
    line: (part[0] as Line).number,
  }));
  return { ok: true, value: { principles: principles.filter(({ title }) => !/^\[[A-Z\d_]+\]$/.test(title)) } };
}
