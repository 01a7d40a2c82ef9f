import MarkdownIt from 'markdown-it';
import { bodyOf, type Line, linesOf, type Outline, sections, textOf } from '../lib/base/markdown-sections.ts';
import { MAX_NESTING, type Parsed } from './parsed.ts';

// Records are typed loosely: a rule right under a sentence makes no heading of it, and a tag hides none.
// Quotes are left as text, since their rule can take time in the square of a file's length.
const parser = new MarkdownIt('zero', { maxNesting: MAX_NESTING }).enable(['heading', 'fence', 'code', 'list', 'hr']);

function outlineOf(markdown: string): Outline {
  const plain = `${markdown.replace(/[^\S\n\t]/g, ' ')}\n`;
  const lines = plain.split('\n');
  return parser.parse(plain, {}).flatMap(({ type, map, markup, content }): Outline => {
    const start = map?.[0] ?? 0;
    const line = lines[start] as string;
    if (type === 'heading_open' && /^ {0,3}#/.test(line)) return [[start, 1, { level: markup.length }]];
    if (type !== 'fence') return [];
    const margin = line.slice(0, line.indexOf(markup)).replace(/\S/g, ' ');
    return [[start, content.split('\n').length, { fence: margin + markup }]];
  });
}

/** The outline of a file's body. */
export function parse(source: string): Parsed<Outline> {
  return { ok: true, value: outlineOf(bodyOf(source)) };
}

export const readLines = (markdown: string): Line[] => linesOf(markdown, outlineOf(markdown));

/** The text under a heading, up to the next heading of its level or above. */
export function sectionOf(body: string, heading: string): string | undefined {
  const titleOf = (text: string): string => text.replace(/^\s*#+[\s*_]*|[:#\s*_]+$/g, '').toLowerCase();
  const [found] = sections(readLines(body), ({ text }) => titleOf(text) === heading.toLowerCase());
  return found && textOf(found.slice(1)).trim();
}
