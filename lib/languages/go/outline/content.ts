import { contentOfWords, stringWord } from '../../../syntax/content.ts';
import type { Content } from '../../../syntax/outline.ts';
import {
  dottedName,
  findOutside,
  inside,
  isLocal,
  isProperty,
  type Source,
  type Span,
} from '../../../syntax/source.ts';
import { LINE_END, NAME, NUMBER, STRING } from '../../../syntax/tokens.ts';

import { localsOf } from './locals.ts';

const HEADER = /^(if|for|switch|range|;)$/;

/** The parentheses that gofmt drops: around a condition, around a single result, and doubled ones. */
function isRedundant(source: Source, index: number): boolean {
  const close = source.at(index).partner;
  const [before, after] = [source.at(index - 1).text, source.at(close + 1).text];
  if (findOutside(source, inside(source, index), ',') < close) return false;
  if (source.at(index + 1).text === '(' && source.at(index + 1).partner === close - 1)
    return !/^[\w)\]]/.test(before) || HEADER.test(before) || before === 'return';
  return after === '{' ? HEADER.test(before) || before === ')' : after === ';' && HEADER.test(before);
}

/** The words of a span as they stand before or after gofmt. */
export function normalise(source: Source, { start, end }: Span): string[] {
  const words: string[] = [];
  const dropped = new Set<number>();
  for (let index = start; index < end; index++) {
    const { kind, text, partner } = source.at(index);
    const isLast = /^[)\]}]$/.test(source.at(index + 1).text);
    if (text === '(' && isRedundant(source, index)) dropped.add(index).add(partner);
    if (dropped.has(index) || (text === ',' && isLast)) continue;
    if (kind === LINE_END || text === ';') {
      if (!isLast && !/^[;{:]$/.test(words.at(-1) ?? ';')) words.push(';');
    } else if (kind === STRING) {
      if (text[0] !== '"') words.push(text[0] as string);
      words.push(stringWord(text.slice(1, -1).replaceAll('\r', '')));
    } else words.push(kind === NUMBER ? text.toLowerCase() : text);
  }
  return words;
}

/** What a declaration says. `comments` are the words of those of its comments that the toolchain reads. */
export function contentOf(source: Source, span: Span, comments: readonly string[]): Content {
  const locals = localsOf(source, span);
  const uses = new Set<string>();
  for (let index = span.start; index < span.end; index++) {
    const { kind, text } = source.at(index);
    if (kind !== NAME) continue;
    const next = source.at(index + 1).text;
    if (isProperty(source, index)) {
      if (next === '(') uses.add(`.${text}`);
    } else if (!isLocal(locals, text, index)) uses.add(dottedName(source, index));
  }
  return {
    ...contentOfWords([...normalise(source, span), ...comments]),
    line: source.at(span.start).line,
    endLine: source.at(span.end - 1).endLine,
    uses: [...uses],
  };
}
